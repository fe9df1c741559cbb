#include "plan/handshake.h"

#include "base/hash.h"
#include "call/describe.h"
#include "call/views.h"
#include "driver/blocking.h"
#include "object/channel.h"
#include "object/tags.h"

/* What one rank means to send to another, and to receive from it. */
struct offer {
    uint64_t series; /* the plans on one communicator with one tag, which are made in order */
    int64_t bytes[SIDES];
    uint64_t types[SIDES]; /* see hash_types */
    int32_t tag;           /* on which it will receive */
    gw_status status;
};

struct trade {
    const int32_t *peers; /* in ascending order */
    int32_t *on_channel;  /* their ranks there */
    struct offer *mine, *theirs;
    int32_t count;
};

/* Of where each run of one type starts in a message. `piece` moves on to the next message's. */
static uint64_t hash_types(const struct call_side *own, const struct message *message,
                           int32_t *piece)
{
    uint64_t hash = 0;
    gw_type previous = 0;
    for (; *piece < own->pieces.count; ++*piece) {
        const struct piece *next = &own->pieces.items[*piece];
        int64_t at = next->at - message->at;
        if (at >= message->bytes)
            break;
        gw_type type = own->operands[call_operand_of(own, next)].type;
        if (type != previous)
            hash = hash_pair(hash_pair(hash, (uint64_t)at), (uint64_t)type);
        previous = type;
    }
    return hash;
}

static void make_offers(const struct call *plan, struct offer common, const struct trade *trade)
{
    int32_t next[SIDES] = {0};
    int32_t piece[SIDES] = {0};
    for (int32_t i = 0; i < trade->count; i++) {
        trade->mine[i] = common;
        for (enum side side = SEND; side < SIDES && common.status == GW_OK; side++) {
            const struct call_side *own = &plan->sides[side];
            if (next[side] == own->message_count ||
                own->messages[next[side]].peer != trade->peers[i])
                continue;
            const struct message *message = &own->messages[next[side]++];
            trade->mine[i].bytes[side] = message->bytes;
            trade->mine[i].types[side] = hash_types(own, message, &piece[side]);
        }
    }
}

/* Make the offers one side of an exchange, with one of them for each peer. */
static gw_status describe(struct call *call, enum side side, const struct trade *trade)
{
    struct call_side *own = &call->sides[side];
    struct offer *offers = side == SEND ? trade->mine : trade->theirs;
    int64_t bytes = trade->count * (int64_t)sizeof *offers;
    gw_view view = {sizeof view,   .base = offers, .bytes = bytes,    .memory = GW_MEMORY_HOST,
                    .type = GW_U8, .axes = 1,      .extent = {bytes}, .stride = {1}};
    TRY(view_resolve_one(call, side, &view, "the offers"));
    call_cut_one(own, 0, bytes);
    TRY(call_array(call, trade->count, sizeof *own->messages, (void **)&own->messages));
    for (int32_t i = 0; i < trade->count; i++) {
        TRY(describe_address(call, side, trade->on_channel[i],
                             (int32_t)(trade->mine->series % FIRST_OWN_TAG)));
        own->messages[i].at = i * (int64_t)sizeof *offers;
        own->messages[i].bytes = sizeof *offers;
    }
    return GW_OK;
}

static gw_status compare(int32_t sender, int32_t receiver, const struct offer *from,
                         const struct offer *to)
{
    if (from->bytes[SEND] != to->bytes[RECV])
        return fail(GW_ERR_MISMATCH,
                    "rank %d sends %" PRId64 " bytes to rank %d, which expects %" PRId64
                    "; their views must have the same types and counts",
                    sender, from->bytes[SEND], receiver, to->bytes[RECV]);
    if (from->types[SEND] != to->types[RECV])
        return fail(GW_ERR_MISMATCH,
                    "rank %d sends other element types than rank %d expects; their views must "
                    "have the same types, in the same order",
                    sender, receiver);
    return GW_OK;
}

static gw_status judge(int32_t rank, const struct trade *trade)
{
    for (int32_t i = 0; i < trade->count; i++) {
        const struct offer *mine = &trade->mine[i];
        const struct offer *theirs = &trade->theirs[i];
        int32_t peer = trade->peers[i];
        if (theirs->series != mine->series)
            return fail(GW_ERR_MISMATCH,
                        "rank %d was making another plan; make plans one at a time", peer);
        if (theirs->status != GW_OK)
            return fail(theirs->status, "rank %d could not make its part of the plan", peer);
        TRY(compare(rank, peer, mine, theirs));
        TRY(compare(peer, rank, theirs, mine));
    }
    return GW_OK;
}

static gw_status trade_offers(struct transfer *transfer, const struct call *plan,
                              struct offer common, struct trade *trade)
{
    struct call *call = &transfer->call;
    TRY(call_array(call, trade->count, sizeof *trade->on_channel, (void **)&trade->on_channel));
    TRY(call_array(call, trade->count, sizeof common, (void **)&trade->mine));
    TRY(call_array(call, trade->count, sizeof common, (void **)&trade->theirs));
    TRY(channel_translate(plan->comm, trade->count, trade->peers, trade->on_channel));
    make_offers(plan, common, trade);
    TRY(describe(call, SEND, trade));
    TRY(describe(call, RECV, trade));
    TRY(blocking_run(transfer, GW_OK, GW_STREAM_NONE, NULL));
    return judge(plan->comm->rank, trade);
}

static void move_to_channel(struct call *plan, const struct trade *trade)
{
    struct communicator *given = plan->comm;
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0, at = 0; i < plan->sides[side].message_count; i++) {
            struct message *message = &plan->sides[side].messages[i];
            while (trade->peers[at] != message->peer)
                at++;
            message->peer = trade->on_channel[at];
            message->tag = side == SEND ? trade->theirs[at].tag : plan->own_tag;
        }
    plan->comm = given->channel;
    communicator_retain(plan->comm);
    communicator_drop(given);
}

gw_status handshake(struct call *plan, gw_status described, const int32_t *peers, int32_t count,
                    int32_t tag)
{
    struct trade trade = {peers, .count = count};
    struct transfer transfer;
    int64_t room[ROOM_ON_STACK];
    gw_status status = GW_OK;
    if (count == 0)
        return described;
    uint64_t series = hash_pair(plan->comm->name, (uint64_t)tag);
    /* Plans that were given one tag match each other, as messages with that tag would. */
    if (described == GW_OK)
        described = tag_take(tag == GW_ANY_TAG ? 0 : series, &plan->own_tag);
    struct offer common = {series, .tag = plan->own_tag, .status = described};
    call_open(&transfer.call, "comparing a plan's sizes", &operation_exchange, room,
              COUNT_OF(room));
    transfer.call.comm = plan->comm->channel;
    communicator_retain(transfer.call.comm);
    if (described == GW_OK)
        status = trade_offers(&transfer, plan, common, &trade);
    else
        KEEP_MESSAGE(trade_offers(&transfer, plan, common, &trade));
    if (described == GW_OK && status == GW_OK)
        move_to_channel(plan, &trade);
    plan->sizes_agree = tag == GW_ANY_TAG;
    call_close(&transfer.call);
    return described == GW_OK ? status : described;
}
