const LAYER = Base.get_extension(Gangway, :GangwayMPIExt)

function error_class(call)
    try
        call()
        return 0
    catch err
        err isa MPI.MPIError || rethrow()
        class = Ref{Cint}()
        API.MPI_Error_class(err.code, class)
        return class[]
    end
end

test_device("views travel as MPI.jl's buffers describe them, to a rank on the host too") do
    whole = reshape(collect(1:24), 4, 6)
    for pick in (A -> view(A, 2, :), A -> view(A, 24:-5:1), A -> view(A, 1:2:3, 6:-2:1), transpose,
        A -> view(A, 2:3, 2:4), A -> view(transpose(A), 2:4, 1:2), A -> view(reshape(view(A, 2, :), 2, 3), 2, :))
        target, expected = ROCArray(zero(whole)), zero(whole)
        sent = MPI.Isend(pick(ROCArray(whole .+ rank)), comm; dest = after)
        pick(expected) .= pick(whole) .+ before
        if rank == 0
            @check MPI.Recv!(zeros(Int, length(pick(whole))), comm; source = before) == vec(pick(expected))
        else
            MPI.Recv!(pick(target), comm; source = before)
            @check Array(target) == expected
        end
        MPI.Wait(sent)
    end
    @check_throws "fixed strides" MPI.Isend(view(ROCArray(whole), [1, 3], [2, 1]), comm; dest = after)
    @check_throws "can't be laid over" API.MPI_Send(transpose(ROCArray(whole)), 8, MPI.BYTE, after, 0, comm)
    @check MPI.Buffer(view(reshape(view(whole, :), 2, 12), 2, :)).count == 1
    @check_throws "MethodError" MPI.Buffer(transpose(whole))
end

test_device("a short message fills only its part, and one from nobody fills none") do
    for place in (dense, strided)
        got, status = place(fill(9, 4)), Ref(MPI.STATUS_ZERO)
        API.MPI_Sendrecv(place([rank, 5]), 2, INT, after, 4, got, 4, INT, MPI.ANY_SOURCE, 4, comm, status)
        @check Array(got) == [before, 5, 9, 9] && MPI.Get_count(status[], Int) == 2 && status[].MPI_SOURCE == before
        API.MPI_Sendrecv(place([1]), 1, INT, MPI.PROC_NULL, 0, got, 4, INT, MPI.PROC_NULL, 0, comm, IGNORE)
        API.MPI_Sendrecv_replace(got, 3, INT, before, 5, after, 5, comm, IGNORE)
        @check Array(got) == [rank, 5, 9, 9]
    end
end

test_device("a count beyond the array is an error") do
    @check_throws "GW_ERR_BOUNDS" API.MPI_Recv(dense([1, 2]), 3, INT, before, 0, comm, IGNORE)
    @check_throws "GW_ERR_BOUNDS" API.MPI_Send(strided([1, 2]), 3, INT, after, 0, comm)
    @check_throws "is empty" API.MPI_Send(dense(Int[]), 1, INT, after, 0, comm)
end

test_device("a send follows its array's stream, and reaches MPI during its call"; skip = NEEDS_SIM) do
    values, late = dense([0, 0]), HIPStream()
    AMDGPU.stream!(late) do
        AMDGPU.synchronize()
        copyto!(values, [0, 0])
        delay(late)
        copyto!(values, [rank, 7])
    end
    sent = MPI.Isend(values, comm; dest = after)
    @check MPI.Recv!([0, 0], comm; source = before) == [before, 7]
    MPI.Wait(sent)
end

test_device("a receive doesn't overtake the work on its array's stream"; skip = NEEDS_SIM) do
    got, seen = dense([1]), dense([0])
    delay(AMDGPU.stream())
    copyto!(seen, got)
    request = MPI.Irecv!(got, comm; source = before)
    API.MPI_Send([2], 1, INT, after, 0, comm)
    MPI.Wait(request)
    @check (Array(seen), Array(got)) == ([1], [2])
end

const flag, found, indices = Ref{Cint}(), Ref{Cint}(), zeros(Cint, 6)
each(call, handles) = foreach(i -> call(pointer(handles, i)), eachindex(handles))

const COMPLETIONS = [
    h -> each(request -> API.MPI_Wait(request, IGNORE), h),
    h -> each(request -> API.MPI_Test(request, flag, IGNORE), h),
    h -> API.MPI_Waitall(6, h, IGNORE),
    h -> API.MPI_Testall(6, h, flag, fill(MPI.STATUS_ZERO, 6)),
    h -> API.MPI_Waitany(6, h, found, IGNORE),
    h -> API.MPI_Testany(6, h, found, flag, Ref(MPI.STATUS_ZERO)),
    h -> API.MPI_Waitsome(6, h, found, indices, fill(MPI.STATUS_ZERO, 6)),
    h -> API.MPI_Testsome(6, h, found, indices, IGNORE),
]

test_device("every wait and test delivers, among requests on the host") do
    for complete in COMPLETIONS
        got = [place(zeros(Int, 3)) for place in (strided, on_host, dense)]
        sent = [place(fill(10rank + n, n)) for (n, place) in enumerate((dense, strided, on_host))]
        handles = fill(API.MPI_REQUEST_NULL[], 6)
        for n in 1:3
            API.MPI_Irecv(got[n], 3, INT, before, n, comm, pointer(handles, 2n))
            API.MPI_Isend(sent[n], n, INT, after, n, comm, pointer(handles, 2n - 1))
        end
        GC.@preserve sent while any(!=(API.MPI_REQUEST_NULL[]), handles)
            complete(handles)
        end
        @check Array.(got) == [[fill(10before + n, n); zeros(Int, 3 - n)] for n in 1:3]
    end
    @check isempty(LAYER.IN_FLIGHT.by_request)
end

test_device("a request that MPI calls complete has delivered") do
    got = strided([0])
    request = MPI.Irecv!(got, comm; source = before)
    API.MPI_Send([rank + 1], 1, INT, after, 0, comm)
    while (API.MPI_Request_get_status(request, flag, IGNORE); flag[] == 0) end
    @check Array(got) == [before + 1]
    got .= 8
    MPI.Wait(request)
    @check Array(got) == [8]
end

test_device("persistent requests start again, and a cancelled one writes nothing") do
    sent, got = strided([0, 0]), strided([0, 0])
    requests = [MPI.Recv_init(got, comm; source = before, tag = 0), MPI.Send_init(sent, comm; dest = after)]
    handles = [request.val for request in requests]
    for step in 1:2
        sent .= 10step + rank
        API.MPI_Startall(2, handles)
        API.MPI_Waitall(2, handles, IGNORE)
        @check Array(got) == fill(10step + before, 2)
    end
    got .= 1
    MPI.Wait(requests[1])
    MPI.Start(requests[1])
    MPI.Cancel!(requests[1])
    MPI.Wait(requests[1])
    @check Array(got) == [1, 1]
    foreach(MPI.free, requests)
    @check isempty(LAYER.IN_FLIGHT.by_request)
end

test_device("a message that is too long is MPI's error, and the other requests deliver") do
    short, enough = strided([0]), strided([0, 0])
    handles = fill(API.MPI_REQUEST_NULL[], 2)
    API.MPI_Irecv(enough, 2, INT, before, 1, comm, pointer(handles, 1))
    API.MPI_Irecv(short, 1, INT, before, 2, comm, pointer(handles, 2))
    foreach(tag -> API.MPI_Send([3, 4], 2, INT, after, tag, comm), 1:2)
    @check error_class(() -> API.MPI_Waitall(2, handles, IGNORE)) == API.MPI_ERR_IN_STATUS[]
    API.MPI_Waitall(2, handles, IGNORE)
    @check Array(enough) == [3, 4] && Array(parent(short))[1] == -7
    @check error_class(() -> MPI.Isend(enough, comm; dest = ranks)) != 0
    @check isempty(LAYER.IN_FLIGHT.by_request)
end

test_device("a guarded receive finds a message that is too long") do
    LAYER.OVERRUNS[] = true # the guard is harmless where it isn't needed, as on the stand-in's MPICH
    short = strided(zeros(Int, 100))
    for length in (150, 4000)
        sent = MPI.Isend(fill(-1, length), comm; dest = after)
        @check error_class(() -> MPI.Recv!(short, comm; source = before)) == API.MPI_ERR_TRUNCATE[]
        MPI.Wait(sent)
        sent = MPI.Isend(fill(-1, length), comm; dest = after)
        handles = [API.MPI_REQUEST_NULL[]]
        API.MPI_Irecv(short, 100, INT, before, 0, comm, handles)
        @check error_class(() -> API.MPI_Waitall(1, handles, IGNORE)) == API.MPI_ERR_IN_STATUS[]
        MPI.Wait(sent)
        @check all(iszero, Array(short))
    end
    replace(dest) = API.MPI_Sendrecv_replace(short, 100, INT, dest, 3, before, 3, comm, IGNORE)
    short .= rank
    replace(after)
    @check all(==(before), Array(short))
    sent = MPI.Isend(fill(-1, 150), comm; dest = after, tag = 3)
    @check error_class(() -> replace(MPI.PROC_NULL)) == API.MPI_ERR_TRUNCATE[]
    MPI.Wait(sent)
    LAYER.OVERRUNS[] = nothing
end

const NEEDS_MPI_4 = Base.Libc.Libdl.dlsym(Base.Libc.Libdl.dlopen(API.libmpi), :MPI_Isendrecv; throw_error = false) === nothing ?
                    "this MPI has no MPI_Isendrecv" : nothing

test_device("an exchange that doesn't block delivers what arrived"; skip = NEEDS_MPI_4) do
    for place in (dense, strided)
        got, request = place(fill(9, 3)), Ref{API.MPI_Request}()
        API.MPI_Isendrecv(place([rank, 5]), 2, INT, after, 4, got, 3, INT, before, 4, comm, request)
        API.MPI_Wait(request, IGNORE)
        @check Array(got) == [before, 5, 9]
        API.MPI_Isendrecv_replace(got, 3, INT, before, 5, after, 5, comm, request)
        API.MPI_Wait(request, IGNORE)
        @check Array(got) == [rank, 5, 9]
    end
end

test_device("arrays and requests may be freed in flight") do
    sent, got = dense(fill(rank, 100_000)), strided(zeros(Int, 100_000))
    storage = sent.buf.rc
    MPI.free(MPI.Isend(sent, comm; dest = after))
    AMDGPU.unsafe_free!(sent)
    @check storage.count == 1
    API.MPI_Barrier(comm)
    MPI.free(MPI.Irecv!(got, comm; source = before))
    while Gangway.Allreduce(length(LAYER.IN_FLIGHT.freed), +, comm) > 0
        API.MPI_Barrier(comm)
    end
    @check storage.count == 0 && all(==(before), Array(got))
end

test_device("several threads make calls at once") do
    rounds = map(1:4) do tag
        Threads.@spawn all(1:25) do round
            got = dense([0])
            requests = MPI.Irecv!(got, comm; source = before, tag), MPI.Isend(dense([100tag + round]), comm; dest = after, tag)
            done = Ref{Cint}()
            for request in requests
                while (API.MPI_Test(request, done, IGNORE); done[] == 0)
                    yield()
                end
            end
            return Array(got) == [100tag + round]
        end
    end
    @check all(fetch, rounds)
end

test_device("a call that isn't served is refused where MPI would crash"; skip = Gangway.query("mpi.aware") == "yes" ? "this MPI takes GPU memory" : nothing) do
    window = MPI.Win(API.MPI_Win(0), nothing)
    @check_throws "MPI_Put can't take a GPU array" API.MPI_Put(dense([1]), 1, INT, after, 0, 1, INT, window)
    @check_throws "MPI_Pack can't take a GPU array" API.MPI_Pack([1], 1, INT, dense([1]), 8, Ref{Cint}(0), comm)
end
