/* A program that has its own MPI, as MPI.jl and mpi_f08 programs do. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include <mpi.h>

#include "unit.h"

/** Initialise MPI at the funneled level and let Gangway join it, unless that has been done. */
void join(void);

/** Conversions, through Fortran handles. */
gw_comm adopt(MPI_Comm comm, int32_t adoption);
MPI_Comm plain(gw_comm comm);

#endif
