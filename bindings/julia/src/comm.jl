"""
    Comm

A communicator. With MPI.jl loaded, every call also takes an `MPI.Comm`, and `Comm(::MPI.Comm)` and
`MPI.Comm(::Comm)` convert.
"""
mutable struct Comm
    handle::Handle
    const host::Any # whatever must stay alive for a shared communicator to stay valid
    collectives::Int # how many have reached the library
    rank::Int32      # these two are -1 until `known_shape` has asked
    size::Int32
    axes::Int32      # -1 until `Cartdim_get` has asked

    Comm(handle::Handle, host) = new(handle, host, 0, -1, -1, -1)
end

const COMM_NULL = Comm(NULL, nothing)
const COMM_WORLD = Comm(GW_COMM_WORLD, nothing)
const COMM_SELF = Comm(GW_COMM_SELF, nothing)

Comm(comm::Comm) = comm

# What MPI.jl's programs pass to `API` and to `ccall`, both of which take a `Comm` itself.
@inline Base.getproperty(comm::Comm, name::Symbol) = name === :val ? comm : getfield(comm, name)

Base.:(==)(a::Comm, b::Comm) = a.handle == b.handle
Base.hash(comm::Comm, seed::UInt) = hash(comm.handle, seed)
Base.broadcastable(comm::Comm) = Ref(comm)

"The `Comm` that an argument stands for. The MPI extension adds MPI.jl's."
own_comm(comm::Comm) = comm
own_comm(other) = throw(ArgumentError("expected a communicator, but got a $(typeof(other))"))

@inline handle(comm) = own_comm(comm).handle

"The communicator whose handle `create` writes to its argument."
function new_comm(create::F, host = nothing) where {F}
    make_room()
    return adopt_comm(with_room(() -> output(create, Handle), :GW_ERR_MPI), host)
end

function adopt_comm(created::Handle, host)
    created == NULL && return COMM_NULL
    count_made()
    return finalizer(free, Comm(created, host))
end

"""
    free(comm)
    free(request)
    free(heap)

Release it now, rather than when it is collected. Never communicates. Transfers in flight still
complete, and a heap's arrays stay valid.
"""
function free(comm::Comm)
    (comm === COMM_WORLD || comm === COMM_SELF || comm.handle == NULL) && return nothing
    release(comm.handle)
    count_freed()
    comm.handle = NULL
    return nothing
end

# These are variables because MPIs disagree on them: the MPI extension sets them to MPI.jl's values,
# so that ranks and tags can pass between the two packages. The ranks start with values that no MPI
# has, so that one stored before then keeps its meaning.
const FIRST_ANY_SOURCE, FIRST_PROC_NULL = Int32(-101), Int32(-102)
ANY_SOURCE::Int32 = FIRST_ANY_SOURCE
PROC_NULL::Int32 = FIRST_PROC_NULL
ANY_TAG::Int32 = GW_ANY_TAG

@inline function lower_rank(rank::Integer)
    0 <= rank <= typemax(Int32) && return rank % Int32
    (rank == ANY_SOURCE || rank == FIRST_ANY_SOURCE) && return GW_ANY_SOURCE
    (rank == PROC_NULL || rank == FIRST_PROC_NULL) && return GW_PROC_NULL
    return out_of_range("rank", rank)
end

@inline function lower_tag(tag::Integer)
    0 <= tag <= typemax(Int32) && return tag % Int32
    return tag == ANY_TAG || tag == GW_ANY_TAG ? GW_ANY_TAG : out_of_range("tag", tag)
end

@noinline out_of_range(what::String, value::Integer) =
    throw(ArgumentError("$value is not a $what: they count from 0 and fit in an Int32"))

lift_rank(rank::Int32) =
    rank == GW_ANY_SOURCE ? ANY_SOURCE : rank == GW_PROC_NULL ? PROC_NULL : rank
lift_tag(tag::Int32) = tag == GW_ANY_TAG ? ANY_TAG : tag

"This process's rank in `comm`, from 0."
Comm_rank(comm) = Int(output(rank -> @call(gw_comm_rank(comm, rank)), Int32))

"The number of ranks in `comm`."
Comm_size(comm) = Int(output(size -> @call(gw_comm_size(comm, size)), Int32))

"The `Comm` with its rank and size filled in, for a call that will find out if it is still valid."
@inline function known_shape(comm)
    own = own_comm(comm)
    (own.rank | own.size) < 0 && ((own.rank, own.size) = (Comm_rank(own), Comm_size(own)))
    return own
end

"Collective. A communicator of the same ranks, whose messages stay apart from those of `comm`."
Comm_dup(comm) = new_comm(copy -> @blocking gw_comm_dup(comm, copy))

"Collective. Group the ranks by `color`, ordered by `key`. A color of `nothing` gives `COMM_NULL`."
function Comm_split(comm, color::Union{Integer,Nothing}, key::Integer)
    return new_comm() do part
        @blocking gw_comm_split(comm, something(color, UNDEFINED), key, part)
    end
end

@enum SplitType COMM_TYPE_SHARED

"""
    Comm_split_type(comm, COMM_TYPE_SHARED, key)

Collective. Group the ranks that share a node. A type of `nothing` gives `COMM_NULL`. Keywords are
hints to MPI, and are ignored.
"""
function Comm_split_type(comm, split_type, key::Integer; hints...)
    native(split_type) isa Union{SplitType,Nothing} ||
        throw(ArgumentError("the split type must be COMM_TYPE_SHARED or nothing, not $split_type"))
    node = new_comm() do made
        @blocking gw_comm_split_node(comm, key, made)
    end
    part = Comm_split(node, split_type === nothing ? nothing : 0, key)
    free(node)
    return part
end

const PROTOCOLS = (auto = GW_PROTOCOL_AUTO, rccl = GW_PROTOCOL_RCCL, heap = GW_PROTOCOL_HEAP,
    exchange = GW_PROTOCOL_EXCHANGE, mpi = GW_PROTOCOL_MPI)

"""
    Comm_set_protocol(comm, protocol)

Collective. Use `:rccl`, `:heap`, `:exchange` or `:mpi` for the collectives on `comm` that it
serves, or go back to `:auto`. It is set up now, for the task's GPU. If that fails, every rank gets
the same error and nothing changes. Communicators made from `comm` don't inherit it.
"""
function Comm_set_protocol(comm, protocol::Symbol)
    haskey(PROTOCOLS, protocol) ||
        throw(ArgumentError("the protocol must be one of $(keys(PROTOCOLS)), not :$protocol"))
    await_device()
    use_task_device()
    @waiting gw_comm_set_protocol(comm, PROTOCOLS[protocol])
end

@enum Comparison::Int32 begin
    IDENT = GW_IDENT
    CONGRUENT = GW_CONGRUENT
    SIMILAR = GW_SIMILAR
    UNEQUAL = GW_UNEQUAL
end

"How two communicators relate: `IDENT`, `CONGRUENT`, `SIMILAR` or `UNEQUAL`."
function Comm_compare(a, b)
    return Comparison(output(Int32) do relation
        @waiting gw_comm_compare(a, b, relation)
    end)
end

"The Fortran handle of `comm`, for other libraries. It is valid for as long as `comm` is."
Comm_c2f(comm) = output(id -> @waiting(gw_comm_to_fortran(comm, id)), Int32)

"""
    Comm_f2c(id; duplicate = false, host = nothing)

Adopt a communicator by its Fortran handle. By default it is shared, which is local, and stays its
creator's to free; the result keeps `host` alive. To `duplicate` it is collective.
"""
function Comm_f2c(id::Integer; duplicate::Bool = false, host = nothing)
    duplicate && return new_comm(host) do copy
        @blocking gw_comm_from_fortran(id, GW_ADOPT_DUPLICATE, copy)
    end
    shared = output(comm -> @waiting(gw_comm_from_fortran(id, GW_ADOPT_SHARE, comm)), Handle)
    return adopt_comm(shared, host)
end
