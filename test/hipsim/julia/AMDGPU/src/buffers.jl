module Mem

using ...HIP: HIP, HIPDevice, HIPStream, hipStream_t, @hip

abstract type AbstractAMDBuffer end

"Device memory: from the pool if it is our `own`."
struct HIPBuffer <: AbstractAMDBuffer
    device::HIPDevice
    ptr::Ptr{Cvoid}
    bytesize::Int
    own::Bool
end

"Pinned host memory."
struct HostBuffer <: AbstractAMDBuffer
    device::HIPDevice
    ptr::Ptr{Cvoid}
    bytesize::Int
    own::Bool
end

function HIPBuffer(bytes::Int; stream::HIPStream)
    ptr = Ref(C_NULL)
    bytes > 0 && @hip hipMallocAsync(ptr::Ptr{Ptr{Cvoid}}, bytes::Csize_t, stream::hipStream_t)
    return HIPBuffer(stream.device, ptr[], bytes, true)
end

function HostBuffer(bytes::Int; stream::HIPStream)
    ptr = Ref(C_NULL)
    bytes > 0 && @hip hipHostMalloc(ptr::Ptr{Ptr{Cvoid}}, bytes::Csize_t, 0::Cuint)
    return HostBuffer(stream.device, ptr[], bytes, true)
end

free(buffer::HIPBuffer, stream::HIPStream) =
    @hip hipFreeAsync(buffer.ptr::Ptr{Cvoid}, stream::hipStream_t)
free(buffer::HostBuffer, ::HIPStream) = @hip hipHostFree(buffer.ptr::Ptr{Cvoid})

end
