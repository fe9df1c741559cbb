/* Making heaps, allocating in them, and how long both live. */
#include <stdlib.h>
#include <sys/stat.h>

#include "heap.h"
#include "segments.h"

static gw_heap_context context_of(gw_heap heap)
{
    gw_heap_context context = {.size = sizeof context};
    MUST(gw_heap_get_context(heap, &context));
    return context;
}

static void check_zero(const void *data, int64_t bytes)
{
    char *seen = allocate(bytes);
    int64_t zeros = 0;
    copy_now(seen, data, bytes);
    while (zeros < bytes && seen[zeros] == 0)
        zeros++;
    CHECK_EQ(zeros, bytes);
    free(seen);
}

static void soil(void *data, int64_t bytes)
{
    char *dirt = memset(allocate(bytes), 0x5a, (size_t)bytes);
    copy_now(data, dirt, bytes);
    free(dirt);
}

UNIT(allocations_are_aligned_apart_and_at_one_offset_on_all_ranks)
{
    static const int64_t sizes[] = {1, 0, 256, 257, 70001, 8};
    for (fixture f = {0}; next_heap(&f);) {
        int64_t offsets[LENGTH(sizes)];
        for (int i = 0; i < LENGTH(sizes); i++) {
            char *base = heap_memory(&f, sizes[i]);
            offsets[i] = base - context_of(f.heap).base;
            CHECK_EQ((uintptr_t)base % 256, 0);
            check_zero(base, sizes[i]);
            soil(base, sizes[i]);
            for (int j = 0; j < i; j++)
                CHECK(offsets[j] + sizes[j] <= offsets[i] || offsets[i] + sizes[i] <= offsets[j]);
        }
        int64_t firsts[LENGTH(sizes)];
        gw_view view = host_view(memcpy(firsts, offsets, sizeof firsts), GW_I64, LENGTH(firsts));
        MUST(gw_bcast(&view, 0, WORLD, READY));
        CHECK(memcmp(firsts, offsets, sizeof firsts) == 0);
    }
}

UNIT(address_and_context_lead_to_the_copy_of_each_rank)
{
    for (fixture f = {0}; next_heap(&f);) {
        heap_memory(&f, 1000);
        array a = shared_numbers(&f, CONTIGUOUS, 9, from_rank(world_rank));
        char *fifth = (char *)a.data + a.places[5];
        gw_heap_context context = context_of(f.heap);
        CHECK(context.rank == world_rank && context.ranks == world_size);
        for (int32_t rank = 0; rank < world_size; rank++) {
            void *address = NULL;
            char *base = NULL;
            int32_t number = 0;
            gw_memory memory;
            int32_t device;
            MUST(gw_heap_address(f.heap, fifth, rank, &address));
            MUST(gw_memory_query(address, &memory, &device));
            copy_now(&number, address, sizeof number);
            copy_now((void *)&base, (const void *)&context.peers[rank], sizeof base);
            /* CUDA can't export a peer's memory again, which is the mark of a pool. */
            bool imported = gpu_is_cuda() && rank != world_rank && f.memory == GW_MEMORY_DEVICE;
            CHECK_EQ(memory, imported ? GW_MEMORY_POOL : f.memory);
            CHECK_EQ(number, from_rank(rank) + 5);
            CHECK_EQ(address == fifth, rank == world_rank);
            CHECK(address == base + (fifth - context.base));
        }
        barrier();
        FINISH(&a);
    }
}

UNIT(ranks_are_those_of_the_heaps_own_communicator)
{
    fixture f = {0};
    int32_t rank;
    int32_t ranks;
    MUST(gw_comm_split(WORLD, world_rank % 2, -world_rank, &f.comm));
    MUST(gw_comm_rank(f.comm, &rank));
    MUST(gw_comm_size(f.comm, &ranks));
    while (next_heap(&f)) {
        array remote = shared_numbers(&f, CONTIGUOUS, 6, from_rank(world_rank));
        array local = blank(CONTIGUOUS, 6);
        CHECK(context_of(f.heap).rank == rank && context_of(f.heap).ranks == ranks);
        MUST(gw_get(&local.view, &remote.view, ranks - 1, f.heap, READY));
        MUST(gw_heap_barrier(f.heap, READY));
        FINISH_WITH(&local, from_rank(world_rank % 2));
        FINISH(&remote);
    }
    MUST(gw_release(f.comm));
}

UNIT(room_is_used_again_once_all_have_released_it_and_is_zero_on_all)
{
    for (fixture f = {0}; next_heap(&f);) {
        void *first = NULL;
        void *base = NULL;
        gw_buffer buffer;
        MUST(gw_heap_allocate(f.heap, HEAP_BYTES, &first, &buffer));
        soil(first, HEAP_BYTES);
        for (int32_t rank = 0; rank < world_size; rank++) {
            gw_buffer none;
            CHECK_ALL_FAIL(gw_heap_allocate(f.heap, 1, &base, &none), GW_ERR_NO_MEMORY, "full");
            if (rank == world_rank)
                MUST(gw_release(buffer));
        }
        CHECK(heap_memory(&f, HEAP_BYTES) == first);
        MUST(gw_heap_address(f.heap, first, RIGHT, &base));
        check_zero(base, HEAP_BYTES);
    }
}

UNIT(gaps_join_however_the_ranks_release)
{
    enum { COUNT = 300, BYTES = 256 };
    static gw_buffer buffers[COUNT];
    gw_heap heap;
    void *base = NULL;
    gw_buffer large;
    MUST(gw_heap_create(WORLD, GW_MEMORY_HOST, (int64_t)COUNT * BYTES, &heap));
    for (int i = 0; i < COUNT; i++)
        MUST(gw_heap_allocate(heap, BYTES, &base, &buffers[i]));
    /* All release the odd ones, and each even one stays in use on one rank. */
    for (int i = 0; i < COUNT; i++)
        if (i % 2 == 1 || i / 2 % world_size != world_rank)
            MUST(gw_release(buffers[i]));
    CHECK_ALL_FAIL(gw_heap_allocate(heap, BYTES + 1, &base, &large), GW_ERR_NO_MEMORY,
                   "widest gap has 256");
    for (int i = 2 * world_rank; i < COUNT; i += 2 * world_size)
        MUST(gw_release(buffers[i]));
    MUST(gw_heap_allocate(heap, (int64_t)COUNT * BYTES, &base, &large));
    MUST(gw_release(large));
    MUST(gw_release(heap));
}

UNIT(late_work_on_a_released_allocation_spares_the_next)
{
    NEED_SIM();
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    void *base = NULL;
    void *theirs = NULL;
    gw_buffer buffer;
    MUST(gw_heap_allocate(f.heap, HEAP_BYTES, &base, &buffer));
    MUST(gw_heap_address(f.heap, base, RIGHT, &theirs));
    delay(f.stream, LATE_MS);
    CHECK_EQ(sim.stream_copy(f.stream, theirs, "late", 4), 0);
    MUST(gw_release(buffer));
    base = heap_memory(&f, HEAP_BYTES);
    MUST(gw_stream_synchronize(f.stream));
    barrier();
    check_zero(base, 256);
    close_heap(&f);
}

UNIT(puts_that_were_queued_do_not_keep_a_released_allocation)
{
    NEED_SIM();
    for (int synchronise = 0; synchronise < 2; synchronise++) {
        fixture f = {0};
        open_heap(&f, GW_MEMORY_DEVICE);
        array remote = shared_numbers(&f, CONTIGUOUS, 6, 0);
        array local = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 6, 0);
        check_step("%s the stream", synchronise ? "after waiting for" : "without waiting for");
        sim.stream_hold(f.stream);
        for (int i = 0; i < 50; i++)
            MUST(gw_put(&local.view, &remote.view, RIGHT, f.heap, f.stream));
        delay(f.stream, 1);
        sim.stream_release(f.stream);
        if (synchronise)
            MUST(gw_stream_synchronize(f.stream));
        array_free(&remote);
        void *base = NULL;
        gw_buffer buffer = GW_NULL;
        CHECKF(gw_heap_allocate(f.heap, HEAP_BYTES, &base, &buffer) == GW_OK, "%s",
               gw_error_message());
        MUST(gw_release(buffer));
        close_heap(&f);
        array_free(&local);
    }
}

UNIT(allocation_outlives_its_heap_its_communicator_and_its_own_handle)
{
    for (fixture kind = {0}; next_heap(&kind);) {
        fixture f = {0};
        MUST(gw_comm_dup(WORLD, &f.comm));
        open_heap(&f, kind.memory);
        array a = shared_numbers(&f, STEPPED, 5000, from_rank(world_rank));
        array got = blank(CONTIGUOUS, a.count);
        void *theirs = NULL;
        MUST(gw_heap_address(f.heap, a.data + a.places[0], RIGHT, &theirs));
        close_heap(&f);
        MUST(gw_release(f.comm));
        MUST(gw_release(comm_with(GW_PROTOCOL_AUTO)));
        MUST(gw_scratch_trim());
        barrier();
        MUST(gw_scratch_trim());
        CHECK_ARRAY(&a);
        int32_t number = 0;
        copy_now(&number, theirs, sizeof number);
        CHECK_EQ(number, from_rank(RIGHT));
        barrier();

        gw_request request;
        delay(kind.stream, LATE_MS);
        MUST(gw_isendrecv(&a.view, RIGHT, 0, &got.view, LEFT, 0, WORLD, kind.stream, &request));
        array_free(&a);
        MUST(gw_scratch_trim());
        MUST(gw_wait(&request, NULL));
        FINISH_WITH(&got, from_rank(LEFT));
    }
}

/* Device memory goes back once every peer has let go of it, which takes a second round. */
static void trim_everywhere(void)
{
    for (int round = 0; round < 2; round++) {
        MUST(gw_scratch_trim());
        barrier();
    }
}

static void use_and_release_heaps(void)
{
    fixture f = {.comm = comm_with(GW_PROTOCOL_HEAP)};
    while (next_heap(&f)) {
        uint64_t *word = heap_memory(&f, sizeof *word);
        MUST(gw_atomic_add(word, 1, RIGHT, f.heap, f.stream));
        MUST(gw_heap_barrier(f.heap, f.stream));
        MUST(gw_barrier_enqueue(f.comm, f.stream, NULL));
        check_sample(AN_ALLREDUCE, f.comm, 100, f.memory, "heap");
    }
    MUST(gw_release(f.comm));
}

static int64_t on_the_device(const char *counter)
{
    return sim.version ? sim.counter(counter) : 0;
}

UNIT(trim_gives_back_all_that_released_heaps_and_communicators_had)
{
    static const char *const counters[] = {"live_bytes.device", "live_bytes.ipc", "live_streams"};
    int64_t counts[LENGTH(counters)];
    use_and_release_heaps();
    MUST(gw_release(comm_with(GW_PROTOCOL_AUTO)));
    trim_everywhere();
    segments before = segments_now();
    int files = open_files();
    for (int i = 0; i < LENGTH(counters); i++)
        counts[i] = on_the_device(counters[i]);

    use_and_release_heaps();
    CHECK(segments_since(&before).count > 0);
    trim_everywhere();
    CHECK_EQ(segments_since(&before).count, 0);
    CHECK_EQ(open_files(), files);
    for (int i = 0; i < LENGTH(counters); i++)
        CHECKF(on_the_device(counters[i]) == counts[i], "%s went from %lld to %lld", counters[i],
               (long long)counts[i], (long long)on_the_device(counters[i]));
}

UNIT(device_memory_is_not_freed_while_a_peer_has_it_mapped)
{
    NEED_SIM();
    NEED_PEERS();
    fixture f = {0};
    trim_everywhere();
    open_heap(&f, GW_MEMORY_DEVICE);
    int64_t with_heap = sim.counter("live_bytes.device");
    if (world_rank != LAST)
        close_heap(&f);
    trim_everywhere();
    CHECK_EQ(sim.counter("live_bytes.device"), with_heap);
    barrier();
    if (world_rank == LAST)
        close_heap(&f);
    trim_everywhere();
    CHECK(sim.counter("live_bytes.device") <= with_heap - HEAP_BYTES);
}

UNIT(segments_have_no_name_and_only_their_user_may_open_them)
{
    fixture f = {0};
    segments before = segments_now();
    mode_t mask = umask(0);
    open_heap(&f, GW_MEMORY_HOST);
    umask(mask);
    segments made = segments_since(&before);
    CHECK_EQ(made.count, world_size);
    for (const segment *s = made.items; s < made.items + made.count; s++) {
        char path[80];
        struct stat facts;
        CHECK(!s->has_name);
        (void)snprintf(path, sizeof path, "/proc/self/map_files/%lx-%lx", (uintptr_t)s->low,
                       (uintptr_t)s->high);
        if (stat(path, &facts) == 0)
            CHECK((facts.st_mode & 07777) == 0600 && facts.st_uid == geteuid() && !facts.st_nlink);
        else
            check_state.skipped = "only a privileged process can see the mode of a mapped file";
    }
    close_heap(&f);
}
