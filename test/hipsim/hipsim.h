/*
 * Control of the simulated HIP device.
 *
 * These functions are exported by the simulated libamdhip64, next to the HIP API. Find them with
 * dlsym: where `hipsim_version` is missing, the runtime is a real one. All are thread-safe and act
 * on the calling process only. None moves a counter, can be made to fail or sets HIP's last error.
 *
 * A `stream` is a hipStream_t; NULL is the null stream of the thread's current device. Unless a
 * comment says otherwise, the result is a hipError_t: 0 on success.
 *
 * Settings, read from the environment at the first call (docs/simulated-device.md has others):
 *
 *     HIPSIM_DEVICES=n     the number of devices; 1 by default, and 0 gives "no device"
 *     HIPSIM_SEED=n        seeds how late streams run; 1 by default, and 0 starts all work at once
 *     HIPSIM_NO_HIPRTC=1   hiprtc compiles nothing: every hiprtcCreateProgram fails
 *     HIPSIM_PCIE=1        the devices are said to be linked by PCIe, and not by XGMI
 *     HIPSIM_IPC_ATTRIBUTE=1       HIP 7 tells which memory can be exported, as 7.0 does not
 *     DEBUG_HIP_MEM_POOL_VMHEAP=0  HIP's own: the pools of HIP 7 are exportable, as those of 6
 *     HIPSIM_LOG=1         print every failed call, and why it failed
 */
#ifndef HIPSIM_H
#define HIPSIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Return the major version of HIP that this library acts as: 5, 6 or 7. */
int hipsim_version(void);

/**
 * Return 1 if this library is the simulated libcuda, which has all these functions too. Its version
 * is then 7, the HIP that the driver is most like, and "device" means that of the current context.
 */
int hipsim_is_cuda(void);

/* Streams ------------------------------------------------------------------------------------- */

/**
 * Queue work on `stream` that takes `milliseconds`, as a slow kernel would. Waiting for the stream
 * does not shorten it.
 */
int hipsim_stream_delay(void *stream, int milliseconds);

/**
 * Queue work on `stream` that runs until hipsim_stream_release. As on the real runtime, it also
 * stalls the other streams on the same queue, and every call that waits for the whole device
 * (hipFree, hipHostFree, hipDeviceSynchronize).
 */
int hipsim_stream_hold(void *stream);

/** End the oldest hold on `stream`, which may have been destroyed since. Fails if there is none. */
int hipsim_stream_release(void *stream);

/**
 * Return the queue that `stream` runs on, or -1 for a bad stream. Two streams stall each other if
 * their queues are equal. Each device has four queues for each priority.
 */
int hipsim_stream_queue(void *stream);

/**
 * Return how many pieces of work on `stream` have not finished, or -1 for a bad stream. Unlike
 * hipStreamQuery, asking does not hurry them.
 */
int hipsim_stream_pending(void *stream);

/* Memory -------------------------------------------------------------------------------------- */

/**
 * Queue a copy on `stream` that stands in for a kernel of the program: it never blocks, and it is
 * not counted. Either side may be any kind of memory. A `source` that HIP does not know (malloc,
 * the stack) is read during the call; such a `target` is written when the copy runs, so keep it
 * alive until the stream has been synchronised.
 */
int hipsim_stream_copy(void *stream, void *target, const void *source, size_t bytes);

/**
 * Copy between any kinds of memory now, without waiting for any stream. It shows what a buffer
 * holds at this moment, where hipMemcpy would hide a missing wait.
 */
int hipsim_copy_now(void *target, const void *source, size_t bytes);

/**
 * Make the next allocation of device or pool memory start at `address`, a multiple of 256. It gets
 * new pages and a new buffer id, whatever its size. NULL cancels the request.
 *
 * Pass the address of an allocation that has been freed (after hipFreeAsync, once its stream has
 * got that far), or of host memory that has been unmapped. If any of the range is still in use,
 * that allocation fails with hipErrorOutOfMemory.
 */
int hipsim_place_next_allocation(void *address);

/**
 * Make the device memory that starts at `pointer` look as if OpenMP or OpenACC had allocated it.
 * HIP then reports device 0, an endless range and one buffer id for all such memory, and can't
 * export it. hipFree still frees it.
 */
int hipsim_disown(void *pointer);

/* What lies under HIP, for a stand-in for the HSA runtime ------------------------------------- */

enum { HIPSIM_DEVICE, HIPSIM_POOL, HIPSIM_PINNED, HIPSIM_REGISTERED, HIPSIM_MANAGED, HIPSIM_IPC };

struct hipsim_allocation {
    void *base;      /* as kernels see it */
    void *host_base; /* NULL if the host can't touch it */
    size_t bytes;
    int kind; /* such as HIPSIM_POOL */
    int device;
};

/** Describe the allocation that holds `pointer`, also a disowned one. Fails if there is none. */
int hipsim_allocation_at(const void *pointer, struct hipsim_allocation *out);

/**
 * Have hipFree call `callback` just before it unmaps device memory, which hipsim_allocation_at
 * still finds then. It may call the simulator. Pool memory, hipFreeAsync and hipMemPoolTrimTo never
 * call it. There is one callback, and NULL removes it.
 */
void hipsim_on_free(void (*callback)(void *pointer, size_t bytes));

/**
 * The same just after device memory is allocated, also in a pool that isn't virtual memory. Returns
 * the callback that it replaces.
 */
typedef void hipsim_watcher(void *pointer, size_t bytes);
hipsim_watcher *hipsim_on_allocate(hipsim_watcher *callback);

struct hipsim_ipc_handle {
    char bytes[32];
};

/**
 * IPC as with hipIpcGetMemHandle and its kin, but disowned memory can be exported, a process can
 * open its own handle, and closing waits for nothing. Opening gives the allocation's base. Once the
 * owner has freed the memory, a mapping of it holds garbage.
 */
int hipsim_ipc_export(const void *pointer, struct hipsim_ipc_handle *handle);
int hipsim_ipc_open(const struct hipsim_ipc_handle *handle, int device, void **pointer);
int hipsim_ipc_close(void *pointer);

/* Counters ------------------------------------------------------------------------------------ */

/**
 * Return the counter called `name`, or -1 if there is none. Work is counted when it is queued.
 *
 *     launches                 kernel launches
 *     compilations             programs compiled by hiprtc, cached or not
 *     modules                  modules loaded
 *     copies                   all copies; a 2D copy is one
 *     copies.h2d, .d2h, .d2d, .h2h
 *                              the same, by where the memory really is; managed memory is "d"
 *     copies.2d                2D copies alone
 *     copies.pageable          copies with a side that HIP does not know, which block the host
 *     copied_bytes             bytes in all copies
 *     memsets
 *     allocations, frees       of all kinds
 *     live_bytes, peak_bytes   of all kinds
 *     allocations.KIND, frees.KIND, live_bytes.KIND, peak_bytes.KIND
 *                              KIND is device, pool, pinned, registered, managed or ipc
 *     host_waits               calls that wait for a stream, an event or a copy, even an idle one
 *     device_syncs             calls that wait for a whole device: hipDeviceSynchronize, hipFree...
 *     polls                    hipStreamQuery, hipEventQuery and hipEventElapsedTime
 *     pointer_queries          hipPointerGetAttribute, its kin, and hipMemGetAddressRange
 *     streams, events          created
 *     live_streams, live_events
 *     device_calls             calls that would start the real runtime: all but hipGetLastError,
 *                              hipPeekAtLastError, hipGetErrorName/String and the version queries
 *     errors                   calls that failed; hipErrorNotReady is not a failure
 *     calls.FUNCTION           calls of one function, such as calls.hipEventRecord
 */
int64_t hipsim_counter(const char *name);

/** Set the counters to 0, except that live counts stay and each peak falls to its live count. */
void hipsim_reset_counters(void);

/* Failures ------------------------------------------------------------------------------------ */

/**
 * Make the `nth` call from now (1 is the next) of `function` do nothing and return `error`, once.
 *
 * `function` is a HIP or hiprtc function, such as "hipMalloc"; NULL or "*" means any that counts in
 * `device_calls`. An `error` of 0 picks hipErrorOutOfMemory for an allocation, else hipErrorUnknown
 * or HIPRTC_ERROR_INTERNAL_ERROR. Each function has one pending failure, which this replaces; an
 * `nth` of 0 cancels it. A name that the simulator does not have is an error.
 *
 * It may also be one of RCCL's, whose usual error is ncclSystemError, or one of CUDA's driver. As
 * CUDA, a HIP or hiprtc name stands for its twin: "hipMalloc" makes cuMemAlloc fail.
 */
int hipsim_fail_call(const char *function, int64_t nth, int error);

/**
 * Cancel all pending failures, and return how many there were. A loop that fails the first, second,
 * third... call of a scenario has covered them all once this returns 1.
 */
int hipsim_cancel_failures(void);

#ifdef __cplusplus
}
#endif

#endif
