/* The GPU that a test runs on, if any, and the controls of the simulated one. */
#ifndef TEST_GPU_H
#define TEST_GPU_H

#include <gangway.h>
#include <stdbool.h>

#include "../hipsim/hipsim.h"
#include "check.h"

#define SIM_CONTROLS(X)                                                                            \
    X(version)                                                                                     \
    X(stream_delay)                                                                                \
    X(stream_hold)                                                                                 \
    X(stream_release)                                                                              \
    X(stream_queue)                                                                                \
    X(stream_pending)                                                                              \
    X(stream_copy)                                                                                 \
    X(copy_now)                                                                                    \
    X(place_next_allocation)                                                                       \
    X(on_allocate)                                                                                 \
    X(counter)                                                                                     \
    X(reset_counters)                                                                              \
    X(fail_call)                                                                                   \
    X(cancel_failures)

/** `sim.NAME` is hipsim_NAME, or null where the device is real or missing. */
extern struct sim_controls {
#define X(name) __typeof__(hipsim_##name) *(name);
    SIM_CONTROLS(X)
#undef X
} sim;

extern int32_t gpu_count;

/** Load the GPU runtime, if there is one, and fill in `gpu_count` and `sim`. */
void gpu_open(void);

/** A function of the HIP runtime or CUDA driver that is in the process, or null. */
void *gpu_symbol(const char *name);
bool gpu_is_cuda(void);

/** Compile `source` with the runtime's own compiler, and load a kernel on the current device. */
void *gpu_load_kernel(const char *source, const char *name);

/** Queue a kernel of the current device. `arguments` points to each of its arguments. */
void gpu_launch(void *kernel, unsigned blocks, unsigned threads, gw_stream stream,
                void **arguments);

const char *memory_name(gw_memory memory);

/** Whether the host may be unable to touch this kind, so that MPI has to know about GPUs. */
bool memory_is_on_gpu(gw_memory memory);

/** The kinds to test: the one that GANGWAY_TEST_ARRAYTYPE names, else all that can be had. */
extern gw_memory memories[5];
extern int memory_count;

/** For tests of one kind: the one that GANGWAY_TEST_ARRAYTYPE names, else device, else host. */
extern gw_memory usual_memory;

/** Copy between any kinds of memory without waiting for a stream, which could hide a fault. */
void copy_now(void *to, const void *from, int64_t bytes);

#define NEED_GPU()                                                                                 \
    if (gpu_count == 0)                                                                            \
    SKIP("there is no GPU")
#define NEED_SIM()                                                                                 \
    if (!sim.version)                                                                              \
    SKIP("needs the controls of the simulated device")

#endif
