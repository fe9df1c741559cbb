/* The heap where the process, or the way that it ends, is out of the ordinary. */
#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>

#include "sample.h"
#include "segments.h"

enum { LARGE = (1 << 20) / 4 };

UNIT(allocations_outlive_shutdown)
{
    world_start();
    const gw_memory kinds[] = {GW_MEMORY_HOST, gpu_count > 0 ? GW_MEMORY_DEVICE : GW_MEMORY_HOST};
    gw_heap heaps[2];
    gw_buffer buffers[2];
    void *words[2];
    segments before = segments_now();
    gw_comm comm = comm_with(GW_PROTOCOL_HEAP);
    for (int i = 0; i < 2; i++) {
        MUST(gw_heap_create(i ? comm : WORLD, kinds[i], 8, &heaps[i]));
        MUST(gw_heap_allocate(heaps[i], 8, &words[i], &buffers[i]));
        MUST(gw_atomic_add(words[i], from_rank(world_rank), PEER, heaps[i], NULL));
        MUST(gw_heap_barrier(heaps[i], NULL));
    }
    MUST(gw_stream_synchronize(NULL));
    MUST(gw_release(comm));
    world_stop();

    for (int i = 0; i < 2; i++) {
        uint64_t word = 0;
        CHECK_FAILS(gw_heap_barrier(heaps[i], READY), GW_ERR_STATE, "gw_heap_barrier");
        MUST(gw_release(heaps[i]));
        MUST(gw_scratch_trim());
        copy_now(&word, words[i], sizeof word);
        CHECK_EQ(word, from_rank(PEER));
        int mapped = segments_since(&before).count;
        MUST(gw_release(buffers[i]));
        MUST(gw_scratch_trim());
        if (kinds[i] == GW_MEMORY_HOST)
            CHECK_EQ(segments_since(&before).count, mapped - world_size);
    }
}

UNIT(ranks_that_see_only_their_own_gpu_are_told_so)
{
    char own[16];
    (void)snprintf(own, sizeof own, "%d", check_state.rank);
    setenv("CUDA_VISIBLE_DEVICES", own, 1);
    world_start();
    NEED_SIM();
    CHECK_EQ(gpu_count, 1);
    gw_heap heap;
    CHECK_ALL_FAIL(gw_heap_create(WORLD, GW_MEMORY_DEVICE, 8, &heap), GW_ERR_UNSUPPORTED,
                   "peer access", "only its own GPU");
    CHECK_ALL_FAIL(gw_comm_set_protocol(WORLD, GW_PROTOCOL_HEAP), GW_ERR_UNSUPPORTED,
                   "peer access");
    CHECK_EQ(sim.counter("live_bytes.device"), 0);
    check_sample(AN_ALLREDUCE, WORLD, LARGE, GW_MEMORY_DEVICE, "mpi");
    check_sample(AN_ALLREDUCE, WORLD, LARGE, GW_MEMORY_HOST, "heap");
    MUST(gw_heap_create(WORLD, GW_MEMORY_HOST, 8, &heap));
}

/* In a mount namespace of this thread's own, from which nothing spreads. */
static bool shrink_shared_memory(void)
{
    return unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount("small", "/dev/shm", "tmpfs", 0, "size=64k") == 0;
}

UNIT(too_little_shared_memory_fails_a_heap_and_leaves_collectives_to_mpi)
{
    world_start();
    int32_t is_small = world_rank == 1 && shrink_shared_memory();
    gw_view view = host_view(&is_small, GW_I32, 1);
    MUST(gw_bcast(&view, 1, WORLD, READY));
    if (!is_small)
        SKIP("this process may not make a mount namespace");
    gw_heap heap;
    CHECK_ALL_FAIL(gw_heap_create(WORLD, GW_MEMORY_HOST, 1 << 20, &heap), GW_ERR_NO_MEMORY,
                   "rank 1", "/dev/shm", "--shm-size");
    CHECK_ALL_FAIL(gw_comm_set_protocol(WORLD, GW_PROTOCOL_HEAP), GW_ERR_NO_MEMORY, "/dev/shm");
    for (int round = 0; round < 2; round++)
        check_sample(AN_ALLREDUCE, WORLD, LARGE, GW_MEMORY_HOST, "mpi");
    MUST(gw_heap_create(WORLD, GW_MEMORY_HOST, 8, &heap));
}

/* suite.py looks for these files afterwards. */
UNIT(killed_job_leaves_no_file_behind)
{
    world_start();
    gw_heap heap;
    segments before = segments_now();
    MUST(gw_heap_create(WORLD, GW_MEMORY_HOST, 1 << 20, &heap));
    check_sample(AN_ALLREDUCE, WORLD, LARGE, GW_MEMORY_HOST, "heap");
    int of_heaps = segments_since(&before).count;
    array a = my_numbers(STEPPED, 4);
    gw_link link = {sizeof link, .peer = PEER, &a.view, &a.view};
    gw_request plan;
    MUST(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, WORLD, &plan));
    MUST(gw_start(plan, READY));
    segments made = segments_since(&before);
    if (made.count < of_heaps + 2)
        give_up("the plan has no shared memory");
    for (int i = 0; i < made.count; i++)
        printf("# inode %llu\n", made.items[i].inode);
    (void)fflush(stdout);
    barrier();
    (void)raise(SIGKILL);
}
