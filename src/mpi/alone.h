/*
 * Whether Gangway is alone: nothing else in the process can call MPI. Only then may a request that
 * the host has started stay unknown to MPI for a while.
 */
#ifndef GW_MPI_ALONE_H
#define GW_MPI_ALONE_H

#include <stdbool.h>

/* Round the loading and starting of MPI. What is loaded in between is MPI's own. */
void alone_before_mpi(void);
void alone_after_mpi(bool started_here);

/* The host has been given an MPI handle. */
void alone_end(void);

/* It looks at the libraries that were loaded since the last call. Thread-safe. */
bool mpi_is_ours_alone(void);

#endif
