/* Kernels that are compiled from source for the device at hand, when first used. Thread-safe. */
#ifndef GW_DEVICE_KERNEL_H
#define GW_DEVICE_KERNEL_H

#include "device/device.h"

#include <stdatomic.h>

/* Several for each compute unit of the largest GPUs. A kernel's threads loop over the rest. */
#define KERNEL_BLOCKS 8192

struct kernel {
    const char *name; /* of an extern "C" __global__ function */
    const char *source;

    _Atomic(void *) functions[MAX_DEVICES];
    _Atomic bool failed[MAX_DEVICES];
    void *images[MAX_DEVICES]; /* never freed: HIP may read one again at the first launch */
};

/*
 * The kernel's function on `device`, which must be current. Null if kernels are turned off or can't
 * be had, in which case the caller does the job another way.
 */
void *kernel_function(struct kernel *kernel, int32_t device);

/* For a caller with no other way: load it, even if that failed before, or give the cause. */
gw_status kernel_require(struct kernel *kernel, int32_t device);

#endif
