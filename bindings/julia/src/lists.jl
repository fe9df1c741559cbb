# A link's side that is a view by a list of indices, such as `view(A, :, indices)`.

"`list` counts, from `origin`, through `axes` axes of `array` that follow its first `skipped`."
struct Selection
    array::AbstractArray
    list::AbstractArray
    skipped::Int
    axes::Int
    origin::Int
end

"The library's `gw_indices`."
struct RawIndices
    size::UInt32
    first_axis::Int32
    axes::Int64
    origin::Int64
    list::Ptr{View}
    stream::Stream
end

is_list(@nospecialize(index)) = !(index isa Union{Integer,AbstractRange{<:Integer}})

"`data` as a `Selection` if it is such a view, and otherwise `data` itself."
select_listed(@nospecialize(data)) = data

function select_listed(@nospecialize(data::SubArray))
    outer, indices = parent(data), flatten_indices(parentindices(data)...)
    axis = findfirst(is_list, indices)
    axis === nothing && return data
    list = indices[axis]
    if count(is_list, indices) > 1 || !(eltype(list) <: Base.BitInteger64)
        return select_linearly(outer, linear_list(outer, indices))
    end
    list = describable(list; receives = false)
    length(indices) == 1 && outer isa Base.ReshapedArray && return select_linearly(outer, contents(list))
    whole = map(index -> is_list(index) ? Colon() : index isa Integer ? (index:index) : index, indices)
    array = with_axes(view(outer, whole...))
    return Selection(array, contents(list), axis - 1, 1, first(axes(outer, axis)))
end

"Several lists, or Cartesian indices, as the numbers of the elements that they select."
function linear_list(@nospecialize(outer), @nospecialize(indices))
    on_host = map(index -> is_list(index) && ondevice(root(index)) ? Array(index) : index, indices)
    numbers = LinearIndices(axes(outer))
    return Int[number - first(numbers) + 1 for number in view(numbers, on_host...)]
end

# The elements of a reshaped view need not lie at one stride, but those of the view itself do.
function select_linearly(@nospecialize(outer), @nospecialize(list))
    array = outer isa Base.ReshapedArray && counts_in_order(parent(outer)) ? parent(outer) : outer
    return Selection(with_axes(array), list, 0, ndims(array), 1)
end

array_of(@nospecialize(side)) = side isa Selection ? side.array : side

function check_selection(@nospecialize(side))
    side isa Selection || return nothing
    view = describe(side.array)
    view === nothing && not_strided(side.array)
    view.axes == ndims(side.array) || throw(ArgumentError(
        "an array with a list of indices can't have as many as $(ndims(side.array)) axes"))
    return nothing
end

"Run `call` on a pointer to the `gw_indices` of each of `sides`, which is null if it has none."
function with_indices(call::F, sides::Vector{Any}) where {F}
    views = View[describe(side isa Selection ? side.list : nothing) for side in sides]
    streams = Any[side isa Selection ? follow_launches(pending_stream(root(side.list))) : nothing
                  for side in sides]
    foreach(stream -> stream === nothing || await_kernels(stream), streams)
    raw = Vector{RawIndices}(undef, length(sides))
    GC.@preserve sides views streams raw begin
        pointers = map(eachindex(sides)) do i
            side = sides[i]
            side isa Selection || return Ptr{RawIndices}(0)
            raw[i] = RawIndices(sizeof(RawIndices), side.skipped, side.axes, side.origin,
                pointer(views, i), stream_pointer(streams[i]))
            return pointer(raw, i)
        end
        return call(pointers)
    end
end

"The library's handle for the `op` of a plan, which must stand for a built-in operator."
function plan_operator(@nospecialize(given))
    op = native(given)
    standard = op isa BuiltinOp ? op : builtin(op isa UserOp ? op.f : op)
    standard === nothing && throw(ArgumentError(
        "a plan combines only with a built-in operator, such as + or max, and not with $op"))
    return op_handle(standard)
end
