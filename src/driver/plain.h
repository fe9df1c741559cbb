/* The driver of plain calls. It stops at the communicate step, which is the caller's. */
#ifndef GW_DRIVER_PLAIN_H
#define GW_DRIVER_PLAIN_H

#include "call/items.h"
#include "pipeline/transfer.h"

struct plain {
    struct slot slot;
    struct transfer transfer;
    struct operation operation;
    struct replica replicas[SIDES];
    bool persistent;
    bool claims; /* a persistent call's, for as long as MPI's request has its wires */
    struct inbox_link link;
    char name[40];
    int64_t room[ROOM_ON_STACK / 2];
};

extern struct handle_table plain_table;

struct plain_arguments {
    const char *name;
    int32_t kind, flags;
    const gw_side *send, *recv;
    bool persistent; /* else it is started at once, on `stream` */
    gw_stream stream;
};

gw_status plain_create(const struct plain_arguments *arguments, gw_wires *wires, gw_plain *handle);
gw_status plain_start(struct plain *plain, gw_stream stream);
gw_status plain_end(struct plain *plain, int64_t bytes);

/* Give back what released calls hold. It may wait for the GPU, so no finalizer may. */
void plains_sweep(void);

#endif
