/* The rccl protocol, against the stand-in library, with a simulated GPU for each rank. */
#include <math.h>

#include "numbers.h"
#include "sample.h"

static const char *const functions[SAMPLE_KINDS] = {"ncclBroadcast", "ncclAllGather", "ncclSend",
                                                    "ncclReduceScatter", "ncclAllReduce"};

static int64_t calls_of(const char *function)
{
    char name[64];
    (void)snprintf(name, sizeof name, "calls.%s", function);
    return sim.counter(name);
}

/* The library keeps each communicator until the end, so the tests share one where they can. */
static gw_comm shared_comm(void)
{
    static gw_comm comm;
    if (comm == GW_NULL)
        comm = comm_with(GW_PROTOCOL_RCCL);
    return comm;
}

UNIT(it_is_never_used_unasked)
{
    NEED_SIM();
    sim.reset_counters();
    check_sample(AN_ALLGATHER, WORLD, 100000, GW_MEMORY_DEVICE, "mpi");
    CHECK_EQ(calls_of("ncclGetVersion") + calls_of("ncclCommInitRank"), 0);
}

UNIT(call_sets_it_up_at_once_and_only_once)
{
    NEED_SIM();
    sim.reset_counters();
    gw_comm comm = comm_with(GW_PROTOCOL_RCCL);
    gw_comm copy;
    CHECK_EQ(calls_of("ncclCommInitRank"), 1);
    CHECK_EQ(calls_of("ncclGetUniqueId"), world_rank == 0);
    check_sample(AN_ALLREDUCE, comm, 5, GW_MEMORY_DEVICE, "rccl");
    MUST(gw_comm_dup(comm, &copy));
    check_sample(AN_ALLREDUCE, copy, 5, GW_MEMORY_DEVICE, "mpi");
    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_AUTO));
    check_sample(AN_ALLREDUCE, comm, 5, GW_MEMORY_DEVICE, "mpi");
    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_RCCL));
    check_sample(AN_ALLREDUCE, comm, 5, GW_MEMORY_DEVICE, "rccl");
    CHECK_EQ(calls_of("ncclCommInitRank"), 1);
    CHECK_EQ(calls_of("ncclAllReduce"), 2);
    MUST(gw_release(copy));
    MUST(gw_release(comm));
}

UNIT(route_sets_it_up_at_the_first_call_of_any_mode_that_it_serves)
{
    NEED_SIM();
    MUST(gw_configure("route", "rccl"));
    for (call_mode mode = 0; in_mode(mode); mode++) {
        gw_comm comm;
        MUST(gw_comm_split(WORLD, 0, -world_rank, &comm));
        sample s = sample_new((sample_kind)mode, comm, 6, GW_MEMORY_DEVICE, STEPPED);
        sim.reset_counters();
        if (mode % 2 == 0)
            MUST(gw_barrier(comm, READY));
        CHECK_EQ(calls_of("ncclCommInitRank"), 0);
        sample_run(&s, mode, NULL, "rccl");
        sample_run(&s, (mode + 1) % MODES, NULL, "rccl");
        CHECK_EQ(calls_of("ncclCommInitRank"), 1);
        sample_free(&s);
        MUST(gw_release(comm));
    }
    MUST(gw_configure("route", NULL));
}

/* A stream that was held can only have the result if the library's work was queued on it. */
UNIT(every_mode_but_blocking_only_queues_work_on_the_callers_stream)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int i = 0; i < SAMPLE_KINDS * (MODES - 1); i++) {
        driver d = new_driver(NONBLOCKING + i / SAMPLE_KINDS, stream);
        sample s = sample_new(i % SAMPLE_KINDS, shared_comm(), 60, GW_MEMORY_DEVICE,
                              (i + world_rank) % 2 ? BLOCK : CONTIGUOUS);
        check_step("%s %s", mode_name(d.mode), sample_name(s.kind));
        sim.stream_hold(stream);
        sample_fill(&s, stream);
        sim.reset_counters();
        MUST(sample_drive(&s, &d));
        CHECK_EQ(calls_of(functions[s.kind]), s.kind == AN_ALLTOALL ? world_size : 1);
        int32_t done = 1;
        MUST(gw_test(d.mode == PERSISTENT ? &d.persistent : &d.request, &done, NULL));
        CHECK(!done);
        sim.stream_release(stream);
        watch_until_idle(stream);
        sample_check(&s);
        CHECK_EQ(sim.counter("host_waits") + sim.counter("device_syncs"), 0);
        CHECK_EQ(sim.counter("copies.d2h") + sim.counter("copies.h2d"), 0);
        MUST(driver_wait(&d));
        driver_release(&d);
        sample_free(&s);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(ranks_may_differ_in_mode_stream_and_memory)
{
    NEED_SIM();
    gw_stream own = new_stream();
    const gw_stream streams[] = {own, READY, NULL};
    for (int i = 0; i < 3 * SAMPLE_KINDS; i++) {
        sample s = sample_new(i % SAMPLE_KINDS, shared_comm(), 60,
                              memories[(i / 2 + world_rank) % memory_count], CONTIGUOUS);
        sim.stream_delay(own, 1);
        sample_run(&s, NONBLOCKING + (i + world_rank) % (MODES - 1),
                   streams[(i + world_rank) % LENGTH(streams)], "rccl");
        sample_free(&s);
    }
    MUST(gw_stream_destroy(own));
}

UNIT(calls_on_many_streams_keep_their_order)
{
    NEED_SIM();
    enum { STREAMS = 7 };
    gw_stream streams[STREAMS];
    sample samples[STREAMS];
    gw_request requests[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = new_stream();
        samples[i] = sample_new(i % SAMPLE_KINDS, shared_comm(), 30 + i, GW_MEMORY_DEVICE, STEPPED);
    }
    for (int i = 0; i < STREAMS; i++) {
        driver d = new_driver(i % 2 ? ENQUEUED : NONBLOCKING,
                              streams[(i * (1 + world_rank) + world_rank) % STREAMS]);
        sim.stream_delay(d.stream, i == world_rank ? LATE_MS : 0);
        sample_fill(&samples[i], d.stream);
        MUST(sample_drive(&samples[i], &d));
        requests[i] = d.request;
    }
    MUST(gw_waitall(STREAMS, requests, NULL, 0));
    for (int i = 0; i < STREAMS; i++) {
        sample_check(&samples[i]);
        sample_free(&samples[i]);
        MUST(gw_stream_destroy(streams[i]));
    }
}

/* Rank 0 makes no call after its collective, and rank 1 needs its message before. */
UNIT(peer_may_first_need_a_message_whose_stream_is_late)
{
    NEED_SIM();
    gw_stream streams[] = {new_stream(), new_stream()};
    sample s = sample_new(AN_ALLREDUCE, shared_comm(), 6, GW_MEMORY_DEVICE, CONTIGUOUS);
    array message = my_numbers(STEPPED, 50000);
    gw_request request = GW_NULL;
    driver d = new_driver(ENQUEUED, streams[0]);
    sample_fill(&s, READY);
    sim.stream_delay(streams[1], LATE_MS);
    if (world_rank == 0 && world_size > 1)
        request = start_send(&message, 0, streams[1]);
    if (world_rank == 1)
        MUST(gw_recv(&message.view, 0, 0, WORLD, READY, NULL));
    MUST(sample_drive(&s, &d));
    watch_until_idle(d.stream);
    sample_check(&s);
    MUST(gw_wait(&request, NULL));
    driver_release(&d);
    sample_free(&s);
    FINISH_WITH(&message, from_rank(world_rank == 1 ? 0 : world_rank));
    for (int i = 0; i < LENGTH(streams); i++)
        MUST(gw_stream_destroy(streams[i]));
}

/* One of the streams shares its queue with that of a GPU-aware MPI's own copies. */
UNIT(no_call_holds_up_a_receive_that_gave_mpi_gpu_memory)
{
    NEED_SIM();
    static const call_mode modes[] = {BLOCKING, NONBLOCKING, ENQUEUED};
    gw_stream streams[] = {new_stream(), new_stream(), new_stream(), new_stream()};
    sample s = sample_new(AN_ALLREDUCE, shared_comm(), 6, GW_MEMORY_DEVICE, CONTIGUOUS);
    for (int i = 0; i < LENGTH(streams) * LENGTH(modes); i++) {
        array message = my_numbers(CONTIGUOUS, 50000);
        gw_request request = GW_NULL;
        if (world_rank == 0 && world_size > 1)
            request = start_recv(&message, 0, READY);
        if (world_rank == 1) {
            usleep(LATE_MS * 1000);
            MUST(gw_send(&message.view, 0, 0, WORLD, READY));
        }
        sample_run(&s, modes[i / LENGTH(streams)], streams[i % LENGTH(streams)], "rccl");
        MUST(gw_wait(&request, NULL));
        FINISH_WITH(&message, from_rank(world_rank == 0 && world_size > 1 ? 1 : world_rank));
    }
    for (int i = 0; i < LENGTH(streams); i++)
        MUST(gw_stream_destroy(streams[i]));
    sample_free(&s);
}

UNIT(unequal_counts_in_a_blocking_call_are_an_error_on_every_rank)
{
    NEED_SIM();
    if (world_size < 2)
        SKIP("needs two ranks");
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        sample s = sample_new(kind, shared_comm(), 6 + world_rank, GW_MEMORY_DEVICE, CONTIGUOUS);
        driver d = new_driver(BLOCKING, READY);
        CHECK_FAILS(sample_drive(&s, &d), GW_ERR_MISMATCH, "differ in the count");
        sample_free(&s);
    }
}

/* Reduce one value from each rank, and hold the call to `protocol`. */
static double reduce_one(gw_comm comm, gw_type type, gw_op op, double own, const char *protocol)
{
    check_step("type %d with operator %llx", (int)type, (unsigned long long)op);
    array a = array_new(GW_MEMORY_DEVICE, layout_shape(CONTIGUOUS, type, 1));
    number_store(type, own, array_at(&a, 0));
    array_upload(&a);
    MUST(gw_allreduce(&a.view, &a.view, op, comm, READY));
    CHECK_TEXT(query("protocol"), protocol);
    array_accept_from(&a, 0);
    double result = number_load(type, array_at(&a, 0));
    FINISH(&a);
    return result;
}

UNIT(it_sums_16_bit_floats_as_they_are)
{
    NEED_SIM();
    const int whole = world_size * (world_size + 1) / 2;
    sim.reset_counters();
    CHECK(reduce_one(shared_comm(), GW_BF16, GW_SUM, (world_rank + 1) * 0x1p100, "rccl") ==
          whole * 0x1p100);
    CHECK(reduce_one(shared_comm(), GW_F16, GW_SUM, (world_rank + 1) * 0x1p-24, "rccl") ==
          whole * 0x1p-24);
    CHECK_EQ(calls_of("ncclAllReduce"), 2);
    CHECK_EQ(sim.counter("launches") + sim.counter("copies"), 0);
}

static int32_t keep_lower(const void *in, void *inout, int64_t count, void *context)
{
    (void)context;
    memcpy(inout, in, (size_t)count * sizeof(int32_t));
    return 0;
}

UNIT(what_it_would_get_wrong_takes_another_protocol)
{
    NEED_SIM();
    gw_comm comm = shared_comm();
    gw_op op;
    MUST(gw_op_create(keep_lower, NULL, GW_I32, 0, 0, NULL, &op));
    sim.reset_counters();
    CHECK(reduce_one(comm, GW_I32, op, 5 + world_rank, "mpi") == 5);
    CHECK(reduce_one(comm, GW_I32, GW_BOR, 1 << world_rank, "mpi") == (1 << world_size) - 1);
    CHECK(isnan(reduce_one(comm, GW_F32, GW_MAX, world_rank == 0 ? NAN : 1, "mpi")));

    /* The library would round this at every step, and so lose some of the ones. */
    MUST(gw_comm_set_reproducible(comm, 1));
    double sum = reduce_one(comm, GW_F16, GW_SUM, world_rank == 1 ? 2048 : 1, "exchange");
    CHECK(world_size != 3 || sum == 2050);
    CHECK_EQ(calls_of("ncclAllReduce"), 0);
    CHECK(reduce_one(comm, GW_I32, GW_SUM, 1, "rccl") == world_size);
    array a = array_new(GW_MEMORY_DEVICE, layout_shape(CONTIGUOUS, GW_F32, 1));
    array_wrap(&a);
    CHECK_FAILS(gw_allreduce_enqueue(&a.view, &a.view, GW_SUM, comm, NULL, NULL),
                GW_ERR_UNSUPPORTED, "reproducible");
    array_free(&a);
    MUST(gw_comm_set_reproducible(comm, 0));
    MUST(gw_release(op));
}

UNIT(views_on_another_device_are_refused)
{
    NEED_SIM();
    gw_comm comm = shared_comm();
    int32_t own;
    MUST(gw_device_current(&own));
    MUST(gw_device_select((own + 1) % gpu_count));
    sample s = sample_new(AN_ALLREDUCE, comm, 6, GW_MEMORY_DEVICE, CONTIGUOUS);
    MUST(gw_device_select(own));
    for (call_mode mode = 0; in_mode(mode); mode++) {
        driver d = new_driver(mode, READY);
        CHECK_FAILS(sample_drive(&s, &d), GW_ERR_UNSUPPORTED, "set up on device");
    }
    sample_free(&s);
    check_sample(AN_ALLREDUCE, comm, 6, GW_MEMORY_DEVICE, "rccl");
}

UNIT(two_ranks_on_one_gpu_are_named_on_every_rank_before_the_library_sees_them)
{
    NEED_SIM();
    if (world_size < 2)
        SKIP("needs two ranks");
    char last[32];
    gw_comm comm = comm_with(GW_PROTOCOL_AUTO);
    (void)snprintf(last, sizeof last, "rank %d", world_size - 1);
    MUST(gw_device_select(world_rank % (world_size - 1)));
    sim.reset_counters();
    CHECK_ALL_FAIL(gw_comm_set_protocol(comm, GW_PROTOCOL_RCCL), GW_ERR_UNSUPPORTED, last, "rank 0",
                   "a GPU for each rank");
    CHECK_EQ(calls_of("ncclCommInitRank"), 0);
    MUST(gw_device_select(GW_DEVICE_AUTO));
    check_sample(AN_ALLREDUCE, comm, 6, GW_MEMORY_DEVICE, "mpi");
    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_RCCL));
    check_sample(AN_ALLREDUCE, comm, 6, GW_MEMORY_DEVICE, "rccl");
    MUST(gw_release(comm));
}

UNIT(failure_to_set_up_reaches_every_rank_and_changes_nothing)
{
    NEED_SIM();
    gw_comm comm = comm_with(GW_PROTOCOL_AUTO);
    if (world_rank == 0)
        sim.fail_call("ncclGetUniqueId", 1, 0);
    CHECK_ALL_FAIL(gw_comm_set_protocol(comm, GW_PROTOCOL_RCCL), GW_ERR_DEVICE, "ncclGetUniqueId");
    sim.fail_call("ncclCommInitRank", 1, 0);
    CHECK_ALL_FAIL(gw_comm_set_protocol(comm, GW_PROTOCOL_RCCL), GW_ERR_DEVICE, "ncclCommInitRank");
    check_sample(AN_ALLREDUCE, comm, 6, GW_MEMORY_DEVICE, "mpi");
    MUST(gw_release(comm));
}

/* On all ranks at once, since the others would wait for one whose call has failed. */
UNIT(failing_call_is_an_error_and_the_next_one_works)
{
    NEED_SIM();
    for (int i = 0; i < SAMPLE_KINDS * MODES; i++) {
        driver d = new_driver(i / SAMPLE_KINDS, NULL);
        sample s = sample_new(i % SAMPLE_KINDS, shared_comm(), 6, GW_MEMORY_DEVICE, STEPPED);
        check_step("%s %s", mode_name(d.mode), sample_name(s.kind));
        sim.fail_call(functions[s.kind], 1, 0);
        CHECK_FAILS(sample_drive(&s, &d), GW_ERR_DEVICE, functions[s.kind]);
        MUST(gw_stream_synchronize(NULL));
        CHECK_ARRAY(&s.recv);
        sample_fill(&s, NULL);
        MUST(sample_drive(&s, &d));
        MUST(driver_wait(&d));
        MUST(gw_stream_synchronize(NULL));
        sample_check(&s);
        driver_release(&d);
        sample_free(&s);
    }
}
