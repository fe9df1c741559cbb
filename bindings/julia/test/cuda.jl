# CuArrays and CuStreams, on two ranks with a GPU each.

include("support.jl")
import Gangway as MPI
using CUDA

MPI.select_device()
const world, rank, _, peer, _ = start()

swap!(from, to; options...) = MPI.Sendrecv!(from, to, world; dest = peer, source = peer, options...)

simulator(name) = dlsym(dlopen(CUDA.libcuda), name)
control(name, stream) = succeeds(ccall(simulator(name), Cint, (Ptr{Cvoid},), stream.handle))
frees() = ccall(simulator(:hipsim_counter), Int64, (Cstring,), "calls.cuMemFreeAsync")

test("select_device deals out the GPUs, for CUDA.jl too") do
    @check MPI.has_cuda() && !MPI.has_rocm() && CUDA.deviceid() == rank
    @check MPI.query("device.kernels") == "nvrtc"
end

test("columns, rows and pieces of pool memory arrive, and MPI is given none of it") do
    values(r) = reshape(100r .+ (1:48), 8, 6)
    A, expected = CuArray(collect(values(rank))), collect(values(rank))
    swap!(view(A, :, 5), view(A, :, 1))
    @check MPI.last_routes() == (send = :packed, recv = :packed)
    swap!(view(A, 2, 2:4), view(A, 7:-2:3, 6))
    expected[:, 1], expected[7:-2:3, 6] = values(peer)[:, 5], values(peer)[2, 2:4]
    @check Array(A) == expected
end

test("pinned, unified and empty arrays travel") do
    pinned = CuArray{Int,1,CUDA.HostMemory}(fill(rank, 3))
    unified = CuArray{Int,1,CUDA.UnifiedMemory}(fill(-1, 3))
    swap!(pinned, unified)
    @check MPI.last_routes() == (send = :direct, recv = :direct) && Array(unified) == fill(peer, 3)
    swap!(CuArray(Int[]), CuArray(Int[]))
    foreach(CUDA.unsafe_free!, (pinned, unified)) # their finalizers would wait for held streams
end

test("Isend waits for the stream that owns the array, and outlives unsafe_free!") do
    A, other = CUDA.fill(0, 2, 3), CuStream()
    CUDA.synchronize()
    GC.gc()
    control(:hipsim_stream_hold, other)
    CUDA.stream!(() -> fill!(A, rank + 1), other)
    before = frees()
    request = MPI.Isend(view(A, 1, :), world; dest = peer)
    CUDA.unsafe_free!(A)
    @check !MPI.Test(request) && frees() == before
    control(:hipsim_stream_release, other)
    @check MPI.Recv!(zeros(Int, 3), world; source = peer) == fill(peer + 1, 3)
    MPI.Wait(request)
    @check frees() == before + 1
end

test("a stream that takes an array over waits for its enqueued call") do
    A, other = CUDA.fill(rank + 1.0, 4), CuStream()
    CUDA.synchronize()
    A.data[].dirty = false
    MPI.Allreduce_enqueue!(A, +, world)
    @check A.data[].dirty && CUDA.stream!(() -> Array(A), other) == fill(3.0, 4)
    finalize(other)
    @check_throws "destroyed" swap!(A, zeros(4); stream = other)
end

test("a heap holds CuArrays") do
    heap = MPI.Heap_create(CuArray, 1 << 20, world)
    A = MPI.Heap_allocate(heap, Float64, 2, 3)
    fill!(A, rank + 1)
    @check A isa CuArray{Float64,2} && Array(MPI.Allreduce!(A, +, world)) == fill(3.0, 2, 3)
end

finish()
