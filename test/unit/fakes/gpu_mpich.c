/*
 * Makes the MPICH that it is linked with act as one that is built for a GPU: it links the runtime,
 * and puts its own hipFree and cudaFree before the runtime's. FAKE_MPICH is its version.
 *
 * As in 4.1, those crash unless MPI_Init has started GPU support. In 4.2.0 to 4.2.2 hipFree hangs.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int64_t hipsim_counter(const char *name);
int hipsim_is_cuda(void);

int fake_frees_seen;
int64_t fake_device_calls_before_init;

static int (*real_free)(void *);

int PMPI_Get_library_version(char *version, int *length)
{
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "MPICH Version:\t%s\n",
                       getenv("FAKE_MPICH"));
    return MPI_SUCCESS;
}

int MPI_Get_library_version(char *version, int *length)
{
    return PMPI_Get_library_version(version, length);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    fake_device_calls_before_init = hipsim_counter("device_calls");
    if (!getenv("MPIR_CVAR_ENABLE_GPU"))
        *(void **)&real_free = dlsym(RTLD_NEXT, hipsim_is_cuda() ? "cuMemFree_v2" : "hipFree");
    return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Finalize(void)
{
    real_free = NULL;
    return PMPI_Finalize();
}

int MPIX_Query_hip_support(void)
{
    return !getenv("MPIR_CVAR_ENABLE_GPU") && !hipsim_is_cuda();
}

int MPIX_Query_cuda_support(void)
{
    return !getenv("MPIR_CVAR_ENABLE_GPU") && hipsim_is_cuda();
}

int cudaFree(void *pointer)
{
    fake_frees_seen++;
    return real_free(pointer);
}

int hipFree(void *pointer)
{
    const char *version = getenv("FAKE_MPICH");
    if (version && strcmp(version, "4.2.1") == 0)
        abort();
    fake_frees_seen++;
    return real_free(pointer);
}
