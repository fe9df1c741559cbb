# Living with Julia's runtime: its collector, finalizers and threads. Two ranks of four threads.

include("support.jl")
import Gangway as MPI

"The handler that the process has for SIGSEGV, by which Julia stops threads for a collection."
function segv_handler()
    action = zeros(UInt, 32)
    ccall(:sigaction, Cint, (Cint, Ptr{Cvoid}, Ptr{UInt}), 11, C_NULL, action) == 0 || error("sigaction failed")
    return action[1]
end

const julia_handler = segv_handler()

test("a call before Init is an error") do
    @check !MPI.Initialized()
    @check_throws "call Init() first" MPI.Barrier(MPI.COMM_WORLD)
end

const world, rank, _, peer, _ = start()

test("small blocking calls on host arrays allocate nothing") do
    a, b, both, A = [1.0], [0.0], zeros(2), zeros(4, 4)
    @check allocated(() -> MPI.Allreduce!(a, b, +, world)) == 0
    @check allocated(() -> MPI.Allreduce!(view(A, 2:3, 1:2:3), max, world)) == 0
    @check allocated(() -> MPI.Allreduce(1.0, +, world)) == 0
    @check allocated(() -> MPI.Sendrecv!(a, b, world, MPI.Status; dest = peer, source = peer)[2].tag) == 0
    @check allocated(() -> rank == 0 ? MPI.Send(1, world; dest = 1) : MPI.Recv(Int, world)) == 0
    @check allocated(() -> MPI.Bcast!(a, world)) == 0
    @check allocated(() -> MPI.Allgather!(a, both, world)) == 0
    @check allocated(() -> MPI.Barrier(world)) == 0
end

test("one-sided calls on a host heap allocate nothing") do
    heap = MPI.Heap_create(Array, 4096, world)
    a, A, words = [1.0], MPI.Heap_allocate(heap, Float64, 2, 2), MPI.Heap_allocate(heap, UInt64, 2)
    @check allocated(() -> MPI.Put_signal!(a, view(A, 1, 2:2), view(words, 1), 1, heap; rank = peer)) == 0
    @check allocated(() -> MPI.Signal_wait(view(words, 1), 1, heap)) == 0
    @check allocated(() -> MPI.Get!(a, view(A, 1, 2:2), heap; rank = peer)) == 0
    @check allocated(() -> MPI.Heap_barrier(heap)) == 0
end

test("a closure made afresh for each call allocates nothing") do
    a, tolls = [1], [7]
    with_toll(toll) = MPI.Allreduce!(fill!(a, 1), (x, y) -> x + y + toll + tolls[1], world)[1]
    @check allocated(() -> with_toll(1) + with_toll(2)) == 0
    @check with_toll(3) == 12
end

test("an operator may collect garbage and throw, and no finalizer runs inside it") do
    inside, early = Ref(0), Ref(false)
    function collecting(x, y)
        inside[] = Threads.threadid()
        foreach(_ -> finalizer(_ -> early[] |= inside[] == Threads.threadid(), Ref(0)), 1:10)
        GC.gc(false)
        inside[] = 0
        return x < 0 ? error("negative") : x + y
    end
    @check MPI.Allreduce(1, collecting, world) == 2
    @check_throws "GW_ERR_OPERATOR" MPI.Allreduce(-1, collecting, world)
    @check !early[]
end

test("an operator that yields stays on its thread") do
    function sleepy(x, y)
        thread = Threads.threadid()
        return x + y + count(_ -> (sleep(0.001); Threads.threadid() != thread), 1:20)
    end
    @check fetch(Threads.@spawn (MPI.Allreduce(1, sleepy, world), current_task().sticky)) == (2, false)
end

test("a step of a plan on host arrays allocates nothing, even with a swap") do
    A, B = zeros(4, 4), zeros(4, 4)
    plan = MPI.Halo_init(A, MPI.Cart_create(world, (2, 1); periodic = (true, true)))
    @check allocated(() -> MPI.Run(plan)) == 0
    @check allocated(() -> MPI.Enqueue(plan)) == 0
    swap = MPI.Sendrecv_init([1], [0], world; dest = peer, sendtag = 3)
    @check MPI.Run(swap, MPI.Status).tag == 3
    @check allocated(() -> (MPI.Rebind!(plan, A => B); MPI.Run(plan); MPI.Rebind!(plan, B => A))) == 0
end

test("threads allocate and collect during allreduces over UCX") do
    @check MPI.query("mpi.transport") == "ucx" && segv_handler() == julia_handler
    done = Threads.Atomic{Bool}(false)
    churn() = while !done[]
        sum(zeros(100_000))
        GC.gc(false)
        sleep(0.001)
    end
    tasks = [Threads.@spawn churn() for _ in 2:Threads.nthreads()]
    for i in 1:100
        @check MPI.Allreduce!([Float64(i)], +, world) == [2i]
        Libc.systemsleep(0.001)
    end
    done[] = true
    foreach(wait, tasks)
end

# Rank 1 replies only once rank 0 has collected. A file says so, to keep MPI on one thread.
test("a thread that waits in Gangway does not hold up the collector") do
    waits = [() -> MPI.Barrier(world), () -> MPI.Recv(Int, world), () -> MPI.Mrecv!([0], MPI.Mprobe(world)),
        (() -> MPI.Wait(launch(mode, :Recv!, [0], world)) for mode in MODES)...]
    for (i, receive) in enumerate(waits)
        signal = joinpath(tempdir(), "collected-$i")
        if rank == 0
            Threads.@threads :static for thread in 1:Threads.nthreads()
                thread == 1 && receive()
                thread == 2 && (Libc.systemsleep(0.3); GC.gc(false); touch(signal))
            end
        else
            @check timedwait(() -> isfile(signal), 30; pollint = 0.01) === :ok
            i == 1 ? MPI.Barrier(world) : MPI.Send(1, world; dest = 0)
        end
    end
end

test("ranks may finalise the same objects in different orders") do
    comms = [MPI.Comm_dup(world) for _ in 1:4]
    rank == 0 && foreach(finalize, comms)
    @check MPI.Allreduce(1, +, world) == 2
    rank == 1 && foreach(finalize, reverse(comms))
    @check MPI.Allreduce(1, +, MPI.Comm_dup(world)) == 2
end

# Half of these are finalised below, and the rest when Julia exits, which must be with status 0.
const survivors = [(MPI.Comm_dup(world), MPI.Irecv!([0], world), MPI.Irecv!([0], world, MPI.MultiRequest(1)[1]).requests, MPI.Recv_init([0], world)) for _ in 1:2]
MPI.Finalize()

rank == 0 && test("handles can be released after Finalize, but not used") do
    foreach(finalize, survivors[1])
    @check MPI.Finalized() && MPI.Initialized() && MPI.Finalize() === nothing
    @check_throws "GW_ERR_STATE" MPI.Barrier(world)
    @check_throws "GW_ERR_STATE" MPI.Init()
end

finish()
