# What the stand-ins for each ABI share. In both, all handles have the type of a communicator.

using Libdl

__init__() = dlopen(API.libmpi, RTLD_LAZY | RTLD_GLOBAL)

macro mpi(call)
    call.args[1] = :(API.libmpi.$(call.args[1]))
    return esc(:(@ccall($call::Cint) == 0 || error("an MPI call failed")))
end

for (type, values) in CONSTANTS
    @eval mutable struct $type
        val::$(type in (:Comm, :Op) ? API.MPI_Comm : Cint)
    end
    @eval Base.:(==)(a::$type, b::$type) = a.val == b.val
    for (name, value) in (values isa NamedTuple ? pairs(values) : values)
        @eval const $name = $type($value)
    end
end

Base.cconvert(::Type{API.MPI_Comm}, comm::Comm) = comm.val

struct InPlace end
const IN_PLACE = InPlace()

struct Datatype
    of::Any
end

struct Buffer
    data::Any
    count::Cint
    datatype::Datatype
end

struct UBuffer
    data::Any
    count::Cint
    datatype::Datatype
end

struct VBuffer
    data::Any
    counts::Vector{Cint}
    displs::Vector{Cint}
    datatype::Datatype
end

Buffer(A::Array) = Buffer(A, length(A), Datatype(eltype(A)))
Buffer(A::SubArray) = Buffer(A, 1, Datatype(:derived))
UBuffer(A, count) = UBuffer(A, count, Datatype(eltype(A)))
VBuffer(A, counts) = VBuffer(A, counts, cumsum(counts) - counts, Datatype(eltype(A)))

const mpi_init_hooks = Any[() -> nothing]

add_init_hook!(f) = push!(mpi_init_hooks, f)
run_init_hooks() = (foreach(f -> f(), mpi_init_hooks); empty!(mpi_init_hooks))
set_default_error_handler_return() = nothing

function result(call, type = Cint)
    value = Ref{type}()
    call(value)
    return value[]
end

Initialized() = result(flag -> @mpi MPI_Initialized(flag::Ptr{Cint})) != 0
Finalized() = result(flag -> @mpi MPI_Finalized(flag::Ptr{Cint})) != 0
Query_thread() = ThreadLevel(result(level -> @mpi MPI_Query_thread(level::Ptr{Cint})))
Finalize() = @mpi MPI_Finalize()

function Init()
    Initialized() && return
    result(level -> @mpi MPI_Init_thread(C_NULL::Ptr{Cvoid}, C_NULL::Ptr{Cvoid}, THREAD_SERIALIZED.val::Cint, level::Ptr{Cint}))
    run_init_hooks()
end

Comm_rank(comm::Comm) = Int(result(rank -> @mpi MPI_Comm_rank(comm::API.MPI_Comm, rank::Ptr{Cint})))
Comm_dup(comm::Comm) = Comm(result(copy -> @mpi(MPI_Comm_dup(comm::API.MPI_Comm, copy::Ptr{API.MPI_Comm})), API.MPI_Comm))

function free(comm::Comm)
    @mpi MPI_Comm_free(Ref(comm.val)::Ptr{API.MPI_Comm})
    comm.val = COMM_NULL.val
end

function Recv!(A::Vector{Int64}, comm::Comm; source)
    @mpi MPI_Recv(A::Ptr{Int64}, length(A)::Cint, INT64_T::API.MPI_Comm, source::Cint, ANY_TAG::Cint, comm::API.MPI_Comm, STATUS_IGNORE::Ptr{Cvoid})
    return A
end
