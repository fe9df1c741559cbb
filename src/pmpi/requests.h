/*
 * The program holds MPI's own requests. Those that have wires also have a record, found by handle.
 * MPI may give a handle to another thread as soon as it completes, so whoever may complete a
 * request first takes its record out of the table.
 */
#ifndef GW_PMPI_REQUESTS_H
#define GW_PMPI_REQUESTS_H

#include "pmpi/call.h"

struct record {
    struct record *next;
    MPI_Request request;
    bool active; /* it has begun, and has not been unpacked */
    struct pending pending;
};

/* Of the records in the table and of the orphans: requests that were freed in flight. */
extern _Atomic size_t requests_known, requests_orphaned;

/* Take over `pending`, also after a failure. */
int request_adopt(MPI_Request request, struct pending *pending);

/* A record for each request, or null. Returns whether there is any. */
bool requests_take(int count, const MPI_Request *requests, struct record **records);

/* Put them back, but release those whose request MPI has freed. */
void requests_return(int count, const MPI_Request *requests, struct record **records);

/* Once MPI has said that it is complete. `status` is null if it failed. Raises nothing. */
int request_end(struct record *record, const MPI_Status *status);

/* Keep an active request that the program has freed, until it completes. */
void request_orphan(struct record *record);

void requests_test_orphans(bool for_the_last_time);

/* The program may take any call's return for a sign that a freed receive has arrived. */
static inline void requests_tend_orphans(void)
{
    if (UNLIKELY(requests_orphaned > 0))
        requests_test_orphans(false);
}

/* Requests outlast their communicator, whose error handler they can then no longer call. */
void requests_forget_comm(MPI_Comm comm);

#endif
