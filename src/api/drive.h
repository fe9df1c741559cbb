/*
 * The modes of a call. Each entry point packs up its arguments, and one of these describes the call
 * with them and hands it to its driver.
 */
#ifndef GW_API_DRIVE_H
#define GW_API_DRIVE_H

#include "call/describe.h"
#include "driver/request.h"

/* `name` is the entry point's, and is put before the message of a failure. */
gw_status drive_blocking(const char *name, const struct arguments *arguments, gw_stream stream,
                         gw_envelope *envelope);
gw_status drive_request(const char *name, enum mode mode, const struct arguments *arguments,
                        gw_stream stream, gw_request *request);

/* In place of a collective that has failed with `status`: tell the other ranks, and return it. */
gw_status drive_refusal(gw_comm comm, bool blocking, gw_status status);

/* Likewise for a run of a persistent request, if that is a collective. */
gw_status drive_refused_run(gw_request persistent, bool blocking, gw_status status);

/* A kind of plan. */
struct planner {
    const char *name;
    gw_status (*describe)(struct call *call, const void *given);
    bool is_collective; /* so all ranks fail if one does */
    bool only_blocks;   /* its plans are never started or enqueued */
};

gw_status drive_plan(gw_comm comm, const struct planner *planner, const void *given,
                     gw_request *plan);

/* Enqueue a copy of `call`, as a run of `original` if that is not null. */
gw_status drive_copy(const char *name, const struct call *call, struct request *original,
                     gw_stream stream, gw_request *request);

#endif
