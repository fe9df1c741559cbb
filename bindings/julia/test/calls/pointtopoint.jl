test_arrays("a short message leaves the rest, and its status counts it") do ArrayType
    A = ArrayType(zeros(Int, 2, 4))
    request = MPI.Isend(ArrayType([rank, 7]), world; dest = after, tag = 5)
    @check MPI.Get_count(MPI.Probe(world, Status; source = before), Int) == 2
    row = view(A, 2, :)
    returned, status = MPI.Recv!(row, world, Status; source = before)
    @check returned === row && Array(A) == [0 0 0 0; before 7 0 0]
    @check (status.source, MPI.Get_tag(status), MPI.Get_count(status, Int32)) == (before, 5, 4)
    @check MPI.Wait(request) === nothing && MPI.isnull(request)
end

test_arrays("an array that is sent as an object arrives in memory of its own") do ArrayType
    request = MPI.isend(ArrayType([rank, 7]), world; dest = after)
    A = MPI.recv(world; source = before)
    MPI.Wait(request)
    MPI.Sendrecv!(A, A, world; dest = before, source = after)
    @check A isa ArrayType && Array(A) == [rank, 7]
end

test_arrays("Sendrecv! of one array replaces its contents") do ArrayType
    A, status = ArrayType(fill(rank, 2, 2)), Ref(MPI.STATUS_ZERO)
    MPI.Sendrecv!(view(A, 1, :), after, 3, view(A, 1, :), before, 3, world, status)
    @check Array(A) == [before before; rank rank] && status[].tag == 3
end

test("values and objects go round a ring") do
    requests = [MPI.Isend(rank + 0.5, after, 1, world), MPI.isend(Dict(rank => "x"), world; dest = after, tag = 2)]
    object, status = MPI.recv(world, Status; source = before, tag = 2)
    @check object == Dict(before => "x") && status.source == before
    @check MPI.Recv(Float64, world; source = before) == before + 0.5
    @check length(MPI.Waitall(requests, Status)) == 2
    rank == 0 && (MPI.Send(3, world; dest = 1); MPI.send(:done, 1, 0, world))
    rank == 1 && @check first(MPI.Recv(Int, 0, 0, world, Status)) == 3 && MPI.recv(world; source = 0) === :done
end

test("PROC_NULL moves nothing") do
    MPI.Send([1], world; dest = MPI.PROC_NULL)
    data, status = MPI.Recv!([4], world, Status; source = MPI.PROC_NULL)
    @check data == [4] && MPI.Get_count(status, Int) == 0
    @check MPI.recv(world; source = MPI.PROC_NULL) === nothing
end

for (kind, make) in ("a vector" => () -> [MPI.Request() for _ in 1:3], "a MultiRequest" => () -> resize!(MPI.MultiRequest(1), 3))
    test("requests in $kind complete as their messages arrive") do
        requests, got, self = make(), [[0] for _ in 1:3], MPI.COMM_SELF
        foreach(i -> MPI.Irecv!(got[i], self, requests[i]; tag = i), 1:3)
        @check !MPI.Test(requests[1]) && !MPI.Testall(requests) && !MPI.Iprobe(self)
        @check MPI.Testany(requests) == (false, nothing) && MPI.Testsome(requests) == []
        MPI.Send(20, self; dest = 0, tag = 2)
        index, status = MPI.Waitany(requests, Status)
        @check index == status.tag == 2 && MPI.isnull(requests[2])
        MPI.Send(30, self; dest = 0, tag = 3)
        indices, statuses = MPI.Waitsome(requests, Status)
        @check indices == [3] && only(statuses).tag == 3
        MPI.Cancel!(requests[1])
        @check MPI.Test_cancelled(MPI.Waitall(requests, Status)[1]) && got == [[0], [20], [30]]
        @check MPI.Waitany(requests) === MPI.Waitsome(requests) === nothing
        @check MPI.Testany(requests) == (true, nothing)
    end
end

test("REQUEST_NULL is passed over, and wait lets other tasks run") do
    requests, got = fill(MPI.REQUEST_NULL, 2, 2), Ref(0)
    requests[2] = MPI.Irecv!(got, 0, 0, MPI.COMM_SELF)
    sender = @async MPI.Send(6, 0, 0, MPI.COMM_SELF)
    wait(requests[2])
    wait(sender)
    @check got[] == 6 && length(MPI.Waitall!(requests[:, 1])) == 2
end

test("a request prints its state, which that leaves as it is") do
    request = MPI.Recv_init([0], MPI.COMM_SELF)
    @check repr(request) == "MPI.Request: inactive request" && request.buffer === nothing
    MPI.Start(request)
    @check repr(request) == "MPI.Request: incomplete request"
    MPI.Send(4, MPI.COMM_SELF; dest = 0, tag = 6)
    MPI.progress()
    @check repr(request) == "MPI.Request: completed request" && MPI.Wait(request, Status).tag == 6
    MPI.free(request)
    @check repr([request]) == "Gangway.Request[null request]"
end
