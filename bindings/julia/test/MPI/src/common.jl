# What the stand-ins for each ABI share.

using Libdl
using .API: MPIError

const IS_STAND_IN = true

__init__() = dlopen(API.libmpi, RTLD_LAZY | RTLD_GLOBAL)

const Handle = API.MPI_Comm

for (type, values) in (CONSTANTS..., :Win => ())
    @eval mutable struct $type
        val::$(type in (:Comm, :Op, :Datatype, :Win) ? Handle : Cint)
        fptr::Any

        $type(val::Integer, fptr = nothing) = new(val, fptr)
    end
    @eval Base.:(==)(a::$type, b::$type) = a.val == b.val
    @eval Base.cconvert(::Type{Handle}, object::$type) = object.val
    for (name, value) in (values isa NamedTuple ? pairs(values) : values)
        @eval const $name = $type($value)
    end
end

function result(call, type = Cint)
    value = Ref{type}()
    call(value)
    return value[]
end

# Start-up and communicators

const mpi_init_hooks, mpi_finalize_hooks = Any[() -> nothing], Any[]

add_init_hook!(f) = push!(mpi_init_hooks, f)
add_finalize_hook!(f) = push!(mpi_finalize_hooks, f)
run_init_hooks() = foreach(f -> f(), splice!(mpi_init_hooks, eachindex(mpi_init_hooks)))
run_finalize_hooks() = foreach(f -> f(), splice!(mpi_finalize_hooks, eachindex(mpi_finalize_hooks)))

set_default_error_handler_return() =
    foreach(comm -> API.MPI_Comm_set_errhandler(comm, API.MPI_ERRORS_RETURN[]), (COMM_WORLD, COMM_SELF))

Initialized() = result(API.MPI_Initialized) != 0
Finalized() = result(API.MPI_Finalized) != 0
Query_thread() = ThreadLevel(result(API.MPI_Query_thread))
Finalize() = (run_finalize_hooks(); API.MPI_Finalize())
has_rocm() = get(ENV, "JULIA_MPI_HAS_ROCM", "") == "true"

function Init(; threadlevel = THREAD_SERIALIZED)
    Initialized() && return
    result(level -> API.MPI_Init_thread(C_NULL, C_NULL, threadlevel.val, level))
    run_init_hooks()
    set_default_error_handler_return()
end

Comm_rank(comm::Comm) = Int(result(rank -> API.MPI_Comm_rank(comm, rank)))
Comm_dup(comm::Comm) = Comm(result(copy -> API.MPI_Comm_dup(comm, copy), Handle))

function free(comm::Comm)
    API.MPI_Comm_free(Ref(comm.val))
    comm.val = COMM_NULL.val
end

# Buffers and operators

struct InPlace end
const IN_PLACE = InPlace()

Base.cconvert(::Type{API.MPIPtr}, ::InPlace) = reinterpret(API.MPIPtr, API.MPI_IN_PLACE[])

Datatype(::Type{Int64}) = INT64_T
Datatype(::Type{Float64}) = DOUBLE

struct Buffer
    data::Any
    count::Cint
    datatype::Datatype
end

struct UBuffer
    data::Any
    count::Cint
    nchunks::Int
    datatype::Datatype
end

struct VBuffer
    data::Any
    counts::Vector{Cint}
    displs::Vector{Cint}
    datatype::Datatype
end

struct RBuffer
    senddata::Any
    recvdata::Any
    count::Cint
    datatype::Datatype
end

Buffer(A::DenseArray) = Buffer(A, length(A), Datatype(eltype(A)))
UBuffer(A::AbstractArray, count::Integer) = UBuffer(A, count, length(A) ÷ count, Datatype(eltype(A)))
VBuffer(A::AbstractArray, counts) = VBuffer(A, counts, cumsum(counts) - counts)
VBuffer(A, counts, displs) = VBuffer(A, counts, displs, Datatype(eltype(A)))

function Buffer(A::Base.FastSubArray)
    made = Ref(result(made -> API.MPI_Type_vector(length(A), 1, A.stride1, Datatype(eltype(A)), made), Handle))
    API.MPI_Type_commit(made)
    add_finalize_hook!(() -> API.MPI_Type_free(made))
    return Buffer(A, 1, Datatype(made[]))
end

struct OpWrapper{F,T}
    f::F
end

function (wrapper::OpWrapper{F,T})(from::Ptr{Cvoid}, into::Ptr{Cvoid}, count::Ptr{Cint}, ::Ptr{Cvoid}) where {F,T}
    a, b = (unsafe_wrap(Array, Ptr{T}(place), unsafe_load(count)) for place in (from, into))
    map!(wrapper.f, b, a, b)
    return nothing
end

function Op(f::Function, T::Type; iscommutative = false)
    wrapper = OpWrapper{typeof(f),T}(f)
    fptr = @cfunction($wrapper, Cvoid, (Ptr{Cvoid}, Ptr{Cvoid}, Ptr{Cint}, Ptr{Cvoid}))
    return Op(result(made -> API.MPI_Op_create(fptr, iscommutative, made), Handle), fptr)
end

# Requests and messages

const Status = API.MPI_Status
const STATUS_ZERO = Status(zeros(fieldcount(Status))...)

abstract type AbstractRequest end

mutable struct Request <: AbstractRequest
    val::Handle
end

Request() = finalizer(free, Request(API.MPI_REQUEST_NULL[]))

Base.cconvert(::Type{Handle}, request::Request) = request.val
Base.unsafe_convert(::Type{Ptr{Handle}}, request::Request) = Ptr{Handle}(pointer_from_objref(request))

isnull(request::Request) = request.val == API.MPI_REQUEST_NULL[]
free(request::Request) = isnull(request) || Finalized() || API.MPI_Request_free(request)
Cancel!(request::Request) = API.MPI_Cancel(request)
Start(request::Request) = API.MPI_Start(request)
Wait(request::Request) = API.MPI_Wait(request, API.MPI_STATUS_IGNORE[])
Get_count(status::Status, T::Type) = result(count -> API.MPI_Get_elements_x(Ref(status), Datatype(T), count), Int)

for (name, call, peer) in ((:Isend, :MPI_Isend, :dest), (:Send_init, :MPI_Send_init, :dest),
    (:Irecv!, :MPI_Irecv, :source), (:Recv_init, :MPI_Recv_init, :source))
    @eval function $name(A, comm::Comm; $peer, tag = 0)
        buffer, request = A isa Buffer ? A : Buffer(A), Request()
        API.$call(buffer.data, buffer.count, buffer.datatype, $peer, tag, comm, request)
        return request
    end
end

function Recv!(A, comm::Comm; source, tag = ANY_TAG)
    buffer = Buffer(A)
    API.MPI_Recv(buffer.data, buffer.count, buffer.datatype, source, tag, comm, API.MPI_STATUS_IGNORE[])
    return A
end
