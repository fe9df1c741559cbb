"""
Lets Gangway take `CuArray`s and `CuStream`s.

It reads an array's fields rather than call `pointer`, which would move the array to the calling
task's stream and block until the array's former stream had finished.
"""
module GangwayCUDAExt

using CUDA: CuArray, CuPtr, CuStream
using Gangway: Gangway, Region
using Libdl: Libdl

# From version 6, CUDA.jl passes on only the public names of CUDACore.jl.
const CUDA = parentmodule(CuArray)

const OFFSET_IN_BYTES = v"5.11.1" <= pkgversion(CUDA) < v"6" || pkgversion(CUDA) >= v"6.1"
const NOTES_LAUNCHES = pkgversion(CUDA) >= v"6.3"

const GPUArrays = CUDA.GPUArrays
const GPUArray = CuArray
const GPUStream = CuStream

reference(A::CuArray) = A.data
is_alive(stream::CuStream) = CUDA.isvalid(stream)
wait_for(stream::CuStream) = CUDA.synchronize(stream)

# The null stream, which is also called 1, has no context of its own.
is_at_home(memory) = UInt(memory.stream.handle) <= 1 || memory.stream.ctx == memory.mem.ctx

include("gpuarrays.jl")

const CONTEXT_EVENTS = PerDevice{CUDA.CuContext,CUDA.CuEvent}()

# The null stream won't do: it doesn't follow streams that were made with STREAM_NON_BLOCKING.
function follow_all(stream::CuStream)
    context = UInt(stream.handle) <= 2 ? CUDA.context() : stream.ctx::CUDA.CuContext
    CUDA.context!(context) do
        CUDA.driver_version() >= v"12.5" || return CUDA.device_synchronize()
        event = get!(() -> CUDA.CuEvent(CUDA.EVENT_DISABLE_TIMING), CONTEXT_EVENTS, context)
        CUDA.cuCtxRecordEvent(context, event)
        CUDA.cuStreamWaitEvent(stream, event, 0)
    end
end

Gangway.check_kernels(::Val{:CUDA}) = (CUDA.check_exceptions(); nothing)

# What is not from CUDA.jl's own pool may have come through unsafe_wrap, from another's.
place(mem::CUDA.DeviceMemory) =
    (mem.async ? Gangway.MEMORY_POOL : Gangway.MEMORY_AUTO, CUDA.deviceid(mem.dev))
place(::CUDA.UnifiedMemory) = (Gangway.MEMORY_AUTO, Gangway.DEVICE_AUTO)
place(::CUDA.HostMemory) = (Gangway.MEMORY_PINNED, Gangway.DEVICE_AUTO)

function Gangway.region(A::CuArray)
    mem = managed(A).mem
    offset = OFFSET_IN_BYTES ? A.offset : A.offset * Base.elsize(A)
    base = Ptr{Cvoid}(UInt(pointer(mem))) + offset
    return Region(base, length(A) * Base.elsize(A), place(mem)...)
end

Gangway.task_stream(::Val{:CUDA}) = CUDA.functional() ? CUDA.stream() : nothing
Gangway.task_device(::Val{:CUDA}) = CUDA.functional() ? CUDA.deviceid() : nothing
Gangway.stream_pointer(stream::CuStream) = Ptr{Cvoid}(checked(stream).handle)

Gangway.heap_memory(::Type{CuArray}) = Gangway.MEMORY_DEVICE

function Gangway.heap_array(::Type{CuArray}, base::Ptr{T}, dims::Dims{N},
    buffer::Gangway.Handle) where {T,N}
    mem = CUDA.DeviceMemory(CUDA.device(), CUDA.context(), CuPtr{Cvoid}(UInt(base)),
        prod(dims) * Base.elsize(Vector{T}), false)
    return CuArray{T,N}(heap_reference(CUDA.Managed(mem), buffer), dims)
end

follow_device(device::Int) = CUDA.functional() && CUDA.device!(device)

# CUDA.jl's artifacts hold NVRTC, off the library path. Gangway takes one that is in the process.
function load_nvrtc()
    for name in (:CUDA_Compiler, :CUDA_Runtime)
        isdefined(CUDA, name) || continue
        package = getglobal(CUDA, name)
        paths = [getglobal(package, file) for file in (:libnvrtc_builtins, :libnvrtc)
                 if isdefined(package, file)]
        foreach(path -> path isa String && Libdl.dlopen(path; throw_error = false), paths)
        isempty(paths) || break
    end
end

function __init__()
    Gangway.add_gpu_package(:CUDA, follow_device)
    CUDA.functional() && load_nvrtc()
    return nothing
end

end
