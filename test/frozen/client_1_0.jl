# A program written for Gangway 1.0. Never edit it: every later 1.x must run it as it is.
import Gangway as MPI

expect(what, holds::Bool) = holds || error("wrong: $what")

MPI.configure(:route, :auto)
MPI.Init()
const comm = MPI.Comm_dup(MPI.COMM_WORLD)
const rank, ranks = MPI.Comm_rank(comm), MPI.Comm_size(comm)
const left, right = mod(rank - 1, ranks), mod(rank + 1, ranks)
const total = sum(1:ranks)

function basics()
    expect("state", MPI.Initialized() && !MPI.Finalized() && MPI.library_version().major == 1)
    expect("query", MPI.query("mpi.family") in ("openmpi", "mpich"))
    expect("compare", MPI.Comm_compare(comm, MPI.COMM_WORLD) == MPI.CONGRUENT)
    expect("split", MPI.Comm_size(MPI.Comm_split(comm, rank, 0)) == 1)
    failure = try
        MPI.Send([1], comm; dest = ranks)
    catch err
        err
    end
    expect("failure", failure isa MPI.GangwayError && failure.status === :GW_ERR_RANK)
    expect("its fields", failure.code == 7 && !isempty(failure.message) && failure.cause === nothing)
end

function messages()
    A = [10rank + i for i in 1:4, _ in 1:3]
    _, status = MPI.Sendrecv!(view(A, 3, :), view(A, 1, :), comm, MPI.Status;
        dest = right, sendtag = 5, source = MPI.ANY_SOURCE, recvtag = MPI.ANY_TAG)
    expect("Sendrecv!", A[:, 2] == [10left + 3, 10rank + 2, 10rank + 3, 10rank + 4])
    expect("status", (status.source, status.tag, MPI.Get_count(status, Int)) == (left, 5, 3))

    got = zeros(Int, 2)
    MPI.Waitall([MPI.Irecv!(got, comm; source = left), MPI.Isend([rank, 7], comm; dest = right)])
    expect("Irecv!", got == [left, 7])
    request = MPI.Isend([8, rank], comm; dest = right, tag = 2)
    expect("Mrecv!", MPI.Mrecv!(got, MPI.Mprobe(comm; tag = 2)) == [8, left])
    wait(request)
    expect("bcast", MPI.bcast(rank == 0 ? "text" : nothing, comm; root = 0) == "text")
end

function collectives()
    expect("Bcast!", MPI.Bcast!([rank], comm; root = ranks - 1) == [ranks - 1])
    expect("Allgather", MPI.Allgather(rank, comm) == 0:(ranks - 1))
    expect("Scatter", MPI.Scatter(collect(1:ranks), Int, comm; root = 0) == rank + 1)
    all = MPI.Gatherv!(fill(rank, rank + 1), MPI.VBuffer(zeros(Int, total), 1:ranks), comm)
    expect("Gatherv!", rank != 0 || all == [r for r in 0:(ranks - 1) for _ in 0:r])
    swapped = MPI.Alltoall!(MPI.UBuffer(10rank .+ collect(1:ranks), 1), comm)
    expect("Alltoall!", swapped == 10 .* (0:(ranks - 1)) .+ rank .+ 1)
    MPI.Barrier(comm)
end

function reductions()
    expect("Allreduce", MPI.Allreduce(rank + 1, +, comm) == total)
    expect("MAXLOC", MPI.Allreduce((rank, rank), MPI.MAXLOC, comm) == (ranks - 1, ranks - 1))
    expect("Scan", MPI.Scan(1, MPI.SUM, comm) == rank + 1)
    expect("Reduce_scatter", MPI.Reduce_scatter(collect(1:ranks), +, comm) == [ranks * (rank + 1)])
    expect("a function", MPI.Allreduce(rank + 1, MPI.Op((a, _) -> a, Int), comm) == 1)
end

function modes()
    mine, sums, other = [rank + 1], [0], [0]
    MPI.Wait(MPI.Iallreduce!(mine, sums, +, comm))
    expect("nonblocking", sums == [total])
    MPI.Wait(MPI.Allreduce_enqueue!(mine, sums, max, comm, MPI.Request()))
    expect("enqueued", sums == [ranks])
    persistent = MPI.Allreduce_init(mine, sums, min, comm)
    MPI.Start(persistent; stream = MPI.STREAM_NONE)
    MPI.Wait(persistent)
    MPI.Run(MPI.Rebind!(persistent, sums => other))
    expect("persistent", sums == other == [1])
    MPI.free(persistent)
end

function plans()
    grid = MPI.Cart_create(comm, MPI.Dims_create(ranks, [0]); periodic = [true])
    expect("Cart_shift", MPI.Cart_shift(grid, 0, 1) == (left, right))
    u = 10rank .+ collect(1:5)
    MPI.Run(MPI.Halo_init(MPI.HaloField(u; stagger = 1), grid; width = 1))
    expect("halo", (u[1], u[5]) == (10left + 3, 10right + 3))
    got = [0, 0]
    links = [(right, view(u, 3:-1:2), nothing), MPI.Link(left, nothing, got)]
    MPI.Run(MPI.Exchange_init(links, comm))
    expect("exchange", got == [10left + 3, 10left + 2])
end

function heap()
    memory = MPI.Heap_create(Array, 4096, comm)
    slot, words = MPI.Heap_allocate(memory, Int, 1), MPI.Heap_allocate(memory, UInt64, 2)
    MPI.Put_signal!([rank + 1], slot, view(words, 1), 1, memory; rank = right)
    MPI.Signal_wait(view(words, 1), 1, memory)
    MPI.Atomic_add!(view(words, 2), rank + 1, memory; rank = 0)
    MPI.Heap_barrier(memory)
    expect("put and add", slot == [left + 1] && words[2] == (rank == 0 ? total : 0))
    expect("Get!", MPI.Get!([0], slot, memory; rank = right) == [rank + 1])
    expect("context", MPI.Heap_context(memory).ranks == ranks)
    MPI.Heap_barrier(memory)
end

for part in (basics, messages, collectives, reductions, modes, plans, heap)
    part()
    rank == 0 && println("ok $part")
end
MPI.Finalize()
