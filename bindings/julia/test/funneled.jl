# Without a progress thread, on two ranks.

include("support.jl")
import Gangway as MPI

test("exclusive = true is refused at too low a thread level") do
    @check_throws ":serialized or :multiple" MPI.Init(threadlevel = :funneled, exclusive = true)
end

const world, rank, _, peer, _ = start(threadlevel = :funneled)

for mode in MODES
    test_arrays("$mode calls are right at THREAD_FUNNELED") do ArrayType
        A, got = ArrayType([rank + 1, 1]), ArrayType([0, 0])
        MPI.Wait(launch(mode, :Sendrecv!, A, got, world; dest = peer, source = peer))
        MPI.Wait(launch(mode, :Allreduce!, A, +, world))
        @check Array(got) == [peer + 1, 1] && Array(A) == [3, 2]
    end
end

test("enqueued calls say that they block, and do") do
    @check MPI.Query_thread() == MPI.THREAD_FUNNELED && MPI.enqueue_blocks()
    A = [1]
    MPI.Allreduce_enqueue!(A, +, world)
    @check A == [2]
    @check_throws "the first Init" MPI.Init(exclusive = true)
end

test("Gangway has started no thread") do
    @check !any(task -> readchomp("$task/comm") == "gangway", readdir("/proc/self/task"; join = true))
end

finish()
