"A stand-in: an array whose indices are shifted."
module OffsetArrays

struct OffsetArray{T,N,P<:AbstractArray{T,N}} <: AbstractArray{T,N}
    inner::P
    shifts::NTuple{N,Int}
end

Base.parent(A::OffsetArray) = A.inner
Base.size(A::OffsetArray) = size(A.inner)
Base.axes(A::OffsetArray) = map((n, by) -> Base.IdentityUnitRange((1:n) .+ by), size(A), A.shifts)
Base.getindex(A::OffsetArray{T,N}, I::Vararg{Int,N}) where {T,N} = A.inner[(I .- A.shifts)...]
Base.similar(A::OffsetArray, ::Type{T}) where {T} = OffsetArray(similar(A.inner, T), A.shifts)
Base.similar(A::OffsetArray, ::Type{T}, dims::Dims) where {T} = similar(A.inner, T, dims)

end
