mutable struct ROCArray{T,N,B} <: AbstractGPUArray{T,N}
    buf::DataRef{Managed{B}}
    dims::Dims{N}
    offset::Int # in bytes

    function ROCArray{T,N}(buf::DataRef{Managed{B}}, dims::Dims{N};
        offset::Integer = 0) where {T,N,B}
        isbitstype(T) ||
            error("a ROCArray can't hold elements of type $T, which are not plain data")
        return finalizer(unsafe_free!, new{T,N,B}(buf, dims, offset))
    end
end

const ROCVector{T} = ROCArray{T,1}
const ROCMatrix{T} = ROCArray{T,2}

manage(buffer::Mem.AbstractAMDBuffer) = DataRef(pool_free, Managed(buffer))

ROCArray{T,N,B}(::UndefInitializer, dims::Dims{N}) where {T,N,B} =
    ROCArray{T,N}(manage(B(prod(dims) * Base.elsize(Vector{T}); stream = stream())), dims)
ROCArray{T,N}(::UndefInitializer, dims::Dims{N}) where {T,N} =
    ROCArray{T,N,Mem.HIPBuffer}(undef, dims)
ROCArray{T}(::UndefInitializer, dims::Dims{N}) where {T,N} = ROCArray{T,N}(undef, dims)
(R::Type{<:ROCArray})(::UndefInitializer, dims::Integer...) = R(undef, Dims(dims))

(R::Type{<:ROCArray{T}})(A::AbstractArray) where {T} = copyto!(R(undef, size(A)), Array{T}(A))
ROCArray(A::AbstractArray{T}) where {T} = ROCArray{T}(A)
ROCArray{<:Any,N}(A::AbstractArray{T,N}) where {T,N} = ROCArray{T}(A)

"An array over device memory that stays the caller's."
function Base.unsafe_wrap(::Type{<:ROCArray}, ptr::Ptr{T}, dims::Dims{N}) where {T,N}
    buffer = Mem.HIPBuffer(device(), ptr, prod(dims) * Base.elsize(Vector{T}), false)
    return ROCArray{T,N}(manage(buffer), dims)
end

GPUArrays.storage(A::ROCArray) = A.buf
device(A::ROCArray) = A.buf[].mem.device

Base.size(A::ROCArray) = A.dims
Base.elsize(::Type{<:ROCArray{T}}) where {T} = Base.elsize(Vector{T})
Base.sizeof(A::ROCArray) = Base.elsize(A) * length(A)
Base.IndexStyle(::Type{<:ROCArray}) = IndexLinear()
Base.unsafe_convert(::Type{Ptr{T}}, A::ROCArray{T}) where {T} = convert(Ptr{T}, A.buf[]) + A.offset
Base.similar(::ROCArray{<:Any,<:Any,B}, ::Type{T}, dims::Dims{N}) where {T,N,B} =
    ROCArray{T,N,B}(undef, dims)

# Reshapes, reinterpretations and contiguous views are ROCArrays that share their parent's storage.

derive(::Type{T}, A::ROCArray, dims::Dims{N}, skipped::Int = 0) where {T,N} =
    ROCArray{T,N}(copy(A.buf), dims; offset = A.offset + skipped * Base.elsize(A))

function Base.reshape(A::ROCArray{T}, dims::Dims) where {T}
    prod(dims) == length(A) || throw(DimensionMismatch("can't reshape $(size(A)) to $dims"))
    return dims == size(A) ? A : derive(T, A, dims)
end

# Base checks the arguments, and works out the new sizes, without reading an element.

function Base.reinterpret(::Type{T}, A::ROCArray{S,N}) where {T,S,N}
    lazy = @invoke reinterpret(T::Type{T}, A::AbstractArray{S,N})
    return derive(T, A, size(lazy))
end

function Base.reinterpret(::typeof(reshape), ::Type{T}, A::ROCArray{S}) where {T,S}
    lazy = @invoke reinterpret(reshape::typeof(reshape), T::Type{T}, A::AbstractArray{S})
    return derive(T, A, size(lazy))
end

# GPUArrays checks a list of indices with a kernel.
Base.checkindex(::Type{Bool}, axis::AbstractUnitRange, list::ROCArray{<:Integer}) =
    checkindex(Bool, axis, Array(list))

function Base.view(A::ROCArray{T}, indices::Vararg{Any,N}) where {T,N}
    lazy = invoke(view, Tuple{AbstractArray,Vararg{Any,N}}, A, indices...)
    lazy isa Base.FastContiguousSubArray || return lazy
    return derive(T, A, size(lazy), isempty(lazy) ? 0 : lazy.offset1)
end

# Copies

queue_copy(stream::HIPStream, to::Ptr, from::Ptr, bytes::Int) = bytes == 0 ? nothing :
    HIP.@hip hipsim_stream_copy(stream::Ptr{Cvoid}, to::Ptr{Cvoid}, from::Ptr{Cvoid},
        bytes::Csize_t)

for (To, From) in ((:ROCArray, :ROCArray), (:ROCArray, :Array), (:Array, :ROCArray))
    @eval function Base.copyto!(to::$To{T}, i::Integer, from::$From{T}, j::Integer,
        n::Integer) where {T}
        n == 0 && return to
        checkbounds(to, i:(i + n - 1))
        checkbounds(from, j:(j + n - 1))
        GC.@preserve to from begin
            queue_copy(stream(), pointer(to, i), pointer(from, j), n * Base.elsize(to))
            to isa Array && synchronize()
        end
        return to
    end
    @eval Base.copyto!(to::$To{T}, from::$From{T}) where {T} = copyto!(to, 1, from, 1, length(from))
end

function Base.getindex(A::ROCArray{T}, i::Int) where {T}
    GPUArrays.assertscalar()
    return only(copyto!(Vector{T}(undef, 1), 1, A, i, 1))
end

function Base.setindex!(A::ROCArray{T}, value, i::Int) where {T}
    GPUArrays.assertscalar()
    return copyto!(A, i, T[value], 1, 1)
end

# An array is serialised by value, and comes back in new memory.

function Serialization.serialize(io::AbstractSerializer, A::ROCArray)
    Serialization.serialize_type(io, typeof(A))
    return Serialization.serialize(io, Array(A))
end

Serialization.deserialize(io::AbstractSerializer, R::Type{<:ROCArray}) =
    R(Serialization.deserialize(io))
