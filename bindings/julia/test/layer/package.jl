# MPI.jl's functions above its API, which the stand-in mostly lacks.

test_device("MPI.jl's buffers take any strided view of a GPU array") do
    A = view(ROCArray(zeros(Int, 4, 6)), 1:2:3, 6:-2:1)
    @check MPI.UBuffer(A, 2).nchunks == 3 && MPI.VBuffer(A, [1, 2, 3]).displs == [0, 1, 3]
    for sides in ((A, A), (A, zeros(Int, 6)), (dense(zeros(Int, 6)), A), (MPI.IN_PLACE, A), (A, nothing))
        @check MPI.RBuffer(sides...).count == 6
    end
    @check_throws "length" MPI.RBuffer(A, zeros(Int, 5))
    @check_throws "stride" MPI.RBuffer(A, view(zeros(Int, 12), 1:2:11))
end

test_device("MPI.jl's collectives take views and closures"; skip = NEEDS_MPI_JL) do
    A = ROCArray(fill(rank + 1, 2, 3))
    MPI.Allreduce!(view(A, 2, :), (a, b) -> 10a + b, comm)
    @check Array(A) == [fill(rank + 1, 1, 3); fill(123, 1, 3)]
    MPI.Alltoall!(MPI.UBuffer(view(A, 1, :), 1), comm)
    @check Array(A)[1, :] == 1:3
    @check Array(MPI.Allgather(view(A, 2:-1:1, 1:2:3), comm)) == repeat([123, 1, 123, 3], 3)
end

test_device("structs with padding travel and reduce"; skip = NEEDS_MPI_JL) do
    pairs(n) = [(Int8(i + n), i + n + 0.5) for i in 1:4]
    for pick in (A -> A, A -> view(A, 4:-1:1, 1:1))
        got, expected = ROCArray(pairs(50)), pairs(50)
        MPI.Sendrecv!(view(ROCArray(pairs(rank)), 1:3), pick(got), comm; dest = after)
        pick(expected)[1:3] = pairs(before)[1:3]
        @check Array(got) == expected
        A = ROCArray(pairs(rank))
        MPI.Allreduce!(pick(A), (a, b) -> a .+ b, comm)
        @check Array(A) == [(Int8(3i + 3), 3i + 4.5) for i in 1:4]
    end
end

test_device("a gather places blocks by a resized subarray"; skip = NEEDS_MPI_JL) do
    block = MPI.Types.create_subarray((6, 2), (2, 2), (0, 0), INT)
    whole, type = AMDGPU.zeros(Int, 6, 2), MPI.Types.commit!(MPI.Types.create_resized(block, 0, 16))
    MPI.Gatherv!(AMDGPU.fill(rank + 1, 2, 2), MPI.VBuffer(whole, [1, 1, 1], [2, 0, 1], type), comm)
    @check Array(whole) == (rank == 0 ? repeat([2, 2, 3, 3, 1, 1], 1, 2) : zeros(6, 2))
end

test_device("a MultiRequest completes"; skip = NEEDS_MPI_JL) do
    got, requests = strided([0, 0, 0]), MPI.MultiRequest(2)
    MPI.Irecv!(got, comm, requests[1]; source = before, tag = 3)
    MPI.Isend(dense([rank, 1]), comm, requests[2]; dest = after, tag = 3)
    @check MPI.Get_count(MPI.Waitall(requests, MPI.Status)[1], Int) == 2 && Array(got) == [before, 1, 0]
end

test_device("Gangway completes a RequestSet and a MultiRequest"; skip = NEEDS_MPI_JL) do
    got, requests = strided([0]), MPI.MultiRequest(1)
    MPI.Isend(dense([rank]), comm, requests[1]; dest = after)
    set = MPI.RequestSet([MPI.Irecv!(got, comm; source = before)])
    @check Gangway.Waitany(set, MPI.Status)[2].source == before && Array(got) == [before]
    Gangway.Waitall(requests)
    @check MPI.Waitany(set) === nothing && MPI.isnull(requests[1])
end

test_device("files are written and read through host memory"; skip = NEEDS_MPI_JL) do
    file = MPI.File.open(Gangway.COMM_SELF, tempname(); read = true, write = true, create = true, deleteonclose = true)
    got = strided([9, 9, 9])
    MPI.File.write_at(file, 0, strided([rank, 5]))
    MPI.File.read_at!(file, 0, got)
    close(file)
    @check Array(got) == [rank, 5, 9]
end
