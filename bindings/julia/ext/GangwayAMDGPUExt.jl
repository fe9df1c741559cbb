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

managed(A::ROCArray) = GPUArrays.storage(A)[]

Gangway.ondevice(::ROCArray) = true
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
function Gangway.pending_stream(A::ROCArray)
    memory = managed(A)
    HIP.isvalid(memory.stream) || return Gangway.STREAM_ALL
    memory.stream.device == memory.mem.device && return memory.stream
    AMDGPU.synchronize(memory.stream) # the library takes only a stream of the array's device
    return nothing
end

function Gangway.stream_pointer(stream::HIPStream)
    HIP.isvalid(stream) || throw(ArgumentError("the stream has been destroyed"))
    return Ptr{Cvoid}(stream.stream)
end

"A counted reference of our own, which `unsafe_free!` on the array leaves alone."
struct Retained{R}
    reference::R
end

Gangway.retain(A::ROCArray) = Retained(copy(GPUArrays.storage(A)))
Gangway.let_go(retained::Retained) = GPUArrays.unsafe_free!(retained.reference)

follow_device(device::Int) = AMDGPU.device_id!(device + 1)

function __init__()
    push!(Gangway.HOOKS.device, follow_device)
    return nothing
end

end
