/*
 * A wrapper that is loaded ahead of any MPI and notes the pointers that MPI is given, so that a
 * test need not take Gangway's word for a route.
 */
#ifndef TEST_MPISPY_H
#define TEST_MPISPY_H

enum { SPY_CAPACITY = 256 };

typedef struct spy_log {
    int count; /* set it to 0 to start again; what doesn't fit is dropped */
    const void *pointers[SPY_CAPACITY];
    int calls_from_other_threads; /* than the main one */
} spy_log;

extern spy_log mpi_spy;

#endif
