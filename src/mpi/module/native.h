/* What the files of an MPI module share. Only they include mpi.h. */
#ifndef GW_MPI_MODULE_NATIVE_H
#define GW_MPI_MODULE_NATIVE_H

#include "mpi/module.h"

#include <limits.h>
#include <mpi.h>

#define COMM(handle) ((MPI_Comm)(handle))

#define TRY_MPI(call)                                                                              \
    do {                                                                                           \
        int code_ = (call);                                                                        \
        if (code_ != MPI_SUCCESS)                                                                  \
            return code_;                                                                          \
    } while (0)

/*
 * The large-count functions are weak, because one module serves a whole family: it may be compiled
 * against MPICH 4 and run on a Cray MPICH that lacks them.
 */
#if MPI_VERSION >= 4
#pragma weak MPI_Isend_c
#pragma weak MPI_Irecv_c
#pragma weak MPI_Imrecv_c
#pragma weak MPI_Gatherv_c
#pragma weak MPI_Scatterv_c
#pragma weak MPI_Allgatherv_c
#pragma weak MPI_Alltoallv_c
#pragma weak MPI_Reduce_scatter_c
#define LARGE_COUNTS (MPI_Alltoallv_c != NULL)
#else
#define LARGE_COUNTS false
#endif

MPI_Datatype native_type(gw_type type);

/* Each fills in its part of the table. */
void export_communicators(struct mpi_module *module);
void export_messages(struct mpi_module *module);
void export_collectives(struct mpi_module *module);

#endif
