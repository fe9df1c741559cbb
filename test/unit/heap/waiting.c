/* Waits on the heap among all else that a rank has in flight. The failure here is a hang. */
#include <sched.h>

#include "heap.h"

enum { BY_SIGNAL, BY_BARRIER, BY_ALLREDUCE, WAYS };

/* Rank 0 waits for rank 1, and then makes no call that could move a request. */
static void meet(const fixture *f, int way, uint64_t *word, const array *a, gw_stream stream)
{
    check_step("way %d in a %s heap", way, memory_name(f->memory));
    if (way == BY_BARRIER)
        MUST(gw_heap_barrier(f->heap, stream));
    else if (way == BY_ALLREDUCE && f->memory == GW_MEMORY_HOST)
        MUST(gw_allreduce(&a->view, &a->view, GW_MAX, f->comm, stream));
    else if (way == BY_ALLREDUCE)
        MUST(gw_allreduce_enqueue(&a->view, &a->view, GW_MAX, f->comm, stream, NULL));
    else if (world_rank == 1)
        MUST(gw_atomic_add(word, 1, 0, f->heap, stream));
    else if (world_rank == 0)
        MUST(gw_signal_wait(word, 1, f->heap, stream));
    if (sim.version)
        watch_until_idle(stream);
}

static void meet_after_a_message(bool waiter_sends)
{
    fixture f = {.comm = comm_with(GW_PROTOCOL_HEAP)};
    while (next_heap(&f)) {
        gw_stream other = gpu_count > 0 ? new_stream() : READY;
        for (int way = 0; way < WAYS; way++) {
            uint64_t *word = heap_memory(&f, sizeof *word);
            array a = shared_numbers(&f, CONTIGUOUS, 6, 0);
            array message = my_numbers(way == BY_BARRIER ? STEPPED : CONTIGUOUS, 100000);
            gw_request request = GW_NULL;
            if (world_rank == 0) {
                delay(other, LATE_MS);
                request = (waiter_sends ? start_send : start_recv)(&message, 0, other);
            } else if (world_rank == 1 && waiter_sends) {
                MUST(gw_recv(&message.view, 0, 0, WORLD, READY, NULL));
            } else if (world_rank == 1) {
                MUST(gw_send(&message.view, 0, 0, WORLD, READY));
            }
            meet(&f, way, word, &a, f.stream);
            MUST(gw_wait(&request, NULL));
            FINISH_WITH(&message, from_rank(world_rank < 2 ? !waiter_sends : world_rank));
            FINISH(&a);
        }
        if (other != READY)
            MUST(gw_stream_destroy(other));
    }
    MUST(gw_release(f.comm));
}

UNIT(peer_may_first_need_a_send_whose_stream_is_late)
{
    NEED_PEERS();
    meet_after_a_message(true);
}

UNIT(peer_may_first_need_a_receive_to_go_on)
{
    NEED_PEERS();
    meet_after_a_message(false);
}

UNIT(request_in_flight_makes_the_host_wait_only_without_a_progress_thread)
{
    NEED_SIM();
    NEED_PEERS();
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *word = heap_memory(&f, sizeof *word);
    array message = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 6, from_rank(world_rank));
    bool returns_at_once = mode_returns_at_once(ENQUEUED);
    if (world_rank == 0) {
        gw_request request = start_recv(&message, 0, READY);
        MUST(gw_signal_wait(word, 1, f.heap, f.stream));
        CHECK_EQ(word_now(word), !returns_at_once);
        barrier();
        MUST(gw_wait(&request, NULL));
    } else {
        if (returns_at_once)
            barrier();
        if (world_rank == 1) {
            usleep(LATE_MS * 1000);
            MUST(gw_atomic_add(word, 1, 0, f.heap, READY));
        }
        if (!returns_at_once)
            barrier();
        if (world_rank == 1)
            MUST(gw_send(&message.view, 0, 0, WORLD, READY));
    }
    close_heap(&f);
    FINISH_WITH(&message, from_rank(world_rank == 0 ? 1 : world_rank));
}

/* Rank 0 clears its word before it asks for more, so its second wait must not see the first signal.
 */
UNIT(wait_follows_the_work_on_its_stream_also_where_the_host_waits)
{
    NEED_SIM();
    NEED_PEERS();
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *full = heap_memory(&f, sizeof *full);
    uint64_t *empty = heap_memory(&f, sizeof *empty);
    array inbox = shared_numbers(&f, CONTIGUOUS, 6, 0);
    array own = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 6, from_rank(world_rank));
    array message = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 6, 0);
    if (world_rank == 0) {
        gw_request request = start_recv(&message, 0, READY);
        MUST(gw_signal_wait(full, 1, f.heap, f.stream));
        delay(f.stream, LATE_MS);
        MUST(gw_put_signal(NULL, NULL, full, 0, 0, f.heap, f.stream));
        MUST(gw_put_signal(NULL, NULL, empty, 1, 1, f.heap, f.stream));
        MUST(gw_signal_wait(full, 1, f.heap, f.stream));
        MUST(gw_get(&own.view, &inbox.view, 0, f.heap, f.stream));
        MUST(gw_wait(&request, NULL));
    } else if (world_rank == 1) {
        MUST(gw_put_signal(NULL, NULL, full, 1, 0, f.heap, READY));
        MUST(gw_signal_wait(empty, 1, f.heap, READY));
        usleep(LATE_MS * 1000);
        MUST(gw_put_signal(&own.view, &inbox.view, full, 1, 0, f.heap, READY));
        MUST(gw_send(&message.view, 0, 0, WORLD, READY));
    }
    close_heap(&f);
    FINISH_WITH(&own, from_rank(world_rank == 0 ? 1 : world_rank));
    array_free(&message);
    array_free(&inbox);
}

UNIT(streams_may_outnumber_the_queues)
{
    NEED_GPU();
    enum { STREAMS = 9 };
    fixture f = {.comm = comm_with(GW_PROTOCOL_HEAP)};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *words = heap_memory(&f, STREAMS * sizeof *words);
    gw_stream streams[STREAMS];
    sample samples[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = new_stream();
        samples[i] = sample_new(i % SAMPLE_KINDS, f.comm, 30 + i, GW_MEMORY_DEVICE, i % 2 * BLOCK);
    }
    /* The ranks deal the calls out to their queues differently, and the first are the latest. */
    for (int i = 0; i < STREAMS; i++) {
        driver d = new_driver(ENQUEUED, streams[(i * (1 + world_rank % 2) + world_rank) % STREAMS]);
        d.without_request = true;
        delay(d.stream, i < 2 ? LATE_MS : 0);
        sample_fill(&samples[i], d.stream);
        MUST(gw_atomic_add(&words[i], 1, RIGHT, f.heap, d.stream));
        MUST(gw_signal_wait(&words[i], 1, f.heap, d.stream));
        MUST(sample_drive(&samples[i], &d));
        MUST(gw_heap_barrier(f.heap, d.stream));
    }
    MUST(gw_stream_synchronize(GW_STREAM_ALL));
    for (int i = 0; i < STREAMS; i++) {
        sample_check(&samples[i]);
        sample_free(&samples[i]);
        MUST(gw_stream_destroy(streams[i]));
    }
    close_heap(&f);
    MUST(gw_release(f.comm));
}

/* The numbers go one rank further by each means in turn, and the host waits only at the end. */
UNIT(heap_calls_mix_with_held_streams_and_nonblocking_messages)
{
    NEED_GPU();
    enum { STEPS = 3, COUNT = 3000 };
    fixture f = {.comm = comm_with(GW_PROTOCOL_HEAP)};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *word = heap_memory(&f, sizeof *word);
    array inbox = shared_numbers(&f, BLOCK, COUNT, from_rank(world_rank));
    array between = numbers_in(GW_MEMORY_DEVICE, STEPPED, COUNT, 0);
    array largest = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, COUNT, 0);
    array aside[STEPS];
    gw_request requests[STEPS];
    for (int step = 0; step < STEPS; step++)
        aside[step] = my_numbers(CONTIGUOUS, 20000);
    delay(f.stream, LATE_MS);
    for (int step = 0; step < STEPS; step++) {
        const gw_view *own = &aside[step].view;
        MUST(gw_sendrecv_enqueue(&inbox.view, RIGHT, 0, &between.view, LEFT, 0, WORLD, f.stream,
                                 NULL));
        MUST(gw_isendrecv(own, RIGHT, 1, own, LEFT, 1, WORLD, READY, &requests[step]));
        MUST(gw_allreduce_enqueue(&between.view, &largest.view, GW_MAX, f.comm, f.stream, NULL));
        MUST(gw_put_signal(&between.view, &inbox.view, word, step + 1, RIGHT, f.heap, f.stream));
        MUST(gw_signal_wait(word, step + 1, f.heap, f.stream));
    }
    check_sample(AN_ALLREDUCE, f.comm, 100, GW_MEMORY_HOST, "heap");
    MUST(gw_waitall(STEPS, requests, NULL, 0));
    close_heap(&f);
    for (int step = 0; step < STEPS; step++)
        FINISH_WITH(&aside[step], from_rank(LEFT));
    FINISH_WITH(&inbox, from_rank((world_rank + 2 * STEPS * LAST) % world_size));
    FINISH_WITH(&largest, from_rank(LAST));
    array_free(&between);
    MUST(gw_release(f.comm));
}

/* If waiting ranks kept their cores, each of these would cost several slices of the scheduler's. */
UNIT(ranks_that_share_two_cores_do_not_starve_each_other)
{
    cpu_set_t usual;
    cpu_set_t two;
    CHECK_EQ(sched_getaffinity(0, sizeof usual, &usual), 0);
    CPU_ZERO(&two);
    for (int core = 0; core < CPU_SETSIZE && CPU_COUNT(&two) < 2; core++)
        if (CPU_ISSET(core, &usual))
            CPU_SET(core, &two);
    CHECK_EQ(sched_setaffinity(0, sizeof two, &two), 0);

    gw_comm comm = comm_with(GW_PROTOCOL_HEAP);
    int wrong = 0;
    for (int32_t step = 0; step < 2000; step++) {
        int32_t sum = step + world_rank;
        gw_view view = host_view(&sum, GW_I32, 1);
        MUST(gw_allreduce(&view, &view, GW_SUM, comm, READY));
        wrong += sum != world_size * step + world_size * LAST / 2;
    }
    CHECK_EQ(wrong, 0);
    CHECK_TEXT(query("protocol"), "heap");
    MUST(gw_release(comm));
    CHECK_EQ(sched_setaffinity(0, sizeof usual, &usual), 0);
}
