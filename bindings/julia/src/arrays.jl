# Describing Julia's arrays: the object that holds their memory, and where in it their elements lie.

"""
    storage(A::AbstractArray)

An array that shares the memory of `A`, and has the same elements in the same order. Define it for
a wrapper type, so that Gangway can use the wrapper, and views of it, in place:

```julia
Gangway.storage(A::OffsetArray) = parent(A)
```

The result may be any array that Gangway understands, such as a view or a `PermutedDimsArray`.
Its axes need not be those of `A`.
"""
storage(A::AbstractArray) = A

@enum MemoryKind::Int32 begin
    MEMORY_AUTO = GW_MEMORY_AUTO
    MEMORY_HOST = GW_MEMORY_HOST
    MEMORY_PINNED = GW_MEMORY_PINNED
    MEMORY_MANAGED = GW_MEMORY_MANAGED
    MEMORY_DEVICE = GW_MEMORY_DEVICE
    MEMORY_POOL = GW_MEMORY_POOL
end

struct Region
    base::Ptr{Cvoid}
    bytes::Int64
    kind::MemoryKind
    device::Int32
end

const HostVector = @static isdefined(Base, :Memory) ? Union{Array,Memory} : Array
const Text = Union{String,SubString{String}}
const HostMemory = Union{HostVector,Base.RefValue,Text}

# A type that holds memory has methods of `region` and `layout`. One on a GPU adds `ondevice`,
# `pending_stream` and `mark_in_use!`, for itself and for what its `retain` returns.

"The object that holds the memory of `A`."
@inline root(A::HostMemory) = A
@inline root(A::Base.CodeUnits{UInt8,<:Text}) = A.s
@inline root(::Nothing) = nothing
@inline function root(A::AbstractArray)
    inner = storage(A)
    typeof(inner) === typeof(A) || return root(inner)
    return typeof(parent(A)) === typeof(A) ? A : root(parent(A))
end

@inline host_region(base::Ptr, bytes::Int) = Region(base, bytes, MEMORY_HOST, DEVICE_AUTO)
@inline region(A::HostVector) = host_region(pointer(A), length(A) * Base.elsize(A))
@inline region(A::Base.RefValue) = host_region(pointer_from_objref(A), sizeof(eltype(A)))
@inline region(A::Text) = host_region(pointer(A), sizeof(A))

ondevice(_) = false

"The stream that may still have work on this memory, or `nothing`."
pending_stream(_) = nothing

"Note that work on this memory has been enqueued. A `stream` becomes its `pending_stream`."
mark_in_use!(_, stream) = nothing

"Where the elements of `A` lie in its root, in the order of `A[:]`; `nothing` if not by strides."
@inline layout(A::Union{HostVector,Base.CodeUnits{UInt8,<:Text}}) = dense_layout(A)
@inline layout(::Base.RefValue) = Layout(0, (), ())
@inline layout(A::Base.ReshapedArray) = layout(parent(A))

@inline dense_layout(A::AbstractArray) = Layout(0, (length(A),), (Base.elsize(A),))

"A view by unsigned ranges has an unsigned size."
@inline extents(A::AbstractArray) = map(Int, size(A))

"The layout with one axis for each axis of `A`."
@inline shaped_layout(A::AbstractArray) = with_shape(layout(A), extents(A))

@inline function layout(A::AbstractArray)
    inner = storage(A)
    typeof(inner) === typeof(A) && return nothing
    eltype(inner) === eltype(A) && length(inner) == length(A) || throw(ArgumentError(
        "Gangway.storage gives a $(summary(inner)) for the elements of a $(summary(A))"))
    return layout(inner)
end

@inline function layout(A::SubArray)
    outer, indices = parent(A), flatten_indices(parentindices(A)...)
    indices isa Tuple{Vararg{Base.Slice}} && return layout(outer)
    return slice(shaped_layout(outer), indices, map(axis -> Int(first(axis)), axes(outer)))
end

@inline flatten_indices() = ()
@inline flatten_indices(index, rest...) = (index, flatten_indices(rest...)...)
@inline flatten_indices(index::CartesianIndices, rest...) =
    (index.indices..., flatten_indices(rest...)...)

@inline layout(A::PermutedDimsArray{T,N,order}) where {T,N,order} =
    permute(shaped_layout(parent(A)), order)

# For other elements these wrappers change the values too, by conjugating or transposing each.
@inline function layout(A::Union{Transpose{<:Number},Adjoint{<:Real}})
    return permute(with_shape(layout(parent(A)), reverse(extents(A))), (2, 1))
end

@inline function layout(A::Base.ReinterpretArray{T,N,S}) where {T,N,S}
    gapless = sizeof(T) == Base.elsize(Vector{T}) && sizeof(S) == Base.elsize(Vector{S})
    gapless && A.readable && A.writable || return nothing
    inner = layout(parent(A))
    return sizeof(T) == sizeof(S) ? inner : recut(inner, sizeof(S), sizeof(T))
end

"An array like `A` of numbers that are equal where `A` names one element more than once."
places(A::AbstractArray) = LinearIndices(A)
places(A::SubArray) = view(places(parent(A)), parentindices(A)...)
places(A::Base.ReshapedArray) = reshape(places(parent(A)), size(A))
places(A::Union{Transpose,Adjoint}) = transpose(places(parent(A)))
places(A::PermutedDimsArray{T,N,order}) where {T,N,order} =
    PermutedDimsArray(places(parent(A)), order)

"Whether the first `count` elements of `A` all lie in different places."
function distinct(A::AbstractArray, count::Int)
    numbers = places(A)
    return numbers isa LinearIndices || allunique(Iterators.take(numbers, count))
end

distinct(A::Base.ReinterpretArray{T,N,S}, count::Int) where {T,N,S} =
    distinct(parent(A), cld(count * sizeof(T), sizeof(S)))
