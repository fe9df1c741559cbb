/* HIP's entry in the table of runtimes. */
#include "base/settings.h"
#include "device/allocation.h"
#include "device/capture.h"
#include "device/device.h"
#include "device/functions.h"
#include "device/hip_abi.h"
#include "device/hiprtc.h"
#include "device/toolkit.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct functions {
    HIP_FUNCTIONS(DECLARE)
    HIP_OPTIONAL_FUNCTIONS(DECLARE)
    int (*hipGetDeviceProperties)(void *, int);
} hip;

static const struct binding bindings[] = {HIP_FUNCTIONS(REQUIRED) HIP_OPTIONAL_FUNCTIONS(OPTIONAL)};

static const struct hip_dialect *dialect;
static struct runtime table;

/* The host checks hipGetLastError after its own launches, and must not find our errors there. */
static void forget_error(void)
{
    hip.hipGetLastError();
}

NEVER_INLINE gw_status failure(const char *function, int code)
{
    forget_error();
    if (code >= CAPTURE_FIRST_ERROR && code <= CAPTURE_LAST_ERROR)
        return capture_failure(function);
    gw_status status = code == HIP_OUT_OF_MEMORY ? GW_ERR_NO_MEMORY
                       : code == HIP_NO_DEVICE   ? GW_ERR_NO_DEVICE
                                                 : GW_ERR_DEVICE;
    return fail(status, "%s failed: %s (%d)", function, hip.hipGetErrorString(code), code);
}

static inline gw_status check(const char *function, int code)
{
    return code == HIP_OK ? GW_OK : failure(function, code);
}

#define HIP(function, ...) check(#function, hip.function(__VA_ARGS__))

static gw_status count(int32_t *devices)
{
    int code = hip.hipGetDeviceCount(devices);
    if (code != HIP_NO_DEVICE && code != HIP_INVALID_DEVICE)
        return check("hipGetDeviceCount", code);
    forget_error();
    *devices = 0;
    return GW_OK;
}

static gw_status get_device(int32_t *device)
{
    return HIP(hipGetDevice, device);
}

static gw_status set_device(int32_t device)
{
    return HIP(hipSetDevice, device);
}

static gw_status enter(int32_t device, int32_t *previous)
{
    int32_t current = 0;
    TRY(get_device(&current));
    if (current != device) {
        TRY(set_device(device));
        *previous = current;
    }
    return GW_OK;
}

static void leave(int32_t previous)
{
    set_device(previous);
}

static gw_status describe(int32_t device, struct device_description *description)
{
    _Alignas(max_align_t) char properties[HIP_PROPERTIES_CAPACITY] = {0};
    TRY(HIP(hipGetDeviceProperties, properties, device));
    snprintf(description->name, DEVICE_TEXT, "%.*s", DEVICE_TEXT - 1, properties);
    snprintf(description->architecture, DEVICE_TEXT, "%.*s", DEVICE_TEXT - 1,
             properties + dialect->architecture_offset);
    return HIP(hipDeviceGetPCIBusId, description->address, (int)sizeof description->address,
               device);
}

static gw_status reaches_pageable(int32_t device, int *able)
{
    return HIP(hipDeviceGetAttribute, able, HIP_PAGEABLE_ACCESS, device);
}

static gw_status synchronize(void)
{
    TRY(capture_check(NULL));
    return check("hipDeviceSynchronize", hip.hipDeviceSynchronize());
}

static gw_status read_attributes(const void *pointer, gw_memory *memory, int32_t *device)
{
    struct hip_pointer_attributes attributes = {0};
    int code = hip.hipPointerGetAttributes(&attributes, pointer);
    if (code == HIP_INVALID_VALUE) { /* HIP 5's answer for memory that it doesn't know */
        forget_error();
        return GW_OK;
    }
    TRY(check("hipPointerGetAttributes", code));
    if (attributes.is_managed || attributes.type == dialect->device_type) {
        *memory = attributes.is_managed ? GW_MEMORY_MANAGED : GW_MEMORY_DEVICE;
        *device = attributes.device;
    } else if (attributes.type == dialect->host_type) {
        *memory = GW_MEMORY_PINNED;
    }
    return GW_OK;
}

/*
 * To HIP, what OpenMP or OpenACC allocated is one endless allocation on device 0, wherever it is.
 * HIP's own copies take it to be on the current device, and so do we. Its attributes must not even
 * be asked for from another device: that can hang HIP at exit.
 */
static gw_status classify(const void *pointer, gw_memory *memory, int32_t *device)
{
    int32_t current = 0;
    *memory = GW_MEMORY_HOST;
    *device = GW_DEVICE_AUTO;
    TRY(get_device(&current));
    if (current == 0)
        return read_attributes(pointer, memory, device);

    void *base = NULL;
    size_t bytes = 0;
    int code = hip.hipMemGetAddressRange(&base, &bytes, (void *)pointer);
    if (code != HIP_OK)
        forget_error();
    if (code == HIP_NOT_FOUND)
        return GW_OK;
    if (bytes != SIZE_MAX)
        return read_attributes(pointer, memory, device);
    *memory = GW_MEMORY_DEVICE;
    *device = current;
    return GW_OK;
}

/* Unlike hipPointerGetAttribute, this leaves no error where there is no answer. */
static gw_status ask(const void *pointer, int attribute, void *answer)
{
    return HIP(hipDrvPointerGetAttributes, 1, &attribute, &answer, (void *)pointer);
}

static gw_status identify(const void *pointer, uint64_t *id)
{
    uint32_t narrow = 0;
    TRY(ask(pointer, HIP_POINTER_BUFFER_ID, &narrow));
    *id = narrow;
    return GW_OK;
}

/* A handle is only bytes, and there is no call to give one back. */
static gw_status try_export(const void *base, bool *exportable)
{
    struct hip_ipc_handle handle;
    int code = hip.hipIpcGetMemHandle(&handle, (void *)base);
    *exportable = code == HIP_OK;
    if (code != HIP_INVALID_VALUE)
        return check("hipIpcGetMemHandle", code);
    forget_error();
    return GW_OK;
}

static gw_status examine(const void *pointer, struct allocation_facts *facts)
{
    void *base = NULL;
    size_t bytes = 0;
    TRY(HIP(hipMemGetAddressRange, &base, &bytes, (void *)pointer));
    facts->foreign = bytes == SIZE_MAX;
    facts->base = facts->foreign ? pointer : base;
    facts->bytes = facts->foreign ? 1 : (int64_t)bytes;
    facts->exportable = true;
    if (facts->foreign || !dialect->virtual_pools)
        return GW_OK;

    int capable = -1; /* as the first releases of HIP 7 leave it */
    int device = 0;
    gw_status status = ask(pointer, HIP_POINTER_IPC_CAPABLE, &capable);
    facts->exportable = capable > 0;
    if (status != GW_OK || capable >= 0)
        return status;
    TRY(ask(pointer, HIP_POINTER_DEVICE, &device));
    ON_DEVICE(status, device, try_export(base, &facts->exportable));
    return status;
}

static gw_status stream_create(bool urgent, gw_stream *stream)
{
    int least = 0;
    int greatest = 0;
    if (urgent)
        TRY(HIP(hipDeviceGetStreamPriorityRange, &least, &greatest));
    return HIP(hipStreamCreateWithPriority, stream, HIP_STREAM_NON_BLOCKING, greatest);
}

static gw_status stream_destroy(gw_stream stream)
{
    return HIP(hipStreamDestroy, stream);
}

static gw_status stream_synchronize(gw_stream stream)
{
    SPARE_CAPTURES;
    return HIP(hipStreamSynchronize, stream_native(stream));
}

/*
 * Before 6.2, hipStreamQuery doesn't write the caches back if the stream ends in a wait for an
 * event, or in an event without a fence. A network card would then read old data.
 */
static gw_status stream_is_idle(gw_stream stream, bool *idle)
{
    *idle = false;
    if (table.major < 6 || (table.major == 6 && table.minor < 2))
        return GW_OK;
    SPARE_CAPTURES;
    int code = hip.hipStreamQuery(stream_native(stream));
    *idle = code == HIP_OK;
    if (code != HIP_NOT_READY)
        return check("hipStreamQuery", code);
    if (dialect->stores_not_ready)
        forget_error();
    return GW_OK;
}

/* Asking the null stream covers the blocking ones, but in newer versions not the reverse. */
static gw_status stream_follows_others(gw_stream stream, bool *follows)
{
    unsigned flags = 0;
    if ((uintptr_t)stream > STREAM_PER_THREAD)
        TRY(HIP(hipStreamGetFlags, stream, &flags));
    *follows = stream_native(stream) && !(flags & HIP_STREAM_NON_BLOCKING);
    return GW_OK;
}

static gw_status is_captured(gw_stream stream, bool *captured)
{
    int state = 0;
    int code = hip.hipStreamIsCapturing(stream_native(stream), &state);
    *captured = state != 0 || code == CAPTURE_IMPLICIT;
    if (code != CAPTURE_IMPLICIT)
        return check("hipStreamIsCapturing", code);
    forget_error();
    return GW_OK;
}

static bool swap_capture_mode(int *mode)
{
    if (hip.hipThreadExchangeStreamCaptureMode(mode) == HIP_OK)
        return true;
    forget_error();
    return false;
}

static bool can_hold(int32_t device)
{
    /* With this set, HIP waits only on its own signal memory, which is not what we use. */
    const char *signals_only = getenv("GPU_STREAMOPS_CP_WAIT");
    int able = 0;
    if (!hip.hipStreamWaitValue32 || !hip.hipStreamWriteValue32 ||
        (signals_only && strcmp(signals_only, "0") != 0))
        return false;
    return HIP(hipDeviceGetAttribute, &able, HIP_CAN_WAIT_VALUE, device) == GW_OK && able;
}

static gw_status stream_wait_word(gw_stream stream, void *word, uint32_t value)
{
    return HIP(hipStreamWaitValue32, stream_native(stream), word, value, HIP_WAIT_EQUAL,
               UINT32_MAX);
}

static gw_status stream_write_word(gw_stream stream, void *word, uint32_t value)
{
    return HIP(hipStreamWriteValue32, stream_native(stream), word, value, 0);
}

static gw_status stream_wait_event(gw_stream stream, void *event)
{
    return HIP(hipStreamWaitEvent, stream_native(stream), event, 0);
}

static gw_status allocate_in_pool(int64_t bytes, void **pointer)
{
    TRY(capture_check(NULL));
    TRY(HIP(hipMallocAsync, pointer, (size_t)bytes, NULL));
    gw_status status = stream_synchronize(NULL);
    if (status != GW_OK)
        hip.hipFree(*pointer);
    return status;
}

static gw_status allocate(gw_memory memory, int64_t bytes, void **pointer)
{
    SPARE_CAPTURES;
    switch (memory) {
    case GW_MEMORY_PINNED:
        return HIP(hipHostMalloc, pointer, (size_t)bytes,
                   HIP_HOST_PORTABLE | HIP_HOST_MAPPED | HIP_HOST_COHERENT);
    case GW_MEMORY_MANAGED:
        return HIP(hipMallocManaged, pointer, (size_t)bytes, HIP_ATTACH_GLOBAL);
    case GW_MEMORY_POOL:
        if (!hip.hipMallocAsync)
            return fail(GW_ERR_UNSUPPORTED, "this HIP has no memory pools; use GW_MEMORY_DEVICE");
        return allocate_in_pool(bytes, pointer);
    default:
        return HIP(hipMalloc, pointer, (size_t)bytes);
    }
}

static gw_status release(gw_memory memory, void *pointer)
{
    SPARE_CAPTURES;
    if (memory == GW_MEMORY_PINNED)
        return HIP(hipHostFree, pointer);
    if (memory == GW_MEMORY_POOL) /* from HIP 7, hipFree doesn't wait for the users of a pool */
        TRY(synchronize());
    free_function *interposed = device_interposed_free();
    return interposed ? check("hipFree", interposed(pointer)) : HIP(hipFree, pointer);
}

/*
 * Ordinary device memory is coherent only between kernels, so a flag in it can't be polled. Where
 * there is no uncached memory, HIP refuses the flag (before 5.5) or has run out of it (on gfx120x).
 */
static gw_status allocate_coherent(int64_t bytes, void **pointer)
{
    if (hip.hipExtMallocWithFlags(pointer, (size_t)bytes, HIP_DEVICE_UNCACHED) == HIP_OK)
        return GW_OK;
    forget_error();
    return HIP(hipExtMallocWithFlags, pointer, (size_t)bytes, HIP_DEVICE_FINE_GRAINED);
}

static gw_status allocate_shared(int64_t bytes, void **pointer, struct ipc_handle *handle)
{
    SPARE_CAPTURES;
    struct hip_ipc_handle exported;
    _Static_assert(sizeof exported == sizeof *handle, "a handle must fit");
    TRY(allocate_coherent(bytes, pointer));
    gw_status status = HIP(hipIpcGetMemHandle, &exported, *pointer);
    if (status == GW_OK)
        memcpy(handle, &exported, sizeof exported);
    else
        hip.hipFree(*pointer);
    return status;
}

static gw_status is_peer(int32_t device, int32_t other, bool *peer)
{
    int able = 0;
    TRY(HIP(hipDeviceCanAccessPeer, &able, device, other));
    *peer = able;
    return GW_OK;
}

static gw_status reaches(const char *address, bool *reached)
{
    return device_reaches(address, is_peer, reached);
}

/*
 * Over PCIe, stores may stay in the other GPU's host data path until a register there is written,
 * and without XGMI HIP may hand out ordinary memory when it is asked for fine-grained.
 */
static gw_status is_xgmi_peer(int32_t device, int32_t other, bool *peer)
{
    unsigned link = 0;
    unsigned hops = 0;
    TRY(is_peer(device, other, peer));
    if (*peer)
        TRY(HIP(hipExtGetLinkTypeAndHopCount, device, other, &link, &hops));
    *peer = link == HIP_LINK_XGMI;
    return GW_OK;
}

static gw_status delivers_to(const char *address, bool *delivers)
{
    return device_reaches(address, is_xgmi_peer, delivers);
}

static gw_status map(const struct ipc_handle *handle, void **pointer)
{
    SPARE_CAPTURES;
    struct hip_ipc_handle exported;
    memcpy(&exported, handle, sizeof exported);
    return HIP(hipIpcOpenMemHandle, pointer, exported, dialect->ipc_flags);
}

static gw_status unmap(void *pointer)
{
    SPARE_CAPTURES;
    return HIP(hipIpcCloseMemHandle, pointer);
}

/* Registered memory is fine-grained unless a flag says otherwise. */
static gw_status pin(void *pages, int64_t bytes)
{
    SPARE_CAPTURES;
    return HIP(hipHostRegister, pages, (size_t)bytes, HIP_HOST_PORTABLE | HIP_HOST_MAPPED);
}

static gw_status pinned_address(void *pointer, void **on_device)
{
    return HIP(hipHostGetDevicePointer, on_device, pointer, 0);
}

static gw_status unpin(void *pages)
{
    SPARE_CAPTURES;
    return HIP(hipHostUnregister, pages);
}

static gw_status clear(void *pointer, int64_t bytes, gw_stream stream)
{
    return HIP(hipMemsetAsync, pointer, 0, (size_t)bytes, stream_native(stream));
}

static gw_status copy(void *to, const void *from, int64_t bytes, gw_stream stream)
{
    return HIP(hipMemcpyAsync, to, from, (size_t)bytes, HIP_COPY_DEFAULT, stream_native(stream));
}

static gw_status copy_2d(void *to, int64_t to_pitch, const void *from, int64_t from_pitch,
                         int64_t width, int64_t rows, gw_stream stream)
{
    return HIP(hipMemcpy2DAsync, to, (size_t)to_pitch, from, (size_t)from_pitch, (size_t)width,
               (size_t)rows, HIP_COPY_DEFAULT, stream_native(stream));
}

/* What an event follows is read next by the CPU or a network card, hence the system scope. */
static gw_status event_create(void **event)
{
    return HIP(hipEventCreateWithFlags, event, HIP_EVENT_RELEASE_TO_SYSTEM);
}

static gw_status event_record(void *event, gw_stream stream)
{
    return HIP(hipEventRecord, event, stream_native(stream));
}

/*
 * From HIP 6.2, hipEventQuery reads the stream that the event was recorded on, even if that has
 * been destroyed, and invalidates a capture that has begun there since. The time from an event to
 * itself tells the same, and involves no stream. HIP takes a time stamp whatever the event's flags.
 */
static gw_status event_query(void *event, bool *done)
{
    float milliseconds = 0;
    int code = hip.hipEventElapsedTime(&milliseconds, event, event);
    bool unrecorded = code == HIP_INVALID_HANDLE;
    *done = code == HIP_OK || unrecorded;
    if (code != HIP_NOT_READY && !unrecorded)
        return check("hipEventElapsedTime", code);
    if (dialect->stores_not_ready || unrecorded)
        forget_error();
    return GW_OK;
}

static gw_status event_synchronize(void *event)
{
    SPARE_CAPTURES;
    return HIP(hipEventSynchronize, event);
}

static gw_status load(const void *image, const char *name, void **function)
{
    SPARE_CAPTURES;
    void *module = NULL;
    TRY(HIP(hipModuleLoadData, &module, image));
    return HIP(hipModuleGetFunction, function, module, name);
}

static gw_status launch(void *function, struct launch_shape shape, void **arguments,
                        gw_stream stream)
{
    return HIP(hipModuleLaunchKernel, function, shape.blocks_x, shape.blocks_y, 1, shape.threads, 1,
               1, 0, stream_native(stream), arguments, NULL);
}

static struct runtime table = {
    .vendor = VENDOR_AMD,
    .name = "HIP",
    .compiler_name = "hiprtc",
    .access = "ROCR_VISIBLE_DEVICES and access to /dev/kfd",
    .count = count,
    .get_device = get_device,
    .set_device = set_device,
    .enter = enter,
    .leave = leave,
    .describe = describe,
    .reaches_pageable = reaches_pageable,
    .synchronize = synchronize,
    .classify = classify,
    .identify = identify,
    .examine = examine,
    .allocate = allocate,
    .free = release,
    .copy = copy,
    .copy_2d = copy_2d,
    .allocate_shared = allocate_shared,
    .reaches = reaches,
    .delivers_to = delivers_to,
    .map = map,
    .unmap = unmap,
    .pin = pin,
    .pinned_address = pinned_address,
    .unpin = unpin,
    .clear = clear,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_synchronize = stream_synchronize,
    .stream_is_idle = stream_is_idle,
    .stream_follows_others = stream_follows_others,
    .is_captured = is_captured,
    .swap_capture_mode = swap_capture_mode,
    .can_hold = can_hold,
    .stream_wait_word = stream_wait_word,
    .stream_write_word = stream_write_word,
    .stream_wait_event = stream_wait_event,
    .event_create = event_create,
    .event_record = event_record,
    .event_query = event_query,
    .event_synchronize = event_synchronize,
    .compiler = hiprtc_identity,
    .compile = hiprtc_compile,
    .load = load,
    .launch = launch,
};

static gw_status load_installed(void **library)
{
    if (settings.hip_library) {
        *library = dlopen(settings.hip_library, RTLD_NOW);
        return *library ? GW_OK : fail(GW_ERR_SETTING, "GANGWAY_HIP_LIBRARY: %s", dlerror());
    }
    /* The bare name first, so that the library path decides and not the highest version. */
    static const char *const files[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                                        "libamdhip64.so.5"};
    if ((*library = toolkit_open(VENDOR_AMD, files, COUNT_OF(files), NULL)))
        return GW_OK;
    return fail(GW_ERR_NO_DEVICE,
                "libamdhip64 was not found%s; for an AMD GPU, load your ROCm module, or set "
                "ROCM_PATH or GANGWAY_HIP_LIBRARY",
                toolkit_complaint());
}

static gw_status bind(void *library)
{
    int version = 0;
    const char *missing = library_bind(library, bindings, COUNT_OF(bindings), &hip);
    if (!missing) {
        TRY(HIP(hipRuntimeGetVersion, &version));
        table.major = version / HIP_VERSION_MAJOR_UNIT;
        table.minor = version % HIP_VERSION_MAJOR_UNIT / HIP_VERSION_MINOR_UNIT;
        if (table.major < HIP_OLDEST || table.major > HIP_NEWEST)
            return fail(GW_ERR_UNSUPPORTED, "this is HIP %d.%d, but Gangway knows HIP %d to %d",
                        table.major, table.minor, HIP_OLDEST, HIP_NEWEST);
        dialect = &hip_dialects[table.major - HIP_OLDEST];
        struct binding properties = {dialect->get_properties,
                                     offsetof(struct functions, hipGetDeviceProperties), false};
        missing = library_bind(library, &properties, 1, &hip);
    }
    if (missing)
        return fail(GW_ERR_UNSUPPORTED, "the HIP library has no %s; Gangway needs HIP %d to %d",
                    missing, HIP_OLDEST, HIP_NEWEST);
    table.library = library;
    hiprtc_attach(library, version);
    return GW_OK;
}

gw_status hip_open(bool load_if_absent, const struct runtime **runtime)
{
    void *library = NULL;
    struct providers present = library_providers("libamdhip64", "hipRuntimeGetVersion");
    if (present.count > 1) {
        if (settings.hip_library)
            library = dlopen(settings.hip_library, RTLD_NOW | RTLD_NOLOAD);
        if (!library)
            return fail(GW_ERR_DEVICE,
                        "two HIP runtimes are in the process, %s and %s; load only one, or name "
                        "the one that owns your arrays in GANGWAY_HIP_LIBRARY",
                        present.paths[0], present.paths[1]);
    } else if (present.count == 1) {
        library = dlopen(present.paths[0], RTLD_NOW | RTLD_NOLOAD);
    }
    if (!library && !load_if_absent)
        return GW_OK;
    if (!library)
        TRY(load_installed(&library));
    TRY(bind(library));
    *runtime = &table;
    return GW_OK;
}

/* A failure is left for MPI, or for the first call that needs a GPU, to report. */
void hip_start(void *scope)
{
    int (*init)(unsigned) = NULL;
    int (*last_error)(void) = NULL;
    *(void **)&init = dlsym(scope, "hipInit");
    *(void **)&last_error = dlsym(scope, "hipGetLastError");
    if (init && init(0) != HIP_OK && last_error)
        last_error();
}
