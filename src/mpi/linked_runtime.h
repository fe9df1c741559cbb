/* What an MPI that links the GPU runtime needs of those who use both. */
#ifndef GW_MPI_LINKED_RUNTIME_H
#define GW_MPI_LINKED_RUNTIME_H

/* Between mpi_load and mpi_start: start HIP if MPI is about to, and let MPI see our frees. */
void linked_runtime_prepare(void);

#endif
