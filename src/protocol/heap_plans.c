/*
 * An enqueued plan whose messages all go through mailboxes on the GPU, with no host in it. Between
 * the pack and the unpack, one kernel sets and awaits the flags that protocol/node.c would. A peer
 * can't tell the difference, so each rank chooses alone, and for each run.
 */
#include "protocol/heap_plans.h"

#include "call/carrier.h"
#include "device/pages.h"
#include "heap/kernels.h"
#include "object/state.h"
#include "pipeline/mail.h"
#include "protocol/choose.h"

#include <stdlib.h>

struct heap_plan {
    struct carrier carrier;
    struct scratch *limit; /* on the device. The runs follow each other, and so share it */
    /* For each message, sends first: its mailbox's flags as kernels see them. */
    struct flags_on_device {
        struct mailbox_flags *own, *peers;
    } flags[];
};

static const struct protocol protocol_heap_plan;

static struct heap_plan *plan_of(const struct call *run)
{
    return CONTAINER_OF(run->carrier, struct heap_plan, carrier);
}

static bool all_messages(const struct call *run,
                         bool (*test)(const struct message *message, enum side side))
{
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0; i < run->sides[side].message_count; i++)
            if (!test(&run->sides[side].messages[i], side))
                return false;
    return true;
}

static bool has_slots_on_gpu(const struct message *message, enum side side)
{
    return message->mailbox && message->mailbox->ways[way_of(side)].device != GW_DEVICE_AUTO;
}

static bool is_open(const struct message *message, enum side side)
{
    (void)side;
    return !message->mailbox->closed;
}

static gw_status begin(struct call *run, bool enqueued)
{
    const char *closed = "another plan has its tag";
    if (!enqueued)
        return GW_OK;
    const char *reason = !all_messages(run, is_open) ? closed
                         : !plan_stays_on_gpu(run)   ? "it is not all on the GPU"
                         : !waiting.allows_spin()
                             ? "a request in flight needs this thread or the GPU"
                             : NULL;
    /* Another thread may close a mailbox until the messages have their numbers. */
    if (!reason && (mail_number(run) != GW_OK || !all_messages(run, is_open))) {
        mail_withdraw(run);
        reason = closed;
    }
    if (reason) {
        carrier_decline(run, "heap", reason);
        return GW_OK;
    }
    run->protocol = &protocol_heap_plan;
    run->on_gpu = true;
    return GW_OK;
}

static void end(struct carrier *carrier, struct call *failed)
{
    (void)carrier;
    if (failed && failed->on_gpu)
        mail_withdraw(failed);
}

static gw_status prepare(struct transfer *transfer)
{
    if (transfer->call.sides[RECV].message_count > 0)
        transfer->workspace->limit = (const int64_t *)plan_of(&transfer->call)->limit->data;
    return GW_OK;
}

/* A send ends once there is room for the next, and a receive gives back the slot of the last. */
static struct flag_step step_of(struct flags_on_device flags, enum side side, uint64_t number)
{
    int slot = (int)(number % 2);
    if (side == SEND)
        return (struct flag_step){(unsigned long *)&flags.peers->filled[slot], number,
                                  (unsigned long *)&flags.own->emptied[!slot], number - 1,
                                  .unless = (char *)&flags.own->left};
    return (struct flag_step){(unsigned long *)&flags.peers->emptied[!slot], number - 1,
                              (unsigned long *)&flags.own->filled[slot], number,
                              .spoilt = (unsigned long *)&flags.own->spoilt[slot]};
}

static gw_status enqueue(struct transfer *transfer, gw_stream stream)
{
    const struct call *run = &transfer->call;
    const struct heap_plan *plan = plan_of(run);
    struct flag_job job = {(long *)plan->limit->data, MAIL_SPAN, 0, {{0}}};
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0; i < run->sides[side].message_count; i++, job.count++)
            job.steps[job.count] =
                step_of(plan->flags[job.count], side, run->sides[side].messages[i].number);
    return job.count > 0 ? heap_launch_flags(transfer->device, &job, stream) : GW_OK;
}

/* The kernel has kept the unpack from a message that its sender failed to send. */
static gw_status conclude(const struct transfer *transfer)
{
    const struct call_side *recv = &transfer->call.sides[RECV];
    for (const struct message *m = recv->messages; m < recv->messages + recv->message_count; m++)
        TRY(mail_check(m));
    return GW_OK;
}

static const struct protocol protocol_heap_plan = {
    .name = "heap",
    .account = ",",
    .uses_mailboxes = true,
    .prepare = prepare,
    .enqueue = enqueue,
    .conclude = conclude,
};

static void close_plan(struct carrier *carrier)
{
    struct heap_plan *plan = CONTAINER_OF(carrier, struct heap_plan, carrier);
    scratch_give(&plan->limit);
    free(plan);
}

static gw_status reach_flags(const struct call *plan, struct heap_plan *own)
{
    struct flags_on_device *flags = own->flags;
    if (!pack_has_kernel(plan->device))
        return fail(GW_ERR_UNSUPPORTED, "there are no kernels");
    TRY(heap_flags_require(plan->device));
    TRY(scratch_take(GW_MEMORY_DEVICE, plan->device, sizeof(int64_t), &own->limit));
    for (const struct call_side *side = plan->sides; side < plan->sides + SIDES; side++)
        for (int32_t i = 0; i < side->message_count; i++, flags++) {
            const struct mailbox *mailbox = side->messages[i].mailbox;
            TRY(pages_reach(mailbox->own, plan->device, (void **)&flags->own));
            TRY(pages_reach(mailbox->peers, plan->device, (void **)&flags->peers));
        }
    return GW_OK;
}

static gw_status open_carrier(struct call *plan, int32_t messages)
{
    gw_status status = GW_OK;
    if (!plan_stays_on_gpu(plan) || !all_messages(plan, has_slots_on_gpu))
        return fail(GW_ERR_UNSUPPORTED, "not all its messages have mailboxes on GPUs of this node");
    if (messages > FLAG_STEPS)
        return fail(GW_ERR_UNSUPPORTED, "it has more than %d messages", FLAG_STEPS);
    struct heap_plan *own = calloc(1, sizeof *own + (size_t)messages * sizeof *own->flags);
    if (!own)
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    own->carrier = (struct carrier){begin, end, close_plan};
    ON_DEVICE(status, plan->device, reach_flags(plan, own));
    if (status == GW_OK)
        plan->carrier = &own->carrier;
    else
        close_plan(&own->carrier);
    return status;
}

bool heap_plans_are_asked(const struct communicator *comm)
{
    return protocol_asked(comm) == GW_PROTOCOL_HEAP;
}

void heap_plan_open(struct call *plan)
{
    int32_t messages = plan->sides[SEND].message_count + plan->sides[RECV].message_count;
    if (open_carrier(plan, messages) != GW_OK)
        carrier_decline(plan, "heap", status_message());
}
