/* Messages that a probe has taken out of MPI's queue. */
#ifndef GW_OBJECT_MATCHED_H
#define GW_OBJECT_MATCHED_H

#include "object/communicator.h"

struct matched {
    struct slot slot;
    struct communicator *comm;
    mpi_handle native;
    gw_envelope envelope;
    bool received; /* or from GW_PROC_NULL, so that there is nothing to receive */
    struct inbox_link link;
};

extern struct handle_table matched_table;

/* A matched message can't be put back, and its sender waits for a receive. */
gw_status matched_discard(struct communicator *comm, mpi_handle native, int64_t bytes);

/* Discard the messages that were released without being received. */
void matched_sweep(void);

#endif
