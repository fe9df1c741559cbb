#include "heap/kernels.h"

#include "device/kernel.h"
#include "device/word.h"

static const char source[] = {
#include "heap_source.inc"
};

static struct kernel word_kernel = {.name = "gw_heap_word", .source = source};
static struct kernel copy_kernel = {.name = "gw_heap_copy", .source = source};
static struct kernel flags_kernel = {.name = "gw_heap_flags", .source = source};

gw_status heap_kernels_require(int32_t device)
{
    gw_status status = kernel_require(&word_kernel, device);
    if (status == GW_OK)
        status = kernel_require(&copy_kernel, device);
    if (status != GW_OK)
        status_add_context("a heap in device memory needs kernels");
    return status;
}

static gw_status launch(struct kernel *kernel, int32_t device, struct launch_shape shape,
                        void **arguments, gw_stream stream)
{
    TRY(heap_kernels_require(device));
    return gpu->launch(kernel_function(kernel, device), shape, arguments, stream);
}

gw_status heap_launch_word(const struct heap *heap, struct word_job job, gw_stream stream)
{
    return launch(&word_kernel, heap->device, (struct launch_shape){1, 1, 1},
                  (void *[]){(void *)&heap->context, &job}, stream);
}

gw_status heap_launch_copies(const struct heap *heap, const struct copy_jobs *jobs,
                             const struct copy_jobs *others, const long *use_others,
                             gw_stream stream)
{
    int64_t longest = 0;
    int rows = 0;
    for (int i = 0; i < 2 * TURN_COPIES; i++) {
        const struct copy_job *job = &(i < TURN_COPIES ? jobs : others)->items[i % TURN_COPIES];
        longest = MAX(longest, job->bytes);
        rows = MAX(rows, job->count);
    }
    if (longest == 0 || rows == 0)
        return GW_OK;
    int64_t blocks = (longest - 1) / ((int64_t)WIDEST_WORD * COPY_THREADS) + 1;
    struct launch_shape shape = {(uint32_t)MIN(blocks, MAX(KERNEL_BLOCKS / rows, 1)),
                                 (uint32_t)rows, COPY_THREADS};
    return launch(&copy_kernel, heap->device, shape,
                  (void *[]){(void *)jobs, (void *)others, &use_others}, stream);
}

gw_status heap_flags_require(int32_t device)
{
    return kernel_require(&flags_kernel, device);
}

gw_status heap_launch_flags(int32_t device, const struct flag_job *job, gw_stream stream)
{
    return gpu->launch(kernel_function(&flags_kernel, device),
                       (struct launch_shape){1, 1, (uint32_t)job->count}, (void *[]){(void *)job},
                       stream);
}
