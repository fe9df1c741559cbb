# Nonblocking, persistent and enqueued calls and plans, on two ranks with a progress thread.

include("support.jl")
import Gangway as MPI
using Gangway: HaloField, Link, Status, VBuffer

const world, rank, _, peer, _ = start(exclusive = true)

test_streams(body, name) = test_device(body, name; skip = NEEDS_SIM)

include("modes/operations.jl")
include("modes/streams.jl")
include("modes/plans.jl")
include("modes/halos.jl")
include("modes/boxes.jl")
include("modes/lists.jl")
include("modes/bad_input.jl")

finish()
