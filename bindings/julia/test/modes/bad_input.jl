test("a request in the wrong state is refused") do
    A, self = [0], MPI.COMM_SELF
    request = MPI.Recv_init(A, self)
    MPI.Start(request)
    @check_throws "still active" MPI.Start(request)
    @check_throws "still active" MPI.Enqueue(request)
    @check_throws "still active" MPI.Rebind!(request, A => [0])
    @check_throws "is persistent" MPI.Ibarrier(self, request)
    @check_throws "not persistent" MPI.Start(MPI.Isend(4, self; dest = 0))
    MPI.Wait(request)
    @check A == [4]
    MPI.free(request)
    @check_throws "has been freed" MPI.Run(request)
end

test("an array that would travel as a copy is refused where the copy would be stale") do
    picked = view([1, 2, 3], [3, 1])
    @check_throws "fixed strides" MPI.Send_init(picked, world; dest = peer)
    @check_throws "fixed strides" MPI.Send_enqueue(picked, world; dest = peer)
    @check_throws "fixed strides" MPI.Iallreduce!(picked, +, world)
    @check_throws "fixed strides" MPI.Halo_init(picked, grid)
end

test("a swap for an unlike array is refused, and changes nothing") do
    A = ones(2, 3)
    request = MPI.Allreduce_init(A, +, world)
    @check_throws "size (2, 3)" MPI.Rebind!(request, A => ones(3, 2))
    @check_throws "GW_ERR_MISMATCH" MPI.Rebind!(request, A => ones(Int, 2, 3))
    @check_throws "uses nothing" MPI.Rebind!(request, copy(A) => copy(A))
    MPI.Run(request)
    @check A == fill(2, 2, 3)
end

test("wrong plans are named") do
    A = zeros(4, 4, 4)
    @check_throws "too wide" MPI.Halo_init(A, grid; width = 2)
    @check_throws "at least twice" MPI.Halo_init(A, grid; overlap = 0)
    @check_throws "width has 2 values" MPI.Halo_init(A, grid; width = (1, 1))
    @check_throws "axes 1 to 3" MPI.Halo_init(A, grid; axes = 0:1)
    @check_throws "count from 1" MPI.Halo_init(A, grid; first_axis = 0)
    @check_throws "not Cartesian" MPI.Halo_init(A, world)
    @check_throws "GW_ERR_OVERLAP" MPI.Halo_init((A, A), grid)
    @check_throws "an array or a HaloField" MPI.Halo_init((A, 1), grid)
    @check_throws "not corners" HaloField(A; corners = true)
    @check_throws "(peer, send, recv)" MPI.Exchange_init([(peer, A)], world)
    @check_throws "GW_ERR_RANK" MPI.Exchange_init([(2, A, nothing)], world)
    @check_throws "GW_ERR_MISMATCH" MPI.Exchange_init([(peer, zeros(rank + 1), zeros(1))], world)
end
