"The stand-in for MPI.jl, for the standard ABI."
module MPI

module API
const MPI_ABI_VERSION = 1
const MPI_Comm = UInt # a pointer, but precompiling would reset those to null
const libmpi = "libmpi_abi.so.1"

struct MPI_Status
    MPI_SOURCE::Cint
    MPI_TAG::Cint
    MPI_ERROR::Cint
    MPI_internal1::Cint
    MPI_internal2::Cint
    MPI_internal3::Cint
    MPI_internal4::Cint
    MPI_internal5::Cint
end

const MPI_STATUS_IGNORE, MPI_REQUEST_NULL, MPI_ERRORS_RETURN = Ref(0), Ref{UInt}(0x180), Ref{UInt}(0x143)

include("../../../../bindings/julia/test/MPI/src/api.jl")
end

const CONSTANTS = (
    :Comm => (COMM_NULL = 0x100, COMM_WORLD = 0x101, COMM_SELF = 0x102),
    :Op => zip((:SUM, :MIN, :MAX, :PROD, :BAND, :BOR, :BXOR, :LAND, :LOR, :LXOR, :REPLACE), [0x21:0x24; 0x28:0x2a; 0x30:0x32; 0x3c]),
    :Datatype => (DATATYPE_NULL = 0x200, BYTE = 0x247, INT64_T = 0x258, DOUBLE = 0x214),
    :ThreadLevel => (THREAD_SINGLE = 0, THREAD_FUNNELED = 1024, THREAD_SERIALIZED = 2048, THREAD_MULTIPLE = 4096),
    :Comparison => (IDENT = 201, CONGRUENT = 202, SIMILAR = 203, UNEQUAL = 204),
    :SplitType => (COMM_TYPE_SHARED = 221,),
)
const PROC_NULL, ANY_SOURCE, ANY_TAG = Cint(-3), Cint(-1), Cint(-2)

include("../../../../bindings/julia/test/MPI/src/common.jl")

end
