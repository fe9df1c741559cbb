#include "engine/handshake.h"

#include "engine/blocking.h"

/* What one rank means to send to another, and to receive from it. */
struct offer {
    int64_t bytes[SIDES];
};

static void make_offers(const struct call *plan, const int32_t *peers, int32_t count,
                        struct offer *offers)
{
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *own = &plan->sides[side];
        for (int32_t i = 0, next = 0; i < count; i++) {
            bool talks = next < own->message_count && own->messages[next].peer == peers[i];
            offers[i].bytes[side] = talks ? own->messages[next++].bytes : 0;
        }
    }
}

/* Make `offers` one side of an exchange, with one of them for each peer. */
static gw_status describe(struct call *call, enum side side, struct offer *offers,
                          const int32_t *peers, int32_t count, int32_t tag)
{
    struct call_side *own = &call->sides[side];
    int64_t bytes = count * (int64_t)sizeof *offers;
    struct region region = {(char *)offers, bytes, GW_MEMORY_HOST, GW_DEVICE_AUTO};
    TRY(layout_make(&(gw_view){.axes = 0}, bytes, &region, &own->one_operand.layout));
    own->one_piece = (struct piece){&own->one_operand.layout, 0, bytes, 0};
    own->pieces = (struct pieces){&own->one_piece, 1, bytes};
    TRY(call_array(call, count, sizeof *own->messages, (void **)&own->messages));
    for (int32_t i = 0; i < count; i++)
        own->messages[own->message_count++] =
            (struct message){peers[i],       tag,
                             GW_U8,          i * (int64_t)sizeof *offers,
                             sizeof *offers, mpi_library.facts.null_request};
    return GW_OK;
}

static gw_status compare(int32_t sender, int32_t receiver, int64_t sent, int64_t expected)
{
    if (sent == expected)
        return GW_OK;
    return fail(GW_ERR_MISMATCH,
                "rank %d sends %" PRId64 " bytes to rank %d, which expects %" PRId64
                "; their views must have the same types and counts",
                sender, sent, receiver, expected);
}

static gw_status trade(struct call *call, const struct call *plan, const int32_t *peers,
                       int32_t count, int32_t tag)
{
    struct offer *mine = NULL;
    gw_envelope envelope;
    TRY(call_array(call, 2 * (int64_t)count, sizeof *mine, (void **)&mine));
    struct offer *theirs = mine + count;
    make_offers(plan, peers, count, mine);
    TRY(describe(call, SEND, mine, peers, count, tag));
    TRY(describe(call, RECV, theirs, peers, count, tag));
    TRY(blocking_messages(call, GW_STREAM_NONE, &envelope));
    for (int32_t i = 0; i < count; i++) {
        TRY(compare(call->comm->rank, peers[i], mine[i].bytes[SEND], theirs[i].bytes[RECV]));
        TRY(compare(peers[i], call->comm->rank, theirs[i].bytes[SEND], mine[i].bytes[RECV]));
    }
    return GW_OK;
}

gw_status handshake(const struct call *plan, const int32_t *peers, int32_t count, int32_t tag)
{
    if (count == 0)
        return GW_OK;
    struct call call;
    call_open(&call, "comparing a plan's sizes", &operation_exchange);
    communicator_retain(plan->comm);
    call.comm = plan->comm;
    gw_status status = trade(&call, plan, peers, count, tag);
    call_close(&call);
    return status;
}
