"As much of MPI.jl as Gangway's extension and its tests use, for the ABI of MPICH."
module MPI

module API
const MPI_Comm = Cint
const libmpi = "libmpich.so.12"

struct MPI_Status
    _private0::Cint
    _private1::Cint
    MPI_SOURCE::Cint
    MPI_TAG::Cint
    MPI_ERROR::Cint
end

const MPI_IN_PLACE, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE = Ref(-1), Ref(1), Ref(1)
const MPI_REQUEST_NULL, MPI_INFO_NULL = Ref{Cint}(0x2c000000), Ref{Cint}(0x1c000000)
const MPI_ROOT, MPI_ERRORS_RETURN = Ref{Cint}(-3), Ref{Cint}(0x54000001)
const MPI_ERR_TRUNCATE = Ref{Cint}(14)
const MPI_ERR_OTHER, MPI_ERR_IN_STATUS, MPI_ERR_PENDING = Ref{Cint}(15), Ref{Cint}(17), Ref{Cint}(18)

include("api.jl")
end

const CONSTANTS = (
    :Comm => (COMM_NULL = 0x04000000, COMM_WORLD = 0x44000000, COMM_SELF = 0x44000001),
    :Op => zip((:MAX, :MIN, :SUM, :PROD, :LAND, :BAND, :LOR, :BOR, :LXOR, :BXOR, :REPLACE), 0x58000000 .+ [1:10; 13]),
    :Datatype => (DATATYPE_NULL = 0x0c000000, BYTE = 0x4c00010d, INT64_T = 0x4c00083a, DOUBLE = 0x4c00080b),
    :ThreadLevel => (THREAD_SINGLE = 0, THREAD_FUNNELED = 1, THREAD_SERIALIZED = 2, THREAD_MULTIPLE = 3),
    :Comparison => (IDENT = 0, CONGRUENT = 1, SIMILAR = 2, UNEQUAL = 3),
    :SplitType => (COMM_TYPE_SHARED = 1,),
)
const PROC_NULL, ANY_SOURCE, ANY_TAG = Cint(-1), Cint(-2), Cint(-1)

include("common.jl")

end
