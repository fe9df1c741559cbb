"A stand-in: an array whose Cartesian indices are permuted, while its linear ones follow memory."
module PencilArrays

"Axis `k` in memory is the logical axis `order[k]`."
struct Permutation{order} end

Base.:*(::Permutation{order}, logical::Tuple) where {order} = map(k -> logical[k], order)
Base.:\(::Permutation{order}, stored::Tuple) where {order} = map(k -> stored[k], invperm(order))

struct PencilArray{T,N,P<:AbstractArray{T,N},O<:Permutation} <: AbstractArray{T,N}
    order::O
    inner::P
end

permutation(A::PencilArray) = A.order

Base.parent(A::PencilArray) = A.inner
Base.size(A::PencilArray) = A.order \ size(A.inner)
Base.IndexStyle(::Type{<:PencilArray}) = IndexLinear()
Base.getindex(A::PencilArray, i::Int) = A.inner[i]
Base.getindex(A::PencilArray{T,N}, I::Vararg{Int,N}) where {T,N} = A.inner[(A.order * I)...]

function Base.similar(A::PencilArray, ::Type{T}, dims::Dims) where {T}
    dims == size(A) || throw(DimensionMismatch("a PencilArray has the size of its pencil"))
    return PencilArray(A.order, similar(A.inner, T))
end

end
