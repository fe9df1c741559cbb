/*
 * A plan with peers on this node. The pipeline packs their messages straight into their mailboxes,
 * so all that is left here is flags. Its other messages are those of protocol_messages.
 */
#include "protocol/node.h"

#include "object/watch.h"
#include "pipeline/mail.h"
#include "protocol/choose.h"

/* A peer on another core answers sooner than this, and a call into MPI would only delay that. */
#define POLLS_BEFORE_MPI 32

bool node_allows_mailboxes(const struct communicator *comm)
{
    return settings.route == ROUTE_AUTO && protocol_asked(comm) != GW_PROTOCOL_MPI;
}

static inline bool uses_mpi(const struct call *call)
{
    return (call->mailed[SEND] != MAILED_ALL && call->sides[SEND].message_count > 0) ||
           (call->mailed[RECV] != MAILED_ALL && call->sides[RECV].message_count > 0);
}

static void raise_flags(struct transfer *transfer, bool spoilt)
{
    const struct call_side *send = &transfer->call.sides[SEND];
    const struct call_side *recv = &transfer->call.sides[RECV];
    for (struct message *message = send->messages; message < send->messages + send->message_count;
         message++)
        if ((message->awaited = message->number != 0))
            mailbox_fill(message->mailbox, message->number, spoilt);
    /*
     * The run before this one has unpacked. If it was enqueued, nobody may have noticed yet, nor
     * will while the host is in MPI.
     */
    for (struct message *message = recv->messages; message < recv->messages + recv->message_count;
         message++)
        if ((message->awaited = message->number != 0) && !message->mailbox->closed)
            mailbox_empty(message->mailbox, message->number - 1);
    transfer->polls = 0;
}

static gw_status post(struct transfer *transfer)
{
    raise_flags(transfer, false);
    return uses_mpi(&transfer->call) ? protocol_messages.post(transfer) : GW_OK;
}

static gw_status post_receives(struct transfer *transfer)
{
    return protocol_messages.post_receives(transfer);
}

/* Later runs may have their numbers already, so this one keeps its turn, and tells its peers. */
static void give_up(struct transfer *transfer)
{
    raise_flags(transfer, true);
    protocol_messages.give_up(transfer);
}

/* Whether it never will come, since its sender has moved on to a plan that uses MPI. */
static bool is_forsaken(const struct message *message)
{
    const struct mailbox *mailbox = message->mailbox;
    return mailbox->closed && message->number > mailbox->ways[INWARD].last;
}

static bool has_arrived(struct transfer *transfer, const struct message *message)
{
    gw_status status = GW_OK;
    if (!mailbox_is_filled(message->mailbox, message->number)) {
        if (!is_forsaken(message))
            return false;
        status =
            fail(GW_ERR_STATE, "rank %d has released its plan without running it", message->peer);
    } else if (UNLIKELY(mailbox_is_spoilt(message->mailbox, message->number))) {
        status = mail_check(message);
    }
    outcome_note(&transfer->outcome, status);
    return true;
}

/* The first message that is still awaited, or null. */
static const struct message *look(struct transfer *transfer)
{
    for (int side = RECV; side >= SEND; side--) {
        const struct call_side *own = &transfer->call.sides[side];
        for (int32_t i = 0; i < own->message_count; i++) {
            struct message *message = &own->messages[i];
            if (message->awaited &&
                !(side == RECV ? has_arrived(transfer, message)
                               : mailbox_has_room(message->mailbox, message->number + 1)))
                return message;
            message->awaited = false;
        }
    }
    return NULL;
}

/* It never waits for a flag: its driver does, and keeps the other requests moving meanwhile. */
static bool complete(struct transfer *transfer, bool wait)
{
    const struct message *awaited = look(transfer);
    bool done =
        !uses_mpi(&transfer->call) || protocol_messages.complete(transfer, wait && !awaited);
    if (!awaited)
        return done;
    if (wait)
        watch_peer(awaited->peer);
    /* The peer may first need a message that the host itself has posted. */
    if (transfer->polls < POLLS_BEFORE_MPI)
        transfer->polls++;
    else if (done)
        communicators_poke();
    return false;
}

static gw_status cancel(struct transfer *transfer)
{
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0; i < transfer->call.sides[side].message_count; i++) {
            struct message *message = &transfer->call.sides[side].messages[i];
            if (side == RECV && message->awaited && !has_arrived(transfer, message)) {
                mailbox_withdraw(message->mailbox, INWARD, message->number);
                message->number = 0;
                transfer->outcome.envelope.cancelled = true;
            }
            message->awaited = false;
        }
    return protocol_messages.cancel(transfer);
}

const struct protocol protocol_node = {
    .name = "node",
    .uses_mailboxes = true,
    .post_receives = post_receives,
    .post = post,
    .give_up = give_up,
    .complete = complete,
    .cancel = cancel,
};
