# Halos: plans for fields on a Cartesian grid, and the call that needs none.

const HALO_AXES = Int(GW_HALO_AXES)

const FIELD_DEFAULTS = (width = 1, overlap = nothing, stagger = 0, layers = nothing,
    grid_size = nothing, first_axis = 1, array_axes = nothing)

"""
    HaloField(array; width, overlap, stagger, layers, grid_size, first_axis, array_axes)

An array for `Halo_init` or `Update_halo!`, with its own values for some of their keywords.
"""
struct HaloField{A<:AbstractArray,O<:NamedTuple}
    array::A
    options::O

    @inline function HaloField(array::A; options...) where {A<:AbstractArray}
        ndims(array) <= MAX_AXES ||
            throw(ArgumentError("a field has at most $MAX_AXES axes, not $(ndims(array))"))
        own = known_options(NamedTuple(options))
        return new{A,typeof(own)}(array, own)
    end
end

HaloField(field::HaloField) = field
HaloField(other) =
    throw(ArgumentError("expected an array or a HaloField, but got a $(typeof(other))"))

@inline function known_options(options::NamedTuple)
    unknown = Base.structdiff(options, FIELD_DEFAULTS)
    isempty(unknown) || throw(ArgumentError(
        "a field takes $(join(keys(FIELD_DEFAULTS), ", ", " and ")), not $(first(keys(unknown)))"))
    return options
end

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

@noinline wrong_length(name::Symbol, count::Int, grid_axes::Int) =
    throw(ArgumentError("$name has $count values, but the grid has $grid_axes axes"))

"One value for each of the grid's axes, from as many or from one for all."
@inline function per_axis(name::Symbol, given, grid_axes::Int, lower::F = Int64) where {F}
    given isa Integer || length(given) == grid_axes || wrong_length(name, length(given), grid_axes)
    return ntuple(Val(HALO_AXES)) do g
        g > grid_axes ? Int64(0) : lower(given isa Integer ? given : given[g])
    end
end

@inline per_axis(::Symbol, ::Nothing, ::Int, _ = Int64) = ntuple(_ -> Int64(0), Val(HALO_AXES))

@inline lower_axis(::Nothing) = Int64(GW_UNDEFINED)
@inline lower_axis(axis::Integer) = axis >= 1 ? Int64(axis - 1) : no_such_axis(axis)

@noinline no_such_axis(axis) = throw(ArgumentError("there is no axis $axis: axes count from 1"))

@noinline small_overlap(g::Int, overlap::Int64, width::Int64) = throw(ArgumentError("""
    along axis $g the overlap with its stagger is $overlap; it must be at least twice the width, \
    $width"""))

"`options` are those of the call. The library takes 0 for its defaults, so none may get through."
@inline function raw_field(view::Ptr{View}, field::HaloField, options, flags::Int32, grid_axes::Int)
    usual = merge(FIELD_DEFAULTS, options)
    if haskey(field.options, :first_axis) || haskey(field.options, :array_axes)
        usual = merge(usual, (first_axis = 1, array_axes = nothing))
    end
    own = merge(usual, field.options)
    layers = per_axis(:layers, own.layers, grid_axes)
    width = map(layers, per_axis(:width, own.width, grid_axes)) do layers, width
        own.layers !== nothing && layers == 0 ? Int64(0) : width
    end
    overlap = per_axis(:stagger, own.stagger, grid_axes) .+
              (own.overlap === nothing ? 2 .* width : per_axis(:overlap, own.overlap, grid_axes))
    for g in 1:HALO_AXES
        isodd(flags >> (g - 1)) && overlap[g] < 2width[g] > 0 && small_overlap(g, overlap[g], width[g])
    end
    own.first_axis >= 1 ||
        throw(ArgumentError("first_axis is $(own.first_axis), but axes count from 1"))
    return RawField(sizeof(RawField), own.first_axis - 1, view, width, overlap, layers,
        per_axis(:grid_size, own.grid_size, grid_axes), own.array_axes !== nothing,
        per_axis(:array_axes, own.array_axes, grid_axes, lower_axis))
end

@noinline too_many_axes(grid_axes::Int) =
    throw(ArgumentError("the grid has $grid_axes axes, but a halo has at most $HALO_AXES"))

@noinline not_grid_axes(axes, grid_axes::Int) =
    throw(ArgumentError("axes is $axes, but the grid has axes 1 to $grid_axes"))

@inline function halo_flags(axes, corners::Bool, grid_axes::Int)
    grid_axes <= HALO_AXES || too_many_axes(grid_axes)
    flags = corners ? Int32(GW_HALO_CORNERS) : Int32(0)
    for g in something(axes, 1:grid_axes)
        1 <= g <= grid_axes || not_grid_axes(axes, grid_axes)
        flags |= Int32(1) << (Int(g) - 1)
    end
    return flags
end

@inline is_several(given) = given isa Tuple || (given isa AbstractVector && !isbitstype(eltype(given)))

"""
    Halo_init(fields, grid, [request]; width = 1, overlap = 2width, stagger = 0, layers = width,
              grid_size, first_axis = 1, array_axes, axes = all, corners = false,
              tag = ANY_TAG) -> plan

Collective. A plan, like that of `Exchange_init`, that fills the halos of `fields` from the
neighbours in a Cartesian communicator of 1 to 3 axes. Halos at the grid's edge are left alone, and
so are axes of the grid that a field lacks.

`fields` is an array with its halos, a `HaloField`, or a tuple or vector of those.

- `width`: the cells of halo at each end; 0 for none.
- `overlap`: the cells that neighbours have in common, halos included.
- `stagger`: added to `overlap`; 1 along an axis on which the array is one longer, as for faces.
- `layers`: fill only so many of the halo's cells, the innermost.
- `grid_size`: the local size of an array that is not staggered, halos included. Each field's stagger
  then follows from its own size. It has no halo where its overlap falls below twice the width.
- `first_axis`: the array's axis that the grid's first axis splits. Further axes travel whole.
- `array_axes`: instead, the array's axis for each of the grid's, or `nothing` for one that it lacks.
- `axes`: the grid's axes to exchange, from 1.
- `corners`: also fill what lies in the halos of two or three axes.

The first five are one number, or one for each axis of the grid.
"""
function Halo_init(given, grid, request::AbstractRequest = Request(); width = 1, overlap = nothing,
    stagger = 0, layers = nothing, grid_size = nothing, first_axis::Integer = 1, array_axes = nothing,
    axes = nothing, corners::Bool = false, tag::Integer = ANY_TAG)
    @nospecialize
    options = (; width, overlap, stagger, layers, grid_size, first_axis, array_axes)
    refusing(_ -> halo_init(given, grid, request, options, axes, corners, tag), grid, true)
    return request
end

function halo_init(given, grid, request, options, axes, corners, tag)
    @nospecialize
    grid_axes = Cartdim_get(grid)
    flags = halo_flags(axes, corners, grid_axes)
    fields = HaloField[HaloField(field) for field in (is_several(given) ? given : (given,))]
    arrays = Any[with_axes(field.array) for field in fields]
    new_plan(request, arrays, arrays, grid) do _, views, via
        raw = RawField[raw_field(view_at(views, i, field), field, options, flags, grid_axes)
                       for (i, field) in enumerate(fields)]
        @blocking gw_halo_init(length(raw), raw, sizeof(RawField), flags, lower_tag(tag),
            Issuing(grid), via.request)
    end
end

"""
    Update_halo!(grid, fields...; keywords..., stream)

Collective and blocking. Fill the halos of `fields`, which are arrays or `HaloField`s, with the
keywords of `Halo_init`. `grid` keeps the plans for the last 32 kinds of call, and no array.
"""
@inline function Update_halo!(grid, given::Vararg{Any,N}; width = 1, overlap = nothing, stagger = 0,
    layers = nothing, grid_size = nothing, first_axis = 1, array_axes = nothing, axes = nothing,
    corners = false, stream = nothing) where {N}
    options = (; width, overlap, stagger, layers, grid_size, first_axis, array_axes)
    refusing(grid, true) do comm
        @inline
        fields = N == 1 && is_several(given[1]) ? Tuple(given[1]) : given
        update_halo(comm, map(HaloField, fields), options, axes, corners, stream)
    end
    return nothing
end

@inline function field_view(field::HaloField)
    view = describe(with_axes(field.array))
    return view === nothing ? not_a_field(field.array) : view
end

@noinline not_a_field(@nospecialize(A)) = throw(ArgumentError("""
    a field's elements must lie in memory at fixed strides, unlike those of a $(typeof(A)); pass a \
    copy, or $(remedy(A))"""))

@inline function update_halo(grid::Comm, fields::NTuple{N,HaloField}, options, axes, corners,
    stream) where {N}
    grid_axes = Cartdim_get(grid)
    flags = halo_flags(axes, corners, grid_axes)
    holders = map(field -> root(field.array), fields)
    views, raw = Ref{NTuple{N,View}}(), Ref{NTuple{N,RawField}}()
    after = choose_stream(Blocking(stream, nothing), holders)
    GC.@preserve views raw holders after begin
        list = Ptr{RawField}(pointer_from_objref(raw))
        first_view = Ptr{View}(pointer_from_objref(views))
        map(fields, ntuple(identity, Val(N))) do field, i
            @inline
            view = store!(view_at(first_view, i, field), field_view(field))
            unsafe_store!(list, raw_field(view, field, options, flags, grid_axes), i)
        end
        lowered = stream_pointer(after)
        await_kernels(after)
        @waiting gw_halo_update(N, list, sizeof(RawField), flags, Issuing(grid), lowered)
    end
    collect_owners()
    return check_kernels_on(after)
end
