/* The table of functions that hides a GPU runtime. Each vendor's file fills in one. */
#ifndef GW_DEVICE_RUNTIME_H
#define GW_DEVICE_RUNTIME_H

#include "base/status.h"

#define DEVICE_TEXT 256

struct device_description {
    char name[DEVICE_TEXT];
    char architecture[DEVICE_TEXT]; /* as the compiler wants it */
    char address[32];               /* on the PCI bus: the same whatever a launcher hides */
};

/* What another process needs to map an allocation. */
struct ipc_handle {
    char bytes[64];
};

struct allocation_facts;

struct launch_shape {
    uint32_t blocks_x, blocks_y, threads;
};

/* Both vendors' other name for the null stream. HIP 6.2 declares it, but doesn't take it. */
#define STREAM_LEGACY 1

/* And for the calling thread's own, which is a blocking stream. */
#define STREAM_PER_THREAD 2

static inline void *stream_native(gw_stream stream)
{
    return (uintptr_t)stream == STREAM_LEGACY ? NULL : stream;
}

/* Both vendors' numbers for a mode of capture, and for the range of errors about capture. */
enum {
    CAPTURE_RELAXED = 2,
    CAPTURE_FIRST_ERROR = 900,
    CAPTURE_IMPLICIT = 906,
    CAPTURE_LAST_ERROR = 908
};

enum vendor { VENDOR_AMD, VENDOR_NVIDIA, VENDORS };

/* Everything acts on the calling thread's current device. */
struct runtime {
    enum vendor vendor;
    const char *name, *compiler_name; /* such as "HIP" and "hiprtc" */
    int32_t major, minor;
    void *library;      /* from dlopen */
    const char *access; /* what to check if there is no GPU */

    /* If set, whether anyone has started the runtime. Until then no memory can belong to it. */
    bool (*started)(void);
    /* Start it, before all that follows. The count is 0, and no error, without a GPU. */
    gw_status (*count)(int32_t *count);
    gw_status (*get_device)(int32_t *device);
    gw_status (*set_device)(int32_t device);
    /* Change device for a while. `previous` is set only if there is something for `leave` to do. */
    gw_status (*enter)(int32_t device, int32_t *previous);
    void (*leave)(int32_t previous);
    /* If set, a thread may have no device. Give it one that is in use, and say if it has one. */
    bool (*adopt)(void);
    /* If set, whether anyone uses a device. Until then, waiting for one would bring it into use. */
    bool (*in_use)(void);
    gw_status (*describe)(int32_t device, struct device_description *description);
    /* Whether kernels can touch ordinary host memory, as with HSA_XNACK=1 or Linux's HMM. */
    gw_status (*reaches_pageable)(int32_t device, int *able);
    gw_status (*synchronize)(void);

    gw_status (*classify)(const void *pointer, gw_memory *memory, int32_t *device);
    /* The buffer id, which no later allocation has; 0 if there is none at `pointer`. */
    gw_status (*identify)(const void *pointer, uint64_t *id);
    /* Fill in the facts as far as `foreign`. It may be slow. */
    gw_status (*examine)(const void *pointer, struct allocation_facts *facts);
    gw_status (*allocate)(gw_memory memory, int64_t bytes, void **pointer);
    gw_status (*free)(gw_memory memory, void *pointer);
    gw_status (*copy)(void *to, const void *from, int64_t bytes, gw_stream stream);
    gw_status (*copy_2d)(void *to, int64_t to_pitch, const void *from, int64_t from_pitch,
                         int64_t width, int64_t rows, gw_stream stream);

    /* Device memory that other processes may map, and poll from running kernels. */
    gw_status (*allocate_shared)(int64_t bytes, void **pointer, struct ipc_handle *handle);
    /* Whether the current device can reach the one at `address`; not if that is hidden from it. */
    gw_status (*reaches)(const char *address, bool *reaches);
    /* The same, and by a link over which what a kernel stores has arrived once it has ended. */
    gw_status (*delivers_to)(const char *address, bool *delivers);
    gw_status (*map)(const struct ipc_handle *handle, void **pointer);
    gw_status (*unmap)(void *pointer);
    gw_status (*clear)(void *pointer, int64_t bytes, gw_stream stream);

    /* Let kernels of any device poll and set words in whole pages of the host's own memory. */
    gw_status (*pin)(void *pages, int64_t bytes);
    gw_status (*pinned_address)(void *pointer, void **on_device);
    gw_status (*unpin)(void *pages); /* it waits for the device */

    gw_status (*stream_create)(bool urgent, gw_stream *stream);
    gw_status (*stream_destroy)(gw_stream stream);
    gw_status (*stream_synchronize)(gw_stream stream);
    /* Whether all its work is known to have run, and its stores to have left the caches. */
    gw_status (*stream_is_idle)(gw_stream stream, bool *idle);
    /* Whether new work there would wait for other streams that those two may leave out. */
    gw_status (*stream_follows_others)(gw_stream stream, bool *follows);

    /* For capture.h. The second says whether it worked. */
    gw_status (*is_captured)(gw_stream stream, bool *captured);
    bool (*swap_capture_mode)(int *mode);

    /* Hold a stream until a word in pinned memory equals `value`; set one in stream order. */
    bool (*can_hold)(int32_t device);
    gw_status (*stream_wait_word)(gw_stream stream, void *word, uint32_t value);
    gw_status (*stream_write_word)(gw_stream stream, void *word, uint32_t value);
    gw_status (*stream_wait_event)(gw_stream stream, void *event);

    gw_status (*event_create)(void **event);
    gw_status (*event_record)(void *event, gw_stream stream);
    gw_status (*event_query)(void *event, bool *done);
    /* Only within the call that recorded it: later, its stream may be destroyed or captured. */
    gw_status (*event_synchronize)(void *event);

    /* A text that changes when the compiler does, or null if there is no compiler. */
    const char *(*compiler)(void);
    /* `image` is the caller's to free. */
    gw_status (*compile)(const char *source, const char *architecture, void **image, size_t *bytes);
    gw_status (*load)(const void *image, const char *name, void **function);
    gw_status (*launch)(void *function, struct launch_shape shape, void **arguments,
                        gw_stream stream);
};

/* Valid once device_find has found a runtime, or device_require has succeeded. */
extern const struct runtime *gpu;

/*
 * Make `device` current on this thread; GW_DEVICE_AUTO changes nothing. Pass `previous` to
 * device_leave, also after a failure, on the same thread and innermost first.
 */
static inline gw_status device_enter(int32_t device, int32_t *previous)
{
    *previous = GW_DEVICE_AUTO;
    return device == GW_DEVICE_AUTO ? GW_OK : gpu->enter(device, previous);
}

static inline void device_leave(int32_t previous)
{
    if (previous != GW_DEVICE_AUTO)
        gpu->leave(previous);
}

/* Set `status` to the result of `work`, evaluated while `device` is current. */
#define ON_DEVICE(status, device, work)                                                            \
    do {                                                                                           \
        int32_t previous_ = 0;                                                                     \
        if (((status) = device_enter(device, &previous_)) == GW_OK)                                \
            (status) = (work);                                                                     \
        device_leave(previous_);                                                                   \
    } while (0)

/* A runtime's `reaches`, given how it tells that two distinct devices are peers. */
gw_status device_reaches(const char *address,
                         gw_status (*is_peer)(int32_t device, int32_t other, bool *peer),
                         bool *reaches);

/* A library may put its own hipFree or cudaFree before the runtime's, which dlsym goes round. */
typedef int free_function(void *pointer);

/* At each free of GPU memory, ask `finder` for such a function that is fit to be called. */
void device_offer_frees(free_function *(*finder)(void));
free_function *device_interposed_free(void);

/*
 * Find the runtime that is in the process, or if there is none and `load` is set, one that is
 * installed. Finding none is no error unless `load` is set.
 */
gw_status hip_open(bool load, const struct runtime **runtime);
gw_status cuda_open(bool load, const struct runtime **runtime);

/* Start the HIP that dlsym finds in `scope`, if any, without making it the runtime in use. */
void hip_start(void *scope);

#endif
