/* The driver's streams, events and kernels. */
#include "cuda/driver.h"
#include "runtime/memory.h"
#include "runtime/stream.h"

enum { MAX_GRID_YZ = 65535, MAX_BLOCK_Z = 64 };

CUresult cuStreamCreate(void **stream, unsigned flags)
{
    ENTER_DRIVER(cuStreamCreate);
    return hipStreamCreateWithFlags(stream, flags);
}

CUresult cuStreamCreateWithPriority(void **stream, unsigned flags, int priority)
{
    ENTER_DRIVER(cuStreamCreateWithPriority);
    return hipStreamCreateWithPriority(stream, flags, priority);
}

CUresult cuStreamDestroy_v2(void *stream)
{
    ENTER_DRIVER(cuStreamDestroy_v2);
    return hipStreamDestroy(stream);
}

CUresult cuStreamGetFlags(void *stream, unsigned *flags)
{
    ENTER_DRIVER(cuStreamGetFlags);
    return hipStreamGetFlags(stream, flags);
}

CUresult cuStreamQuery(void *stream)
{
    ENTER_DRIVER(cuStreamQuery);
    return hipStreamQuery(stream);
}

CUresult cuStreamSynchronize(void *stream)
{
    ENTER_DRIVER(cuStreamSynchronize);
    return hipStreamSynchronize(stream);
}

CUresult cuStreamWaitEvent(void *stream, void *event, unsigned flags)
{
    ENTER_DRIVER(cuStreamWaitEvent);
    return hipStreamWaitEvent(stream, event, flags);
}

CUresult cuStreamBeginCapture_v2(void *stream, int mode)
{
    ENTER_DRIVER(cuStreamBeginCapture_v2);
    return hipStreamBeginCapture(stream, mode);
}

CUresult cuStreamEndCapture(void *stream, void **graph)
{
    ENTER_DRIVER(cuStreamEndCapture);
    return hipStreamEndCapture(stream, graph);
}

CUresult cuStreamIsCapturing(void *stream, int *status)
{
    ENTER_DRIVER(cuStreamIsCapturing);
    return hipStreamIsCapturing(stream, status);
}

CUresult cuThreadExchangeStreamCaptureMode(int *mode)
{
    ENTER_DRIVER(cuThreadExchangeStreamCaptureMode);
    return hipThreadExchangeStreamCaptureMode(mode);
}

static bool is_managed(CUdeviceptr word)
{
    const struct allocation *memory = memory_find(pointer_to(word));
    return memory && memory->kind == MEMORY_MANAGED;
}

CUresult cuStreamWaitValue32_v2(void *stream, CUdeviceptr word, uint32_t value, unsigned condition)
{
    ENTER_DRIVER(cuStreamWaitValue32_v2);
    DEMAND(!is_managed(word));
    return hipStreamWaitValue32(stream, pointer_to(word), value, condition, UINT32_MAX);
}

CUresult cuStreamWriteValue32_v2(void *stream, CUdeviceptr word, uint32_t value, unsigned flags)
{
    ENTER_DRIVER(cuStreamWriteValue32_v2);
    DEMAND(!is_managed(word));
    return hipStreamWriteValue32(stream, pointer_to(word), value, flags);
}

CUresult cuLaunchHostFunc(void *stream, void (*function)(void *), void *data)
{
    ENTER_DRIVER(cuLaunchHostFunc);
    return hipLaunchHostFunc(stream, function, data);
}

CUresult cuEventCreate(void **event, unsigned flags)
{
    ENTER_DRIVER(cuEventCreate);
    DEMAND(flags < 2 * CU_EVENT_INTERPROCESS);
    return hipEventCreateWithFlags(event, flags);
}

CUresult cuEventDestroy_v2(void *event)
{
    ENTER_DRIVER(cuEventDestroy_v2);
    return hipEventDestroy(event);
}

CUresult cuEventRecord(void *event, void *stream)
{
    ENTER_DRIVER(cuEventRecord);
    return hipEventRecord(event, stream);
}

CUresult cuEventQuery(void *event)
{
    ENTER_DRIVER(cuEventQuery);
    return hipEventQuery(event);
}

CUresult cuEventSynchronize(void *event)
{
    ENTER_DRIVER(cuEventSynchronize);
    return hipEventSynchronize(event);
}

CUresult cuModuleLoadData(void **module, const void *image)
{
    ENTER_DRIVER(cuModuleLoadData);
    return hipModuleLoadData(module, image);
}

CUresult cuModuleUnload(void *module)
{
    ENTER_DRIVER(cuModuleUnload);
    return hipModuleUnload(module);
}

CUresult cuModuleGetFunction(void **function, void *module, const char *name)
{
    ENTER_DRIVER(cuModuleGetFunction);
    return hipModuleGetFunction(function, module, name);
}

static CUresult require_current(void *handle)
{
    LOCKED;
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    if (stream->device != current_device)
        return MISUSE(CUDA_ERROR_INVALID_HANDLE, "the stream is of device %d but the context of %d",
                      stream->device, current_device);
    return CUDA_SUCCESS;
}

/* `extra` is left out: its last word differs from HIP's. */
CUresult cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        void *stream, void **parameters, void **extra)
{
    ENTER_DRIVER(cuLaunchKernel);
    DEMAND(grid_y <= MAX_GRID_YZ && grid_z <= MAX_GRID_YZ && block_z <= MAX_BLOCK_Z && !extra);
    TRY(require_current(stream));
    return driver_result(hipModuleLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y,
                                               block_z, shared_bytes, stream, parameters, NULL));
}
