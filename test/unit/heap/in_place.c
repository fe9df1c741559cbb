/* Operands at one place in a heap are used where they are. The evidence is an untouched scratch. */
#include <stdlib.h>
#include <sys/mman.h>

#include "heap.h"
#include "segments.h"

enum {
    BLOCK_COUNT = 2048,
    WATCHED = (128 << 10) / 4,
    WORDS_TO_MEET = 100 /* that change at the start of the scratch in any call */
};

/* Set the protocol up, and return the start of the last rank's scratch on that rank. */
static const void *set_up(gw_comm comm, gw_memory memory)
{
    /* Other mappings take the top of a hole first. */
    const size_t hole_bytes = 1 << 30;
    void *hole = mmap(NULL, hole_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(hole, hole_bytes);
    if (memory == GW_MEMORY_DEVICE)
        CHECK_EQ(sim.place_next_allocation(hole), 0);
    segments before = segments_now();
    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_HEAP));
    if (memory == GW_MEMORY_DEVICE)
        return hole;

    /* Of the new segments, the root's own is the one that a bcast goes through. */
    segments made = segments_since(&before);
    sample s = sample_new(A_BCAST, comm, 16, memory, CONTIGUOUS);
    sample_run(&s, BLOCKING, READY, "heap");
    const void *found = NULL;
    for (const segment *m = made.items; m < made.items + made.count; m++)
        if (memmem(m->low, (size_t)(m->high - m->low), array_at(&s.send, 0), 64))
            found = m->low;
    sample_free(&s);
    if (world_rank == LAST && !found)
        give_up("no scratch holds the data of an ordinary buffer");
    return found;
}

static void run_and_watch(const void *scratch, sample *s, call_mode mode, bool in_place)
{
    static int32_t before[WATCHED];
    static int32_t after[WATCHED];
    if (world_rank == LAST)
        copy_now(before, scratch, sizeof before);
    sample_run(s, mode, mode == BLOCKING ? READY : NULL, "heap");
    if (world_rank != LAST)
        return;
    copy_now(after, scratch, sizeof after);
    int changed = 0;
    for (int i = 0; i < WATCHED; i++)
        changed += before[i] != after[i];
    CHECKF((changed < WORDS_TO_MEET) == in_place, "%d words of scratch have changed", changed);
}

static sample shared_sample(const fixture *f, sample_kind kind)
{
    sample s = sample_plan(kind, f->comm, BLOCK_COUNT);
    s.send = shared_numbers(f, CONTIGUOUS, s.send_count, 0);
    s.recv = shared_numbers(f, CONTIGUOUS, s.recv_count, 0);
    /* The root's one view belongs where the others have theirs. */
    if (kind == A_BCAST && world_rank == LAST) {
        array theirs = s.recv;
        s.recv = s.send;
        s.send = theirs;
    }
    return s;
}

/* Rank 0 takes the `other` arrays. */
static void run_unlike(const void *scratch, sample *s, sample other, call_mode mode)
{
    other.first = s->first;
    run_and_watch(scratch, world_rank == 0 ? &other : s, mode, false);
    s->first = world_rank == 0 ? other.first : s->first;
    sample_free(&other);
}

static void check_in_place(gw_memory memory, call_mode mode)
{
    fixture f = {.comm = comm_with(GW_PROTOCOL_AUTO)};
    fixture twin = f;
    const void *scratch = set_up(f.comm, memory);
    open_heap(&f, memory);
    open_heap(&twin, memory);
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        sample s = shared_sample(&f, kind);
        run_and_watch(scratch, &s, mode, true);
        run_unlike(scratch, &s, shared_sample(&f, kind), mode);
        run_unlike(scratch, &s, shared_sample(&twin, kind), mode);
        run_unlike(scratch, &s, sample_new(kind, f.comm, BLOCK_COUNT, memory, CONTIGUOUS), mode);
        sample_free(&s);
    }
    close_heap(&twin);
    close_heap(&f);
    MUST(gw_release(f.comm));
}

UNIT(host_operands_need_no_scratch_unless_one_rank_has_them_elsewhere)
{
    NEED_PEERS();
    check_in_place(GW_MEMORY_HOST, BLOCKING);
}

UNIT(nor_do_device_operands_in_a_blocking_call)
{
    NEED_PEERS();
    NEED_SIM();
    check_in_place(GW_MEMORY_DEVICE, BLOCKING);
}

UNIT(nor_in_an_enqueued_call)
{
    NEED_PEERS();
    NEED_SIM();
    check_in_place(GW_MEMORY_DEVICE, ENQUEUED);
}

UNIT(operands_may_be_overwritten_as_soon_as_the_call_is_complete)
{
    fixture f = {.comm = comm_with(GW_PROTOCOL_HEAP)};
    while (next_heap(&f)) {
        bool on_host = f.memory == GW_MEMORY_HOST;
        for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
            sample s = shared_sample(&f, kind);
            for (int round = 0; round < (on_host ? 50 : 4); round++)
                sample_run(&s, on_host || round % 2 ? BLOCKING : ENQUEUED,
                           on_host ? READY : f.stream, "heap");
            sample_free(&s);
        }
    }
    MUST(gw_release(f.comm));
}
