"As much of MPI.jl as Gangway's extension and its test use, for the ABI of MPICH."
module MPI

module API
const MPI_Comm = Cint
const libmpi = "libmpich.so.12"
end

const CONSTANTS = (
    :Comm => (COMM_NULL = 0x04000000, COMM_WORLD = 0x44000000, COMM_SELF = 0x44000001),
    :Op => zip((:MAX, :MIN, :SUM, :PROD, :LAND, :BAND, :LOR, :BOR, :LXOR, :BXOR, :REPLACE), 0x58000000 .+ [1:10; 13]),
    :ThreadLevel => (THREAD_SINGLE = 0, THREAD_FUNNELED = 1, THREAD_SERIALIZED = 2, THREAD_MULTIPLE = 3),
    :Comparison => (IDENT = 0, CONGRUENT = 1, SIMILAR = 2, UNEQUAL = 3),
    :SplitType => (COMM_TYPE_SHARED = 1,),
)
const PROC_NULL, ANY_SOURCE, ANY_TAG = Cint(-1), Cint(-2), Cint(-1)
const INT64_T, STATUS_IGNORE = 0x4c00083a, Ptr{Cvoid}(1)

include("common.jl")

end
