# MPI.jl's own calls on GPU arrays, on three ranks. The argument says what turns the layer on: a `call`
# or the `preference`. It runs on the stand-in beside it, or on the real MPI.jl if that is on the load
# path instead.

include("support.jl")
import MPI
using MPI: API

MPI.Init(threadlevel = MPI.THREAD_MULTIPLE)

const comm = MPI.COMM_WORLD
const rank, ranks = MPI.Comm_rank(comm), 3
const before, after = mod(rank - 1, ranks), mod(rank + 1, ranks)
const INT, IGNORE = MPI.Datatype(Int), API.MPI_STATUS_IGNORE[]
const NEEDS_MPI_JL = isdefined(MPI, :IS_STAND_IN) ? "MPI.jl is not installed" : nothing

test("the layer is off until it is asked for, and has_rocm says so") do
    @check haskey(ENV, "JULIA_MPI_HAS_ROCM") == (ARGS[1] == "preference")
    ARGS[1] == "call" && Gangway.accelerate_mpi!()
    @check MPI.has_rocm()
end

test("calls on host arrays don't reach Gangway") do
    total = [rank]
    API.MPI_Allreduce(MPI.IN_PLACE, total, 1, INT, MPI.SUM, comm)
    @check total == [3] && !Gangway.isloaded()
end

Gangway.Init()

"A committed datatype that `create` writes to its argument. It lasts until MPI ends."
function datatype(create)
    made = Ref{API.MPI_Datatype}()
    create(made)
    API.MPI_Type_commit(made)
    MPI.add_finalize_hook!(() -> API.MPI_Type_free(made))
    return MPI.Datatype(made[])
end

include("layer/collectives.jl")
include("layer/messages.jl")
include("layer/package.jl")

push!(unprinted, "1..$(reported[])\n")
print_lines()
MPI.Finalize()
exit(Int(failed[]))
