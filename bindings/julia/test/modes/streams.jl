swap(mode, from, to; options...) = launch(mode, :Sendrecv!, from, to, world; dest = peer, source = peer, options...)

"Begin a receive, and drop its array and its request. The result tells whether the memory is gone."
@noinline function receive_and_forget(mode, ArrayType)
    A = ArrayType(zeros(Int, 512))
    launch(mode, :Recv!, A, world; source = peer, tag = 9)
    ArrayType === Array && return let weak = WeakRef(A); () -> weak.value === nothing end
    frees = counter("calls.hipFreeAsync")
    return () -> counter("calls.hipFreeAsync") > frees
end

for mode in MODES
    test_streams("$mode: an exchange on one stream completes while the array's own is busy") do
        A, busy = AMDGPU.fill(rank, 4, 4), AMDGPU.stream()
        edges = first(stream for stream in (HIPStream() for _ in 1:8) if queue(stream) != queue(busy))
        AMDGPU.synchronize()
        hold(busy)
        MPI.Wait(swap(mode, view(A, 2, :), view(A, 1, :); stream = edges))
        @check pending(busy) > 0
        unhold(busy)
        @check Array(A) == [fill(peer, 1, 4); fill(rank, 3, 4)]
    end

    test_streams("$mode: exchanges on late streams hold their own data when waited for in reverse") do
        arrays = [AMDGPU.zeros(Int, 2, 3) for _ in 1:3]
        AMDGPU.synchronize()
        requests = map(1:3, arrays, (90, 10, 50)) do tag, A, ms
            AMDGPU.stream!(HIPStream()) do
                delay(AMDGPU.stream(), ms)
                fill!(A, 10tag + rank)
            end
            swap(mode, view(A, 2, :), view(A, 1, :); sendtag = tag, recvtag = tag)
        end
        for tag in 3:-1:1
            MPI.Wait(requests[tag])
            @check Array(arrays[tag]) == 10tag .+ [fill(peer, 1, 3); fill(rank, 1, 3)]
        end
    end

    # A file tells rank 1 to send, since no call that follows an enqueued one may be needed to end it.
    test_arrays("$mode: an array dropped in a receive is freed when that ends"; skip = NEEDS_SIM) do ArrayType
        signal = joinpath(tempdir(), "dropped-$mode-$(nameof(ArrayType))")
        if rank == 1
            @check timedwait(() -> isfile(signal), 30; pollint = 0.01) === :ok
            return MPI.Send(ones(Int, 512), world; dest = 0, tag = 9)
        end
        GC.gc()
        MPI.progress()
        gone = receive_and_forget(mode, ArrayType)
        GC.gc(false)
        fresh = ArrayType(fill(5, 512))
        MPI.progress()
        @check !gone()
        touch(signal)
        MPI.synchronize()
        for _ in 1:50
            sleep(0.01)
            MPI.progress()
            GC.gc()
            gone() && break
        end
        @check gone() && Array(fresh) == fill(5, 512)
    end
end

test_streams("enqueued calls return while their stream is held, and later work sees the result") do
    A, seen, host = AMDGPU.zeros(Int, 2), AMDGPU.zeros(Int, 2), [1]
    hold(AMDGPU.stream())
    fill!(A, rank + 1)
    @check MPI.Allreduce_enqueue!(A, +, world) === MPI.Allreduce_enqueue!(host, +, world) === nothing
    copyto!(seen, A)
    @check !MPI.enqueue_blocks() && host == [1]
    unhold(AMDGPU.stream())
    MPI.synchronize()
    @check Array(seen) == [3, 3] && host == [2]
end

test_streams("arrays from two streams both move to that of an enqueued call") do
    from, to, other = AMDGPU.fill(rank + 1, 2), AMDGPU.zeros(Int, 2), HIPStream()
    AMDGPU.stream!(() -> fill!(to, 0), other)
    delay(other)
    MPI.Allreduce_enqueue!(from, to, +, world)
    fill!(from, 100)
    @check Array(to) == [3, 3]
end

test_streams("a persistent request follows the stream of the array that it is rebound to") do
    old, new, other = AMDGPU.zeros(Int, 2), AMDGPU.zeros(Int, 2), HIPStream()
    request = MPI.Rebind!(MPI.Allreduce_init(old, +, world), old => new)
    AMDGPU.synchronize()
    AMDGPU.unsafe_free!(old)
    delay(other)
    AMDGPU.stream!(() -> fill!(new, rank + 1), other)
    MPI.Run(request)
    @check Array(new) == [3, 3]
end

test_arrays("a failed enqueued call lets its stream go on, and is reported once") do ArrayType
    A = ArrayType([0])
    for report in (MPI.synchronize, () -> (MPI.Barrier_enqueue(world, MPI.Request()) |> wait))
        MPI.Sendrecv_enqueue!([1, 2], A, world; dest = peer, source = peer)
        @check_throws "GW_ERR_TRUNCATED" report()
        MPI.synchronize()
    end
    @check_throws "GW_ERR_TRUNCATED" wait(swap(:enqueued, [1, 2], A))
    MPI.synchronize()
end
