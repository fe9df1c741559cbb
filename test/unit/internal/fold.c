/* The fold kernel gives the same bits as the host's fold, for every operator and type. */
#include "reduce/fold.h"
#include "check.h"
#include "device/device.h"
#include "operands.h"

/* More than one of the host's blocks, for all but the smallest types. */
enum { RANKS = 4, COUNT = 2100, STRIDE = COUNT * 16 };

/* The slots, this rank's own slice, and the result. */
struct arena {
    char slices[RANKS + 2][STRIDE];
};

static _Alignas(64) struct arena on_host, from_device;
static struct arena *on_device;

#define MUST(call) CHECKF((call) == GW_OK, "%s: %s", #call, status_message())

static struct fold_job job_in(struct arena *arena, struct fold_job job)
{
    job.slots = arena->slices[0];
    job.own = arena->slices[RANKS];
    job.result = arena->slices[RANKS + job.rank % 2]; /* in place on even ranks */
    return job;
}

static void compare(enum builtin op, gw_type type, int kind, int rank)
{
    struct fold_job job = {
        .stride = STRIDE, .count = COUNT, .ranks = RANKS, .rank = rank, .kind = kind};
    fold_describe(&job, op, type);
    for (int i = 0; i < RANKS + 2; i++)
        operands_fill(type, on_host.slices[i], COUNT);
    struct fold_job device_job = job_in(on_device, job);
    struct fold_job host_job = job_in(&on_host, job);
    MUST(gpu->copy(on_device, &on_host, sizeof on_host, NULL));
    MUST(fold_device(&device_job, 0, NULL));
    MUST(gpu->copy(&from_device, on_device, sizeof on_host, NULL));
    MUST(gpu->stream_synchronize(NULL));
    fold_host(&host_job, type);
    for (int i = 0; i < RANKS + 2; i++)
        CHECKF(operands_equal(type, on_host.slices[i], from_device.slices[i], COUNT),
               "slice %d differs for type %d, kind %d, rank %d", i, (int)type, kind, rank);
}

static void kernel_and_host_give_the_same_bits(void)
{
    if (!MUST(device_allocate(GW_MEMORY_DEVICE, sizeof on_host, (void **)&on_device)) ||
        !CHECK(fold_has_kernel(0)))
        return;
    for (int i = 0; i < row_count && !check_state.failed_checks; i++)
        for (int kind = FOLD_TOTAL; kind <= FOLD_EXCLUSIVE; kind++) {
            check_step("%s", rows[i].name);
            compare(rows[i].op, rows[i].type, kind, (i + kind) % RANKS);
            for (gw_type half = GW_F16; rows[i].type == GW_F32 && half <= GW_BF16; half++)
                compare(rows[i].op, half, kind, (i + kind) % RANKS);
        }
    MUST(device_free(GW_MEMORY_DEVICE, on_device));
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {TEST(kernel_and_host_give_the_same_bits)};
    return check_main(argc, argv, tests, LENGTH(tests));
}
