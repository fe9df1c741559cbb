/* A call as the watchdog reports it: a few facts, and when they are needed, those in words. */
#ifndef GW_CALL_SUMMARY_H
#define GW_CALL_SUMMARY_H

#include "call/call.h"
#include "object/watch.h"

#define SUMMARY_TEXT 256

/* Of a plan's many messages, those that MPI still has are the ones to blame. */
void subject_take_plan(struct subject *subject, const struct call *call);

ALWAYS_INLINE void subject_take_side(struct subject *subject, enum side side,
                                     const struct message *first, int32_t count)
{
    WATCH_SET(subject->messages[side].count, count);
    if (count > 0)
        WATCH_SET(subject->messages[side].address, ((struct pair){first->peer, first->tag}));
}

ALWAYS_INLINE void subject_take(struct subject *subject, const struct call *call)
{
    const struct call_side *sides = call->sides;
    const struct operation *operation = call->operation;
    WATCH_SET(subject->place, ((struct pair){call->comm->rank, call->comm->size}));
    WATCH_SET(subject->name, call->name);
    WATCH_SET(subject->operation, operation);
    if (operation_is_collective(operation)) {
        WATCH_SET(subject->root, call->root);
        WATCH_SET(subject->block, call->block);
    } else if (operation == &operation_exchange) {
        subject_take_plan(subject, call);
    } else {
        subject_take_side(subject, SEND, sides[SEND].messages, sides[SEND].message_count);
        subject_take_side(subject, RECV, sides[RECV].messages, sides[RECV].message_count);
    }
}

/* Such as "gw_recv as rank 1 of 4, from rank 0 with tag 7". */
void call_summarize(const struct call *call, char text[SUMMARY_TEXT]);

/* Such as "gw_wait for gw_irecv as rank 1 of 4, ... has been waiting in MPI for 60.0 s". */
void watch_summarize(const struct watch *watch, int64_t milliseconds, char text[SUMMARY_TEXT]);

ALWAYS_INLINE void watch_set_call(struct watch *watch, const struct call *call, const char *step)
{
    watch_set_step(watch, step);
    if (!call->comm)
        return;
    subject_take(&watch->subject, call);
    WATCH_SET(watch->call, call);
}

/* watch_step, on behalf of `call`. */
ALWAYS_INLINE void watch_call(const struct call *call, const char *step)
{
    watch_set_call(watch_own(), call, step);
}

/* The same from a loop that polls: naming the same call and step again is no progress. */
ALWAYS_INLINE void watch_call_again(const struct call *call, const char *step)
{
    struct watch *watch = watch_own();
    if (WATCH_GET(watch->call) != call || WATCH_GET(watch->step) != step)
        watch_set_call(watch, call, step);
    else if (call->operation == &operation_exchange)
        subject_take_plan(&watch->subject, call);
}

#endif
