/*
 * A wrapper that is loaded ahead of any MPI and notes the pointers that MPI is given, so that a
 * test need not take Gangway's word for a route.
 */
#ifndef TEST_MPISPY_H
#define TEST_MPISPY_H

#include <stdatomic.h>

enum { SPY_CAPACITY = 256 };

typedef struct spy_log {
    atomic_int count; /* set it to 0 to start again; what doesn't fit is dropped */
    const void *pointers[SPY_CAPACITY];
    atomic_int sends, collectives;
    struct spy_traffic {
        atomic_long messages, elements, fewest; /* in one message, or 0 before the first */
    } isends, irecvs;
    atomic_int calls_from_other_threads; /* than the main one */
    atomic_int overlapping_calls;        /* that began while another thread was in MPI */
    atomic_bool lingers;                 /* set it to make each call last, so that overlaps show */
} spy_log;

extern spy_log mpi_spy;

#endif
