/*
 * Makes the MPICH that it is linked with call itself Cray's. Like the real one, it ends the job in
 * MPI_Init if GPU support is asked for and the GPU transport library has not been loaded.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int PMPI_Get_library_version(char *version, int *length)
{
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s",
                       "MPI VERSION    : CRAY MPICH version 8.1.28.29 (ANL base 3.4a2)\n");
    return MPI_SUCCESS;
}

int MPI_Get_library_version(char *version, int *length)
{
    return PMPI_Get_library_version(version, length);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    const char *wanted = getenv("MPICH_GPU_SUPPORT_ENABLED");
    if (wanted && strcmp(wanted, "1") == 0 && !dlsym(RTLD_DEFAULT, "fake_gtl_is_loaded")) {
        (void)fputs("GPU support is requested, but the GTL library is not linked\n", stderr);
        abort();
    }
    return PMPI_Init_thread(argc, argv, required, provided);
}
