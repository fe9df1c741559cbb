#include "engine/outcome.h"

#include <stdlib.h>
#include <string.h>

void outcome_open(struct outcome *outcome, const struct call *call)
{
    *outcome = (struct outcome){EMPTY_ENVELOPE, NULL};
    if (call->from_nobody)
        outcome->envelope.source = GW_PROC_NULL;
}

void outcome_fail(struct outcome *outcome, gw_status status)
{
    if (outcome->envelope.status != GW_OK)
        return;
    outcome->envelope.status = status;
    outcome->message = strdup(status_message());
}

int64_t outcome_received(const struct outcome *outcome, const struct call *call)
{
    if (outcome->envelope.status != GW_OK || outcome->envelope.cancelled)
        return 0;
    return call->operation == &operation_messages ? outcome->envelope.bytes
                                                  : call->sides[RECV].pieces.bytes;
}

gw_status outcome_raise(const struct outcome *outcome)
{
    gw_status status = outcome->envelope.status;
    if (status != GW_OK)
        status_set_message("%s", outcome->message ? outcome->message : status_name(status));
    return status;
}

void outcome_close(struct outcome *outcome)
{
    if (outcome->message)
        free(outcome->message);
    outcome->message = NULL;
}
