/*
 * An enqueued plan as one group of RCCL's sends and receives.
 *
 * Those have no tags, keep the GPU until the peer's have come, and block the host at first. Only a
 * call that may block can bear that, and a peer may run its plan in any mode. So each run trades
 * two notices with each peer:
 *
 *  1. Whether it is enqueued, and could use RCCL.
 *  2. If all its peers have said so too: a checksum of all that the two ranks have done before,
 *     which shows that their groups will be the next thing that either gives the library.
 *
 * A link goes by RCCL if both ends give the same checksum, and by its usual way if not. Both see
 * the same two numbers, so they agree. A peer may need this rank's data before another peer can
 * call, so the wait for the first notices is limited, and with it that for the second.
 */
#include "protocol/rccl_plans.h"

#include "base/hash.h"
#include "call/carrier.h"
#include "object/state.h"
#include "object/watch.h"
#include "pipeline/transfer.h"
#include "protocol/choose.h"
#include "protocol/node.h"
#include "protocol/notices.h"
#include "protocol/rccl.h"

#include <stdlib.h>

/*
 * Milliseconds. A wait in vain halves the patience and a run in time adds one, so a program that
 * can't have all peers come loses a few in a step.
 */
enum { MOST_PATIENCE = 1000, LEAST_PATIENCE = 2 };

enum { NO, YES };
enum { NONE = -1 };

struct link {
    int32_t rank;            /* in the communicator, and so in RCCL's */
    int32_t messages[SIDES]; /* their indices in the plan, or NONE */
    int32_t peer;            /* in the notices; NONE for this rank itself */
    uint64_t checksum;       /* of what one run sends over it, and alike at both ends */
    /* For the run that is starting. Other threads may change the past once it has been told. */
    uint64_t told;
    bool agreed;
};

struct rccl_plan {
    struct carrier carrier;
    struct membership *membership;
    struct notices *notices;
    struct ccl_message *group;
    struct event *event; /* follows the group of a run that has other links too */
    uint64_t series;
    int64_t patience;
    int32_t rank, next[SIDES];
    bool has_deaf_peer; /* whose plan never uses the protocol */
    bool has_library;   /* has taken the membership */
    int32_t count;
    struct link links[];
};

static const struct protocol protocol_rccl_plan, protocol_rccl_in_part;

static struct rccl_plan *plan_of(const struct call *run)
{
    return CONTAINER_OF(run->carrier, struct rccl_plan, carrier);
}

static void give_library_back(struct rccl_plan *plan)
{
    if (plan->has_library)
        plan->membership->taken = false;
    plan->has_library = false;
}

static uint64_t second_notice(const struct call *run, const struct link *link)
{
    const struct rccl_plan *plan = plan_of(run);
    if (!plan->has_library)
        return NO;
    const struct membership *membership = plan->membership;
    uint64_t past = hash_pair(membership->collectives, membership->traffic[link->rank]);
    return hash_pair(past, link->checksum) | YES;
}

/* Why this rank can't use the library for a run, whatever its peers do; or null. */
static const char *objection(const struct call *run)
{
    const struct rccl_plan *plan = plan_of(run);
    if (!plan_stays_on_gpu(run) || run->device != plan->membership->ccl.device)
        return "it is not all on the protocol's device";
    if (plan->membership->out_of_step)
        return "an earlier run has failed";
    return waiting.allows_spin() ? NULL : "a request in flight needs this thread or the GPU";
}

/* The same for the peers. */
static const char *await_peers(struct rccl_plan *plan)
{
    int64_t since = watch_clock();
    /* Not an objection, which would cost the other peers all their links too. */
    if (plan->has_deaf_peer)
        return "a peer's plan can't use it";
    for (unsigned polls = 0;; waiting.idle(&polls)) {
        bool all_have_come = true;
        for (const struct link *link = plan->links; link < plan->links + plan->count; link++) {
            const uint64_t *heard = link->peer == NONE
                                        ? &(uint64_t){YES}
                                        : notices_hear(plan->notices, FIRST_NOTICE, link->peer);
            if (heard && *heard == NO)
                return "a peer has not enqueued its plan, or can't use it";
            all_have_come &= heard != NULL;
        }
        if (all_have_come) {
            plan->patience = MIN(plan->patience + 1, MOST_PATIENCE);
            return NULL;
        }
        if (watch_clock() - since >= plan->patience) {
            plan->patience = MAX(plan->patience / 2, LEAST_PATIENCE);
            return "a peer is late";
        }
    }
}

static gw_status tell(const struct call *run, enum notice_stage stage, bool is_willing)
{
    struct rccl_plan *plan = plan_of(run);
    for (struct link *link = plan->links; link < plan->links + plan->count; link++) {
        link->told = stage == FIRST_NOTICE ? is_willing : second_notice(run, link);
        if (link->peer != NONE)
            TRY(notices_tell(plan->notices, stage, link->peer, link->told));
    }
    return GW_OK;
}

static bool agrees(const struct call *run, const struct link *link)
{
    const uint64_t *heard = NULL;
    for (unsigned polls = 0;
         !(heard = notices_hear(plan_of(run)->notices, SECOND_NOTICE, link->peer));)
        waiting.idle(&polls);
    return *heard == link->told;
}

static void take_messages(struct call *run, const struct link *link)
{
    for (enum side side = SEND; side < SIDES; side++)
        if (link->messages[side] != NONE) {
            struct message *message = &run->sides[side].messages[link->messages[side]];
            message->mailbox = NULL;
            message->number = 0;
            message->by_rccl = true;
        }
}

/* Once this rank has said yes twice. */
static void choose(struct call *run)
{
    struct rccl_plan *plan = plan_of(run);
    int32_t agreed = 0;
    int32_t refused = 0;
    for (struct link *link = plan->links; link < plan->links + plan->count; link++)
        if (link->peer != NONE)
            ++*((link->agreed = agrees(run, link)) ? &agreed : &refused);
    for (struct link *link = plan->links; link < plan->links + plan->count; link++) {
        link->agreed = link->peer == NONE ? refused == 0 : link->agreed;
        if (link->agreed)
            take_messages(run, link);
    }
    if (refused == 0 || agreed > 0) {
        run->protocol = refused == 0 ? &protocol_rccl_plan : &protocol_rccl_in_part;
        run->on_gpu = refused == 0;
        return;
    }
    carrier_decline(run, "rccl", "its peers have other links that can't, or other calls to come");
    give_library_back(plan);
}

static gw_status begin(struct call *run, bool enqueued)
{
    struct rccl_plan *plan = plan_of(run);
    const char *reason = enqueued ? objection(run) : NULL;
    bool is_willing = enqueued && !reason;
    TRY(notices_begin(plan->notices));
    TRY(tell(run, FIRST_NOTICE, is_willing));
    if (is_willing) {
        watch_step("waiting for its peers to call");
        reason = await_peers(plan);
        plan->has_library = !reason && !atomic_exchange(&plan->membership->taken, true);
        reason = reason || plan->has_library ? reason : "another thread is using it";
    }
    if (reason)
        carrier_decline(run, "rccl", reason);
    gw_status status = tell(run, SECOND_NOTICE, is_willing);
    if (status == GW_OK && plan->has_library)
        choose(run);
    else
        give_library_back(plan);
    return status;
}

static void end(struct carrier *carrier, struct call *failed)
{
    struct rccl_plan *plan = CONTAINER_OF(carrier, struct rccl_plan, carrier);
    if (failed)
        plan->membership->out_of_step = true;
    give_library_back(plan);
    for (const struct link *link = plan->links; !failed && link < plan->links + plan->count; link++)
        plan->membership->traffic[link->rank] += link->checksum;
}

static gw_status enqueue(struct transfer *transfer, gw_stream stream)
{
    const struct call *run = &transfer->call;
    struct rccl_plan *plan = plan_of(run);
    int32_t count = 0;
    for (const struct link *link = plan->links; link < plan->links + plan->count; link++)
        for (enum side side = SEND; side < SIDES && link->agreed; side++)
            if (link->messages[side] != NONE) {
                const struct message *message = &run->sides[side].messages[link->messages[side]];
                plan->group[count++] =
                    (struct ccl_message){transfer->routes[side].wire + message->at, message->bytes,
                                         link->rank, side == SEND};
            }
    TRY(ccl_queue_messages(plan->group, count, &plan->membership->ccl, stream));
    give_library_back(plan);
    return GW_OK;
}

static const struct protocol protocol_rccl_plan = {
    .name = "rccl",
    .account = ",",
    .enqueue = enqueue,
};

/*
 * A run in which only some links have agreed. It is staged and blocks, and the library works on the
 * pinned wires while the host sees to the other links.
 */
static gw_status prepare_part(struct transfer *transfer)
{
    struct rccl_plan *plan = plan_of(&transfer->call);
    return plan->event ? GW_OK : event_take(transfer->device, &plan->event);
}

static gw_status enqueue_part(struct transfer *transfer, gw_stream stream)
{
    TRY(enqueue(transfer, stream));
    return gpu->event_record(plan_of(&transfer->call)->event->handle, stream);
}

static gw_status post_rest(struct transfer *transfer)
{
    return protocol_node.post(transfer);
}

static void give_up_rest(struct transfer *transfer)
{
    protocol_node.give_up(transfer);
}

static bool complete_both(struct transfer *transfer, bool wait)
{
    bool done = false;
    (void)wait;
    bool has_rest = protocol_node.complete(transfer, false);
    gw_status status = gpu->event_query(plan_of(&transfer->call)->event->handle, &done);
    return (!outcome_note(&transfer->outcome, status) || done) && has_rest;
}

static const struct protocol protocol_rccl_in_part = {
    .name = "rccl",
    .account = " for only some peers,",
    .uses_mailboxes = true,
    .prepare = prepare_part,
    .enqueue = enqueue_part,
    .post = post_rest,
    .give_up = give_up_rest,
    .complete = complete_both,
};

static void close_plan(struct carrier *carrier)
{
    struct rccl_plan *plan = CONTAINER_OF(carrier, struct rccl_plan, carrier);
    notices_close(plan->notices);
    if (plan->event)
        event_give(plan->event);
    free(plan->group);
    free(plan);
}

bool rccl_plans_need_set_up(const struct communicator *comm)
{
    return protocol_asked(comm) == GW_PROTOCOL_RCCL && !membership_of(comm);
}

bool rccl_plans_are_asked(const struct communicator *comm)
{
    return comm->protocol == GW_PROTOCOL_RCCL && membership_of(comm);
}

int32_t rccl_plan_offer(struct call *plan, int32_t peers, uint64_t series, bool shared)
{
    int32_t tag = 0;
    /* One that may meet a peer's other plans must answer them, wherever its own views are. */
    if (!shared && !plan_stays_on_gpu(plan)) {
        carrier_decline(plan, "rccl", "it is not all on the GPU");
        return 0;
    }
    struct rccl_plan *own = calloc(1, sizeof *own + (size_t)peers * sizeof *own->links);
    if (!own)
        return 0;
    *own = (struct rccl_plan){{begin, end, close_plan},
                              membership_of(plan->comm),
                              .group = calloc((size_t)peers * SIDES, sizeof *own->group),
                              .series = series,
                              .patience = MOST_PATIENCE,
                              .rank = plan->comm->rank};
    if (own->group && notices_open(plan->comm->channel, peers, shared ? hash_pair(series, YES) : 0,
                                   &tag, &own->notices) == GW_OK) {
        plan->carrier = &own->carrier;
        return tag;
    }
    close_plan(&own->carrier);
    return 0;
}

void rccl_plan_add_peer(struct call *plan, int32_t rank, int32_t on_channel, int32_t tag)
{
    struct rccl_plan *own = plan_of(plan);
    struct link link = {rank, {NONE, NONE}, .peer = NONE};
    for (enum side side = SEND; side < SIDES; side++) {
        const struct call_side *all = &plan->sides[side];
        if (own->next[side] == all->message_count || all->messages[own->next[side]].peer != rank)
            continue;
        bool upwards = (side == SEND) == (own->rank < rank);
        link.checksum += hash_pair(hash_pair(own->series, upwards),
                                   (uint64_t)all->messages[own->next[side]].bytes);
        link.messages[side] = own->next[side]++;
    }
    if (link.messages[SEND] == NONE && link.messages[RECV] == NONE)
        return;
    own->has_deaf_peer |= tag == 0;
    if (tag != 0 && rank != own->rank)
        link.peer = notices_add_peer(own->notices, on_channel, tag);
    if (tag != 0)
        own->links[own->count++] = link;
}
