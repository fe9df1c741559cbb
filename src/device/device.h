/* The GPU runtime in use, and what Gangway keeps for each device. All of it is thread-safe. */
#ifndef GW_DEVICE_DEVICE_H
#define GW_DEVICE_DEVICE_H

#include "base/memory.h"
#include "device/runtime.h"

#define MAX_DEVICES 64

/* Valid once device_find has found a runtime, or device_require has succeeded. */
extern const struct runtime *gpu;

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
 * Make `device` current on this thread; GW_DEVICE_AUTO changes nothing. Pass `previous` to
 * device_leave, also after a failure, on the same thread and innermost first.
 */
gw_status device_enter(int32_t device, int32_t *previous);
void device_leave(int32_t previous);

/* Set `status` to the result of `work`, evaluated while `device` is current. */
#define ON_DEVICE(status, device, work)                                                            \
    do {                                                                                           \
        int32_t previous_ = 0;                                                                     \
        if (((status) = device_enter(device, &previous_)) == GW_OK)                                \
            (status) = (work);                                                                     \
        device_leave(previous_);                                                                   \
    } while (0)

/*
 * Call this before MPI. Any MPI call may copy GPU memory for some other transfer, which on CUDA
 * fails on a thread without a context. It starts no runtime, and is cheap.
 */
void device_adopt(void);

/* Keep this thread, which must be Gangway's own, from ever invalidating a capture. It is cheap. */
void device_spare_captures(void);

/* A runtime's `reaches`, given how it tells that two distinct devices are peers. */
gw_status device_reaches(const char *address,
                         gw_status (*is_peer)(int32_t device, int32_t other, bool *peer),
                         bool *reaches);

/* Memory of any kind, on the current device. Host memory needs no runtime. */
gw_status device_allocate(gw_memory memory, int64_t bytes, void **pointer);
gw_status device_free(gw_memory memory, void *pointer);

/* A library may put its own hipFree or cudaFree before the runtime's, which dlsym goes round. */
typedef int free_function(void *pointer);

/* At each free of GPU memory, ask `finder` for such a function that is fit to be called. */
void device_offer_frees(free_function *(*finder)(void));
free_function *device_interposed_free(void);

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
