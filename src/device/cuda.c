/* CUDA's entry in the table of runtimes. */
#include "device/allocation.h"
#include "device/capture.h"
#include "device/cuda_driver.h"
#include "device/device.h"
#include "device/nvrtc.h"
#include "device/toolkit.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static struct runtime table;

static cuda_address address_of(const void *pointer)
{
    return (uintptr_t)pointer;
}

static bool started(void)
{
    return cuda_started(table.library);
}

static gw_status count(int32_t *devices)
{
    int32_t version = 0;
    TRY(cuda_start(table.library, &version, devices));
    table.major = version / CUDA_VERSION_MAJOR_UNIT;
    table.minor = version % CUDA_VERSION_MAJOR_UNIT / CUDA_VERSION_MINOR_UNIT;
    nvrtc_attach(table.major);
    return GW_OK;
}

static gw_status describe(int32_t device, struct device_description *description)
{
    int major = 0;
    int minor = 0;
    TRY(DRIVER(cuDeviceGetName, description->name, DEVICE_TEXT, device));
    TRY(DRIVER(cuDeviceGetAttribute, &major, CUDA_CAPABILITY_MAJOR, device));
    TRY(DRIVER(cuDeviceGetAttribute, &minor, CUDA_CAPABILITY_MINOR, device));
    snprintf(description->architecture, DEVICE_TEXT, "sm_%d%d", major, minor);
    return DRIVER(cuDeviceGetPCIBusId, description->address, (int)sizeof description->address,
                  device);
}

static gw_status reaches_pageable(int32_t device, int *able)
{
    return DRIVER(cuDeviceGetAttribute, able, CUDA_PAGEABLE_ACCESS, device);
}

static gw_status synchronize(void)
{
    TRY(capture_check(NULL));
    return cuda_check("cuCtxSynchronize", CUDA_CODE(cuCtxSynchronize()));
}

/* What sets pool memory apart for MPI is that IPC can't export it. So too with cuMemCreate's. */
static gw_status classify(const void *pointer, gw_memory *memory, int32_t *device)
{
    int type = 0;
    int managed = 0;
    int owner = 0;
    int exportable = 0;
    int questions[] = {CUDA_POINTER_TYPE, CUDA_POINTER_MANAGED, CUDA_POINTER_DEVICE,
                       CUDA_POINTER_IPC_CAPABLE};
    void *answers[] = {&type, &managed, &owner, &exportable};
    TRY(DRIVER(cuPointerGetAttributes, COUNT_OF(questions), questions, answers,
               address_of(pointer)));
    *memory = managed                      ? GW_MEMORY_MANAGED
              : type == CUDA_MEMORY_HOST   ? GW_MEMORY_PINNED
              : type != CUDA_MEMORY_DEVICE ? GW_MEMORY_HOST
              : exportable                 ? GW_MEMORY_DEVICE
                                           : GW_MEMORY_POOL;
    *device = managed || type == CUDA_MEMORY_DEVICE ? owner : GW_DEVICE_AUTO;
    return GW_OK;
}

static gw_status ask(const void *pointer, int attribute, void *answer)
{
    return DRIVER(cuPointerGetAttributes, 1, &attribute, &answer, address_of(pointer));
}

static gw_status identify(const void *pointer, uint64_t *id)
{
    *id = 0;
    return ask(pointer, CUDA_POINTER_BUFFER_ID, id);
}

static gw_status examine(const void *pointer, struct allocation_facts *facts)
{
    cuda_address base = 0;
    size_t bytes = 0;
    int capable = 0;
    int device = 0;
    gw_status status = GW_OK;
    TRY(ask(pointer, CUDA_POINTER_IPC_CAPABLE, &capable));
    TRY(ask(pointer, CUDA_POINTER_DEVICE, &device));
    ON_DEVICE(status, device, CUDA(cuMemGetAddressRange_v2, &base, &bytes, address_of(pointer)));
    facts->base = (const char *)(uintptr_t)base;
    facts->bytes = (int64_t)bytes;
    facts->exportable = capable;
    return status;
}

static gw_status stream_create(bool urgent, gw_stream *stream)
{
    int least = 0;
    int greatest = 0;
    if (urgent)
        TRY(CUDA(cuCtxGetStreamPriorityRange, &least, &greatest));
    return CUDA(cuStreamCreateWithPriority, stream, CUDA_STREAM_NON_BLOCKING, greatest);
}

static gw_status stream_destroy(gw_stream stream)
{
    return CUDA(cuStreamDestroy_v2, stream);
}

static gw_status stream_synchronize(gw_stream stream)
{
    SPARE_CAPTURES;
    return CUDA(cuStreamSynchronize, stream);
}

static gw_status stream_is_idle(gw_stream stream, bool *idle)
{
    SPARE_CAPTURES;
    int code = CUDA_CODE(cuStreamQuery(stream));
    *idle = code == CUDA_OK;
    return code == CUDA_NOT_READY ? GW_OK : cuda_check("cuStreamQuery", code);
}

/* The manual doesn't say that asking a stream covers those that it waits for. */
static gw_status stream_follows_others(gw_stream stream, bool *follows)
{
    unsigned flags = 0;
    if ((uintptr_t)stream > STREAM_PER_THREAD)
        TRY(CUDA(cuStreamGetFlags, stream, &flags));
    *follows = !(flags & CUDA_STREAM_NON_BLOCKING);
    return GW_OK;
}

static gw_status is_captured(gw_stream stream, bool *captured)
{
    int state = 0;
    int code = CUDA_CODE(cuStreamIsCapturing(stream, &state));
    *captured = state != 0 || code == CAPTURE_IMPLICIT;
    return *captured ? GW_OK : cuda_check("cuStreamIsCapturing", code);
}

static bool swap_capture_mode(int *mode)
{
    return cuda.cuThreadExchangeStreamCaptureMode(mode) == CUDA_OK;
}

static bool can_hold(int32_t device)
{
    (void)device;
    return true;
}

static gw_status stream_wait_word(gw_stream stream, void *word, uint32_t value)
{
    return CUDA(cuStreamWaitValue32_v2, stream, address_of(word), value, CUDA_WAIT_EQUAL);
}

/* Without flags, a fence goes before the write. */
static gw_status stream_write_word(gw_stream stream, void *word, uint32_t value)
{
    return CUDA(cuStreamWriteValue32_v2, stream, address_of(word), value, 0);
}

static gw_status stream_wait_event(gw_stream stream, void *event)
{
    return CUDA(cuStreamWaitEvent, stream, event, 0);
}

static gw_status allocate_in_pool(int64_t bytes, cuda_address *address)
{
    TRY(capture_check(NULL));
    TRY(CUDA(cuMemAllocAsync, address, (size_t)bytes, NULL));
    gw_status status = stream_synchronize(NULL);
    if (status != GW_OK)
        CUDA(cuMemFree_v2, *address);
    return status;
}

static gw_status allocate(gw_memory memory, int64_t bytes, void **pointer)
{
    SPARE_CAPTURES;
    cuda_address address = 0;
    switch (memory) {
    case GW_MEMORY_PINNED:
        return CUDA(cuMemHostAlloc, pointer, (size_t)bytes, CUDA_HOST_PORTABLE | CUDA_HOST_MAPPED);
    case GW_MEMORY_MANAGED:
        TRY(CUDA(cuMemAllocManaged, &address, (size_t)bytes, CUDA_ATTACH_GLOBAL));
        break;
    case GW_MEMORY_POOL:
        TRY(allocate_in_pool(bytes, &address));
        break;
    default:
        TRY(CUDA(cuMemAlloc_v2, &address, (size_t)bytes));
    }
    *pointer = (void *)(uintptr_t)address;
    return GW_OK;
}

static gw_status release(gw_memory memory, void *pointer)
{
    SPARE_CAPTURES;
    if (memory == GW_MEMORY_PINNED)
        return CUDA(cuMemFreeHost, pointer);
    if (memory == GW_MEMORY_POOL) /* cuMemFree doesn't wait for the users of a pool */
        TRY(synchronize());
    free_function *interposed = device_interposed_free();
    if (!interposed)
        return CUDA(cuMemFree_v2, address_of(pointer));
    int code = cuda_bind(); /* or the runtime API would make a context on device 0 */
    return cuda_check("cudaFree", code == CUDA_OK ? interposed(pointer) : code);
}

static gw_status allocate_shared(int64_t bytes, void **pointer, struct ipc_handle *handle)
{
    SPARE_CAPTURES;
    struct cuda_ipc_handle exported;
    _Static_assert(sizeof exported == sizeof *handle, "a handle must fit");
    TRY(allocate(GW_MEMORY_DEVICE, bytes, pointer));
    gw_status status = CUDA(cuIpcGetMemHandle, &exported, address_of(*pointer));
    if (status == GW_OK)
        memcpy(handle, &exported, sizeof exported);
    else
        CUDA_CODE(cuMemFree_v2(address_of(*pointer)));
    return status;
}

/* Kernels signal a peer with atomics, which NVLink carries and PCIe does not. */
static gw_status is_peer(int32_t device, int32_t other, bool *peer)
{
    int access = 0;
    int atomics = 0;
    TRY(DRIVER(cuDeviceGetP2PAttribute, &access, CUDA_PEER_ACCESS, device, other));
    TRY(DRIVER(cuDeviceGetP2PAttribute, &atomics, CUDA_PEER_ATOMICS, device, other));
    *peer = access && atomics;
    return GW_OK;
}

static gw_status reaches(const char *address, bool *reached)
{
    return device_reaches(address, is_peer, reached);
}

static gw_status map(const struct ipc_handle *handle, void **pointer)
{
    SPARE_CAPTURES;
    struct cuda_ipc_handle exported;
    cuda_address address = 0;
    memcpy(&exported, handle, sizeof exported);
    TRY(CUDA(cuIpcOpenMemHandle_v2, &address, exported, CUDA_IPC_ENABLE_PEERS));
    *pointer = (void *)(uintptr_t)address;
    return GW_OK;
}

static gw_status unmap(void *pointer)
{
    SPARE_CAPTURES;
    return CUDA(cuIpcCloseMemHandle, address_of(pointer));
}

static gw_status pin(void *pages, int64_t bytes)
{
    SPARE_CAPTURES;
    return CUDA(cuMemHostRegister_v2, pages, (size_t)bytes, CUDA_HOST_PORTABLE | CUDA_HOST_MAPPED);
}

static gw_status pinned_address(void *pointer, void **on_device)
{
    cuda_address address = 0;
    TRY(CUDA(cuMemHostGetDevicePointer_v2, &address, pointer, 0));
    *on_device = (void *)(uintptr_t)address;
    return GW_OK;
}

static gw_status unpin(void *pages)
{
    SPARE_CAPTURES;
    return CUDA(cuMemHostUnregister, pages);
}

static gw_status clear(void *pointer, int64_t bytes, gw_stream stream)
{
    return CUDA(cuMemsetD8Async, address_of(pointer), 0, (size_t)bytes, stream);
}

static gw_status copy(void *to, const void *from, int64_t bytes, gw_stream stream)
{
    return CUDA(cuMemcpyAsync, address_of(to), address_of(from), (size_t)bytes, stream);
}

static struct cuda_rows rows_at(const void *first, int64_t pitch)
{
    return (struct cuda_rows){
        .memory = CUDA_MEMORY_UNIFIED, .address = address_of(first), .pitch = (size_t)pitch};
}

/* Within a device, the driver may refuse any pitch that it didn't choose itself. */
static gw_status copy_2d(void *to, int64_t to_pitch, const void *from, int64_t from_pitch,
                         int64_t width, int64_t rows, gw_stream stream)
{
    struct cuda_copy_2d shape = {rows_at(from, from_pitch), rows_at(to, to_pitch), (size_t)width,
                                 (size_t)rows};
    int code = CUDA_CODE(cuMemcpy2DAsync_v2(&shape, stream));
    if (code != CUDA_INVALID_VALUE)
        return cuda_check("cuMemcpy2DAsync_v2", code);
    for (int64_t row = 0; row < rows; row++)
        TRY(copy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width,
                 stream));
    return GW_OK;
}

static gw_status event_create(void **event)
{
    return CUDA(cuEventCreate, event, CUDA_EVENT_DISABLE_TIMING);
}

static gw_status event_record(void *event, gw_stream stream)
{
    return CUDA(cuEventRecord, event, stream);
}

static gw_status event_query(void *event, bool *done)
{
    SPARE_CAPTURES;
    int code = CUDA_CODE(cuEventQuery(event));
    *done = code == CUDA_OK;
    return code == CUDA_NOT_READY ? GW_OK : cuda_check("cuEventQuery", code);
}

static gw_status event_synchronize(void *event)
{
    SPARE_CAPTURES;
    return CUDA(cuEventSynchronize, event);
}

/* Asking for the function also loads it, which at a launch could wait for a stream that is held. */
static gw_status load(const void *image, const char *name, void **function)
{
    SPARE_CAPTURES;
    void *module = NULL;
    TRY(CUDA(cuModuleLoadData, &module, image));
    return CUDA(cuModuleGetFunction, function, module, name);
}

static gw_status launch(void *function, struct launch_shape shape, void **arguments,
                        gw_stream stream)
{
    return CUDA(cuLaunchKernel, function, shape.blocks_x, shape.blocks_y, 1, shape.threads, 1, 1, 0,
                stream, arguments, NULL);
}

static struct runtime table = {
    .vendor = VENDOR_NVIDIA,
    .name = "CUDA",
    .compiler_name = "nvrtc",
    .access = "CUDA_VISIBLE_DEVICES and access to /dev/nvidiactl",
    .started = started,
    .count = count,
    .get_device = cuda_get_device,
    .set_device = cuda_set_device,
    .enter = cuda_enter,
    .leave = cuda_leave,
    .adopt = cuda_adopt,
    .in_use = cuda_in_use,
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
    .delivers_to = reaches,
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
    .compiler = nvrtc_identity,
    .compile = nvrtc_compile,
    .load = load,
    .launch = launch,
};

gw_status cuda_open(bool load_if_absent, const struct runtime **runtime)
{
    table.library = toolkit_present("libcuda.so", "cuInit");
    /* The driver comes with the system, and what lies in a toolkit under its name is a stub. */
    if (!table.library && load_if_absent && !(table.library = dlopen("libcuda.so.1", RTLD_NOW)))
        return fail(GW_ERR_NO_DEVICE, "NVIDIA's driver libcuda.so.1 was not found");
    if (table.library)
        *runtime = &table;
    return GW_OK;
}
