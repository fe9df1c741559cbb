#include "driver/drain.h"

#include "base/log.h"
#include "driver/progress.h"
#include "object/watch.h"

#include <sched.h>

/* Milliseconds that a receive may wait at shutdown, with and without word that all is sent. */
#define PATIENCE_AFTER_MEETING 2000
#define PATIENCE_ALONE         10000

static void poll_all(void)
{
    progress_all();
    sched_yield();
}

static bool has_nothing_to_send(struct request *request)
{
    const struct call_side *send = &request->transfer.call.sides[SEND];
    if (request->transfer.step > STEP_COMMUNICATING)
        return true;
    if (operation_is_collective(request->transfer.call.operation))
        return false;
    for (int32_t i = 0; i < send->message_count; i++)
        if (request->transfer.step == STEP_WAITING ||
            send->messages[i].request != mpi_library.facts.null_request)
            return false;
    return true;
}

/* Returns once every rank has sent all that it ever will. */
static void meet(void)
{
    mpi_handle barrier = mpi_library.facts.null_request;
    while (!progress_each(has_nothing_to_send))
        poll_all();
    mpi->collective(&(struct mpi_collective){.kind = COLLECTIVE_BARRIER},
                    communicator_world.channel->native, &barrier);
    for (; barrier != mpi_library.facts.null_request; poll_all())
        mpi->complete(&barrier, false, false, NULL);
}

static bool give_up(struct request *request)
{
    const struct call *call = &request->transfer.call;
    bool receives = call->sides[RECV].message_count > 0;
    if (request->transfer.step == STEP_COMMUNICATING && (receives || call->uses_mailboxes)) {
        log_line("warning: cancelling %s at shutdown: %s", call->name,
                 receives ? "no message came for it" : "its peer has not run its plan");
        transfer_cancel(&request->transfer);
    }
    return true;
}

void drain(bool all_ranks)
{
    if (all_ranks && communicator_world.channel)
        meet();
    /* A short message may still be on its way, though its sender is done with it. */
    int64_t patience = all_ranks ? PATIENCE_AFTER_MEETING : PATIENCE_ALONE;
    for (int64_t since = watch_clock(); progress_all(), progress_in_flight() > 0; poll_all())
        if (watch_clock() - since > patience) {
            progress_each(give_up);
            since = watch_clock();
        }
}
