# Many tasks that wait, on two ranks of two threads.

include("support.jl")
import Gangway as MPI

const world, rank, _, peer, _ = start(threadlevel = :multiple)

function swap(tag)
    got = [0]
    for round in 1:2
        wait(MPI.Isendrecv!([round * tag], got, world; dest = peer, source = peer, sendtag = tag, recvtag = tag))
    end
    return got == [2tag]
end

swap(0)
spawn_swaps(count) = [Threads.@spawn swap(tag) for tag in (rank == 0 ? (1:count) : (count:-1:1))]

test("tasks that wait all finish, in whatever order the ranks spawn them") do
    @check all(fetch, spawn_swaps(64))
    @check all(fetch, spawn_swaps(640))
end

test("tasks that are bound to their threads let spawned ones run") do
    Threads.@threads :static for thread in 1:Threads.nthreads()
        request = MPI.Irecv!([0], MPI.COMM_SELF; tag = thread)
        Threads.@spawn MPI.Send(1, MPI.COMM_SELF; dest = 0, tag = thread)
        wait(request)
    end
end

test("a task's wait ends while the first thread is in a blocking call") do
    relay = Threads.@spawn begin
        wait(MPI.Irecv!([0], world; source = peer, tag = 0))
        MPI.Send(1, world; dest = peer, tag = 1)
    end
    Libc.systemsleep(0.1)
    MPI.Send(1, world; dest = peer)
    @check MPI.Recv(Int, world; source = peer, tag = 1) == 1
    wait(relay)
end

finish()
