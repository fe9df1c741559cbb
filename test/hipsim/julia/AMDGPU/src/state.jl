# Each task has a device, and a stream of its own on every device.

mutable struct TaskLocalState
    device::HIPDevice
    const streams::Dict{HIPDevice,HIPStream}
end

const DEFAULT_DEVICE = Ref(HIPDevice(1))

task_local_state!()::TaskLocalState =
    get!(() -> TaskLocalState(DEFAULT_DEVICE[], Dict()), task_local_storage(), :AMDGPU)

"Whether ROCm is installed, which it also is on nodes without a GPU."
functional() = HIP.available()
has_rocm_gpu() = functional() && HIP.ndevices() > 0

device() = task_local_state!().device
device(stream::HIPStream) = stream.device
device_id(device::HIPDevice = device()) = Int(device.device_id)
device_id!(id::Integer) = device!(devices()[id])

function device!(device::HIPDevice)
    HIP.activate(device)
    return DEFAULT_DEVICE[] = task_local_state!().device = device
end

function device!(f::Function, device::HIPDevice)
    state = task_local_state!()
    old, state.device = state.device, device
    try
        return f()
    finally
        state.device = old
        old == device || HIP.activate(old)
    end
end

function stream()
    state = task_local_state!()
    return get!(state.streams, state.device) do
        HIP.activate(state.device)
        HIPStream()
    end
end

stream!(new::HIPStream) = task_local_state!().streams[device()] = new

function stream!(f::Function, new::HIPStream)
    old = stream()
    stream!(new)
    try
        return f()
    finally
        stream!(old)
    end
end

default_stream() = HIP.default_stream()

function synchronize(s::HIPStream = stream(); blocking::Bool = false, stop_hostcalls::Bool = false)
    HIP.synchronize(s; blocking)
    throw_if_exception(s.device)
    stop_hostcalls && Device.stop_hostcalls(s.device)
    return nothing
end

device_synchronize() = (HIP.device_synchronize(); synchronize())

"Memory, and the stream that used it last."
mutable struct Managed{M}
    const mem::M
    stream::HIPStream
    dirty::Bool
end

Managed(mem) = Managed(mem, stream(), true)
Mem.HIPBuffer(ptr::Ptr{Cvoid}, bytes::Int) = Mem.HIPBuffer(device(), ptr, bytes, false)

"Move the memory to `stream`, after a wait for its former one."
function take_ownership!(managed::Managed; stream::HIPStream = AMDGPU.stream())
    managed.stream != stream && managed.dirty && synchronize(managed.stream)
    managed.stream, managed.dirty = stream, true
    return managed
end

Base.convert(::Type{Ptr{T}}, managed::Managed) where {T} = Ptr{T}(take_ownership!(managed).mem.ptr)

function pool_free(managed::Managed)
    managed.mem.own && managed.mem.bytesize > 0 || return nothing
    return Mem.free(managed.mem, HIP.isvalid(managed.stream) ? managed.stream : default_stream())
end
