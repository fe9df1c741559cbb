#include "engine/deferred.h"

#include "base/log.h"
#include "engine/threads.h"

static _Atomic bool present;
static struct outcome failure;
static gw_request owner;

void deferred_note(const char *name, const struct outcome *outcome, gw_request request)
{
    gw_status status = outcome_raise(outcome);
    status_add_context("an earlier %s", name);
    engine_lock();
    if (!present) {
        failure = (struct outcome){0};
        outcome_fail(&failure, status);
        owner = request;
        present = true;
    } else if (request == GW_NULL) {
        log_line("warning: %s", status_message());
    }
    engine_unlock();
}

static void forget(void)
{
    outcome_close(&failure);
    present = false;
}

void deferred_forget(gw_request request)
{
    engine_lock();
    if (present && owner == request)
        forget();
    engine_unlock();
}

gw_status deferred_raise(bool ownerless)
{
    gw_status status = GW_OK;
    if (!present)
        return status;
    engine_lock();
    if (present && (!ownerless || owner == GW_NULL)) {
        status = outcome_raise(&failure);
        forget();
    }
    engine_unlock();
    return status;
}
