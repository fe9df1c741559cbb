/* Entry points that look for a message, and that receive one which a probe has taken. */
#include "api/api.h"
#include "api/drive.h"
#include "driver/blocking.h"

struct question {
    int32_t source, tag;
    gw_comm comm;
    bool wait, take;
};

/* A probe is ordered like a receive, so it is described as one without a view. */
static gw_status look(struct call *call, struct question question, int32_t *found,
                      struct matched *taken, gw_envelope *envelope)
{
    TRY(communicator_acquire(question.comm, &call->comm));
    TRY(describe_address(call, RECV, question.source, question.tag));
    struct outcome outcome;
    bool present = true;
    outcome_open(&outcome, call);
    if (!call->from_nobody)
        TRY(blocking_probe(call, question.wait, &present, taken ? &taken->native : NULL,
                           &outcome.envelope));
    *found = present;
    argument_write_envelope(envelope, 0, &outcome.envelope);
    if (taken && present) {
        communicator_retain(call->comm);
        taken->comm = call->comm;
        taken->envelope = outcome.envelope;
        taken->received = call->from_nobody;
    }
    return GW_OK;
}

static gw_status probe(const char *name, struct question question, int32_t *found,
                       gw_message *message, gw_envelope *envelope)
{
    struct matched *taken = NULL; /* reserved first, because a match can't be undone */
    TRY(life_check());
    NEED(found);
    *found = false;
    TRY(argument_check_envelope(envelope, 0));
    if (question.take) {
        NEED(message);
        *message = GW_NULL;
        matched_sweep();
        TRY(handle_reserve(&matched_table, (void **)&taken));
    }

    WATCH_AS(name, !question.wait);
    struct call call;
    int64_t room[ROOM_FOR_MESSAGE];
    call_open(&call, name, &operation_recv, room, COUNT_OF(room));
    gw_status status = look(&call, question, found, taken, envelope);
    call_close(&call);
    if (*found || status != GW_OK)
        watch_found();
    else if (watch_in_vain())
        watchdog_answer();
    if (taken && *found)
        *message = handle_publish(&taken->slot);
    else if (taken)
        handle_recycle(&taken->slot);
    return status;
}

#define QUESTION(wait, take) __func__, ((struct question){source, tag, comm, wait, take})

gw_status gw_probe(int32_t source, int32_t tag, gw_comm comm, gw_envelope *envelope)
{
    return RESULT(probe(QUESTION(true, false), &(int32_t){0}, NULL, envelope));
}

gw_status gw_iprobe(int32_t source, int32_t tag, gw_comm comm, int32_t *found,
                    gw_envelope *envelope)
{
    return RESULT(probe(QUESTION(false, false), found, NULL, envelope));
}

gw_status gw_mprobe(int32_t source, int32_t tag, gw_comm comm, gw_message *message,
                    gw_envelope *envelope)
{
    return RESULT(probe(QUESTION(true, true), &(int32_t){0}, message, envelope));
}

gw_status gw_improbe(int32_t source, int32_t tag, gw_comm comm, int32_t *found, gw_message *message,
                     gw_envelope *envelope)
{
    return RESULT(probe(QUESTION(false, true), found, message, envelope));
}

static gw_status receive(const char *name, enum mode mode, const gw_view *recv, gw_message *message,
                         gw_stream stream, gw_envelope *envelope, gw_request *request)
{
    struct matched *matched = NULL;
    TRY(status_within(
        name, message ? handle_acquire(&matched_table, *message, "message", (void **)&matched)
                      : fail(GW_ERR_ARGUMENT, "message is null")));
    struct arguments arguments = {.operation = &operation_recv, .matched = matched};
    arguments.sides[RECV] = (struct side_arguments){recv, .peer = matched->envelope.source,
                                                    .tag = matched->envelope.tag};
    gw_status status = mode == MODE_BLOCKING
                           ? drive_blocking(name, &arguments, stream, envelope)
                           : drive_request(name, mode, &arguments, stream, request);
    if (status == GW_OK || (matched->received && matched->envelope.source != GW_PROC_NULL)) {
        handle_close(&matched_table, *message);
        *message = GW_NULL;
    }
    handle_drop(&matched->slot);
    return status;
}

gw_status gw_mrecv(const gw_view *recv, gw_message *message, gw_stream stream,
                   gw_envelope *envelope)
{
    return receive(__func__, MODE_BLOCKING, recv, message, stream, envelope, NULL);
}

gw_status gw_imrecv(const gw_view *recv, gw_message *message, gw_stream stream, gw_request *request)
{
    return receive(__func__, MODE_NONBLOCKING, recv, message, stream, NULL, request);
}
