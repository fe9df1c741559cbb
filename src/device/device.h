/* The GPU runtime in use, and what Gangway keeps for each device. All of it is thread-safe. */
#ifndef GW_DEVICE_DEVICE_H
#define GW_DEVICE_DEVICE_H

#include "base/memory.h"
#include "device/runtime.h"

#define MAX_DEVICES 64

/*
 * Look for a runtime, and count its devices: 0 if there is no runtime. Without `load` only the
 * process is searched, so a program that uses no GPU never starts one.
 */
gw_status device_find(bool load, int32_t *count);

/* Load a runtime if need be, and fail unless it has a device. */
gw_status device_require(void);

/* Whether kernels in this process may be touching ordinary host memory. It is cheap. */
bool device_may_touch_host(void);

/* Fail unless there is such a device. */
gw_status device_check(int32_t device);

/* Complete a description of memory: `memory` may be GW_MEMORY_AUTO, `device` GW_DEVICE_AUTO. */
gw_status device_locate(const void *pointer, gw_memory *memory, int32_t *device);

/*
 * Call this before MPI. Any MPI call may copy GPU memory for some other transfer, which on CUDA
 * fails on a thread without a context. It starts no runtime, and is cheap.
 */
extern _Atomic bool device_threads_need_context;
void device_give_context(void);

static inline void device_adopt(void)
{
    if (UNLIKELY(device_threads_need_context))
        device_give_context();
}

/* Keep this thread, which must be Gangway's own, from ever invalidating a capture. It is cheap. */
void device_spare_captures(void);

/* Memory of any kind, on the current device. Host memory needs no runtime. */
gw_status device_allocate(gw_memory memory, int64_t bytes, void **pointer);
gw_status device_free(gw_memory memory, void *pointer);

/*
 * Gangway's own stream on the current device. It is only given work that can run at once, never a
 * wait for another stream, so no transfer can be stuck behind another's.
 */
gw_status device_own_stream(int32_t device, gw_stream *stream);

/*
 * Wait for `stream`, also if `queued` says that only some of the work got there, or if the first
 * wait fails: the caller is about to give up the memory. Returns the first failure.
 */
gw_status device_finish(gw_status queued, gw_stream stream);

struct event {
    void *handle;
    int32_t device;
    struct event *next;
};

/* An event of the current device, from a pool. */
gw_status event_take(int32_t device, struct event **event);
void event_give(struct event *event);

#endif
