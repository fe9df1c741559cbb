#include "call/outcome.h"

#include <stdlib.h>
#include <string.h>

void outcome_fail(struct outcome *outcome, gw_status status)
{
    if (outcome->envelope.status != GW_OK)
        return;
    outcome->envelope.status = status;
    outcome->message = strdup(status_message());
}

gw_status outcome_raise(const struct outcome *outcome)
{
    gw_status status = outcome->envelope.status;
    return fail(status, "%s", outcome->message ? outcome->message : status_name(status));
}

void outcome_forget(struct outcome *outcome)
{
    free(outcome->message);
    outcome->message = NULL;
    outcome->envelope.status = GW_OK;
}
