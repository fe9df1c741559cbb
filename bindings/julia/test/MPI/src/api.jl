# MPI's C functions, with untyped parameters as in MPI.jl. All handles have the type of a communicator.

for kind in (:Datatype, :Op, :Request, :Win)
    @eval const $(Symbol(:MPI_, kind)) = MPI_Comm
end

const MPI_Aint, MPI_Count = Int, Int64

primitive type MPIPtr 64 end

struct MPIError <: Exception
    code::Cint
end

# Constants that are pointers are kept as numbers, because precompiling would reset them to null.
Base.cconvert(::Type{MPIPtr}, address::Union{Int,Ptr}) = reinterpret(MPIPtr, address)
Base.cconvert(::Type{MPIPtr}, ::Nothing) = reinterpret(MPIPtr, 0)
Base.cconvert(::Type{MPIPtr}, A::AbstractArray) = A
Base.unsafe_convert(::Type{MPIPtr}, A::AbstractArray) = reinterpret(MPIPtr, pointer(A))
Base.unsafe_convert(::Type{Ptr{MPI_Status}}, address::Int) = Ptr{MPI_Status}(address)

# A letter for each parameter. Capitals are pointers.
const PARAMETERS = Dict('B' => MPIPtr, 'i' => Cint, 'I' => Ptr{Cint}, 'l' => Int, 'L' => Ptr{Int},
    'h' => MPI_Comm, 'H' => Ptr{MPI_Comm}, 'S' => Ptr{MPI_Status}, 'F' => Ptr{Cvoid})

function define(name, letters, arguments = [Symbol(:argument, i) for i in eachindex(letters)])
    name = Symbol(:MPI_, name)
    @eval function $name($(arguments...))
        code = ccall(($(QuoteNode(name)), libmpi), Cint, ($([PARAMETERS[c] for c in letters]...),), $(arguments...))
        return code == 0 || throw(MPIError(code))
    end
end

for (name, letters) in pairs((
    Initialized = "I", Finalized = "I", Init_thread = "FFiI", Query_thread = "I", Finalize = "", Error_class = "iI",
    Comm_rank = "hI", Comm_size = "hI", Comm_dup = "hH", Comm_free = "H", Comm_test_inter = "hI",
    Comm_remote_size = "hI", Comm_set_errhandler = "hh", Intercomm_create = "hihiiH", Cart_create = "hiIIiH",
    Type_vector = "iiihH", Type_create_resized = "hllH", Type_commit = "H", Type_free = "H", Type_size = "hI",
    Type_get_extent = "hLL", Op_create = "FiH", Op_commutative = "hI", Barrier = "h",
    Get_elements_x = "ShL", Test_cancelled = "SI", Status_set_elements_x = "Shl", Status_set_cancelled = "Si",
    Send = "Bihiih", Isend = "BihiihH", Send_init = "BihiihH", Recv = "BihiihS", Irecv = "BihiihH",
    Recv_init = "BihiihH", Sendrecv = "BihiiBihiihS", Sendrecv_replace = "BihiiiihS",
    Wait = "HS", Test = "HIS", Waitall = "iHS", Testall = "iHIS", Waitany = "iHIS", Testany = "iHIIS",
    Waitsome = "iHIIS", Testsome = "iHIIS", Request_get_status = "hIS", Request_free = "H", Cancel = "H",
    Start = "H", Startall = "iH", Allreduce_init = "BBihhhhH", Type_contiguous = "ihH",
    Isendrecv = "BihiiBihiihH", Isendrecv_replace = "BihiiiihH", Reduce_local = "BBihh"))
    define(name, letters)
end

# The layer tells by their parameters' names that these take buffers.
define(:Put, "Bihilihh", [:origin_addr, :origin_count, :origin_datatype, :rank, :disp, :count, :target_datatype, :win])
define(:Pack, "BihBiIh", [:inbuf, :incount, :datatype, :outbuf, :outsize, :position, :comm])

for (name, letters) in pairs((
    Bcast = "Bihih", Gather = "BihBihih", Gatherv = "BihBIIhih", Scatter = "BihBihih", Scatterv = "BIIhBihih",
    Allgather = "BihBihh", Allgatherv = "BihBIIhh", Alltoall = "BihBihh", Alltoallv = "BIIhBIIhh",
    Neighbor_allgather = "BihBihh", Neighbor_allgatherv = "BihBIIhh", Neighbor_alltoall = "BihBihh",
    Neighbor_alltoallv = "BIIhBIIhh", Reduce = "BBihhih", Allreduce = "BBihhh", Scan = "BBihhh", Exscan = "BBihhh",
    Reduce_scatter = "BBIhhh", Reduce_scatter_block = "BBihhh"))
    define(name, letters)
    define("I" * lowercase(string(name)), letters * "H")
end
