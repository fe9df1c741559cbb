# One rank's arguments are refused by the package, on two ranks that compare their collectives.

include("support.jl")
import Gangway as MPI
using Gangway: IN_PLACE, UBuffer, VBuffer

const world, rank, _, peer, _ = start()
const ring = MPI.Dist_graph_create_adjacent(world, [peer], [peer])

"Only rank 0 is `wrong`. It keeps its own exception, rank 1 is told why, and the next call is right."
function fails_alike(@nospecialize(call), reason, kind = ArgumentError; shared = reason)
    failure = try
        call(rank == 0)
    catch err
        err
    end
    @check failure isa (rank == 0 ? kind : MPI.GangwayError)
    @check_throws (rank == 0 ? reason : shared) throw(failure)
    @check MPI.Allreduce(rank + 1, +, world) == 3
end

run(mode, name, @nospecialize(arguments...)) =
    mode === :blocking ? getglobal(MPI, name)(arguments...) : MPI.Wait(launch(mode, name, arguments...))

one(x) = [x]
two(x) = [x, x]
blocks(x) = VBuffer([x, x], [1, 1])

# Each with the arguments for arrays of the element `x`.
const COLLECTIVES = (
    :Bcast! => x -> (one(x), world), :Gather! => x -> (one(x), two(x), world), :Gatherv! => x -> (one(x), blocks(x), world),
    :Scatter! => x -> (two(x), one(x), world), :Scatterv! => x -> (blocks(x), one(x), world),
    :Allgather! => x -> (one(x), two(x), world), :Allgatherv! => x -> (one(x), blocks(x), world),
    :Alltoall! => x -> (two(x), two(x), world), :Alltoallv! => x -> (blocks(x), blocks(x), world),
    :Alltoallw! => x -> ([one(x), one(x)], [one(x), one(x)], world),
    :Reduce! => x -> (one(x), one(x), +, world), :Allreduce! => x -> (one(x), one(x), +, world),
    :Scan! => x -> (one(x), one(x), +, world), :Exscan! => x -> (one(x), one(x), +, world),
    :Reduce_scatter! => x -> (two(x), one(x), +, world),
    :Neighbor_allgather! => x -> (one(x), one(x), ring), :Neighbor_alltoall! => x -> (one(x), one(x), ring),
    :Neighbor_allgatherv! => x -> (one(x), VBuffer(one(x), [1]), ring),
    :Neighbor_alltoallv! => x -> (VBuffer(one(x), [1]), VBuffer(one(x), [1]), ring))

for mode in (:blocking, MODES...)
    test("$mode: every collective that one rank refuses fails on all") do
        for (name, arguments) in COLLECTIVES
            fails_alike(wrong -> run(mode, name, arguments(wrong ? "text" : 1)...), "not plain data";
                        shared = mode === :blocking ? "not plain data" : "refused on rank 0")
        end
    end
end

test("so does every kind of refusal") do
    fails_alike(wrong -> MPI.Allgather!([1], zeros(Int, wrong ? 1 : 2), world), "holds 1")
    fails_alike(wrong -> MPI.Allreduce!([1.0], wrong ? MPI.BAND : MPI.SUM, world), "can't reduce")
    fails_alike(wrong -> MPI.Allreduce!([1], wrong ? IN_PLACE : [1], +, world), "IN_PLACE can't")
    fails_alike(wrong -> MPI.Allreduce!([1, 2], wrong ? view([1], [1, 1]) : [1, 2], +, world), "an element twice")
    fails_alike(wrong -> MPI.Barrier(world; stream = wrong ? 1 : nothing), "must be a HIPStream")
    fails_alike(wrong -> MPI.Wait(MPI.Ibcast!([1], world, wrong ? MPI.REQUEST_NULL : MPI.Request())), "REQUEST_NULL"; shared = "refused on rank 0")
    fails_alike(wrong -> MPI.Wait(MPI.Ibarrier(world; stream = wrong ? 1 : nothing)), "must be a HIPStream"; shared = "refused on rank 0")
    fails_alike(wrong -> MPI.Bcast!([1], world; root = wrong ? 2^40 : 0), "InexactError", InexactError)
    for allocating in (x -> MPI.Gather(x, world), x -> MPI.Allgather(x, world), x -> MPI.Reduce_scatter(x, +, world))
        fails_alike(wrong -> allocating(wrong ? Dict() : [1, 2]), "expected an array")
    end
    fails_alike(wrong -> MPI.Alltoall(wrong ? 1 : [1, 2], world), "MethodError", MethodError)
    fails_alike(wrong -> MPI.Neighbor_alltoall(wrong ? IN_PLACE : [1], ring), "can't work in place")
end

test("so does every way to run a persistent collective") do
    total = [0]
    both = [MPI.Allreduce_init([rank + 1], total, +, world), MPI.Barrier_init(world)]
    stream(wrong) = wrong ? 1 : nothing
    shared = "refused on rank 0"
    fails_alike(wrong -> MPI.Run(both[1]; stream = stream(wrong)), "must be a HIPStream")
    fails_alike(wrong -> (MPI.Start(both[1]; stream = stream(wrong)); MPI.Wait(both[1])), "must be a HIPStream"; shared)
    fails_alike(wrong -> (MPI.Startall(both; stream = stream(wrong)); MPI.Waitall(both)), "must be a HIPStream"; shared)
    fails_alike(wrong -> MPI.Wait(MPI.Enqueue(both[1], wrong ? MPI.REQUEST_NULL : MPI.Request())), "REQUEST_NULL"; shared)
    MPI.Start(both[1])
    MPI.Wait(both[1])
    @check total == [3]
end

test("a refusal by the library is not repeated") do
    fails_alike(wrong -> MPI.Allreduce!([1], view(zeros(Int, 4), 1:2:(wrong ? 3 : 1)), +, world), "GW_ERR_MISMATCH", MPI.GangwayError)
end

test("an object that can't be serialised fails on all ranks") do
    object(wrong) = wrong ? current_task() : 1
    fails_alike(wrong -> MPI.bcast(object(wrong), world), "running Task", ErrorException)
    fails_alike(wrong -> MPI.gather(object(wrong), world; root = 1), "running Task", ErrorException)
    fails_alike(wrong -> MPI.scatter([1, object(wrong)], world), "running Task", ErrorException)
    fails_alike(wrong -> MPI.scatter([1], world), "one for each rank")
end

test("so do a heap and an allocation") do
    fails_alike(wrong -> MPI.Heap_create(wrong ? Dict : Array, 4096, world), "a heap holds"; shared = "bytes")
    heap = MPI.Heap_create(Array, 4096, world)
    fails_alike(wrong -> MPI.Heap_allocate(heap, wrong ? String : Int, 1), "only plain data"; shared = "bytes")
end

test("a halo plan is refused as a blocking collective is") do
    grid = MPI.Cart_create(world, (2,))
    fails_alike(wrong -> MPI.Halo_init(zeros(8), grid; width = wrong ? (1, 1) : 1), "width has 2 values")
end

finish()
