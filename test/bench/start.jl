# Usage: start.jl ROW SIDE
# One sample of loading a package, starting MPI and a first allreduce. Julia's own start is left out.
const START = time_ns()
if ARGS[2] == "gangway"
    import Gangway as Package
else
    import MPI as Package
end
Package.Init()
const RESULT = [Package.Comm_rank(Package.COMM_WORLD) + 1.0]
Package.Allreduce!(RESULT, +, Package.COMM_WORLD)
const SECONDS = [(time_ns() - START) / 1e9]

RESULT == [3] || error("the result is $RESULT, not [3.0]")
Package.Allreduce!(SECONDS, max, Package.COMM_WORLD)
Package.Comm_rank(Package.COMM_WORLD) == 0 && println("time $(ARGS[1]) $(ARGS[2]) $(SECONDS[1])")
