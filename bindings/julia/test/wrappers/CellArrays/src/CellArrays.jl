"A stand-in: cells in blocks of `B`, or all in one if that is 0, each block component by component."
module CellArrays

struct CellArray{T,N,B,P<:AbstractArray} <: AbstractArray{T,N}
    data::P
    dims::NTuple{N,Int}
end

CellArray{T,N,B}(data::P, dims::NTuple{N,Int}) where {T,N,B,P} = CellArray{T,N,B,P}(data, dims)

Base.size(A::CellArray) = A.dims
Base.IndexStyle(::Type{<:CellArray}) = IndexLinear()

function Base.getindex(A::CellArray{T}, i::Int) where {T}
    block, place = fldmod1(i, size(A.data, 1))
    return only(reinterpret(T, A.data[place, :, block]))
end

function Base.similar(A::CellArray{T,M,B}, ::Type{T}, dims::Dims{N}) where {T,M,B,N}
    cells = B == 0 ? prod(dims) : B
    return CellArray{T,N,B}(similar(A.data, cells, size(A.data, 2), cld(prod(dims), cells)), dims)
end

end
