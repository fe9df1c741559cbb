/* Puts, gets, signals and barriers from the host, in the order of a stream. */
#include "heap.h"

/* Ranks take different ones, since each kind must meet each other kind. */
static gw_stream some_stream(const fixture *f, int turn)
{
    const gw_stream streams[] = {f->stream, READY, NULL, GW_STREAM_ALL};
    return streams[(turn + world_rank) % LENGTH(streams)];
}

static void upload_late(const array *a, gw_stream stream)
{
    delay(stream, 1);
    array_upload_on(a, stream);
}

static void put_and_get(const fixture *f, gw_memory memory, layout_kind near, layout_kind far)
{
    enum { COUNT = 180 };
    check_step("%s %s memory, and %s in a %s heap", layout_name(near), memory_name(memory),
               layout_name(far), memory_name(f->memory));
    array remote = shared_numbers(f, far, COUNT, -1000);
    array sent = numbers_in(memory, near, COUNT, -2000);
    array got = numbers_in(memory, near % RECV_LAYOUTS, COUNT, -3000);
    int64_t period = shape_period(&sent.view);

    write_numbers(&sent, 0, period, from_rank(world_rank));
    upload_late(&sent, f->stream);
    MUST(gw_put(&sent.view, &remote.view, RIGHT, f->heap, f->stream));
    MUST(gw_heap_barrier(f->heap, f->stream));
    upload_late(&got, f->stream);
    MUST(gw_get(&got.view, &remote.view, RIGHT, f->heap, f->stream));
    MUST(gw_stream_synchronize(f->stream));

    for (int64_t i = 0; i < COUNT; i++) {
        write_numbers(&remote, i, 1, from_rank(LEFT) + (int32_t)(i % period));
        write_numbers(&got, i, 1, from_rank(world_rank) + (int32_t)(i % period));
    }
    FINISH(&remote);
    FINISH(&sent);
    FINISH(&got);
}

UNIT(every_layout_and_memory_moves_after_the_work_on_the_stream)
{
    for (fixture f = {0}; next_heap(&f);) {
        for (int m = 0; m < memory_count; m++) {
            /* A contiguous view on either side has a path of its own. */
            put_and_get(&f, memories[m], CONTIGUOUS, CONTIGUOUS);
            for (int near = 0; near < SEND_LAYOUTS; near++)
                if (world_size <= 2 || (near + m) % world_size == 0)
                    put_and_get(&f, memories[m], near, (near + 3 * m + 1) % RECV_LAYOUTS);
        }
    }
}

UNIT(calls_without_a_stream_are_complete_on_return_and_may_borrow)
{
    for (fixture f = {0}; next_heap(&f);) {
        for (int m = 0; m < 2 * memory_count; m++) {
            gw_stream stream = m % 2 ? GW_STREAM_ALL : READY;
            array remote = shared_numbers(&f, m % 4 < 2 ? BLOCK : CONTIGUOUS, 24, 0);
            array local = array_new(memories[m / 2], layout_shape(STEPPED, GW_I32, 24));
            gw_view borrowed = remote.view;
            borrowed.buffer = GW_NULL;
            borrowed.memory = local.view.memory = GW_MEMORY_AUTO;
            write_numbers(&local, 0, local.count, from_rank(world_rank));
            if (stream == GW_STREAM_ALL && local.memory != GW_MEMORY_HOST)
                upload_late(&local, f.stream);
            else
                array_upload(&local);
            MUST(gw_put(&local.view, &borrowed, RIGHT, f.heap, stream));
            barrier();
            CHECK_HOLDS(&remote, from_rank(LEFT));
            MUST(gw_get(&local.view, &borrowed, world_rank, f.heap, stream));
            FINISH_WITH(&local, from_rank(LEFT));
            array_free(&remote);
        }
    }
}

UNIT(local_view_may_lie_in_the_heap_or_be_empty)
{
    for (fixture f = {0}; next_heap(&f);) {
        array from = shared_numbers(&f, REVERSED, 50000, from_rank(world_rank));
        array to = shared_numbers(&f, PERMUTED, 50000, 0);
        array nothing = shared_numbers(&f, BLOCK, 0, 0);
        uint64_t *word = heap_memory(&f, sizeof *word);
        MUST(gw_put(&from.view, &from.view, world_rank, f.heap, f.stream));
        MUST(gw_put(&from.view, &to.view, RIGHT, f.heap, f.stream));
        MUST(gw_put_signal(&nothing.view, &nothing.view, word, 1, RIGHT, f.heap, f.stream));
        MUST(gw_signal_wait(word, 1, f.heap, f.stream));
        MUST(gw_stream_synchronize(f.stream));
        FINISH_WITH(&to, from_rank(LEFT));
        FINISH(&from);
        FINISH(&nothing);
    }
}

UNIT(device_calls_are_queued_and_the_host_never_waits)
{
    NEED_SIM();
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *words = heap_memory(&f, 2 * sizeof *words);
    for (gw_memory memory = GW_MEMORY_MANAGED; memory <= GW_MEMORY_POOL; memory++) {
        check_step("%s memory", memory_name(memory));
        uint64_t step = (uint64_t)(memory - GW_MEMORY_PINNED);
        array remote = shared_numbers(&f, TRANSPOSED, 600, 0);
        array sent = numbers_in(memory, BLOCK, 600, from_rank(world_rank));
        array got = numbers_in(memory, STEPPED, 600, 0);
        array owned = owned_by(sent, 7);
        sim.stream_hold(f.stream);
        sim.reset_counters();
        MUST(gw_put_signal(&owned.view, &remote.view, &words[0], step, RIGHT, f.heap, f.stream));
        MUST(gw_release(owned.view.buffer));
        MUST(gw_signal_wait(&words[0], step, f.heap, f.stream));
        MUST(gw_get(&got.view, &remote.view, world_rank, f.heap, f.stream));
        MUST(gw_atomic_add(&words[1], 1, LEFT, f.heap, f.stream));
        MUST(gw_heap_fence(f.heap, f.stream));
        MUST(gw_heap_barrier(f.heap, f.stream));
        barrier();
        CHECK_ARRAY(&remote);
        CHECK(word_now(&words[0]) == step - 1 && word_now(&words[1]) == step - 1);
        CHECK_EQ(collect(), 0);
        barrier();

        sim.stream_release(f.stream);
        watch_until_idle(f.stream);
        CHECK_EQ(sim.counter("host_waits"), 0);
        CHECK_EQ(sim.counter("device_syncs"), 0);
        CHECK_EQ(word_now(&words[1]), step);
        CHECK_EQ(await_tokens(), 7);
        FINISH_WITH(&got, from_rank(LEFT));
        FINISH(&sent);
        array_free(&remote);
    }
    close_heap(&f);
}

static void finish(gw_stream stream)
{
    if (stream != READY && stream != GW_STREAM_ALL)
        MUST(gw_stream_synchronize(stream));
}

UNIT(signal_follows_its_data_and_a_wait_holds_back_what_follows)
{
    enum { STEPS = 8 };
    for (fixture f = {0}; next_heap(&f);) {
        array inbox = shared_numbers(&f, STEPPED, 3000, 0);
        array sent = my_numbers(CONTIGUOUS, inbox.count);
        array got = blank(CONTIGUOUS, inbox.count);
        uint64_t *full = heap_memory(&f, sizeof *full);
        uint64_t *taken = heap_memory(&f, sizeof *taken);
        for (int step = 1; step <= STEPS; step++) {
            gw_stream stream = some_stream(&f, step);
            fill_now(&sent, step * from_rank(world_rank));
            if (step % world_size == world_rank)
                usleep(3000);
            MUST(gw_signal_wait(taken, step - 1, f.heap, stream));
            MUST(gw_put_signal(&sent.view, &inbox.view, full, step, RIGHT, f.heap, stream));
            MUST(gw_signal_wait(full, step, f.heap, stream));
            MUST(gw_get(&got.view, &inbox.view, world_rank, f.heap, stream));
            MUST(gw_atomic_add(taken, 1, LEFT, f.heap, stream));
            finish(stream);
            CHECK_HOLDS(&got, step * from_rank(LEFT));
        }
        array_free(&inbox);
        array_free(&sent);
        array_free(&got);
    }
}

UNIT(wait_is_for_at_least_a_value_of_64_unsigned_bits)
{
    NEED_PEERS();
    const uint64_t wanted = (UINT64_C(1) << 63) + 5;
    for (fixture f = {0}; next_heap(&f);) {
        for (int turn = 0; turn < 2; turn++) {
            uint64_t *word = heap_memory(&f, sizeof *word);
            gw_stream stream = turn ? f.stream : READY;
            if (world_rank == 0) {
                MUST(gw_signal_wait(word, wanted, f.heap, stream));
                finish(stream);
                CHECK(word_now(word) == wanted + 1);
            }
            const uint64_t values[] = {6, wanted - 1, wanted + 1};
            for (int i = 0; world_rank == 1 && i < LENGTH(values); i++) {
                MUST(gw_put_signal(NULL, NULL, word, values[i], 0, f.heap, READY));
                usleep(3000);
            }
        }
    }
}

UNIT(adds_from_all_ranks_are_all_counted_and_wrap_round)
{
    for (fixture f = {0}; next_heap(&f);) {
        int64_t adds = f.memory == GW_MEMORY_HOST ? 200000 : 50;
        uint64_t *words = heap_memory(&f, 3 * sizeof *words);
        gw_stream stream = f.memory == GW_MEMORY_HOST ? READY : f.stream;
        for (int64_t i = 0; i < adds; i++)
            MUST(gw_atomic_add(&words[0], world_rank + 1, LAST, f.heap, stream));
        for (int32_t rank = 0; rank < world_size; rank++)
            MUST(gw_atomic_add(&words[1], -(INT64_C(3) << 32), rank, f.heap, stream));
        MUST(gw_heap_barrier(f.heap, stream));
        finish(stream);
        CHECK_EQ(word_now(&words[0]),
                 world_rank == LAST ? adds * world_size * (world_size + 1) / 2 : 0);
        CHECK_EQ(word_now(&words[1]), -(INT64_C(3) << 32) * world_size);
        CHECK_EQ(word_now(&words[2]), 0);
    }
}

UNIT(fence_orders_the_callers_own_writes_to_a_peer)
{
    NEED_SIM();
    const uint64_t data = (uint64_t)from_rank(world_rank);
    const uint64_t one = 1;
    for (fixture f = {0}; next_heap(&f);) {
        uint64_t *words = heap_memory(&f, 2 * sizeof *words);
        uint64_t *theirs = NULL;
        MUST(gw_heap_address(f.heap, words, RIGHT, (void **)&theirs));
        delay(f.stream, LATE_MS);
        CHECK_EQ(sim.stream_copy(f.stream, &theirs[0], &data, sizeof data), 0);
        MUST(gw_heap_fence(f.heap, f.stream));
        /* The fence of a host heap has waited for the stream. */
        if (f.memory == GW_MEMORY_HOST)
            __atomic_store_n(&theirs[1], one, __ATOMIC_RELAXED);
        else
            CHECK_EQ(sim.stream_copy(f.stream, &theirs[1], &one, sizeof one), 0);
        MUST(gw_signal_wait(&words[1], 1, f.heap, READY));
        CHECK_EQ(word_now(&words[0]), from_rank(LEFT));
    }
}

UNIT(barrier_waits_for_the_latest_rank_whatever_the_streams)
{
    for (fixture f = {0}; next_heap(&f);) {
        uint64_t *words = heap_memory(&f, 8 * sizeof *words);
        for (int step = 0; step < 8; step++) {
            gw_stream stream = some_stream(&f, step);
            if (step % world_size == world_rank && stream == f.stream)
                delay(stream, LATE_MS);
            else if (step % world_size == world_rank)
                usleep(3000);
            for (int32_t rank = 0; rank < world_size; rank++)
                MUST(gw_atomic_add(&words[step], 1, rank, f.heap, stream));
            MUST(gw_heap_barrier(f.heap, stream));
            finish(stream);
            CHECK_EQ(word_now(&words[step]), world_size);
        }
    }
}

UNIT(barriers_on_different_streams_meet_in_call_order)
{
    NEED_SIM();
    NEED_PEERS();
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *word = heap_memory(&f, sizeof *word);
    gw_stream second = new_stream();
    for (int step = 1; step <= 2; step++) {
        if (world_rank == LAST) {
            delay(f.stream, 2 * LATE_MS);
            MUST(gw_atomic_add(word, 1, 0, f.heap, f.stream));
        }
        MUST(gw_heap_barrier(f.heap, f.stream));
        if (world_rank == 0) {
            MUST(gw_stream_synchronize(f.stream));
            CHECK_EQ(word_now(word), step);
        }
        MUST(gw_heap_barrier(f.heap, step == 1 ? second : READY));
        MUST(gw_stream_synchronize(second));
        MUST(gw_stream_synchronize(f.stream));
    }
    MUST(gw_stream_destroy(second));
    close_heap(&f);
}
