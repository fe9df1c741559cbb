out_of_bounds(_) = throw(BoundsError())

"Whether `call` throws the exception of a late kernel on `A`, which is then not thrown again."
function throws_once(call, A)
    delay(GPU.stream(), 20)
    on(GPU.stream(), out_of_bounds, A)
    try
        call()
    catch err
        is_kernel_exception(err) || rethrow()
        GPU.synchronize()
        return true
    end
    try
        GPU.synchronize() # so that the next test starts afresh
    catch
    end
    return false
end

test("a kernel's exception is thrown by whatever waits for it") do
    A, got, table = settled([rank]), [0], MPI.Heap_allocate(heap, Int, 1)
    for mode in ALL_MODES
        @check throws_once(() -> swap!(mode, A, got), A)
    end
    for complete in (MPI.Waitall, MPI.Waitany, MPI.Waitsome, wait ∘ only)
        @check throws_once(() -> complete([MPI.Iallreduce!(A, +, world)]), A)
    end
    @check throws_once(() -> MPI.Alltoallw!([A, A], [[0], [0]], world), A)
    @check throws_once(() -> swap!(:blocking, A, got; stream = MPI.STREAM_ALL), A)
    @check throws_once(() -> MPI.Get!(got, table, heap; rank = peer), A)
    @check throws_once(MPI.synchronize, A)
end

test("the peers of a rank whose kernel has thrown are not left waiting") do
    A = settled([1])
    total() = MPI.Allreduce!(A, [0], +, world)
    @check rank == 0 ? throws_once(total, A) : total() == [2]
end
