/* A program that takes only its device memory from Gangway, and never starts it. */
#include <gangway.h>
#include <mpi.h>
#include <stddef.h>

enum { COUNT = 100, STEPS = 3 };

int main(int argc, char **argv)
{
    double values[COUNT];
    double *device = NULL;
    int rank, size, total;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < COUNT; i++)
        values[i] = 1000 * rank + i;
    int wrong = gw_malloc(GW_MEMORY_DEVICE, 2 * sizeof values, (void **)&device) ||
                gw_copy(device, values, sizeof values, GW_STREAM_ALL);
    if (argc > 1)
        MPI_Win_create(device, sizeof values, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &(MPI_Win){0});
    for (int step = 0; step < STEPS; step++)
        MPI_Sendrecv(device, COUNT, MPI_DOUBLE, (rank + 1) % size, 0, device + COUNT, COUNT,
                     MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    wrong |= gw_copy(values, device + COUNT, sizeof values, GW_STREAM_ALL);
    for (int i = 0; i < COUNT; i++)
        wrong |= values[i] != 1000 * ((rank + size - 1) % size) + i;
    MPI_Allreduce(&wrong, &total, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    MPI_Finalize();
    return total;
}
