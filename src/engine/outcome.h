/* The result of a transfer, kept until its caller asks: the first failure, and what was received.
 */
#ifndef GW_ENGINE_OUTCOME_H
#define GW_ENGINE_OUTCOME_H

#include "engine/call.h"

struct outcome {
    gw_envelope envelope; /* its `status` is the transfer's */
    char *message;        /* of the failure */
};

/* What MPI calls an empty status. */
#define EMPTY_ENVELOPE                                                                             \
    ((gw_envelope){.size = sizeof(gw_envelope), .source = GW_ANY_SOURCE, .tag = GW_ANY_TAG})

void outcome_open(struct outcome *outcome, const struct call *call);

/* Note `status` and this thread's message, unless a failure is noted already. */
void outcome_fail(struct outcome *outcome, gw_status status);

/* Returns whether nothing has failed so far. */
static inline bool outcome_note(struct outcome *outcome, gw_status status)
{
    if (status != GW_OK)
        outcome_fail(outcome, status);
    return outcome->envelope.status == GW_OK;
}

/* How many bytes of the wire are to be unpacked. */
int64_t outcome_received(const struct outcome *outcome, const struct call *call);

/* Return the status, with its message made this thread's. */
gw_status outcome_raise(const struct outcome *outcome);
void outcome_close(struct outcome *outcome);

#endif
