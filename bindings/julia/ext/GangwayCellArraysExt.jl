"""
Lets Gangway use a `CellArray` in place. Cells travel whole, like those of an ordinary array.

Its `data` has three axes: the cells of a block, the components of a cell, and the blocks.
"""
module GangwayCellArraysExt

using CellArrays: CellArray
using Gangway: Gangway

# Its properties may be the fields of its cells.
@inline data(A::CellArray) = getfield(A, :data)

@inline components(A::CellArray) = sizeof(eltype(A)) ÷ sizeof(eltype(data(A)))

"Whether the bytes of each cell lie together."
@inline is_whole(A::CellArray{T,N,B}) where {T,N,B} = B == 1 || components(A) == 1

@inline Gangway.beneath(A::CellArray) = data(A)

@inline function Gangway.layout(A::CellArray{T,N,B}) where {T,N,B}
    size(data(A), 2) == components(A) || return nothing # the cell has padding
    if is_whole(A)
        cells = Gangway.recut(Gangway.layout(data(A)), sizeof(eltype(data(A))), sizeof(T))
        return Gangway.prefix(cells, length(A))
    end
    firsts = Gangway.permute(Gangway.shaped_layout(data(A)), B == 0 ? (1,) : (1, 3))
    return Gangway.prefix(firsts, length(A))
end

@inline function Gangway.parts(A::CellArray)
    is_whole(A) && return nothing
    place = Gangway.shaped_layout(data(A))
    return components(A), place === nothing ? 0 : place.stride[2]
end

# Blocks of another length would not divide a result of any length.
Gangway.has_any_similar(::CellArray{T,N,B}) where {T,N,B} = B <= 1

Gangway.remedy(::CellArray) = "make the CellArray with a block length B of 0 or 1"

end
