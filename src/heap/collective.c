#include "heap/collective.h"

#include "base/copy.h"
#include "device/device.h"

#include <string.h>

/* From here on, an allreduce's operand and result together overflow the last cache of an EPYC. */
#define PAST_CACHES_FROM (INT64_C(16) << 20)

static int64_t bytes_for(const struct copy_job *job, int r)
{
    return r == job->skip || r >= job->count ? 0
                                             : MAX(MIN(job->bytes, job->total - r * job->bytes), 0);
}

static char *target(const struct copy_job *job, int r)
{
    return job->to + r * job->to_step;
}

static const char *source(const struct copy_job *job, int r)
{
    return (job->peers ? job->peers[r] : job->from) + job->from_at + r * job->from_step;
}

static void copy_on_host(const struct copy_job *job, bool past_caches)
{
    for (int i = 0; i < job->count; i++) {
        int r = (job->skip + 1 + i) % job->count; /* so that the ranks don't all read one peer */
        if (bytes_for(job, r) > 0 && past_caches)
            copy_past_caches(target(job, r), source(job, r), bytes_for(job, r));
        else if (bytes_for(job, r) > 0)
            memcpy(target(job, r), source(job, r), (size_t)bytes_for(job, r));
    }
}

/* Between two whole rounds of an allreduce, each slot that is collected is published again. */
static bool relays(const struct copy_job *collect, const struct copy_job *publish)
{
    return collect->count > 0 && publish->count > 0 && collect->from == publish->to &&
           collect->total == publish->total;
}

static void take_on_host(const struct heap_call *call, struct heap_phase *phase)
{
    const struct copy_job *jobs = phase->copies.items;
    bool past_caches = call->kind == COLLECTIVE_ALLREDUCE && call->length >= PAST_CACHES_FROM &&
                       call->send != call->recv;
    phase->fold.past_caches = past_caches;
    if (phase->fold.count > 0)
        fold_host(&phase->fold, call->type);
    bool relayed = relays(&jobs[GATHER], &jobs[PUBLISH]);
    for (int r = 0; relayed && r < jobs[GATHER].count; r++)
        if (bytes_for(&jobs[GATHER], r) > 0)
            copy_relay(target(&jobs[GATHER], r), target(&jobs[PUBLISH], r),
                       source(&jobs[PUBLISH], r), bytes_for(&jobs[GATHER], r), past_caches);
    for (int i = 0; !relayed && i < TURN_COPIES; i++)
        copy_on_host(&jobs[i], past_caches && i == GATHER);
    if (past_caches)
        copy_settle();
}

static gw_status launch(const struct heap *scratch, const struct heap_phase *phase,
                        const struct heap_phase *other, const long *use_other, gw_stream stream)
{
    if (phase->fold.count > 0 || other->fold.count > 0)
        TRY(fold_device_either(&phase->fold, &other->fold, use_other, scratch->device, stream));
    const struct copy_job *jobs = phase->copies.items;
    bool collects = jobs[GATHER].from != NULL;
    if (!collects || jobs[PUBLISH].count == 0)
        return heap_launch_copies(scratch, &phase->copies, &other->copies, use_other, stream);
    const struct copy_jobs none = {0};
    TRY(heap_launch_copies(scratch, &(struct copy_jobs){{jobs[GATHER]}}, &none, use_other, stream));
    return heap_launch_copies(scratch, &(struct copy_jobs){{jobs[PUBLISH]}}, &none, use_other,
                              stream);
}

static gw_status take(const struct heap *scratch, const struct heap_call *call,
                      struct heap_phase *phase, gw_stream stream)
{
    if (scratch->memory != GW_MEMORY_HOST)
        return device_finish(launch(scratch, phase, phase, NULL, stream), stream);
    take_on_host(call, phase);
    return GW_OK;
}

/* This is also the barrier after which the peers have finished with the last call's scratch. */
static bool meet_in_place(struct heap *scratch, const struct heap_call *call,
                          const struct patience *patience)
{
    int64_t keys[2 * HEAP_KEY_WORDS];
    _Static_assert(COUNT_OF(keys) <= HEAP_VALUES, "one meeting must do");
    schedule_key(call, scratch->context.rank, keys);
    for (int i = 0; i < HEAP_KEY_WORDS; i++)
        keys[HEAP_KEY_WORDS + i] = -keys[i];
    heap_meet(scratch, keys, COUNT_OF(keys), patience->idle);
    bool agree = call->home != NULL;
    for (int i = 0; i < HEAP_KEY_WORDS; i++)
        agree &= keys[i] == -keys[HEAP_KEY_WORDS + i];
    return agree;
}

/* A rank that left alone would be taken for present, by the meetings of its next call. */
static gw_status meet_after(gw_status own, struct heap *scratch, const struct patience *patience)
{
    int64_t worst = own;
    heap_meet(scratch, &worst, 1, patience->idle);
    if (own == GW_OK && worst != GW_OK)
        return fail((gw_status)worst, "another rank's GPU failed in the heap protocol");
    return own;
}

gw_status heap_collective(struct heap *scratch, const struct heap_call *call,
                          const struct patience *patience)
{
    struct heap_phase phase;
    if (!call->has_met && meet_in_place(scratch, call, patience)) {
        schedule_in_place(call, &phase);
        return meet_after(take(scratch, call, &phase, patience->stream), scratch, patience);
    }
    gw_status status = GW_OK;
    int64_t end = call->length > 0 ? schedule_end(call, scratch) : -1;
    for (int64_t t = -1; t < end; t++) {
        if (t >= 0)
            TRY(meet_after(status, scratch, patience));
        schedule_phase(call, scratch, t, &phase);
        status = take(scratch, call, &phase, patience->stream);
    }
    return status;
}

/*
 * Only the GPUs learn whether all operands are in one heap. So each launch gets both schedules, and
 * there are barriers enough for either.
 */
gw_status heap_collective_queue(struct heap *scratch, const struct heap_call *call,
                                const struct patience *patience)
{
    const long *in_place = &((struct heap_header *)scratch->context.base)->keys_agree;
    int64_t key[HEAP_KEY_WORDS];
    if (call->length == 0)
        return heap_barrier(scratch, NULL, patience);
    schedule_key(call, scratch->context.rank, key);
    TRY(heap_barrier(scratch, key, patience));
    for (int64_t t = -1, end = schedule_end(call, scratch); t < end; t++) {
        struct heap_phase phase;
        struct heap_phase other = {0};
        if (t >= 0)
            TRY(heap_barrier(scratch, NULL, patience));
        else if (call->home)
            schedule_in_place(call, &other);
        schedule_phase(call, scratch, t, &phase);
        TRY(launch(scratch, &phase, &other, in_place, patience->stream));
    }
    return GW_OK;
}
