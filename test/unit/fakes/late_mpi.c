/* A library that calls MPI, as HDF5 does, for a program to load long after gw_init. */
#include <mpi.h>

int receive_number(int source);

int receive_number(int source)
{
    int number = 0;
    MPI_Recv(&number, 1, MPI_INT, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return number;
}
