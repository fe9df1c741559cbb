"As in the real package, it can't be converted to a `Ptr`."
primitive type CuPtr{T} 64 end

CuPtr{T}(address::UInt) where {T} = reinterpret(CuPtr{T}, address)
Base.UInt(ptr::CuPtr) = reinterpret(UInt, ptr)
Base.convert(::Type{CuPtr{T}}, ptr::CuPtr) where {T} = reinterpret(CuPtr{T}, ptr)

abstract type AbstractMemory end

struct DeviceMemory <: AbstractMemory
    dev::CuDevice
    ctx::CuContext
    ptr::CuPtr{Cvoid}
    bytesize::Int
    async::Bool
end

struct HostMemory <: AbstractMemory
    ctx::CuContext
    ptr::Ptr{Cvoid}
    bytesize::Int
end

struct UnifiedMemory <: AbstractMemory
    ctx::CuContext
    ptr::CuPtr{Cvoid}
    bytesize::Int
end

Base.pointer(mem::AbstractMemory) = mem.ptr

function alloc(::Type{M}, bytes::Int) where {M}
    address = Ref(UInt(0))
    bytes > 0 && context!(context()) do
        if M === DeviceMemory
            @driver cuMemAllocAsync(address::Ptr{UInt}, bytes::Csize_t, stream().handle::Ptr{Cvoid})
        elseif M === UnifiedMemory
            @driver cuMemAllocManaged(address::Ptr{UInt}, bytes::Csize_t, 1::Cuint)
        else
            @driver cuMemHostAlloc(address::Ptr{UInt}, bytes::Csize_t, 0::Cuint)
        end
    end
    M === DeviceMemory && return M(device(), context(), CuPtr{Cvoid}(address[]), bytes, bytes > 0)
    return M(context(), fieldtype(M, :ptr)(address[]), bytes)
end

"Memory, and the stream that used it last."
mutable struct Managed{M}
    const mem::M
    stream::CuStream
    synchronizing::Bool
    dirty::Bool
    captured::Bool

    Managed(mem::M) where {M<:AbstractMemory} = new{M}(mem, stream(), true, true, false)
end

"Move the memory to `stream`, after a wait for its former one."
function take_ownership!(managed::Managed; stream::CuStream = CUDA.stream())
    managed.stream != stream && managed.dirty && synchronize(managed.stream)
    managed.stream, managed.dirty = stream, true
    return managed
end

Base.convert(::Type{CuPtr{T}}, managed::Managed) where {T} =
    CuPtr{T}(UInt(pointer(take_ownership!(managed).mem)))

function pool_free(managed::Managed{M}) where {M}
    address = UInt(pointer(managed.mem))
    owner = isvalid(managed.stream) ? managed.stream : default_stream()
    address == 0 || context!(managed.mem.ctx) do
        M === DeviceMemory ? @driver(cuMemFreeAsync(address::UInt, owner.handle::Ptr{Cvoid})) :
        M === UnifiedMemory ? @driver(cuMemFree_v2(address::UInt)) :
        @driver(cuMemFreeHost(address::UInt))
    end
    return nothing
end
