/* An MPICH as 3.4 has its queries: none for HIP, and one for CUDA that fails an assertion. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

int MPIX_Query_cuda_support(void)
{
    abort();
}

/* Preloaded, it hides the later query from those who look for it in the MPI library. */
void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*real)(void *, const char *) = NULL;
    *(void **)&real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    if (strcmp(name, "MPIX_Query_cuda_support") == 0)
        return (void *)MPIX_Query_cuda_support;
    return strcmp(name, "MPIX_Query_hip_support") == 0 ? NULL : real(handle, name);
}
