# The arithmetic of offsets and strides. A function that finds no strided answer returns `nothing`,
# and passes `nothing` on.

"Where elements lie, in bytes from the start of their memory. The first axis varies fastest."
struct Layout{N}
    offset::Int
    extent::NTuple{N,Int}
    stride::NTuple{N,Int}
end

Base.length(layout::Layout) = prod(layout.extent)
Base.isempty(layout::Layout) = length(layout) == 0

"The same elements in the fewest axes, followed by axes of extent 1."
function merge_axes(layout::Layout{N}) where {N}
    extent, stride = ntuple(_ -> 1, Val(N)), ntuple(_ -> 0, Val(N))
    last = 0
    for (n, step) in zip(layout.extent, layout.stride)
        n == 1 && continue
        if last == 0 || step != extent[last] * stride[last]
            last += 1
            stride = Base.setindex(stride, step, last)
        end
        extent = Base.setindex(extent, extent[last] * n, last)
    end
    return Layout(layout.offset, extent, stride)
end

"The same elements in the same order, with the extents `dims`."
with_shape(::Nothing, ::Dims) = nothing

@inline with_shape(layout::Layout{1}, dims::Dims) =
    Layout(layout.offset, dims, dense_strides(layout.stride[1], dims))

function with_shape(layout::Layout, dims::Dims{N}) where {N}
    stride = ntuple(_ -> 0, Val(N))
    isempty(layout) && return Layout(0, dims, stride)
    merged = merge_axes(layout)
    axis, used = 1, 1
    for (d, n) in enumerate(dims)
        n == 1 && continue
        used == merged.extent[axis] && ((axis, used) = (axis + 1, 1))
        stride = Base.setindex(stride, merged.stride[axis] * used, d)
        used *= n
        merged.extent[axis] % used == 0 || return nothing
    end
    return Layout(layout.offset, dims, stride)
end

@inline dense_strides(::Int, ::Tuple{}) = ()
@inline dense_strides(step::Int, dims::Dims) =
    (step, dense_strides(step * dims[1], Base.tail(dims))...)

"The elements that `indices` select from an array whose axes start at `firsts`."
slice(::Union{Layout,Nothing}, ::Tuple, ::Tuple) = nothing

@inline function slice(
    layout::Layout{N}, indices::NTuple{N,Union{Integer,AbstractRange{<:Integer}}}, firsts::Dims{N},
) where {N}
    skipped = map(*, map(-, map(Int ∘ first, indices), firsts), layout.stride)
    stride = map(*, map(index -> index isa Integer ? 1 : Int(step(index)), indices), layout.stride)
    return Layout(+(layout.offset, skipped...), map(Int ∘ length, indices), stride)
end

permute(::Nothing, ::Dims) = nothing
@inline permute(layout::Layout, order::Dims) =
    Layout(layout.offset, map(d -> layout.extent[d], order), map(d -> layout.stride[d], order))

"The same bytes, cut into elements of size `to` instead of `from`."
recut(::Nothing, ::Int, ::Int) = nothing

function recut(layout::Layout, from::Int, to::Int)
    bytes = merge_axes(Layout(layout.offset, (from, layout.extent...), (1, layout.stride...)))
    (to == 1 || isempty(bytes)) && return bytes
    bytes.stride[1] == 1 && bytes.extent[1] % to == 0 || return nothing
    return Layout(bytes.offset, Base.setindex(bytes.extent, bytes.extent[1] ÷ to, 1),
        Base.setindex(bytes.stride, to, 1))
end

"The first `count` elements."
prefix(::Nothing, ::Int) = nothing
@inline prefix(layout::Layout{1}, count::Int) = Layout(layout.offset, (count,), layout.stride)

function prefix(layout::Layout{N}, count::Int) where {N}
    count == length(layout) && return layout
    merged = merge_axes(layout)
    extent, left = merged.extent, count
    for (axis, n) in enumerate(merged.extent)
        left <= n || left % n == 0 || return nothing
        extent = Base.setindex(extent, min(left, n), axis)
        left = max(left ÷ n, 1)
    end
    return Layout(merged.offset, extent, merged.stride)
end

"The same elements in at most `M` axes."
limit_axes(::Nothing, ::Val) = nothing

@inline function limit_axes(layout::Layout{N}, ::Val{M}) where {N,M}
    N <= M && return layout
    merged = merge_axes(layout)
    kept = permute(merged, ntuple(identity, Val(M)))
    return length(kept) == length(merged) ? kept : nothing
end
