# The symmetric heap and the choice of protocol.

include("support.jl")
import Gangway as MPI

const world, rank, ranks, before, after = start(exclusive = true)

values_of(owner, dims...) = reshape(collect(1000owner .+ (1:prod(dims))), dims)
test_streams(body, name) = test_device(body, name; skip = NEEDS_SIM)

test_arrays("an allocation is a zeroed array, which any transfer takes") do ArrayType
    heap = MPI.Heap_create(ArrayType, 4096, world)
    A = MPI.Heap_allocate(heap, Int, 2, 3)
    @check A isa ArrayType{Int,2} && Array(A) == zeros(2, 3)
    @check size(MPI.Heap_allocate(heap, Float32, (4, 0))) == (4, 0)
    @check Array(MPI.Heap_allocate(heap, Tuple{Int8,Int32}))[] === (Int8(0), Int32(0))
    copyto!(A, values_of(rank, 2, 3))
    @check Array(MPI.Allreduce!(A, max, world)) == values_of(ranks - 1, 2, 3)
end

test_arrays("puts and gets move views, to and from any memory") do ArrayType
    heap = MPI.Heap_create(ArrayType, 4096, world)
    slots, A = MPI.Heap_allocate(heap, Int, ranks), MPI.Heap_allocate(heap, Int, 3, 4)
    for peer in 0:(ranks - 1)
        MPI.Put!(10rank + peer, view(slots, rank + 1), heap; rank = peer)
    end
    MPI.Put!(view(ArrayType(values_of(rank, 8)), 8:-2:1), view(A, 2, :), heap; rank = after)
    MPI.Put!(ones(Int, 4), view(A, 1, :), heap; rank = MPI.PROC_NULL)
    MPI.Heap_fence(heap)
    MPI.Heap_barrier(heap)
    @check Array(slots) == 10 .* (0:(ranks - 1)) .+ rank
    @check Array(A) == [zeros(1, 4); (1000before .+ [8 6 4 2]); zeros(1, 4)]
    @check Array(MPI.Get!(ArrayType([0, 0]), view(A, 2, 3:4), heap; rank = after)) == 1000rank .+ [4, 2]
    @check MPI.Get!(view(zeros(Int, 3), [3, 1]), view(A, 2, 1:2), heap; rank = after) == 1000rank .+ [8, 6]
    MPI.Heap_barrier(heap)
    rank == 0 && MPI.Put!(slots, slots, heap; rank = 1)
    MPI.Heap_barrier(heap)
    @check Array(slots) == 10 .* (0:(ranks - 1)) .+ (rank == 1 ? 0 : rank)
end

test_arrays("a signal or an add follows the puts before it") do ArrayType
    heap = MPI.Heap_create(ArrayType, 4096, world)
    inbox, words = MPI.Heap_allocate(heap, Int, 2), MPI.Heap_allocate(heap, UInt64, 4)
    rank == 0 && sleep(0.1)
    MPI.Put_signal!(ArrayType(values_of(rank, 2)), inbox, view(words, 2), 7, heap; rank = after)
    MPI.Signal_wait(view(words, 2), 7, heap)
    @check Array(inbox) == values_of(before, 2)
    MPI.Put_signal!(view(words, 1:1), typemax(UInt64), heap; rank = before)
    foreach(peer -> MPI.Atomic_add!(Ref(words, 3), rank + 1, heap; rank = peer), 0:(ranks - 1))
    MPI.Atomic_add!(view(words, 4), -2, heap; rank = after)
    MPI.Signal_wait(view(words, 3), sum(1:ranks), heap)
    MPI.Heap_barrier(heap)
    @check Array(words) == [typemax(UInt64), 7, sum(1:ranks), typemax(UInt64) - 1]
end

test("the address query and the context lead to a peer's copy") do
    heap = MPI.Heap_create(Array, 4096, world)
    MPI.Heap_allocate(heap, Int8, 300)
    A, context = copyto!(MPI.Heap_allocate(heap, Int, 4), values_of(rank, 4)), MPI.Heap_context(heap)
    MPI.Heap_barrier(heap)
    @check isbits(context) && (context.rank, context.ranks) == (rank, ranks)
    @check unsafe_load(MPI.Heap_address(view(A, 3:-1:2), heap; rank = after)) === 1000after + 3
    @check unsafe_load(MPI.peer_pointer(context, pointer(A, 2), before)) === 1000before + 2
    @check MPI.Heap_address(A, heap; rank) == pointer(A)
    MPI.Heap_barrier(heap)
end

test_streams("calls on a GPU heap are queued on the task's stream, after each array's own") do
    heap = MPI.Heap_create(ROCArray, 4096, world)
    inbox, word = MPI.Heap_allocate(heap, Int, 2), MPI.Heap_allocate(heap, UInt64)
    sent, seen, other = AMDGPU.zeros(Int, 2), AMDGPU.zeros(Int, 2), HIPStream()
    MPI.Put!(sent, inbox, heap; rank) # its kernel is loaded before the stream is held
    AMDGPU.synchronize()
    MPI.Barrier(world)
    GC.gc()
    delay(other)
    AMDGPU.stream!(() -> fill!(sent, rank + 1), other)
    MPI.Put!(sent, inbox, heap; rank = after)
    hold(AMDGPU.stream())
    MPI.Put_signal!(word, 1, heap; rank = after)
    MPI.Signal_wait(word, 1, heap)
    MPI.Get!(seen, inbox, heap; rank)
    @check pending(AMDGPU.stream()) > 0
    unhold(AMDGPU.stream())
    @check Array(seen) == [before + 1, before + 1]
end

"What `derive` makes of an allocation that fills `heap`, and that nothing else refers to."
@noinline only_through(derive, heap) = derive(fill!(MPI.Heap_allocate(heap, Int, 4, 8), rank + 1))
@noinline allocate_and_drop(heap) = (MPI.Heap_allocate(heap, Int, 32); nothing)

test_arrays("room is used again only when no rank shares it any more") do ArrayType
    heap, kept = MPI.Heap_create(ArrayType, 256, world), Ref{Any}()
    for derive in (A -> view(A, 2, :), A -> reshape(vec(A), 2, 16), A -> reinterpret(UInt, view(A, :, 3)))
        @noinline keep() = (part = only_through(derive, heap); kept[] = rank == 1 ? part : nothing; nothing)
        @noinline intact() = rank != 1 || all(==(2), Array(kept[]))
        keep()
        @check_throws "the heap is full" allocate_and_drop(heap)
        @check intact()
        kept[] = nothing
    end
    @noinline forget_request() = (only_through(A -> MPI.Allreduce_init(A, +, world), heap); nothing)
    forget_request()
    allocate_and_drop(heap)
end

test_arrays("arrays outlive their heap, whichever a rank lets go of first") do ArrayType
    heap = MPI.Heap_create(ArrayType, 4096, MPI.Comm_dup(world))
    A = MPI.Heap_allocate(heap, Int, 3)
    rank == 0 ? MPI.free(heap) : finalize(heap)
    @check_throws "GW_ERR_HANDLE" MPI.Heap_barrier(heap)
    GC.gc()
    MPI.trim_scratch()
    @check Array(MPI.Allreduce!(fill!(A, 1), +, world)) == fill(ranks, 3)
end

test_arrays("bad input to the heap is named") do ArrayType
    heap = MPI.Heap_create(ArrayType, 4096, world)
    A, outside = MPI.Heap_allocate(heap, Int, 4), ArrayType(zeros(Int, 4))
    @check_throws "a heap holds Array" MPI.Heap_create(Float64, 4096, world)
    @check_throws "same size on all" MPI.Heap_create(ArrayType, 4096 + rank, world)
    @check_throws "all must ask for the same" MPI.Heap_allocate(heap, Int, rank)
    @check_throws "only plain data" MPI.Heap_allocate(heap, String, 1)
    @check_throws "has the size (-1, -1)" MPI.Heap_allocate(heap, Int, -1, -1)
    @check_throws "has the size" MPI.Heap_allocate(heap, Int, 2^40, 2^40)
    @check_throws "remote is not in the heap" MPI.Put!(A, outside, heap; rank = after)
    @check_throws "remote must be an array of the heap" MPI.Get!(outside, 1:4, heap; rank = after)
    @check_throws "they must be equal" MPI.Put!(1, A, heap; rank = after)
    @check_throws "GW_ERR_RANK" MPI.Get!(outside, A, heap; rank = ranks)
    @check_throws "not in the heap" MPI.Heap_address(outside, heap; rank)
    @check_throws "not 4 of Int64" MPI.Signal_wait(A, 1, heap)
    @check_throws "word is not in the heap" MPI.Atomic_add!(view(outside, 1), 1, heap; rank)
    @check_throws "-1 is not the value of a signal" MPI.Put_signal!(view(A, 1), -1, heap; rank)
end

test_arrays("a communicator uses the protocol that it was given") do ArrayType
    comm = MPI.Comm_dup(world)
    for protocol in (:heap, :exchange, :mpi)
        MPI.Comm_set_protocol(comm, protocol)
        @check Array(MPI.Allreduce!(ArrayType(fill(rank, 64)), +, comm)) == fill(sum(0:(ranks - 1)), 64)
        @check MPI.query("protocol") == string(protocol)
    end
    MPI.Comm_set_protocol(comm, :auto)
    @check_throws "must be one of (:auto" MPI.Comm_set_protocol(comm, :fast)
end

test_streams("the rccl protocol is set up for the task's GPU") do
    comm = MPI.Comm_dup(world)
    MPI.Comm_set_protocol(comm, :rccl)
    @check Array(MPI.Allreduce!(AMDGPU.fill(1.0, 4), +, comm)) == fill(ranks, 4)
    @check MPI.query("protocol") == "rccl"
end

# One of each is finalised below, and the other when Julia exits, which must be with status 0.
const types = [getglobal(Main, name) for name in (:Array, :ROCArray) if skip_reason(name) === nothing]
const heaps = [MPI.Heap_create(ArrayType, 4096, world) for ArrayType in types, _ in 1:2]
const arrays = [fill!(MPI.Heap_allocate(heap, Int, 2), 7) for heap in heaps]
foreach(finalize, heaps[:, 1])
MPI.Finalize()

rank == 0 && test("arrays outlive Finalize") do
    @check all(A -> Array(A) == [7, 7], arrays)
    @check_throws "GW_ERR_STATE" MPI.Heap_allocate(heaps[1, 2], Int, 1)
    foreach(finalize, arrays[:, 1])
end

finish()
