# Halos: plans for fields on a Cartesian grid, and the call that needs none.

const HALO_AXES = Int(GW_HALO_AXES)

"""
    HaloField(array; width, overlap, stagger, first_axis)

An array for `Halo_init`, with its own values for some of the keywords of that call.
"""
struct HaloField
    array::AbstractArray
    options::NamedTuple

    function HaloField(array::AbstractArray; options...)
        @nospecialize
        unknown = setdiff(keys(options), (:width, :overlap, :stagger, :first_axis))
        isempty(unknown) || throw(ArgumentError(
            "a HaloField takes width, overlap, stagger and first_axis, not $(first(unknown))"))
        ndims(array) <= MAX_AXES ||
            throw(ArgumentError("a field has at most $MAX_AXES axes, not $(ndims(array))"))
        return new(array, NamedTuple(options))
    end
end

HaloField(field::HaloField) = field
HaloField(other) =
    throw(ArgumentError("expected an array or a HaloField, but got a $(typeof(other))"))

"The library's `gw_field`."
struct RawField
    size::UInt32
    first_axis::Int32
    view::Ptr{View}
    width::NTuple{HALO_AXES,Int64}
    overlap::NTuple{HALO_AXES,Int64}
    layers::NTuple{HALO_AXES,Int64}
    grid_size::NTuple{HALO_AXES,Int64}
    mapped::Int32
    axis::NTuple{HALO_AXES,Int32}
end

"One value for each of the grid's axes, from as many or from one for all."
function per_axis(name::Symbol, @nospecialize(given), grid_axes::Int)
    given isa Integer || length(given) == grid_axes || throw(ArgumentError(
        "$name has $(length(given)) values, but the grid has $grid_axes axes"))
    return ntuple(g -> g > grid_axes ? 0 : Int64(given isa Integer ? given : given[g]), HALO_AXES)
end

function raw_field(view::Ptr{View}, @nospecialize(options::NamedTuple), exchanged, grid_axes::Int)
    width = per_axis(:width, options.width, grid_axes)
    overlap = per_axis(:stagger, options.stagger, grid_axes) .+
              (options.overlap === nothing ? 2 .* width :
               per_axis(:overlap, options.overlap, grid_axes))
    for g in exchanged # the library would take an overlap of 0 for its default
        width[g] <= 0 || overlap[g] >= 2width[g] || throw(ArgumentError("""
            along axis $g the overlap with its stagger is $(overlap[g]); it must be at least twice \
            the width, $(width[g])"""))
    end
    options.first_axis >= 1 ||
        throw(ArgumentError("first_axis is $(options.first_axis), but axes count from 1"))
    return RawField(sizeof(RawField), options.first_axis - 1, view, width, overlap, (0, 0, 0),
        (0, 0, 0), 0, (0, 0, 0))
end

# A dense array is described by a single axis, but a permuted one always keeps its own.
with_axes(A::AbstractArray) = PermutedDimsArray(A, ntuple(identity, ndims(A)))

"""
    Halo_init(fields, grid, [request]; width = 1, overlap = 2width, stagger = 0, first_axis = 1,
              axes = all, corners = false, tag = ANY_TAG) -> plan

Collective. A plan, like that of `Exchange_init`, that fills the halos of `fields` from the
neighbours in a Cartesian communicator of 1 to 3 axes. Halos at the grid's edge are left alone.

`fields` is an array with its halos, a `HaloField`, or a tuple or vector of those.

- `width`: the cells of halo at each end; 0 for none.
- `overlap`: the cells that neighbours have in common, halos included.
- `stagger`: added to `overlap`; 1 along an axis on which the array is one longer, as for faces.
- `first_axis`: the array's axis that the grid's first axis splits. Further axes travel whole.
- `axes`: the grid's axes to exchange, from 1.
- `corners`: also fill what lies in the halos of two or three axes.

The first three are one number, or one for each axis of the grid.
"""
function Halo_init(given, grid, request::AbstractRequest = Request(); width = 1, overlap = nothing,
    stagger = 0, first_axis::Integer = 1, axes = 1:Cartdim_get(grid), corners::Bool = false,
    tag::Integer = ANY_TAG)
    @nospecialize
    defaults = (; width, overlap, stagger, first_axis)
    refusing(_ -> halo_init(given, grid, request, defaults, axes, corners, tag), grid, true)
    return request
end

function halo_init(given, grid, request, defaults, axes, corners, tag)
    @nospecialize
    grid_axes = Cartdim_get(grid)
    grid_axes <= HALO_AXES ||
        throw(ArgumentError("the grid has $grid_axes axes, but a halo has at most $HALO_AXES"))
    exchanged = unique(Int[g for g in axes])
    exchanged ⊆ 1:grid_axes ||
        throw(ArgumentError("axes is $axes, but the grid has axes 1 to $grid_axes"))
    flags = sum(g -> 1 << (g - 1), exchanged; init = corners ? Int(GW_HALO_CORNERS) : 0)

    several = given isa Tuple || (given isa AbstractVector && !isbitstype(eltype(given)))
    fields = HaloField[HaloField(field) for field in (several ? given : (given,))]
    arrays = Any[with_axes(field.array) for field in fields]
    new_plan(request, arrays, arrays, grid) do _, views, via
        raw = RawField[raw_field(view_at(views, i, field), merge(defaults, field.options),
            exchanged, grid_axes) for (i, field) in enumerate(fields)]
        @blocking gw_halo_init(length(raw), raw, sizeof(RawField), flags, lower_tag(tag),
            Issuing(grid), via.request)
    end
end
