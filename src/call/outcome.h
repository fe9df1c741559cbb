/* The result of a call, kept until its caller asks: the first failure, and what was received. */
#ifndef GW_CALL_OUTCOME_H
#define GW_CALL_OUTCOME_H

#include "call/call.h"

struct outcome {
    gw_envelope envelope; /* its `status` is the transfer's */
    char *message;        /* of the failure */
};

/* What MPI calls an empty status. */
#define EMPTY_ENVELOPE                                                                             \
    ((gw_envelope){.size = sizeof(gw_envelope), .source = GW_ANY_SOURCE, .tag = GW_ANY_TAG})

static inline void outcome_open(struct outcome *outcome, const struct call *call)
{
    *outcome = (struct outcome){EMPTY_ENVELOPE, NULL};
    if (call->from_nobody)
        outcome->envelope.source = GW_PROC_NULL;
}

static inline bool outcome_failed(const struct outcome *outcome)
{
    return UNLIKELY(outcome->envelope.status != GW_OK);
}

/* Note `status` and this thread's message, unless a failure is noted already. */
void outcome_fail(struct outcome *outcome, gw_status status);

/* Returns whether nothing has failed so far. */
static inline bool outcome_note(struct outcome *outcome, gw_status status)
{
    if (UNLIKELY(status != GW_OK))
        outcome_fail(outcome, status);
    return !outcome_failed(outcome);
}

/* Return the status of one that has failed, with its message made this thread's. */
gw_status outcome_raise(const struct outcome *outcome);

/* Free the message, and count as not failed. */
void outcome_forget(struct outcome *outcome);

/* Both, if it has failed. */
static inline gw_status outcome_close(struct outcome *outcome)
{
    if (!outcome_failed(outcome))
        return GW_OK;
    gw_status status = outcome_raise(outcome);
    outcome_forget(outcome);
    return status;
}

#endif
