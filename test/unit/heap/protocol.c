/* The heap protocol: when it is taken, and what it does that the matrix can't see. */
#include "heap.h"
#include "segments.h"

/* In elements: above every size from which the choice may be automatic, and below every one. */
enum { LARGE = (1 << 20) / 4, SMALL = (16 << 10) / 4 - 1 };

static bool is_mpi_or_exchange(void)
{
    return strcmp(query("protocol"), "mpi") == 0 || strcmp(query("protocol"), "exchange") == 0;
}

UNIT(unasked_it_takes_blocking_reductions_and_medium_moves_of_host_memory)
{
    const char *large = world_size > 1 ? "heap" : "mpi";
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        check_sample(kind, WORLD, SMALL, GW_MEMORY_HOST, large);
        check_sample(kind, WORLD, LARGE, GW_MEMORY_HOST, kind >= A_REDUCE_SCATTER ? large : "mpi");
    }
    gw_memory memory = gpu_count > 0 && world_rank == 0 ? GW_MEMORY_PINNED : GW_MEMORY_HOST;
    sample s = sample_new(AN_ALLREDUCE, WORLD, LARGE, memory, world_rank % 2 * REVERSED);
    sample_run(&s, BLOCKING, READY, large);
    sample_run(&s, NONBLOCKING, READY, "mpi");
    sample_run(&s, ENQUEUED, NULL, "mpi");
    sample_free(&s);
}

UNIT(sum_that_is_written_past_the_caches_may_start_and_end_anywhere)
{
    if (world_size > 3)
        SKIP("it takes 16 MiB on each rank, and fewer ranks test the same");
    sample s = sample_new(AN_ALLREDUCE, WORLD, (16 << 20) / 4 + 5, GW_MEMORY_HOST, OFFSET);
    sample_run(&s, BLOCKING, READY, world_size > 1 ? "heap" : "mpi");
    sample_free(&s);
}

UNIT(one_rank_with_gpu_memory_keeps_all_off_it)
{
    NEED_GPU();
    gw_memory memory = world_rank == LAST ? GW_MEMORY_DEVICE : GW_MEMORY_HOST;
    sample s = sample_new(AN_ALLREDUCE, WORLD, LARGE, memory, CONTIGUOUS);
    driver d = new_driver(BLOCKING, READY);
    sample_fill(&s, READY);
    MUST(sample_drive(&s, &d));
    CHECK(is_mpi_or_exchange());
    sample_check(&s);
    sample_free(&s);
}

static gw_comm comm_under(const char *route, const char *protocol)
{
    gw_comm comm;
    MUST(gw_configure("route", route));
    MUST(gw_comm_dup(WORLD, &comm));
    check_sample(AN_ALLGATHER, comm, 3, GW_MEMORY_HOST, protocol);
    MUST(gw_configure("route", NULL));
    return comm;
}

UNIT(route_mpi_on_any_rank_turns_it_off_and_a_call_overrules_that)
{
    gw_comm comm = comm_under(world_rank == LAST ? "mpi" : "heap", "mpi");
    segments before = segments_now();
    check_sample(AN_ALLREDUCE, comm, LARGE, GW_MEMORY_HOST, "mpi");
    CHECK_EQ(segments_since(&before).count, 0);
    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_HEAP));
    check_sample(AN_ALLREDUCE, comm, 3, GW_MEMORY_HOST, "heap");
    MUST(gw_release(comm));
}

UNIT(route_heap_sets_it_up_at_the_first_call_of_either_mode)
{
    MUST(gw_release(comm_under("heap", "heap")));
    gw_comm comm;
    MUST(gw_configure("route", "heap"));
    MUST(gw_comm_dup(WORLD, &comm));
    sample s = sample_new(AN_ALLTOALL, comm, 7, usual_memory, STEPPED);
    sample_run(&s, ENQUEUED, NULL, gpu_count > 0 ? "heap" : "mpi");
    MUST(gw_configure("route", NULL));
    sample_run(&s, BLOCKING, NULL, "heap");
    sample_run(&s, NONBLOCKING, NULL, "mpi");
    sample_free(&s);
    MUST(gw_release(comm));
}

UNIT(choice_is_checked_not_inherited_and_kept_by_persistent_requests)
{
    gw_comm comm = comm_with(GW_PROTOCOL_HEAP);
    gw_comm copy;
    CHECK_FAILS(gw_comm_set_protocol(comm, 99), GW_ERR_ARGUMENT, "protocol");
    if (world_size > 1)
        CHECK_ALL_FAIL(gw_comm_set_protocol(comm, world_rank ? GW_PROTOCOL_MPI : GW_PROTOCOL_AUTO),
                       GW_ERR_MISMATCH, "different protocols");
    check_sample(A_BCAST, comm, 3, usual_memory, "heap");
    MUST(gw_comm_dup(comm, &copy));
    check_sample(A_BCAST, copy, 3, usual_memory, "mpi");

    sample s = sample_new(AN_ALLREDUCE, comm, 3, usual_memory, CONTIGUOUS);
    driver d = new_driver(PERSISTENT_ENQUEUED, NULL);
    for (int round = 0; round < 2; round++) {
        sample_fill(&s, NULL);
        MUST(sample_drive(&s, &d));
        CHECK_TEXT(query("protocol"), gpu_count > 0 ? "heap" : "mpi");
        MUST(driver_wait(&d));
        sample_check(&s);
        MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_AUTO));
    }
    sample_run(&s, ENQUEUED, NULL, "mpi");
    driver_release(&d);
    sample_free(&s);
    MUST(gw_release(copy));
    MUST(gw_release(comm));
}

UNIT(unequal_counts_in_a_blocking_call_fail_on_every_rank)
{
    NEED_PEERS();
    gw_comm comm = comm_with(GW_PROTOCOL_HEAP);
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        sample s = sample_new(kind, comm, world_rank == LAST ? 0 : 5, usual_memory, CONTIGUOUS);
        driver d = new_driver(BLOCKING, READY);
        CHECK_FAILS(sample_drive(&s, &d), GW_ERR_MISMATCH, "differ in the count");
        FINISH(&s.send);
        FINISH(&s.recv);
        check_sample(kind, comm, 5, usual_memory, "heap");
    }
    MUST(gw_release(comm));
}

UNIT(barrier_waits_for_the_stream_of_the_latest_rank)
{
    fixture f = {.comm = comm_with(GW_PROTOCOL_HEAP)};
    while (next_heap(&f)) {
        uint64_t *word = heap_memory(&f, sizeof *word);
        uint64_t step = 0;
        for (call_mode mode = 0; in_mode(mode); mode++) {
            driver d = new_driver(mode, f.stream);
            step++;
            if (world_rank == LAST) {
                delay(f.stream, 3);
                usleep(sim.version ? 0 : 3000);
            }
            for (int32_t rank = 0; world_rank == LAST && rank < world_size; rank++)
                MUST(gw_atomic_add(word, 1, rank, f.heap, f.stream));
            MUST(DRIVE(&d, barrier, f.comm));
            bool served = mode == BLOCKING || (mode_is_enqueued(mode) && gpu_count > 0);
            CHECK_TEXT(query("protocol"), served ? "heap" : "mpi");
            MUST(driver_wait(&d));
            CHECK(word_now(word) >= step);
            driver_release(&d);
        }
    }
    MUST(gw_release(f.comm));
}

/* Nothing stands between the calls, so a rank that is ahead must not spoil what others still read.
 */
static void run_back_to_back(gw_memory memory, const int64_t *blocks, int count)
{
    gw_comm comm = comm_with(GW_PROTOCOL_HEAP);
    sample samples[8];
    gw_stream stream = memory == GW_MEMORY_HOST ? READY : new_stream();
    for (sample_kind first = 0; first < SAMPLE_KINDS; first++) {
        for (int i = 0; i < count; i++) {
            sample_kind kind = (first + i) % SAMPLE_KINDS;
            bool for_each = kind == AN_ALLGATHER || kind == AN_ALLTOALL || kind == A_REDUCE_SCATTER;
            samples[i] =
                sample_new(kind, comm, blocks[i] / (for_each ? world_size : 1), memory, CONTIGUOUS);
            sample_fill(&samples[i], READY);
        }
        for (int i = 0; i < count; i++) {
            driver d = new_driver(stream != READY && (first + i) % 3 ? ENQUEUED : BLOCKING, READY);
            d.stream = d.mode == ENQUEUED ? stream : READY;
            d.without_request = true;
            MUST(sample_drive(&samples[i], &d));
        }
        MUST(gw_stream_synchronize(stream));
        for (int i = 0; i < count; i++) {
            check_step("%s of %lld", sample_name(samples[i].kind), (long long)samples[i].block);
            sample_check(&samples[i]);
            sample_free(&samples[i]);
        }
    }
    if (stream != READY)
        MUST(gw_stream_destroy(stream));
    MUST(gw_release(comm));
}

UNIT(host_calls_of_many_rounds_follow_each_other)
{
    enum { HALF = (128 << 10) / 4 };
    static const int64_t blocks[] = {HALF, 8, HALF + 8, 3 * HALF - 1, 17, HALF - 1, 5 * HALF + 33};
    run_back_to_back(GW_MEMORY_HOST, blocks, LENGTH(blocks));
}

/* A round on the GPU is as long as a chunk. */
UNIT(device_calls_of_many_rounds_follow_each_other_in_both_modes)
{
    NEED_GPU();
    static const int64_t blocks[] = {1024, 8, 3 * 1024 + 9, 1023};
    MUST(gw_configure("chunk", "4K"));
    run_back_to_back(GW_MEMORY_DEVICE, blocks, LENGTH(blocks));
    MUST(gw_configure("chunk", NULL));
}

UNIT(device_call_may_be_longer_than_the_scratch)
{
    NEED_GPU();
    gw_comm comm;
    MUST(gw_comm_split(WORLD, world_rank < 2 ? 0 : GW_UNDEFINED, 0, &comm));
    if (comm == GW_NULL)
        return;
    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_HEAP));
    sample s = sample_new(AN_ALLREDUCE, comm, (9 << 20) / 4 + 3, GW_MEMORY_DEVICE, CONTIGUOUS);
    sample_run(&s, BLOCKING, READY, "heap");
    sample_run(&s, ENQUEUED, NULL, "heap");
    sample_free(&s);
    MUST(gw_release(comm));
}

UNIT(enqueued_calls_need_no_thread_no_staging_and_no_wait)
{
    NEED_SIM();
    gw_comm comm = comm_with(GW_PROTOCOL_HEAP);
    gw_stream stream = new_stream();
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        sample s =
            sample_new(kind, comm, 60, GW_MEMORY_DEVICE, world_rank % 2 ? BLOCK : CONTIGUOUS);
        driver d = new_driver(kind % 2 ? ENQUEUED : PERSISTENT_ENQUEUED, stream);
        check_step("%s %s", mode_name(d.mode), sample_name(kind));
        sim.stream_hold(stream);
        sample_fill(&s, stream);
        sim.reset_counters();
        MUST(sample_drive(&s, &d));
        sim.stream_release(stream);
        watch_until_idle(stream);
        CHECK_EQ(sim.counter("host_waits") + sim.counter("device_syncs"), 0);
        CHECK_EQ(sim.counter("copies.d2h") + sim.counter("copies.h2d"), 0);
        sample_check(&s);
        MUST(driver_wait(&d));
        driver_release(&d);
        sample_free(&s);
    }
    MUST(gw_stream_destroy(stream));
    MUST(gw_release(comm));
}
