"As much of MPI.jl as Gangway's extension and its test use, for the ABI of MPICH alone."
module MPI

using Libdl

module API
const MPI_Comm = Cint
const libmpi = "libmpich.so.12"
end

__init__() = dlopen(API.libmpi, RTLD_LAZY | RTLD_GLOBAL)

macro mpi(call)
    call.args[1] = :(API.libmpi.$(call.args[1]))
    return esc(:(@ccall($call::Cint) == 0 || error("an MPI call failed")))
end

for (type, values) in (
    :Comm => (COMM_NULL = 0x04000000, COMM_WORLD = 0x44000000, COMM_SELF = 0x44000001),
    :Op => zip((:MAX, :MIN, :SUM, :PROD, :LAND, :BAND, :LOR, :BOR, :LXOR, :BXOR, :REPLACE), 0x58000000 .+ [1:10; 13]),
    :ThreadLevel => (THREAD_SINGLE = 0, THREAD_FUNNELED = 1, THREAD_SERIALIZED = 2, THREAD_MULTIPLE = 3),
    :Comparison => (IDENT = 0, CONGRUENT = 1, SIMILAR = 2, UNEQUAL = 3),
    :SplitType => (COMM_TYPE_SHARED = 1,),
)
    @eval mutable struct $type
        val::Cint
    end
    @eval Base.:(==)(a::$type, b::$type) = a.val == b.val
    for (name, value) in (values isa NamedTuple ? pairs(values) : values)
        @eval const $name = $type($value)
    end
end

const PROC_NULL, ANY_SOURCE, ANY_TAG = Cint(-1), Cint(-2), Cint(-1)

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

function result(call)
    value = Ref{Cint}()
    call(value)
    return value[]
end

Initialized() = result(flag -> @mpi MPI_Initialized(flag::Ptr{Cint})) != 0
Finalized() = result(flag -> @mpi MPI_Finalized(flag::Ptr{Cint})) != 0
Query_thread() = ThreadLevel(result(level -> @mpi MPI_Query_thread(level::Ptr{Cint})))
Finalize() = @mpi MPI_Finalize()

function Init()
    Initialized() && return
    result(level -> @mpi MPI_Init_thread(C_NULL::Ptr{Cvoid}, C_NULL::Ptr{Cvoid}, 2::Cint, level::Ptr{Cint}))
    run_init_hooks()
end

Comm_rank(comm::Comm) = Int(result(rank -> @mpi MPI_Comm_rank(comm.val::Cint, rank::Ptr{Cint})))
Comm_dup(comm::Comm) = Comm(result(copy -> @mpi MPI_Comm_dup(comm.val::Cint, copy::Ptr{Cint})))

function free(comm::Comm)
    @mpi MPI_Comm_free(Ref(comm.val)::Ptr{Cint})
    comm.val = COMM_NULL.val
end

function Recv!(A::Vector{Int64}, comm::Comm; source)
    int64, ignore = 0x4c00083a, Ptr{Cvoid}(1)
    @mpi MPI_Recv(A::Ptr{Int64}, length(A)::Cint, int64::Cint, source::Cint, ANY_TAG::Cint, comm.val::Cint, ignore::Ptr{Cvoid})
    return A
end

end
