# Plans made from the boxes of a global array that each rank has and wants.

"""
    Box(array, first)

An array as a part of a global one, for `Redistribute_init`. `first` is the global index of its first
element: a tuple, a vector or a `CartesianIndex`. Global indices may start anywhere.
"""
struct Box
    array::AbstractArray
    first::Any # checked by Redistribute_init, which can tell the other ranks of a fault

    Box(@nospecialize(array::AbstractArray), @nospecialize(first)) = new(array, first)
end

"The library's `gw_box`."
struct RawBox
    size::UInt32
    axes::Int32
    view::Ptr{View}
    first::NTuple{MAX_AXES,Int64}
end

function box_indices(name::String, @nospecialize(given))
    values = given isa CartesianIndex ? Tuple(given) : given
    values isa Union{Integer,Tuple,AbstractVector} && all(value -> value isa Integer, values) ||
        throw(ArgumentError("$name must be a tuple of integers, not $(repr(given))"))
    length(values) <= MAX_AXES ||
        throw(ArgumentError("$name has $(length(values)) values; a box has at most $MAX_AXES axes"))
    return Int64[value for value in values]
end

raw_box(::Ptr{View}, ::Nothing) = RawBox(sizeof(RawBox), 0, C_NULL, pad(()))

function raw_box(view::Ptr{View}, box::Box)
    first = box_indices("a box's first index", box.first)
    length(first) == ndims(box.array) || throw(ArgumentError(
        "a box's array has $(ndims(box.array)) axes, but its first index is $(repr(box.first))"))
    return RawBox(sizeof(RawBox), length(first), view, ntuple(d -> get(first, d, 0), MAX_AXES))
end

function box_list(name::String, @nospecialize(given))
    given === nothing && return Union{Box,Nothing}[]
    boxes = given isa Union{Tuple,AbstractVector} ? given : (given,)
    all(box -> box isa Union{Box,Nothing}, boxes) || throw(ArgumentError(
        "$name must be a Box, nothing, or a vector of those, not a $(typeof(given))"))
    return Union{Box,Nothing}[box for box in boxes]
end

"""
    Redistribute_init(have, want, comm, [request]; period = 0, allow_holes = false,
                      tag = ANY_TAG) -> plan

Collective. A plan, like that of `Exchange_init`, that fills the `Box` that each rank wants from
those that the ranks have. Either side may be `nothing`, or a vector with a `Box` or `nothing` for
each field. Wanted elements beyond the edge of what the ranks have are left alone, and those that lie
in place aren't touched. No two ranks may have the same element.

- `period`: the global array's length along each axis that is periodic, and 0 along the others.
- `allow_holes`: accept elements within the edges that no rank has, and leave them alone.
"""
function Redistribute_init(have, want, comm, request::AbstractRequest = Request(); period = 0,
    allow_holes = false, tag = ANY_TAG)
    @nospecialize
    refusing(_ -> redistribute_init(have, want, comm, request, period, allow_holes, tag), comm, true)
    return request
end

function redistribute_init(have, want, comm, request, period, allow_holes, tag)
    @nospecialize
    sides = box_list("have", have), box_list("want", want)
    count = maximum(length, sides)
    have === nothing || want === nothing || allequal(length.(sides)) || throw(ArgumentError(
        "have holds $(length(sides[1])) boxes, but want holds $(length(sides[2]))"))
    for (from, to) in zip(sides...)
        from === nothing || to === nothing || check_alike(eltype(from.array), eltype(to.array))
    end
    periods = box_indices("period", period)
    flags = allow_holes::Bool ? GW_BOXES_ALLOW_HOLES : 0
    sends, recvs = (Any[box === nothing ? nothing : with_axes(box.array) for box in boxes]
                    for boxes in sides)
    new_plan(request, sends, recvs, comm) do from, to, via
        had, wanted = map((from, to), sides) do views, boxes
            RawBox[raw_box(views + (i - 1) * sizeof(View), get(boxes, i, nothing)) for i in 1:count]
        end
        @blocking gw_redistribute_init(count, had, wanted, sizeof(RawBox), length(periods), periods,
            flags, lower_tag(tag), Issuing(comm), via.request)
    end
end
