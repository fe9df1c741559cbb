/* Sums two elements over the ranks in plain MPI, and says whose MPI_Allreduce that was. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int values[] = {1, 2, 3, 4};
    Dl_info provider = {0};
    MPI_Init(NULL, NULL);
    MPI_Allreduce(MPI_IN_PLACE, &values[0], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &values[2], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    dladdr(dlsym(RTLD_DEFAULT, "MPI_Allreduce"), &provider);
    printf("result: %d %d %d %d\nfrom: %s\n", values[0], values[1], values[2], values[3],
           provider.dli_fname);
    return MPI_Finalize();
}
