#include "device/kernel.h"
#include "reduce/scatter.h"

/* Every block fetches a limit from the host. A large GPU overlaps this many. */
#define LIMITED_BLOCKS 1024

static const char source[] = {
#include "scatter_source.inc"
};

static struct kernel kernel = {.name = "gw_combine", .source = source};

bool scatter_has_kernel(int32_t device)
{
    return kernel_function(&kernel, device) != NULL;
}

uint32_t scatter_share_out(struct scatter_group *groups, int count, bool limited)
{
    int64_t most_threads = (int64_t)(limited ? LIMITED_BLOCKS : KERNEL_BLOCKS) * SCATTER_THREADS;
    int64_t elements = 0;
    for (int i = 0; i < count; i++)
        elements += groups[i].count;
    int64_t per_block = SCATTER_THREADS * ((elements - 1) / most_threads + 1);
    uint32_t blocks = 0;
    for (int i = 0; i < count; i++) {
        groups[i].first_block = blocks;
        blocks += groups[i].blocks = (unsigned)((groups[i].count - 1) / per_block + 1);
    }
    return blocks;
}

gw_status scatter_device(const char *large, struct scatter_table *small, int count, uint32_t blocks,
                         const int64_t *limit, int32_t device, gw_stream stream)
{
    TRY(kernel_require(&kernel, device));
    return gpu->launch(kernel_function(&kernel, device),
                       (struct launch_shape){blocks, 1, SCATTER_THREADS},
                       (void *[]){&large, &count, &limit, small}, stream);
}
