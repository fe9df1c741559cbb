# What is left to the collector, and to the exit. Two ranks on MPICH, which has 2048 communicators.

include("support.jl")
import Gangway as MPI

atexit() do
    test(() -> @check(MPI.Allreduce(rank + 1, +, world) == 3), "an exit hook from before Init can communicate")
    push!(unprinted, "1..$(reported[])\n")
    print_lines()
end

const world, rank, _... = start()

test("communicators and plans that are never freed don't use MPI up") do
    A = zeros(4)
    for round in 1:2500
        line = MPI.Cart_sub(MPI.Cart_create(world, (2, 1); periodic = (true, true)), (true, false))
        MPI.Run(MPI.Halo_init(fill!(A, rank + round), line))
        @check A[1] == 1 - rank + round
        @check (@atomic MPI.CENSUS.count) <= 2MPI.LEAST_LIMIT
    end
end

test("nor do they when most of them are in use") do
    kept = [MPI.Comm_dup(MPI.COMM_SELF) for _ in 1:1800]
    foreach(_ -> MPI.Comm_dup(world), 1:600)
    @check MPI.Comm_size(last(kept)) == 1
end
