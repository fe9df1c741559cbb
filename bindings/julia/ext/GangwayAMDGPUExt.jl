"""
Lets Gangway take `ROCArray`s and `HIPStream`s.

It reads an array's fields rather than call `pointer`, which would move the array to the calling
task's stream and block until the array's former stream had finished.
"""
module GangwayAMDGPUExt

using AMDGPU: AMDGPU, HIP, HIPStream, ROCArray
using Gangway: Gangway, Region

const GPUArrays = AMDGPU.GPUArrays
const Mem = AMDGPU.Mem

const OFFSET_IN_BYTES = pkgversion(AMDGPU) >= v"2.4"

"A counted reference of our own, which `unsafe_free!` on the array leaves alone."
mutable struct Retained{R,M}
    const reference::R
    const managed::M
    @atomic live::Bool
end

const DeviceMemory = Union{ROCArray,Retained}

managed(A::ROCArray) = GPUArrays.storage(A)[]
managed(retained::Retained) = retained.managed

Gangway.ondevice(::DeviceMemory) = true
Gangway.layout(A::ROCArray) = Gangway.dense_layout(A)

# AMDGPU.jl allocates from a pool. What unsafe_wrap was given could be of any kind, on any device.
memory_kind(buffer::Mem.HIPBuffer) = buffer.own ? Gangway.MEMORY_POOL : Gangway.MEMORY_AUTO
memory_kind(::Mem.HostBuffer) = Gangway.MEMORY_PINNED

function Gangway.region(A::ROCArray)
    buffer = managed(A).mem
    offset = OFFSET_IN_BYTES ? A.offset : A.offset * Base.elsize(A)
    return Region(buffer.ptr + offset, length(A) * Base.elsize(A), memory_kind(buffer),
        HIP.device_id(buffer.device))
end

# Before AMDGPU.jl uses an array on another stream it waits for the one that owns it, so all
# unfinished work on the array is on its owner, whichever task asks.
function Gangway.pending_stream(A::DeviceMemory)
    memory = managed(A)
    HIP.isvalid(memory.stream) || return Gangway.STREAM_ALL
    memory.stream.device == memory.mem.device && return memory.stream
    AMDGPU.synchronize(memory.stream) # the library takes only a stream of the array's device
    return nothing
end

# As after a kernel, so that another stream that takes the array over waits for the transfer.
function Gangway.mark_in_use!(A::DeviceMemory, stream)
    memory = managed(A)
    stream isa HIPStream && (memory.stream = stream)
    memory.dirty = true
    return nothing
end

Gangway.task_stream() = AMDGPU.functional() ? AMDGPU.stream() : nothing

function Gangway.stream_pointer(stream::HIPStream)
    HIP.isvalid(stream) || throw(ArgumentError("the stream has been destroyed"))
    return Ptr{Cvoid}(stream.stream)
end

Gangway.retain(A::ROCArray) = Retained(copy(GPUArrays.storage(A)), managed(A), true)
Gangway.is_retained(retained::Retained) = @atomic retained.live

function Gangway.let_go(retained::Retained)
    @atomic retained.live = false
    GPUArrays.unsafe_free!(retained.reference)
    return nothing
end

follow_device(device::Int) = AMDGPU.device_id!(device + 1)

function __init__()
    push!(Gangway.HOOKS.device, follow_device)
    return nothing
end

end
