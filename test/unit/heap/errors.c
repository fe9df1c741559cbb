/* What goes wrong in a collective call is the same error on every rank, and harms nothing. */
#include <sys/resource.h>

#include "heap.h"
#include "segments.h"

static void check_heap_works(fixture *f)
{
    uint64_t *word = heap_memory(f, sizeof *word);
    MUST(gw_put_signal(NULL, NULL, word, (uint64_t)from_rank(world_rank), RIGHT, f->heap, READY));
    MUST(gw_heap_barrier(f->heap, READY));
    CHECK_EQ(word_now(word), from_rank(LEFT));
}

UNIT(ranks_that_ask_for_different_things_all_fail)
{
    NEED_PEERS();
    int64_t bytes = world_rank == LAST ? 1001 : 1000;
    for (fixture f = {0}; next_heap(&f);) {
        gw_heap heap = f.heap;
        gw_buffer buffer = f.heap;
        void *base = &f;
        CHECK_ALL_FAIL(gw_heap_create(WORLD, f.memory, bytes, &heap), GW_ERR_MISMATCH, "1000",
                       "1001");
        CHECK_ALL_FAIL(gw_heap_allocate(f.heap, bytes, &base, &buffer), GW_ERR_MISMATCH, "1000",
                       "1001");
        CHECK(heap == GW_NULL && buffer == GW_NULL && !base);
        gw_memory memory = world_rank == LAST ? GW_MEMORY_HOST : GW_MEMORY_DEVICE;
        CHECK_ALL_FAIL(gw_heap_create(WORLD, memory, 1000, &heap), GW_ERR_MISMATCH, "host memory");
        check_heap_works(&f);
    }
}

UNIT(wrong_argument_on_one_rank_fails_on_all)
{
    bool wrong = world_rank == LAST;
    char who[32];
    (void)snprintf(who, sizeof who, "rank %d", LAST);
    for (fixture f = {0}; next_heap(&f);) {
        gw_heap heap;
        gw_buffer buffer;
        void *base = NULL;
        CHECK_ALL_FAIL(gw_heap_create(WORLD, f.memory, wrong ? -1 : 8, &heap), GW_ERR_ARGUMENT, who,
                       "bytes");
        CHECK_ALL_FAIL(gw_heap_create(WORLD, wrong ? GW_MEMORY_POOL : f.memory, 8, &heap),
                       GW_ERR_ARGUMENT, who, "GW_MEMORY_DEVICE");
        CHECK_ALL_FAIL(gw_heap_create(WORLD, f.memory, 8, wrong ? NULL : &heap), GW_ERR_ARGUMENT,
                       who, "heap is null");
        CHECK_ALL_FAIL(gw_heap_allocate(f.heap, wrong ? INT64_MIN : 8, &base, &buffer),
                       GW_ERR_ARGUMENT, who, "bytes");
        CHECK_ALL_FAIL(gw_heap_allocate(f.heap, 8, wrong ? NULL : &base, &buffer), GW_ERR_ARGUMENT,
                       who, "base is null");
        check_heap_works(&f);
    }
}

UNIT(more_than_there_is_fails_on_all)
{
    static const int64_t too_much[] = {INT64_C(1) << 50, INT64_MAX};
    for (fixture f = {0}; next_heap(&f);) {
        gw_heap heap;
        gw_buffer buffer;
        void *base = NULL;
        for (int i = 0; i < LENGTH(too_much); i++) {
            CHECK_ALL_FAIL(gw_heap_create(WORLD, f.memory, too_much[i], &heap), GW_ERR_NO_MEMORY,
                           "bytes");
            CHECK_ALL_FAIL(gw_heap_allocate(f.heap, too_much[i], &base, &buffer), GW_ERR_NO_MEMORY,
                           "full");
        }
        CHECK_ALL_FAIL(gw_heap_allocate(f.heap, HEAP_BYTES + 1, &base, &buffer), GW_ERR_NO_MEMORY,
                       "full", "1048576", "1048577", "larger heap");
        check_heap_works(&f);
    }
}

UNIT(limit_on_files_fails_what_was_asked_for_and_leaves_the_rest_to_mpi)
{
    NEED_PEERS();
    gw_comm comm = comm_with(GW_PROTOCOL_AUTO);
    sample large = sample_new(AN_ALLREDUCE, comm, 1 << 18, GW_MEMORY_HOST, CONTIGUOUS);
    segments before = segments_now();
    struct rlimit usual;
    CHECK_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
    if (world_rank == LAST)
        CHECK_EQ(setrlimit(RLIMIT_FSIZE, &(struct rlimit){64 << 10, usual.rlim_max}), 0);
    gw_heap heap;
    CHECK_ALL_FAIL(gw_heap_create(comm, GW_MEMORY_HOST, HEAP_BYTES, &heap), GW_ERR_NO_MEMORY,
                   "shared memory", "ulimit -f");
    CHECK_ALL_FAIL(gw_comm_set_protocol(comm, GW_PROTOCOL_HEAP), GW_ERR_NO_MEMORY, "heap protocol",
                   "shared memory");
    CHECK_EQ(segments_since(&before).count, 0);
    sample_run(&large, BLOCKING, READY, "mpi");
    CHECK_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);

    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_HEAP));
    sample_run(&large, BLOCKING, READY, "heap");
    sample_free(&large);
    MUST(gw_release(comm));
}

UNIT(runtime_that_fails_on_one_rank_fails_all_and_leaks_nothing)
{
    NEED_SIM();
    NEED_PEERS();
    static const char *const functions[] = {"hipExtMallocWithFlags", "hipIpcGetMemHandle",
                                            "hipIpcOpenMemHandle", "hipMemsetAsync"};
    if (gpu_is_cuda())
        SKIP("names HIP's functions");
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    int64_t live = sim.counter("live_bytes");
    /* There are two kinds of memory to try, and only HIP 5 refuses the first by itself. */
    for (int i = sim.version() == 5 ? 0 : 1; i < LENGTH(functions); i++) {
        check_step("%s", functions[i]);
        gw_heap heap;
        if (world_rank == LAST)
            CHECK_EQ(sim.fail_call(functions[i], i == 0 ? 2 : 1, 0), 0);
        CHECK_ALL_FAIL(gw_heap_create(WORLD, GW_MEMORY_DEVICE, HEAP_BYTES, &heap),
                       i == 0 ? GW_ERR_NO_MEMORY : GW_ERR_DEVICE, functions[i]);
        CHECK_EQ(sim.cancel_failures(), 0);
    }
    void *base = NULL;
    gw_buffer buffer;
    if (world_rank == LAST)
        sim.fail_call("hipMemsetAsync", 1, 0);
    CHECK_ALL_FAIL(gw_heap_allocate(f.heap, HEAP_BYTES, &base, &buffer), GW_ERR_DEVICE, "Memset");
    for (int round = 0; round < 2; round++) {
        MUST(gw_scratch_trim());
        barrier();
    }
    CHECK(sim.counter("live_bytes") <= live);
    check_heap_works(&f);
    close_heap(&f);
}

UNIT(device_heap_needs_a_gpu_and_kernels)
{
    gw_heap heap;
    MUST(gw_configure("kernels", world_rank == LAST ? "off" : NULL));
    gw_status status = gw_heap_create(WORLD, GW_MEMORY_DEVICE, 8, &heap);
    if (gpu_count > 0)
        CHECK_ALL_FAIL(status, GW_ERR_UNSUPPORTED, "GANGWAY_KERNELS");
    else
        CHECK_ALL_FAIL(status, GW_ERR_NO_DEVICE, "rank 0");
    MUST(gw_configure("kernels", NULL));
}

static void check_wrong_words(const fixture *f, uint64_t *word, char *end)
{
    uint64_t outside = 0;
    uint64_t *odd = (uint64_t *)((char *)word + 4);
    CHECK_FAILS(gw_atomic_add(&outside, 1, RIGHT, f->heap, f->stream), GW_ERR_BOUNDS, "word");
    CHECK_FAILS(gw_atomic_add((uint64_t *)end, 1, RIGHT, f->heap, f->stream), GW_ERR_BOUNDS,
                "word");
    CHECK_FAILS(gw_atomic_add(odd, 1, RIGHT, f->heap, f->stream), GW_ERR_ARGUMENT, "multiple of 8");
    CHECK_FAILS(gw_atomic_add(word, 1, world_size, f->heap, f->stream), GW_ERR_RANK, "rank");
    CHECK_FAILS(gw_signal_wait(NULL, 0, f->heap, f->stream), GW_ERR_ARGUMENT, "word is null");
    CHECK_FAILS(gw_signal_wait(&outside, 0, f->heap, f->stream), GW_ERR_BOUNDS, "word");
}

UNIT(wrong_one_sided_calls_move_nothing)
{
    for (fixture f = {0}; next_heap(&f);) {
        array remote = shared_numbers(&f, CONTIGUOUS, 12, 1);
        uint64_t *word = heap_memory(&f, sizeof *word);
        char *end = (char *)remote.data + HEAP_BYTES;
        array local = my_numbers(CONTIGUOUS, 12);
        array longer = my_numbers(CONTIGUOUS, 13);
        array repeated = shared_numbers(&f, CONSTANT, 12, 1);
        gw_view floats = local.view;
        gw_view over_the_end = host_view(end - 44, GW_I32, 12);
        floats.type = GW_F32;
        over_the_end.memory = f.memory;
        const gw_view *l = &local.view;
        const gw_view *r = &remote.view;
        void *address = NULL;

        CHECK_FAILS(gw_put(&longer.view, r, RIGHT, f.heap, f.stream), GW_ERR_MISMATCH, "13", "12");
        CHECK_FAILS(gw_get(&floats, r, RIGHT, f.heap, f.stream), GW_ERR_MISMATCH, "f32", "i32");
        CHECK_FAILS(gw_put(r, l, RIGHT, f.heap, f.stream), GW_ERR_BOUNDS, "remote", "heap");
        CHECK_FAILS(gw_put(l, &over_the_end, RIGHT, f.heap, f.stream), GW_ERR_BOUNDS, "remote");
        CHECK_FAILS(gw_put(l, &repeated.view, RIGHT, f.heap, f.stream), GW_ERR_OVERLAP, "remote");
        CHECK_FAILS(gw_put(l, r, GW_ANY_SOURCE, f.heap, f.stream), GW_ERR_RANK, "rank");
        CHECK_FAILS(gw_put(NULL, r, RIGHT, f.heap, f.stream), GW_ERR_ARGUMENT, "local");
        CHECK_FAILS(gw_put(l, r, RIGHT, WORLD, f.stream), GW_ERR_HANDLE, "heap");
        CHECK_FAILS(gw_put_signal(l, r, NULL, 1, RIGHT, f.heap, f.stream), GW_ERR_ARGUMENT, "word");
        CHECK_FAILS(gw_put_signal(l, NULL, word, 1, RIGHT, f.heap, f.stream), GW_ERR_ARGUMENT,
                    "remote");
        CHECK_FAILS(gw_heap_address(f.heap, local.data, 0, &address), GW_ERR_BOUNDS, "local");
        CHECK_FAILS(gw_heap_address(f.heap, word, world_size, &address), GW_ERR_RANK, "rank");
        CHECK_FAILS(gw_heap_get_context(f.heap, &(gw_heap_context){0}), GW_ERR_ARGUMENT, "size");
        check_wrong_words(&f, word, end);
        if (f.memory == GW_MEMORY_DEVICE && memory_is_on_gpu(local.memory)) {
            gw_view borrowed = local.view;
            borrowed.buffer = GW_NULL;
            CHECK_FAILS(gw_put(&borrowed, r, RIGHT, f.heap, f.stream), GW_ERR_ARGUMENT, "local",
                        "buffer");
        }
        MUST(gw_put_signal(l, r, word, 1, GW_PROC_NULL, f.heap, f.stream));
        MUST(gw_get(l, r, GW_PROC_NULL, f.heap, f.stream));
        MUST(gw_atomic_add(word, 1, GW_PROC_NULL, f.heap, f.stream));

        MUST(gw_heap_barrier(f.heap, f.stream));
        MUST(gw_stream_synchronize(f.stream));
        CHECK_EQ(word_now(word), 0);
        FINISH(&remote);
        FINISH(&repeated);
        FINISH(&local);
        FINISH(&longer);
    }
}

UNIT(released_heap_is_a_stale_handle)
{
    fixture f = {0};
    open_heap(&f, GW_MEMORY_HOST);
    array keeps_it_alive = shared_numbers(&f, CONTIGUOUS, 2, 0);
    close_heap(&f);
    CHECK_FAILS(gw_heap_fence(f.heap, READY), GW_ERR_HANDLE, "heap");
    CHECK_FAILS(gw_heap_barrier(f.heap, READY), GW_ERR_HANDLE, "heap");
    FINISH(&keeps_it_alive);
}
