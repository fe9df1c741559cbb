# Describing Julia's arrays: the object that holds their memory, and where in it their elements lie.

"""
    storage(A::AbstractArray)

An array that shares the memory of `A`, and has the same elements in the same order. Define it for
a wrapper type of your own, so that Gangway can use the wrapper, and views of it, in place:

```julia
Gangway.storage(A::MyField) = A.values
```

The result may be any array that Gangway understands, such as a view or a `PermutedDimsArray`.
Its axes need not be those of `A`. OffsetArrays, PencilArrays and CellArrays need no method.
"""
@inline storage(A::AbstractArray) = unwrap(A)

"`storage`, for the extensions. A package that defined a method of theirs could not be precompiled."
@inline unwrap(A::AbstractArray) = A

"The array that `A` is a view or a wrapper of, or else `A`."
@inline function beneath(A::AbstractArray)
    inner = storage(A)
    return typeof(inner) === typeof(A) ? parent(A) : inner
end

"`f` of the array beneath `A`, or `otherwise` if there is none."
@inline function descend(f::F, A::AbstractArray, otherwise) where {F}
    inner = beneath(A)
    return typeof(inner) === typeof(A) ? otherwise : f(inner)
end

"Whether `A[i]` counts through the indices of `A` with the first one fastest."
@inline counts_in_order(A::AbstractArray) = descend(counts_in_order, A, true)

"For an element that lies in several places: their number, and the bytes from one to the next."
@inline parts(A::AbstractArray) = descend(parts, A, nothing)
@inline parts(_) = nothing

"A new vector for `count` elements, in the same kind of memory as `A`."
similar_vector(A::AbstractArray, count::Integer) =
    similar(has_any_similar(A) ? A : root(A), eltype(A), count)

has_any_similar(A::AbstractArray) = descend(has_any_similar, A, true)

"What to do about an array that can't be used in place."
remedy(A::AbstractArray) = descend(remedy, A, "define Gangway.storage for it")
remedy(_) = "use an array"

"Whether `object` has a GPU array among its fields, or theirs."
function hides_gpu_array(@nospecialize(object), depth::Int = 3)
    ondevice(object) && return true
    depth > 0 && !isbits(object) && !(object isa Union{HostMemory,Type,Module}) || return false
    return any(1:nfields(object)) do i
        isdefined(object, i) && hides_gpu_array(getfield(object, i), depth - 1)
    end
end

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
@inline root(A::AbstractArray) = descend(root, A, A)

@inline host_region(base::Ptr, bytes::Int) = Region(base, bytes, MEMORY_HOST, DEVICE_AUTO)
@inline region(A::HostVector) = host_region(pointer(A), length(A) * Base.elsize(A))
@inline region(A::Base.RefValue) = host_region(pointer_from_objref(A), sizeof(eltype(A)))
@inline region(A::Text) = host_region(pointer(A), sizeof(A))

ondevice(_) = false

"The stream that may still have work on this memory, or `nothing`."
pending_stream(_) = nothing

"Note that work on this memory has been enqueued. A `stream` becomes its `pending_stream`."
mark_in_use!(_, stream) = nothing

"Where the elements of `A` lie in its root, in the order of `A[i]`; `nothing` if not by strides."
@inline layout(A::Union{HostVector,Base.CodeUnits{UInt8,<:Text}}) = dense_layout(A)
@inline layout(::Base.RefValue) = Layout(0, (), ())
@inline layout(A::Base.ReshapedArray) = layout(parent(A))

@inline dense_layout(A::AbstractArray) = Layout(0, (length(A),), (Base.elsize(A),))

"A view by unsigned ranges has an unsigned size."
@inline extents(A::AbstractArray) = map(Int, size(A))

"The layout with one axis for each axis of `A`."
@inline function shaped_layout(A::AbstractArray)
    if !counts_in_order(A) && passes_indices_on(A)
        return shaped_layout(beneath(A))
    end
    return with_shape(layout(A), extents(A))
end

@inline passes_indices_on(A::AbstractArray) =
    typeof(storage(A)) !== typeof(A) && size(storage(A)) == size(A)
@inline passes_indices_on(A::SubArray) =
    parentindices(A) isa NTuple{ndims(parent(A)),Base.Slice}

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
    parent(A) isa AbstractMatrix && return permute(shaped_layout(parent(A)), (2, 1))
    return permute(with_shape(layout(parent(A)), reverse(extents(A))), (2, 1))
end

@inline function layout(A::Base.ReinterpretArray{T,N,S}) where {T,N,S}
    gapless = sizeof(T) == Base.elsize(Vector{T}) && sizeof(S) == Base.elsize(Vector{S})
    gapless && A.readable && A.writable || return nothing
    parts(parent(A)) === nothing && counts_in_order(parent(A)) || return nothing
    inner = layout(parent(A))
    return sizeof(T) == sizeof(S) ? inner : recut(inner, sizeof(S), sizeof(T))
end

"An array, to be described with one axis for each of its own. A dense one otherwise has just one."
struct WithAxes{T,N,A<:AbstractArray{T,N}} <: AbstractArray{T,N}
    parent::A
end

@inline with_axes(A::AbstractArray) = WithAxes(A)

Base.parent(A::WithAxes) = A.parent
Base.size(A::WithAxes) = size(parent(A))
Base.axes(A::WithAxes) = axes(parent(A))
Base.getindex(A::WithAxes{T,N}, index::Vararg{Int,N}) where {T,N} = parent(A)[index...]
@inline layout(A::WithAxes) = shaped_layout(parent(A))

"An array like `A` of numbers that are equal where `A` names one element more than once."
places(A::AbstractArray) = LinearIndices(A)
places(A::WithAxes) = places(parent(A))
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
