#include "plan/mailboxes.h"

#include "base/hash.h"
#include "base/log.h"
#include "device/device.h"
#include "driver/progress.h"
#include "heap/shm.h"
#include "pipeline/combine.h"
#include "pipeline/mail.h"
#include "protocol/heap_plans.h"
#include "protocol/node.h"

#include <string.h>

/* From here on, MPI's one copy of contiguous memory beats a pack and an unpack. */
#define SINGLE_COPY_FROM_BYTES (INT64_C(32) << 10)

enum place { PLACE_NONE, PLACE_HOST, PLACE_DEVICE };

struct mail_reply {
    struct mailbox_address address;
    uint64_t started[WAYS];
    gw_status status;
};

gw_status mailboxes_open(struct correspondence *all, struct call *holder, int32_t count)
{
    TRY(call_array(holder, count, sizeof *all->peers, (void **)&all->peers));
    TRY(call_array(holder, count, sizeof *all->ranks, (void **)&all->ranks));
    TRY(call_array(holder, count, sizeof *all->mine, (void **)&all->mine));
    TRY(call_array(holder, count, sizeof *all->theirs, (void **)&all->theirs));
    memset(all->peers, 0, (size_t)count * sizeof *all->peers);
    all->count = count;
    return GW_OK;
}

/* Whether MPI would be given the views themselves, and so do with less than mailboxes. */
static bool goes_direct(const struct call *plan, enum side side)
{
    const struct pieces *pieces = &plan->sides[side].pieces;
    struct route route;
    if (plan->in_place || !pieces_contiguous(pieces))
        return false;
    gw_memory memory = pieces->items->layout->memory;
    if (!memory_on_gpu(memory))
        return pieces->bytes >= SINGLE_COPY_FROM_BYTES * plan->sides[side].message_count;
    /* An enqueued run could not go direct. */
    return !heap_plans_are_asked(plan->comm) && route_usual(CLASS_P2P, memory, &route) &&
           route.kind == GW_ROUTE_DIRECT;
}

/* A host that combines for its GPU could not read a slot on the device. */
static bool may_use_mailboxes(const struct call *plan, enum side side)
{
    return node_allows_mailboxes(plan->comm) && !goes_direct(plan, side) &&
           !(side == RECV && combine_uses_mirror(plan));
}

/* `piece` moves on to the next message's. */
static enum place place_of(const struct pieces *pieces, const struct message *message,
                           int32_t *piece)
{
    bool on_host = false;
    bool on_gpu = false;
    for (; *piece < pieces->count && pieces->items[*piece].at < message->at + message->bytes;
         ++*piece)
        *(memory_on_gpu(pieces->items[*piece].layout->memory) ? &on_gpu : &on_host) = true;
    return on_host == on_gpu ? PLACE_NONE : on_gpu ? PLACE_DEVICE : PLACE_HOST;
}

static gw_status find_mailbox(struct correspondent *peer, struct call *plan, uint64_t series)
{
    uint64_t key = series ? hash_pair(series, (uint64_t)peer->rank) : 0;
    peer->mailbox = key ? mailbox_find(key) : NULL;
    peer->mine.joins = peer->mailbox != NULL;
    if (!peer->mailbox)
        TRY(mailbox_create(key, &peer->mailbox));
    plan->mailboxes->items[plan->mailboxes->count++] = peer->mailbox;
    return GW_OK;
}

gw_status mailboxes_offer(struct correspondence *all, struct call *plan, uint64_t series)
{
    const bool may[SIDES] = {may_use_mailboxes(plan, SEND), may_use_mailboxes(plan, RECV)};
    int32_t piece[SIDES] = {0};
    struct device_description own = {0};
    if (plan->sides[SEND].message_count + plan->sides[RECV].message_count == 0)
        return GW_OK;
    progress_chores(); /* so that plans which have been released no longer hold their tag */
    TRY(call_array(plan, 1, sizeof *plan->mailboxes + (size_t)all->count * sizeof(struct mailbox *),
                   (void **)&plan->mailboxes));
    plan->mailboxes->count = 0;
    if (plan->device != GW_DEVICE_AUTO)
        TRY(gpu->describe(plan->device, &own));
    for (struct correspondent *peer = all->peers; peer < all->peers + all->count; peer++) {
        if (!peer->messages[SEND] && !peer->messages[RECV])
            continue;
        TRY(find_mailbox(peer, plan, series));
        peer->mine.node = shm_node();
        memcpy(peer->mine.gpu, own.address, sizeof own.address);
        for (enum side side = SEND; side < SIDES; side++)
            if (may[side] && peer->messages[side])
                peer->mine.places[side] = (uint8_t)place_of(&plan->sides[side].pieces,
                                                            peer->messages[side], &piece[side]);
    }
    return GW_OK;
}

/* Each of these gives the same answer on both ranks. */
static bool is_near(const struct correspondent *peer)
{
    return peer->agrees && peer->mine.node != 0 && peer->mine.node == peer->theirs.node;
}

static bool must_close(const struct correspondent *peer)
{
    return is_near(peer) && (peer->mine.joins || peer->theirs.joins);
}

static enum place common_place(const struct correspondent *peer, enum side side)
{
    enum place place = peer->mine.places[side];
    return place == peer->theirs.places[side == SEND ? RECV : SEND] ? place : PLACE_NONE;
}

static bool may_connect(const struct correspondent *peer)
{
    return is_near(peer) && !must_close(peer) &&
           (common_place(peer, SEND) != PLACE_NONE || common_place(peer, RECV) != PLACE_NONE);
}

static gw_status note(const struct correspondent *peer, gw_status status)
{
    if (status != GW_OK)
        LOG(LOG_ROUTE, "a plan's messages to and from rank %d go by MPI: %s", peer->rank,
            status_message());
    return status;
}

/* Slots on a device are large and are never freed unasked, so this comes before any is taken. */
static gw_status check_link(const struct correspondent *peer, int32_t device)
{
    gw_status status = GW_OK;
    bool delivers = true;
    if (common_place(peer, SEND) == PLACE_DEVICE || common_place(peer, RECV) == PLACE_DEVICE)
        ON_DEVICE(status, device, gpu->delivers_to(peer->theirs.gpu, &delivers));
    TRY(status);
    return delivers
               ? GW_OK
               : fail(GW_ERR_UNSUPPORTED,
                      "its GPU, at %s, is hidden from this rank or has no direct link to its own",
                      peer->theirs.gpu);
}

static void reply(const struct correspondent *peer, const struct call *plan,
                  struct mail_reply *mine)
{
    memset(mine, 0, sizeof *mine);
    if (must_close(peer)) {
        mailbox_begin_closing(peer->mailbox, mine->started);
        return;
    }
    for (enum side side = SEND; side < SIDES; side++)
        if (common_place(peer, side) != PLACE_NONE)
            peer->mailbox->ways[way_of(side)] = (struct mailbox_way){
                peer->messages[side]->bytes,
                .device = common_place(peer, side) == PLACE_DEVICE ? plan->device : GW_DEVICE_AUTO};
    gw_status status = check_link(peer, plan->device);
    mine->status =
        note(peer, status == GW_OK ? mailbox_export(peer->mailbox, &mine->address) : status);
}

static bool takes_part(const struct correspondent *peer)
{
    return must_close(peer) || may_connect(peer);
}

static void attach(const struct correspondent *peer, struct call *plan)
{
    for (enum side side = SEND; side < SIDES; side++)
        if (peer->messages[side] && mailbox_carries(peer->mailbox, way_of(side))) {
            peer->messages[side]->mailbox = peer->mailbox;
            plan->uses_mailboxes = true;
        }
}

static void count_mailed(struct call *plan)
{
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *own = &plan->sides[side];
        int32_t mailed = 0;
        for (int32_t i = 0; i < own->message_count; i++)
            mailed += own->messages[i].mailbox != NULL;
        plan->mailed[side] = (uint8_t)mailed_of(mailed, own->message_count);
    }
}

/* Two more trades: addresses, and then whether each could map the other's. */
gw_status mailboxes_settle(struct correspondence *all, struct call *plan, struct traders traders)
{
    traders.ranks = all->ranks;
    traders.count = 0;
    for (int32_t i = 0; i < all->count; i++)
        if (takes_part(&all->peers[i])) {
            reply(&all->peers[i], plan, &all->mine[traders.count]);
            all->ranks[traders.count] = all->peers[i].rank;
            all->peers[traders.count++] = all->peers[i];
        }
    gw_status status = trade(&traders, all->mine, all->theirs, sizeof *all->mine);
    for (int32_t i = 0; i < traders.count; i++) {
        const struct correspondent *peer = &all->peers[i];
        const struct mail_reply *theirs = &all->theirs[i];
        if (must_close(peer))
            mailbox_close(peer->mailbox,
                          status == GW_OK && peer->theirs.joins ? theirs->started : NULL);
        else if (status == GW_OK && all->mine[i].status == GW_OK && theirs->status == GW_OK)
            all->mine[i].status = note(peer, mailbox_connect(peer->mailbox, &theirs->address));
    }
    if (status == GW_OK)
        status = trade(&traders, all->mine, all->theirs, sizeof *all->mine);
    TRY(status);
    for (int32_t i = 0; i < traders.count; i++) {
        if (all->mine[i].status != GW_OK || all->theirs[i].status != GW_OK)
            mailbox_disconnect(all->peers[i].mailbox);
        attach(&all->peers[i], plan);
    }
    count_mailed(plan);
    return GW_OK;
}
