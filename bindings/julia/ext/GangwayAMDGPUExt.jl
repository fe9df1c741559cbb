"""
Lets Gangway take `ROCArray`s and `HIPStream`s.

It reads an array's fields rather than call `pointer`, which would move the array to the calling
task's stream and block until the array's former stream had finished.
"""
module GangwayAMDGPUExt

using AMDGPU: AMDGPU, HIP, HIPDevice, HIPStream, ROCArray
using Gangway: Gangway, Region

const GPUArrays = AMDGPU.GPUArrays
const Mem = AMDGPU.Mem

const OFFSET_IN_BYTES = pkgversion(AMDGPU) >= v"2.4"
const NOTES_LAUNCHES = pkgversion(AMDGPU) >= v"2.7.3"

const GPUArray = ROCArray
const GPUStream = HIPStream

reference(A::ROCArray) = GPUArrays.storage(A)
is_alive(stream::HIPStream) = HIP.isvalid(stream)
is_at_home(memory) = memory.stream.device == memory.mem.device
wait_for(stream::HIPStream) = AMDGPU.synchronize(stream)

include("gpuarrays.jl")

# The null stream follows all the streams that AMDGPU.jl makes.
const NULL_STREAM = HIP.hipStream_t(C_NULL)
const NULL_EVENTS = PerDevice{HIPDevice,HIP.HIPEvent}()

function follow_all(stream::HIPStream)
    AMDGPU.device!(stream.device) do
        event = get!(() -> HIP.HIPEvent(NULL_STREAM; do_record = false), NULL_EVENTS, stream.device)
        HIP.record(event)
        # The oldest versions don't wrap this function.
        code = ccall((:hipStreamWaitEvent, AMDGPU.libhip), Cint, (Ptr{Cvoid}, Ptr{Cvoid}, Cuint),
            stream.stream, event.handle, 0)
        code == 0 || error("hipStreamWaitEvent failed with error $code")
    end
end

const USED_DEVICES = PerDevice{HIPDevice,Nothing}()

# The first question about a device adds to a table of AMDGPU.jl's, which has no lock of its own.
Gangway.use_stream(stream::HIPStream) =
    get!(() -> (AMDGPU.has_exception(stream.device); nothing), USED_DEVICES, stream.device)

Gangway.check_kernels(::Val{:AMDGPU}) =
    foreach(AMDGPU.throw_if_exception ∘ first, @atomic USED_DEVICES.entries)

Gangway.has_hostcalls(::Val{:AMDGPU}) = has_named_hostcalls() || has_queued_hostcalls()

"Those behind printing and `malloc`."
function has_named_hostcalls()
    named = AMDGPU.Device.NAMED_PERDEVICE_HOSTCALLS
    return !isempty(named) && @lock AMDGPU.Runtime.RT_LOCK any(!isempty, values(named))
end

# Nothing lists the hostcalls that a program makes for itself. But their tasks poll, so one that has
# no other thread to run on is always in this thread's queue.
@static if isdefined(Base, :workqueue_for)
    function has_queued_hostcalls()
        ready = Base.workqueue_for(Threads.threadid())
        return !isempty(ready) && @lock ready.lock any(serves_hostcalls, ready.queue)
    end
else
    has_queued_hostcalls() = true
end

# A thread's first task has no code.
serves_hostcalls(task::Task) =
    isdefined(task, :code) && typeof(task.code).name.module === AMDGPU.Device

Gangway.record_event(stream::HIPStream) =
    AMDGPU.device!(() -> HIP.HIPEvent(stream.stream), stream.device)
Gangway.record_event(stream::Ptr) =
    HIP.HIPEvent(stream == Gangway.STREAM_ALL ? NULL_STREAM : HIP.hipStream_t(stream))
Gangway.is_reached(event::HIP.HIPEvent) = HIP.isdone(event)

# AMDGPU.jl allocates from a pool. What unsafe_wrap was given could be of any kind, on any device.
memory_kind(buffer::Mem.HIPBuffer) = buffer.own ? Gangway.MEMORY_POOL : Gangway.MEMORY_AUTO
memory_kind(::Mem.HostBuffer) = Gangway.MEMORY_PINNED

function Gangway.region(A::ROCArray)
    buffer = managed(A).mem
    offset = OFFSET_IN_BYTES ? A.offset : A.offset * Base.elsize(A)
    return Region(buffer.ptr + offset, length(A) * Base.elsize(A), memory_kind(buffer),
        HIP.device_id(buffer.device))
end

const HAS_GPU = Ref{Union{Bool,Nothing}}(nothing)

# AMDGPU.functional() says only that ROCm is installed, as it is on a cluster's CPU nodes too.
function has_gpu()
    HAS_GPU[] === nothing && (HAS_GPU[] = AMDGPU.functional() && Gangway.has_rocm())
    return HAS_GPU[]::Bool
end

Gangway.task_stream(::Val{:AMDGPU}) = has_gpu() ? AMDGPU.stream() : nothing
Gangway.task_device(::Val{:AMDGPU}) = has_gpu() ? HIP.device_id(AMDGPU.device()) : nothing
Gangway.stream_pointer(stream::HIPStream) = Ptr{Cvoid}(checked(stream).stream)

Gangway.heap_memory(::Type{ROCArray}) = Gangway.MEMORY_DEVICE

function Gangway.heap_array(::Type{ROCArray}, base::Ptr{T}, dims::Dims{N},
    buffer::Gangway.Handle) where {T,N}
    memory = AMDGPU.Managed(Mem.HIPBuffer(Ptr{Cvoid}(base), prod(dims) * Base.elsize(Vector{T})))
    return ROCArray{T,N}(heap_reference(memory, buffer), dims)
end

follow_device(device::Int) = has_gpu() && AMDGPU.device_id!(device + 1)

function __init__()
    Gangway.add_gpu_package(:AMDGPU, follow_device)
    return nothing
end

end
