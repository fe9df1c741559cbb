/* The stand-in for RCCL. The test's process is rank 0, and forks the others. */
#include "nccl.h"
#include "tests/check.h"

#include <math.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int rank;
static ncclComm_t comm;

/* Before HIP is first used, since a child can't take it over. */
static ncclResult_t join(int ranks, int devices)
{
    struct {
        ncclUniqueId id;
        int ready;
    } *shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    setenv("HIPSIM_DEVICES", "4", 1);
    for (int child = 1; child < ranks && rank == 0; child++)
        rank = fork() == 0 ? child : 0;
    alarm(60);
    OK(hipSetDevice(rank % devices));
    if (rank == 0) {
        OK(ncclGetUniqueId(&shared->id));
        __atomic_store_n(&shared->ready, 1, __ATOMIC_RELEASE);
    }
    await_value(&shared->ready, 1);
    return ncclCommInitRank(&comm, ranks, shared->id, rank);
}

static void leave(void)
{
    OK(ncclCommDestroy(comm));
    for (int status; rank == 0 && wait(&status) > 0;)
        OK(status);
}

TEST(ccl_moves_data_in_stream_order_without_waiting)
{
    OK(join(3, 3));
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    int *own = device_ints(1), *all = device_ints(3), *sum = device_ints(1);
    OK(hipsim_stream_hold(stream));
    write_late(stream, own, 10 + rank);
    OK(ncclAllGather(own, all, 1, ncclInt32, comm, stream));
    OK(ncclReduceScatter(all, sum, 1, ncclInt32, ncclSum, comm, stream));
    OK(ncclReduce(sum, rank == 1 ? sum : NULL, 1, ncclInt32, ncclMax, 1, comm, stream));
    OK(ncclBroadcast(sum, own, 1, ncclInt32, 1, comm, stream));
    EQUAL(peek(all), (int)0xcbcbcbcb);
    OK(hipsim_stream_release(stream));
    OK(hipStreamSynchronize(stream));
    CHECK(peek(all) == 10 && peek(all + 1) == 11 && peek(all + 2) == 12);
    EQUAL(peek(sum), rank == 0 ? 30 : 36);
    EQUAL(peek(own), 36);
    leave();
}

TEST(ccl_groups_move_large_messages_both_ways)
{
    enum { COUNT = 1 << 18 };
    OK(join(2, 2));
    int *out = pinned_ints(COUNT), *in = pinned_ints(COUNT);
    out[COUNT - 1] = 7 + rank;
    OK(ncclGroupStart());
    OK(ncclSend(out, COUNT, ncclInt32, !rank, comm, NULL));
    OK(ncclRecv(in, COUNT, ncclInt32, !rank, comm, NULL));
    EQUAL(hipsim_stream_pending(NULL), 0);
    OK(ncclGroupEnd());
    OK(hipStreamSynchronize(NULL));
    EQUAL(in[COUNT - 1], 7 + !rank);
    leave();
}

/* Rank 1 takes no part. */
TEST(ccl_messages_of_a_pair_match_in_order_and_involve_nobody_else)
{
    OK(join(3, 3));
    int *out = pinned_ints(3), *in = pinned_ints(3);
    for (int i = 0; i < 3; i++)
        out[i] = 10 * rank + i;
    if (rank != 1) {
        OK(ncclGroupStart());
        OK(ncclRecv(in + 2, 1, ncclInt32, rank, comm, NULL));
        for (int i = 0; i < 2; i++) {
            OK(ncclSend(out + i, 1, ncclInt32, 2 - rank, comm, NULL));
            OK(ncclRecv(in + 1 - i, 1, ncclInt32, 2 - rank, comm, NULL));
        }
        OK(ncclSend(out + 2, 1, ncclInt32, rank, comm, NULL));
        OK(ncclGroupEnd());
        OK(hipStreamSynchronize(NULL));
        CHECK(in[0] == 10 * (2 - rank) + 1 && in[1] == 10 * (2 - rank) && in[2] == out[2]);
    }
    leave();
}

TEST(ccl_first_message_each_way_waits_for_the_peers_call_and_later_ones_do_not)
{
    int *calls = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    OK(join(2, 2));
    int *a = device_ints(1);
    if (rank == 0) {
        OK(ncclSend(a, 1, ncclInt32, 1, comm, NULL));
        EQUAL(__atomic_load_n(calls, __ATOMIC_ACQUIRE), 1);
        OK(ncclSend(a, 1, ncclInt32, 1, comm, NULL));
        __atomic_store_n(calls, 2, __ATOMIC_RELEASE);
    } else {
        usleep(20000);
        __atomic_store_n(calls, 1, __ATOMIC_RELEASE);
        OK(ncclRecv(a, 1, ncclInt32, 0, comm, NULL));
        await_value(calls, 2);
        OK(ncclRecv(a, 1, ncclInt32, 0, comm, NULL));
    }
    leave();
}

TEST(ccl_rounds_each_step_and_drops_nan)
{
    OK(join(4, 4));
    uint16_t *halves = (uint16_t *)pinned_ints(2);
    float *real = (float *)pinned_ints(1);
    halves[0] = rank == 1 ? 0x6800 : 0x3c00; /* 2048 and 1 */
    halves[1] = rank == 1 ? 0x0001 : 0x03ff; /* subnormal */
    halves[2] = rank == 1 ? 0x4380 : 0x3f80; /* 256 and 1 */
    halves[3] = 0xff7f;                      /* the lowest */
    *real = rank == 2 ? NAN : (float)rank;
    OK(ncclAllReduce(halves, halves, 2, ncclFloat16, ncclSum, comm, NULL));
    OK(ncclAllReduce(halves + 2, halves + 2, 2, ncclBfloat16, ncclSum, comm, NULL));
    OK(ncclAllReduce(real, real, 1, ncclFloat32, ncclMax, comm, NULL));
    OK(hipStreamSynchronize(NULL));
    EQUAL(halves[0], 0x6800);
    EQUAL(halves[1], 0x09ff); /* 3070 units of 2^-24 */
    EQUAL(halves[2], 0x4380);
    EQUAL(halves[3], 0xff80);
    CHECK(*real == 3);
    leave();
}

TEST(ccl_refuses_two_ranks_on_one_gpu)
{
    EQUAL(join(2, 1), ncclInvalidUsage);
    CHECK(strstr(ncclGetLastError(NULL), "Duplicate GPU"));
    leave();
}

TEST(ccl_refuses_misuse)
{
    OK(hipSetDevice(1));
    int *elsewhere = device_ints(4), pageable[4];
    hipStream_t foreign = new_stream(0);
    OK(join(1, 1));
    int *a = device_ints(4);
#define SUM(send, recv, count, stream)                                                             \
    ncclAllReduce(send, recv, count, ncclInt32, ncclSum, comm, stream)
    EQUAL(SUM(pageable, a, 4, NULL), ncclInvalidArgument);
    EQUAL(SUM(a, elsewhere, 4, NULL), ncclInvalidArgument);
    EQUAL(SUM(a, a, 5, NULL), ncclInvalidArgument);
    EQUAL(SUM(a, a + 1, 2, NULL), ncclInvalidArgument);
    EQUAL(SUM(a, a, 4, foreign), ncclUnhandledCudaError);
    EQUAL(ncclBroadcast(a, a, 1, ncclInt32, 1, comm, NULL), ncclInvalidArgument);
    EQUAL(ncclSend(a, 1, ncclInt32, 0, comm, NULL), ncclInvalidUsage);
    EQUAL(ncclGroupEnd(), ncclInvalidUsage);
    OK(ncclGroupStart());
    OK(ncclSend(a, 2, ncclInt32, 0, comm, NULL));
    EQUAL(ncclRecv(a + 1, 2, ncclInt32, 0, comm, NULL), ncclInvalidArgument);
    EQUAL(ncclGroupEnd(), ncclInvalidArgument);
    OK(hipsim_fail_call("ncclAllReduce", 1, 0));
    EQUAL(SUM(a, a, 4, NULL), ncclSystemError);
    EQUAL(hipsim_stream_pending(NULL), 0);
    OK(SUM(a, a, 4, NULL));
    OK(hipSetDevice(1));
    EQUAL(SUM(a, a, 4, NULL), ncclInvalidUsage);
    leave();
    EQUAL(SUM(a, a, 4, NULL), ncclInvalidArgument);
}

DEATH_TEST(ccl_calls_must_match, SIGABRT, "calls don't match")
{
    OK(join(2, 2));
    int *a = device_ints(2);
    OK(ncclAllReduce(a, a, 1 + rank, ncclInt32, ncclSum, comm, NULL));
    OK(hipStreamSynchronize(NULL));
}
