mutable struct CuArray{T,N,M} <: AbstractGPUArray{T,N}
    data::DataRef{Managed{M}}
    maxsize::Int
    offset::Int # in bytes
    dims::Dims{N}

    CuArray{T,N}(data::DataRef{Managed{M}}, dims::Dims{N}; offset::Int = 0) where {T,N,M} =
        finalizer(unsafe_free!, new{T,N,M}(data, prod(dims) * sizeof(T), offset, dims))
end

CuArray{T,N,M}(::UndefInitializer, dims::Dims{N}) where {T,N,M} =
    CuArray{T,N}(DataRef(pool_free, Managed(alloc(M, prod(dims) * sizeof(T)))), dims)
CuArray{T,N,M}(A::Array{T,N}) where {T,N,M} = copyto!(CuArray{T,N,M}(undef, size(A)), A)
CuArray(A::Array{T,N}) where {T,N} = CuArray{T,N,DeviceMemory}(A)

fill(value, dims...) = CuArray(Base.fill(value, dims...))

GPUArrays.storage(A::CuArray) = A.data
Base.size(A::CuArray) = A.dims
Base.elsize(::Type{<:CuArray{T}}) where {T} = sizeof(T)
Base.IndexStyle(::Type{<:CuArray}) = IndexLinear()
Base.pointer(A::CuArray{T}) where {T} = CuPtr{T}(UInt(convert(CuPtr{T}, A.data[])) + A.offset)
Base.getindex(::CuArray, ::Int) = error("Scalar indexing is disallowed on a GPU array")

"A contiguous view is a `CuArray` that shares its parent's storage."
function Base.view(A::CuArray{T}, indices::Vararg{Any,N}) where {T,N}
    lazy = invoke(view, Tuple{AbstractArray,Vararg{Any,N}}, A, indices...)
    lazy isa Base.FastContiguousSubArray || return lazy
    offset = A.offset + lazy.offset1 * sizeof(T)
    return CuArray{T,ndims(lazy)}(copy(A.data), size(lazy); offset)
end

"It is queued on the task's stream, where it may run late."
function Base.copyto!(to::Union{CuArray{T},Array{T}}, from::CuArray{T}) where {T}
    return queue_copy(to, from)
end
Base.copyto!(to::CuArray{T}, from::Array{T}) where {T} = queue_copy(to, from)

queue_copy(stream::CuStream, to, from, bytes::Int) = @driver hipsim_stream_copy(
    stream.handle::Ptr{Cvoid}, UInt(to)::UInt, UInt(from)::UInt, bytes::Csize_t)

function queue_copy(to, from)
    length(to) == length(from) || throw(DimensionMismatch("the lengths differ"))
    GC.@preserve to from begin
        queue_copy(stream(), pointer(to), pointer(from), length(to) * Base.elsize(to))
        to isa Array && synchronize()
    end
    return to
end

Base.fill!(A::CuArray{T}, value) where {T} = copyto!(A, Base.fill(T(value), size(A)))
Base.Array(A::CuArray{T}) where {T} = copyto!(Array{T}(undef, size(A)), A)
