/*
 * An MPI that is a layer over the one that it is linked with. LAYER_NAME is its version string, and
 * LAYER_ABI its version of the standard ABI.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int PMPI_Init(int *argc, char ***argv)
{
    int (*inner)(int *, char ***) = NULL;
    *(void **)&inner = dlsym(RTLD_NEXT, "PMPI_Init");
    return inner(argc, argv);
}

int MPI_Get_library_version(char *version, int *resultlen)
{
    const char *name = getenv("LAYER_NAME");
    *resultlen = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", name ? name : "A layer");
    return MPI_SUCCESS;
}

int MPI_Abi_get_version(int *abi_major, int *abi_minor)
{
    const char *major = getenv("LAYER_ABI");
    *abi_major = major ? (int)strtol(major, NULL, 10) : MPI_ABI_VERSION;
    *abi_minor = 0;
    return MPI_SUCCESS;
}
