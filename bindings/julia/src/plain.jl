# The library's plain protocol, for the layer under MPI.jl in ext/mpi. The layer makes MPI's own call
# on the wires that it gets here.

const ACCELERATED = Ref{Union{Bool,Nothing}}(nothing) # `nothing` leaves it to the preference

"""
    accelerate_mpi!(enabled = true)

From now on, MPI.jl's own calls on GPU arrays and their views go through Gangway, and so work on any
MPI. They follow the arrays' streams, and keep the arrays alive. Calls on host arrays are untouched,
and other ranks need not do the same.

It may be called before MPI.jl is loaded or initialised. The preference `accelerate_mpi = true` has
the same effect. It throws if Gangway doesn't know that version of MPI.jl.
"""
function accelerate_mpi!(enabled::Bool = true)
    before, ACCELERATED[] = ACCELERATED[], enabled
    try
        run_hooks(HOOKS.layer)
    catch
        ACCELERATED[] = before
        rethrow()
    end
    return nothing
end

function wants_acceleration()
    ACCELERATED[] === nothing || return ACCELERATED[]::Bool
    preferred = get(Base.get_preferences(Base.PkgId(Gangway).uuid), "accelerate_mpi", false)
    preferred isa Bool ||
        error("Gangway's preference accelerate_mpi must be true or false, not $(repr(preferred))")
    return preferred
end

"The library's `gw_block`."
struct RawBlock
    view::Int64
    first::Int64
    bytes::Int64
end

"The library's `gw_items`."
struct RawItems
    offset::Int64
    count::Int64
    datatype::UInt64
    idle::Int64
end

"The library's `gw_side`."
struct RawSide
    size::UInt32
    displaced::Int32
    views::Ptr{View}
    view_count::Int64
    view_size::Int64
    blocks::Ptr{RawBlock}
    block_count::Int64
    items::Ptr{RawItems}
    item_count::Int64
end

"The library's `gw_wires`."
struct Wires
    size::UInt32
    as_given::Int32
    send_route::Int32
    recv_route::Int32
    send::Ptr{Cvoid}
    recv::Ptr{Cvoid}
    send_bytes::Int64
    recv_bytes::Int64
end

"What a call reads or writes: blocks of the elements of `view`, or MPI's items from its start."
mutable struct Side
    const view::View # first, so that the side's address is the view's
    const shares::Union{Vector{RawBlock},Vector{RawItems}}
    raw::RawSide

    Side(view::View, shares) = new(view, shares)
end

Base.cconvert(::Type{Ptr{Cvoid}}, side::Side) = side

function Base.unsafe_convert(::Type{Ptr{Cvoid}}, side::Side)
    place, shares = pointer_from_objref(side), side.shares
    list = (pointer(shares), length(shares))
    blocks, items = shares isa Vector{RawBlock} ? (list, (C_NULL, 0)) : ((C_NULL, 0), list)
    side.raw = RawSide(sizeof(RawSide), 0, place, 1, sizeof(View), blocks..., items...)
    return place + fieldoffset(Side, 3)
end

"A call of the plain protocol. It keeps `memories`, from `retain`, until `close_plain`."
mutable struct Plain
    const persistent::Bool
    const memories::Tuple{Any,Any}
    handle::Handle
    active::Bool
end

function plain_stream(plain::Plain)
    stream = choose_stream(Blocking(nothing, nothing), plain.memories)
    await_kernels(stream; advance = false)
    return stream
end

"A new `Plain` on the memory of `holders`, and its `Wires`. It has begun, unless it is `persistent`."
function open_plain(name::String, kind::Int32, flags::Int32, send::Union{Side,Nothing},
    recv::Union{Side,Nothing}, @nospecialize(holders::Tuple{Any,Any}), persistent::Bool)
    plain = Plain(persistent, (retain(holders[1]), retain(holders[2])), NULL, false)
    wires, made = Ref(Wires(sizeof(Wires), 0, 0, 0, C_NULL, C_NULL, 0, 0)), Ref(NULL)
    from, to = something(send, C_NULL), something(recv, C_NULL)
    try
        if persistent
            @waiting gw_plain_init(name, kind, flags, from, to, wires, made)
        else
            after = plain_stream(plain)
            stream = stream_pointer(after)::Stream
            GC.@preserve after @waiting gw_plain_begin(name, kind, flags, from, to, stream, wires,
                made)
        end
    catch
        close_plain(plain)
        rethrow()
    end
    plain.handle, plain.active = made[], !persistent
    return plain, wires[]
end

function start_plain(plain::Plain)
    after = plain_stream(plain)
    GC.@preserve after @waiting gw_plain_start(plain.handle, stream_pointer(after)::Stream)
    plain.active = true
    return nothing
end

"Once MPI has finished: deliver the first `bytes` that were received."
function end_plain(plain::Plain, bytes::Int64)
    plain.active || return nothing
    handle, plain.active = plain.handle, false
    plain.persistent || (plain.handle = NULL)
    @waiting gw_plain_end(handle, bytes)
end

"Once MPI has finished, also in a finalizer."
function close_plain(plain::Plain)
    release(plain.handle)
    plain.handle, plain.active = NULL, false
    return foreach(let_go, plain.memories)
end

"The C handle of a datatype that has the elements of `datatype` and no gaps."
wire_datatype(datatype::UInt64) =
    output(dense -> @waiting(gw_wire_datatype(datatype, dense, Ref{Int64}())), UInt64)
