#include "device/kernel.h"
#include "reduce/fold.h"

static const char source[] = {
#include "fold_source.inc"
};

static struct kernel kernel = {.name = "gw_fold", .source = source};

bool fold_has_kernel(int32_t device)
{
    return kernel_function(&kernel, device) != NULL;
}

gw_status fold_device_either(const struct fold_job *job, const struct fold_job *other,
                             const long *use_other, int32_t device, gw_stream stream)
{
    TRY(kernel_require(&kernel, device));
    void *function = kernel_function(&kernel, device);
    int64_t count = MAX(job->count, other->count);
    struct launch_shape shape = {
        .blocks_x = (uint32_t)MIN((count + FOLD_THREADS - 1) / FOLD_THREADS, KERNEL_BLOCKS),
        .blocks_y = 1,
        .threads = FOLD_THREADS};
    struct fold_jobs jobs = {{*job, *other}};
    return gpu->launch(function, shape, (void *[]){&jobs, &use_other}, stream);
}

gw_status fold_device(const struct fold_job *job, int32_t device, gw_stream stream)
{
    return fold_device_either(job, job, NULL, device, stream);
}
