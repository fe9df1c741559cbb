# Routes, streams and the lifetime of GPU memory, on two ranks.

include("support.jl")
import Gangway as MPI

const world, rank, _, peer, _ = start()
const aware = startswith(ENV["GANGWAY_TEST_MPI"], "rocm")

swap!(from, to; options...) = MPI.Sendrecv!(from, to, world; dest = peer, source = peer, options...)
test_streams(body, name) = test_device(body, name; skip = NEEDS_SIM)

test_streams("columns and rows arrive by the route that this MPI allows") do
    A = AMDGPU.fill(rank + 1.0, 8, 6)
    swap!(view(A, :, 5), view(A, :, 1))
    @check MPI.last_routes() == (aware ? (send = :direct, recv = :direct) : (send = :staged, recv = :staged))
    @check Array(A) == [fill(peer + 1.0, 8) fill(rank + 1.0, 8, 5)]
    swap!(view(A, 2, :), zeros(6))
    @check MPI.last_routes() == (send = aware ? :packed : :staged, recv = :direct)
    @check MPI.has_rocm() && MPI.has_gpu() && !MPI.has_cuda()
    aware && return
    MPI.configure(:route, :direct)
    @check_throws "GW_ERR_UNSUPPORTED" swap!(view(A, :, 5), view(A, :, 1))
    MPI.configure(:route, nothing)
end

test_streams("select_device deals out the GPUs, for AMDGPU.jl too") do
    @check MPI.device_count() == 2 && AMDGPU.device_id() == rank + 1
end

test_device("host-backed and wrapped arrays travel") do
    pinned = fill!(ROCArray{Int,1,AMDGPU.Mem.HostBuffer}(undef, (3,)), rank)
    owner = AMDGPU.zeros(Int, 4)
    GC.@preserve owner swap!(pinned, unsafe_wrap(ROCArray, pointer(owner, 2), (3,)))
    @check Array(owner) == [0, peer, peer, peer]
    @check MPI.last_routes().send == :direct
    AMDGPU.unsafe_free!(pinned) # its finalizer would wait for the streams that later tests hold
end

test_streams("a send waits for a late fill on the stream that owns the array") do
    A, other = AMDGPU.zeros(Int, 3), HIPStream()
    AMDGPU.synchronize()
    delay(other)
    AMDGPU.stream!(() -> fill!(A, rank + 1), other)
    @check MPI.Allgather!(A, zeros(Int, 6), world) == [1, 1, 1, 2, 2, 2]
end

test_streams("a receive waits for a late reader") do
    A, seen = AMDGPU.fill(7, 3), AMDGPU.zeros(Int, 3)
    delay(AMDGPU.stream())
    copyto!(seen, A)
    swap!(fill(rank, 3), A)
    @check Array(seen) == [7, 7, 7] && Array(A) == fill(peer, 3)
end

test_streams("arrays on two streams are both waited for") do
    for (from_ms, to_ms) in ((80, 0), (0, 80))
        from, to, streams = AMDGPU.zeros(Int, 2), AMDGPU.zeros(Int, 2), (HIPStream(), HIPStream())
        AMDGPU.synchronize()
        foreach(delay, streams, (from_ms, to_ms))
        AMDGPU.stream!(() -> fill!(from, 3), streams[1])
        AMDGPU.stream!(() -> fill!(to, -1), streams[2])
        @check Array(MPI.Allreduce!(from, to, +, world)) == [6, 6]
    end
end

test_streams("an edge is exchanged on one stream while the array's own is busy") do
    A, busy = AMDGPU.fill(rank, 4, 4), AMDGPU.stream()
    edges = first(stream for stream in (HIPStream() for _ in 1:8) if queue(stream) != queue(busy))
    AMDGPU.synchronize()
    hold(busy)
    swap!(view(A, 2, :), view(A, 1, :); stream = edges)
    @check pending(busy) > 0
    unhold(busy)
    @check Array(A) == [fill(peer, 1, 4); fill(rank, 3, 4)]
end

test_streams("Isend returns while its stream is held, and outlives unsafe_free!") do
    A, other = AMDGPU.zeros(Int, 2, 3), HIPStream()
    AMDGPU.synchronize()
    GC.gc()
    hold(other)
    AMDGPU.stream!(() -> fill!(A, rank + 1), other)
    frees = counter("calls.hipFreeAsync")
    request = MPI.Isend(view(A, 1, :), world; dest = peer)
    AMDGPU.unsafe_free!(A)
    @check !MPI.Test(request) && counter("calls.hipFreeAsync") == frees
    @check_throws "freed" MPI.Send(A, world; dest = peer)
    unhold(other)
    @check MPI.Recv!(zeros(Int, 3), world; source = peer) == fill(peer + 1, 3)
    MPI.Wait(request)
    @check counter("calls.hipFreeAsync") == frees + 1
end

test_streams("exchanges of ever new arrays stop allocating after the first") do
    values, got = fill(rank, 64), zeros(Int, 32)
    function round()
        A = ROCArray(values)
        MPI.Waitall([MPI.Irecv!(got, peer, 0, world), MPI.Isend(view(A, 1:2:64), peer, 0, world)])
        AMDGPU.unsafe_free!(A)
    end
    round()
    GC.gc()
    AMDGPU.synchronize()
    allocations, live = counter("allocations"), counter("live_bytes")
    foreach(_ -> round(), 1:1000)
    AMDGPU.synchronize()
    @check counter("allocations") == allocations + 1000 # the arrays themselves
    @check counter("live_bytes") <= live && got == fill(peer, 32)
end

test_device("a task makes a call while the main task waits for its turn") do
    task = @async Array(Gangway.Allreduce(ROCArray([2]), +, Gangway.COMM_SELF))
    while !istaskdone(task)
        yield()
    end
    @check fetch(task) == [2]
end

finish()
