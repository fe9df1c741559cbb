# MPI.jl's interface, on three ranks or more.

include("support.jl")
import Gangway as MPI
using Gangway: UBuffer, VBuffer, IN_PLACE, Status

const world, rank, ranks, before, after = start()

include("calls/communicators.jl")
include("calls/pointtopoint.jl")
include("calls/collectives.jl")
include("calls/neighbours.jl")
include("calls/types.jl")
include("calls/bad_input.jl")

finish()
