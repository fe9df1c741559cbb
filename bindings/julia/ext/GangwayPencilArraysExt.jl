"""
Lets Gangway use a `PencilArray` in place.

Its linear indices follow its memory, but its Cartesian ones are permuted. So a whole array travels
in the order of memory, while views, halos and boxes go by its logical axes.
"""
module GangwayPencilArraysExt

using Gangway: Gangway
using PencilArrays: PencilArray, permutation

"For each logical axis, that of the parent."
@inline memory_axes(A::PencilArray{T,N}) where {T,N} = permutation(A) \ ntuple(identity, Val(N))

@inline Gangway.unwrap(A::PencilArray) = parent(A)

@inline Gangway.shaped_layout(A::PencilArray) =
    Gangway.permute(Gangway.shaped_layout(parent(A)), memory_axes(A))

@inline Gangway.counts_in_order(A::PencilArray{T,N}) where {T,N} =
    memory_axes(A) == ntuple(identity, Val(N))

Gangway.has_any_similar(::PencilArray) = false

end
