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

const GPUArray = ROCArray
const GPUStream = HIPStream

reference(A::ROCArray) = GPUArrays.storage(A)
is_alive(stream::HIPStream) = HIP.isvalid(stream)
is_at_home(memory) = memory.stream.device == memory.mem.device
wait_for(stream::HIPStream) = AMDGPU.synchronize(stream)

include("gpuarrays.jl")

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
    push!(Gangway.HOOKS.device, follow_device)
    return nothing
end

end
