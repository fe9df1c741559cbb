#include "plan/handshake.h"

#include "call/describe.h"
#include "call/views.h"
#include "driver/blocking.h"

/* What one rank means to send to another, and to receive from it. */
struct offer {
    uint64_t mark;
    int64_t bytes[SIDES];
    int64_t number; /* that it proposes for the plan */
};

#define OFFER_MARK UINT64_C(0x6e616c702d776721) /* tells an offer from a stray message */

/* Automatic tags count down from the largest, on which the offers travel. MPI has 32768. */
#define AUTOMATIC_TAGS 16384

static void make_offers(const struct call *plan, const int32_t *peers, int32_t count,
                        struct offer *offers)
{
    int64_t number = plan->comm->plans++;
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *own = &plan->sides[side];
        for (int32_t i = 0, next = 0; i < count; i++) {
            bool talks = next < own->message_count && own->messages[next].peer == peers[i];
            offers[i].bytes[side] = talks ? own->messages[next++].bytes : 0;
            offers[i].mark = OFFER_MARK;
            offers[i].number = number;
        }
    }
}

/* Make `offers` one side of an exchange, with one of them for each peer. */
static gw_status describe(struct call *call, enum side side, struct offer *offers,
                          const int32_t *peers, int32_t count, int32_t tag)
{
    struct call_side *own = &call->sides[side];
    int64_t bytes = count * (int64_t)sizeof *offers;
    gw_view view = {sizeof view,   .base = offers, .bytes = bytes,    .memory = GW_MEMORY_HOST,
                    .type = GW_U8, .axes = 1,      .extent = {bytes}, .stride = {1}};
    TRY(view_resolve_one(call, side, &view, "the offers"));
    call_cut_one(own, 0, bytes);
    TRY(call_array(call, count, sizeof *own->messages, (void **)&own->messages));
    for (int32_t i = 0; i < count; i++) {
        TRY(describe_address(call, side, peers[i], tag));
        own->messages[i].at = i * (int64_t)sizeof *offers;
        own->messages[i].bytes = sizeof *offers;
    }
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

static void set_tag(struct call *plan, int32_t peer, int64_t number)
{
    int32_t tag = mpi_library.facts.largest_tag - 1 - (int32_t)(number % AUTOMATIC_TAGS);
    for (struct call_side *side = plan->sides; side < plan->sides + SIDES; side++)
        for (int32_t i = 0; i < side->message_count; i++)
            if (side->messages[i].peer == peer)
                side->messages[i].tag = tag;
    int64_t next = plan->comm->plans;
    while (next <= number && !atomic_compare_exchange_weak(&plan->comm->plans, &next, number + 1))
        continue;
}

static gw_status trade(struct transfer *transfer, struct call *plan, const int32_t *peers,
                       int32_t count, int32_t tag)
{
    struct offer *mine = NULL;
    struct call *call = &transfer->call;
    int32_t used = tag == GW_ANY_TAG ? mpi_library.facts.largest_tag : tag;
    TRY(call_array(call, 2 * (int64_t)count, sizeof *mine, (void **)&mine));
    struct offer *theirs = mine + count;
    make_offers(plan, peers, count, mine);
    TRY(describe(call, SEND, mine, peers, count, used));
    TRY(describe(call, RECV, theirs, peers, count, used));
    TRY(blocking_run(transfer, GW_STREAM_NONE, NULL));
    for (int32_t i = 0; i < count; i++) {
        if (theirs[i].mark != OFFER_MARK)
            return fail(GW_ERR_MISMATCH,
                        "rank %d sent another message with tag %d while the plan was being made; "
                        "give the plan a tag of its own",
                        peers[i], used);
        if (tag == GW_ANY_TAG)
            set_tag(plan, peers[i], MAX(mine[i].number, theirs[i].number));
        TRY(compare(call->comm->rank, peers[i], mine[i].bytes[SEND], theirs[i].bytes[RECV]));
        TRY(compare(peers[i], call->comm->rank, theirs[i].bytes[SEND], mine[i].bytes[RECV]));
    }
    return GW_OK;
}

gw_status handshake(struct call *plan, const int32_t *peers, int32_t count, int32_t tag)
{
    if (count == 0)
        return GW_OK;
    struct transfer transfer;
    int64_t room[ROOM_ON_STACK];
    call_open(&transfer.call, "comparing a plan's sizes", &operation_exchange, room,
              COUNT_OF(room));
    communicator_retain(plan->comm);
    transfer.call.comm = plan->comm;
    gw_status status = trade(&transfer, plan, peers, count, tag);
    call_close(&transfer.call);
    return status;
}
