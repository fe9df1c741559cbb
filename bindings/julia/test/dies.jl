# Rank 1 throws while rank 0 waits for it.

import Gangway as MPI

MPI.Init()
MPI.Comm_rank(MPI.COMM_WORLD) == 1 && error("the solver diverged")
MPI.Barrier(MPI.COMM_WORLD)
println("the barrier was passed")
