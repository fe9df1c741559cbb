late(kernel, arguments...) = (delay(side, 40); on(side, kernel, arguments...))

for mode in ALL_MODES
    test("$mode: a send follows a kernel that was launched on another stream") do
        for part in (identity, A -> view(A, 2, :))
            A = settled(zeros(Int, 2, 3))
            got = zeros(Int, length(part(A)))
            swap!(mode, part(A), got) # so that nothing is compiled while the kernel is late
            late(fill!, A, rank + 1)
            swap!(mode, part(A), got)
            @check all(==(peer + 1), got)
        end
    end

    test("$mode: a receive follows a reader that was launched on another stream") do
        A, seen = settled([0, 0]), settled([0, 0])
        swap!(mode, [7, 7], A)
        late(copyto!, seen, A)
        swap!(mode, [rank, rank], A)
        GPU.synchronize(side)
        @check Array(seen) == [7, 7] && Array(A) == [peer, peer]
    end
end

test("plans and one-sided calls follow a kernel that was launched on another stream") do
    A, source, table = settled(zeros(Int, 4)), settled([0, 0]), MPI.Heap_allocate(heap, Int, 2)
    halo = MPI.Halo_init(A, ring)
    for value in (10, 20)
        late(fill!, A, value + rank)
        MPI.Run(halo)
        @check Array(A) == value .+ [peer, rank, rank, peer]
        late(fill!, source, value + rank)
        MPI.Put!(source, table, heap; rank = peer)
        MPI.Heap_barrier(heap)
        @check Array(table) == value .+ [peer, peer]
        MPI.Heap_barrier(heap)
    end
end

test("a nonblocking call returns before such a kernel has run") do
    A, got = settled([0]), [0]
    hold(side)
    on(side, fill!, A, rank + 1)
    request = MPI.Isendrecv!(A, got, world; dest = peer, source = peer)
    @check !MPI.Test(request)
    unhold(side)
    MPI.Wait(request)
    @check got == [peer + 1]
end

test("an unrelated stream is not waited for, wherever the array's stream is known") do
    A, got, busy = settled([0]), [0], apart_from(GPU.stream(), side)
    hold(busy)
    for mode in ALL_MODES
        on(side, fill!, A, rank + 1)
        swap!(mode, A, got; stream = side)
        RECORDS_LAUNCHES && swap!(mode, A, got)
    end
    @check got == [peer + 1] && pending(busy) > 0
    unhold(busy)
end

test("a contiguous send costs no copy, no launch and at most one wait") do
    A = GPUArray{Int,1,ON_CUDA ? CUDA.HostMemory : AMDGPU.Mem.HostBuffer}([rank]) # always direct
    swap!(:blocking, A, [0])
    costs() = counter.(["copies", "launches", "device_syncs", "events", "host_waits"])
    before = costs()
    swap!(:blocking, A, [0])
    @check costs() - before in ([0, 0, 0, 0, 0], [0, 0, 0, 0, 1])
    GPU.unsafe_free!(A) # its finalizer would wait for the streams that later tests hold
end

ON_CUDA && test("a driver that can't record a whole context gives the same data") do
    A, got, version = settled([0]), [0], CUDA.driver_version()
    CUDA._driver_version[] = v"12.4"
    late(fill!, A, rank + 1)
    swap!(:nonblocking, A, got)
    CUDA._driver_version[] = version
    @check got == [peer + 1]
end
