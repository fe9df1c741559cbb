#include "driver/deferred.h"

#include "base/log.h"
#include "driver/request.h"
#include "object/threads.h"

#include <string.h>

#define MOST_KEPT 64

/* Oldest first, under threads_lock. */
static struct failure {
    struct outcome outcome;
    gw_request owner;
} failures[MOST_KEPT];
static _Atomic int32_t kept;

void deferred_note(const char *name, const struct outcome *outcome, gw_request request)
{
    gw_status status = outcome_raise(outcome);
    status_add_context("an earlier %s", name);
    threads_lock();
    if (kept < MOST_KEPT) {
        failures[kept] = (struct failure){.owner = request};
        outcome_fail(&failures[kept].outcome, status);
        kept++;
    } else {
        log_line("warning: %s", status_message());
    }
    threads_unlock();
}

int32_t deferred_count(void)
{
    return kept;
}

static void forget(int32_t index)
{
    outcome_forget(&failures[index].outcome);
    kept--;
    memmove(&failures[index], &failures[index + 1], (size_t)(kept - index) * sizeof *failures);
}

void deferred_forget(gw_request request)
{
    threads_lock();
    for (int32_t i = kept - 1; i >= 0; i--)
        if (failures[i].owner == request)
            forget(i);
    threads_unlock();
}

gw_status deferred_raise(bool ownerless)
{
    gw_status status = GW_OK;
    if (kept == 0)
        return status;
    threads_lock();
    for (int32_t i = 0; i < kept && status == GW_OK; i++)
        if (!ownerless || !handle_peek(&request_table, failures[i].owner)) {
            status = outcome_raise(&failures[i].outcome);
            forget(i);
        }
    threads_unlock();
    return status;
}
