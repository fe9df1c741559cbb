/* A plan's messages that go through mailboxes (object/mailbox.h): the steps that a run takes. */
#ifndef GW_PIPELINE_MAIL_H
#define GW_PIPELINE_MAIL_H

#include "object/mailbox.h"
#include "pipeline/transfer.h"

/* Beyond every offset that mail_place gives. */
#define MAIL_SPAN (INT64_MAX / 2)

static inline enum way way_of(enum side side)
{
    return side == SEND ? OUTWARD : INWARD;
}

/* Number the messages of a run, and set the call's `mailed`. If that changes, so must its routes.
 */
gw_status mail_number(struct call *call);

/* Take the numbers back, from a run that could not start. */
void mail_withdraw(struct call *call);

/*
 * Where the pieces of a side go that are on the GPU, or those that are not: each message's into its
 * slot, and the others onto `wire`. Their offsets count from the address that is returned, so that
 * one pack serves all. The pieces keep their order, and last until the next call.
 */
char *mail_place(const struct transfer *transfer, enum side side, bool on_gpu, char *wire,
                 struct pieces *placed);

/* Of a message that has arrived: fail if its sender has. */
gw_status mail_check(const struct message *message);

/* Whether every earlier run is known to have unpacked what it received. */
bool mail_is_caught_up(const struct call *call);

/* Once the run has unpacked, let the peers have its slots again. */
void mail_end(const struct call *call);

#endif
