/* The driver of the nonblocking, persistent and enqueued modes, until progress.h takes over. */
#ifndef GW_DRIVER_START_H
#define GW_DRIVER_START_H

#include "driver/request.h"

/*
 * Make a described request ready, and unless it is persistent start it. `original` is the
 * persistent request that it is a run of, or null, and `owner` the caller's handle, or GW_NULL.
 */
gw_status start_fresh(struct request *request, struct request *original, gw_request owner,
                      gw_stream stream);

/* Start a persistent request. After a failure it is as it was. */
gw_status start_again(struct request *request, gw_stream stream);

/* In place of a request for a collective that has failed: tell the other ranks. Doesn't wait. */
void start_refusal(struct communicator *comm, gw_status status);

/* Choose the routes of a persistent request, whose views may have changed, and take its scratch. */
gw_status start_prepare(struct request *request);

#endif
