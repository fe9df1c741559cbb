/* Launching the heap's kernels. The heap's device must be current. */
#ifndef GW_HEAP_KERNELS_H
#define GW_HEAP_KERNELS_H

#include "heap/heap.h"

#include "heap/jobs.h"

gw_status heap_kernels_require(int32_t device);

gw_status heap_launch_word(const struct heap *heap, struct word_job job, gw_stream stream);

/* The GPU does `others` instead of `jobs` if `use_others` is given and points at anything but 0. */
gw_status heap_launch_copies(const struct heap *heap, const struct copy_jobs *jobs,
                             const struct copy_jobs *others, const long *use_others,
                             gw_stream stream);

/* This kernel needs no heap. `device` must be current. */
gw_status heap_flags_require(int32_t device);
gw_status heap_launch_flags(int32_t device, const struct flag_job *job, gw_stream stream);

#endif
