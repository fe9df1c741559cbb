#include "plan/handshake.h"

#include "base/hash.h"
#include "call/outcome.h"
#include "object/channel.h"
#include "object/tags.h"
#include "plan/carriers.h"
#include "plan/mailboxes.h"

#include <stdio.h>
#include <string.h>

#define REASON_TEXT 512

/* What one rank means to send to another, and to receive from it. */
struct offer {
    uint64_t series; /* the plans on one communicator with one tag, which are made in order */
    int64_t bytes[SIDES];
    uint64_t types[SIDES]; /* see hash_types */
    int32_t tag;           /* on which it will receive */
    gw_status status;
    struct mail_offer mail;
};

struct offers {
    const int32_t *peers; /* in ascending order */
    int32_t *on_channel;  /* their ranks there */
    struct offer *mine, *theirs;
    int32_t *carrier_tags;
    int32_t count;
    struct correspondence mail;
    const char
        *reason; /* why this rank has failed; null if it has not, or if only a binding knows */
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

static void describe_offers(const struct call *plan, const struct offers *offers)
{
    int32_t next[SIDES] = {0};
    int32_t piece[SIDES] = {0};
    for (int32_t i = 0; i < offers->count; i++) {
        offers->mail.peers[i].rank = offers->on_channel[i];
        for (enum side side = SEND; side < SIDES; side++) {
            const struct call_side *own = &plan->sides[side];
            if (next[side] == own->message_count ||
                own->messages[next[side]].peer != offers->peers[i])
                continue;
            struct message *message = &own->messages[next[side]++];
            offers->mail.peers[i].messages[side] = message;
            offers->mine[i].bytes[side] = message->bytes;
            offers->mine[i].types[side] = hash_types(own, message, &piece[side]);
        }
    }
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

/*
 * A pair of which either has failed tells each other why. All ranks take their pairs in one order,
 * so none waits in a circle.
 */
static gw_status hear_reason(struct traders traders, const struct offers *offers, int32_t i,
                             char theirs[REASON_TEXT])
{
    char mine[REASON_TEXT] = "";
    if (offers->mine[i].status == GW_OK && offers->theirs[i].status == GW_OK)
        return GW_OK;
    snprintf(mine, sizeof mine, "%s", offers->reason ? offers->reason : "its own error says why");
    traders.ranks += i;
    traders.count = 1;
    return trade(&traders, mine, theirs, REASON_TEXT);
}

/* It fails on both ranks of a pair or on neither, unless this rank's own offer was a failure. */
static gw_status judge(int32_t rank, const struct traders *traders, const struct offers *offers,
                       int32_t i)
{
    char reason[REASON_TEXT] = "";
    const struct offer *mine = &offers->mine[i];
    const struct offer *theirs = &offers->theirs[i];
    int32_t peer = offers->peers[i];
    if (theirs->series != mine->series)
        return fail(GW_ERR_MISMATCH, "rank %d was making another plan; make plans one at a time",
                    peer);
    TRY(hear_reason(*traders, offers, i, reason));
    if (theirs->status != GW_OK)
        return fail(theirs->status, "rank %d could not make its part of the plan: %s", peer,
                    reason);
    TRY(compare(rank, peer, mine, theirs));
    return compare(peer, rank, theirs, mine);
}

/* Backwards, so that the message which stays is about the first peer. */
static gw_status judge_all(int32_t rank, const struct traders *traders, struct offers *offers)
{
    gw_status status = GW_OK;
    for (int32_t i = offers->count - 1; i >= 0; i--) {
        gw_status verdict = judge(rank, traders, offers, i);
        offers->mail.peers[i].agrees = verdict == GW_OK && offers->mine[i].status == GW_OK;
        offers->mail.peers[i].theirs = offers->theirs[i].mail;
        status = verdict == GW_OK ? status : verdict;
    }
    return status;
}

static gw_status open_offers(struct call *holder, const struct call *plan, struct offers *offers)
{
    TRY(call_array(holder, offers->count, sizeof *offers->on_channel,
                   (void **)&offers->on_channel));
    TRY(call_array(holder, offers->count, sizeof *offers->mine, (void **)&offers->mine));
    TRY(call_array(holder, offers->count, sizeof *offers->theirs, (void **)&offers->theirs));
    TRY(call_array(holder, 2 * (int64_t)offers->count, sizeof *offers->carrier_tags,
                   (void **)&offers->carrier_tags));
    TRY(mailboxes_open(&offers->mail, holder, offers->count));
    return channel_translate(plan->comm, offers->count, offers->peers, offers->on_channel);
}

static void move_to_channel(struct call *plan, const struct offers *offers)
{
    struct communicator *given = plan->comm;
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0, at = 0; i < plan->sides[side].message_count; i++) {
            struct message *message = &plan->sides[side].messages[i];
            while (offers->peers[at] != message->peer)
                at++;
            message->peer = offers->on_channel[at];
            message->tag = side == SEND ? offers->theirs[at].tag : plan->own_tag;
        }
    plan->comm = given->channel;
    communicator_retain(plan->comm);
    communicator_drop(given);
}

static gw_status negotiate(struct call *plan, struct outcome *outcome, struct offers *offers,
                           const struct links *links)
{
    int32_t tag = links->tag;
    bool is_refusal = links->combines && links->op == GW_NULL; /* how bindings fail their peers */
    uint64_t series = hash_pair(plan->comm->name, (uint64_t)tag);
    /* Plans that were given one tag match each other, as messages with that tag would. */
    uint64_t shared = tag == GW_ANY_TAG ? 0 : series;
    struct traders traders = {plan->comm->channel, (int32_t)(series % FIRST_OWN_TAG), offers->count,
                              offers->on_channel};
    if (!outcome_failed(outcome) && outcome_note(outcome, tag_take(shared, &plan->own_tag))) {
        describe_offers(plan, offers);
        outcome_note(outcome, mailboxes_offer(&offers->mail, plan, shared));
    }
    offers->reason = is_refusal ? NULL : outcome->message;
    for (int32_t i = 0; i < offers->count; i++) {
        offers->mine[i].series = series;
        offers->mine[i].tag = plan->own_tag;
        offers->mine[i].status = outcome->envelope.status;
        offers->mine[i].mail = offers->mail.peers[i].mine;
    }
    TRY(trade(&traders, offers->mine, offers->theirs, sizeof *offers->mine));
    outcome_note(outcome, judge_all(plan->comm->rank, &traders, offers));
    TRY(mailboxes_settle(&offers->mail, plan, traders));
    TRY(carrier_settle(plan, !outcome_failed(outcome) && !links->borrows, &traders, offers->peers,
                       offers->carrier_tags, series, shared != 0));
    if (!outcome_failed(outcome))
        move_to_channel(plan, offers);
    return GW_OK;
}

gw_status handshake(struct call *plan, gw_status described, const int32_t *peers, int32_t count,
                    const struct links *links)
{
    struct offers offers = {peers, .count = count};
    struct outcome outcome;
    struct call holder;
    int64_t room[2 * ROOM_ON_STACK];
    if (count == 0)
        return described;
    call_open(&holder, "", &operation_exchange, room, COUNT_OF(room));
    outcome_open(&outcome, plan);
    outcome_note(&outcome, described);
    gw_status status = open_offers(&holder, plan, &offers);
    if (status == GW_OK) {
        memset(offers.mine, 0, (size_t)count * sizeof *offers.mine);
        status = negotiate(plan, &outcome, &offers, links);
    }
    outcome_note(&outcome, status);
    plan->sizes_agree = links->tag == GW_ANY_TAG;
    call_close(&holder);
    return outcome_close(&outcome);
}
