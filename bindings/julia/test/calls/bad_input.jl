test("wrong arguments are named") do
    @check_throws "GW_ERR_RANK" MPI.Send([1], world; dest = ranks)
    @check_throws "-7 is not a rank" MPI.Send([1], world; dest = -7)
    @check_throws "is not a tag" MPI.Send([1], world; dest = 0, tag = 2^40)
    @check_throws "GW_ERR_HANDLE" MPI.Barrier(MPI.COMM_NULL)
    @check_throws "expected a communicator" MPI.Barrier(0)
    @check_throws "not Cartesian" MPI.Cart_coords(world)
    @check_throws "periodic has 1" MPI.Cart_create(world, (1, 1); periodic = (true,))
    @check_throws "must be a HIPStream" MPI.Barrier(world; stream = 1)
    @check_throws "thread level must be" MPI.Init(threadlevel = :many)
    @check_throws "GW_ERR_SETTING" MPI.configure(:route, :scenic)
end

test("what is no buffer is refused") do
    @check_throws "lower-case calls" MPI.Send(["text"], world; dest = 0)
    @check_throws "expected an array or a Ref" MPI.Recv!(1, world)
    @check_throws "immutable" MPI.Recv!(1:3, world)
    @check_throws "an element twice" MPI.Allreduce!(ones(2), view(zeros(3), [1, 1]), +, world)
    @check_throws "an element twice" MPI.Recv!(vec(view(zeros(2, 2), :, [2, 2])'), world)
    @check_throws "unsafe_wrap" MPI.Send(Ptr{Int}(8), world; dest = 0)
    @check_throws "IN_PLACE can't" MPI.Bcast!(IN_PLACE, world)
    @check_throws "got nothing" MPI.Allreduce!([1], nothing, +, world)
end

test_arrays("buffers that don't fit together are refused, and left alone") do ArrayType
    A = ArrayType([1, 2, 3, 4])
    @check_throws "GW_ERR_MISMATCH" MPI.Allreduce!(ArrayType([1, 2]), A, +, world)
    @check_throws "GW_ERR_MISMATCH" MPI.Allreduce!(zeros(4), A, +, world)
    @check_throws "GW_ERR_OVERLAP" MPI.Allreduce!(view(A, 1:2), view(A, 2:3), +, world)
    @check_throws "holds 4" MPI.Allgather!([1, 2], A, world)
    @check_throws "holds 4" MPI.Buffer(A, 5)
    @check_throws "has 1 counts" MPI.Allgatherv!([1], VBuffer(A, [1]), world)
    @check_throws "GW_ERR_BOUNDS" MPI.Allgatherv!([1], VBuffer(A, fill(1, ranks), 3 .* everyone), world)
    @check_throws "expected a VBuffer" MPI.Allgatherv!([1], A, world)
    @check_throws "1 arrays to send" MPI.Alltoallw!([A], [A], world)
    @check Array(A) == 1:4
end

test_arrays("a message that is too long throws, and writes nothing outside the view") do ArrayType
    A = ArrayType(zeros(Int, 4))
    request = MPI.Isend([1, 2, 3], world; dest = after)
    @check_throws "GW_ERR_TRUNCATED" MPI.Recv!(view(A, 2:3), world; source = before)
    MPI.Wait(request)
    @check Array(A)[[1, 4]] == [0, 0]
end

test("a request holds one transfer at a time, and is null after a failure") do
    request = MPI.Irecv!([0], MPI.COMM_SELF)
    @check_throws "still active" MPI.Irecv!([0], world, request)
    @check_throws "REQUEST_NULL" MPI.Irecv!([0], world, MPI.REQUEST_NULL)
    @check_throws "room for 0" MPI.Waitall([request], Status[])
    MPI.Cancel!(request)
    MPI.Wait(request)
    MPI.Irecv!([0], world, request; source = before)
    MPI.Send([1, 2], world; dest = after)
    @check_throws "GW_ERR_TRUNCATED" MPI.Waitall([request])
    @check MPI.isnull(request)
end
