# Each collective is run with all ranks on the host, which is MPI alone, for the expected result. Then
# one rank stays there, one has a dense GPU array, and one has a strided view, and they take turns.

const line = let made = Ref{API.MPI_Comm}()
    API.MPI_Cart_create(comm, 1, Cint[ranks], Cint[0], 0, made)
    MPI.Comm(made[])
end

const COUNTS, DISPLS = Cint[2, 0, 3], Cint[7, 5, 1]
const OWN = COUNTS[rank + 1]
const PAIRWISE = Cint[(rank + peer) % 3 + 1 for peer in 0:2]
const SPREAD = Cint[8, 4, 0]
const digits_op = MPI.Op((a, b) -> 10a + b, Int)

in_place_if(condition, array) = condition ? MPI.IN_PLACE : array

# The arguments of each, for a send array `s`, a receive array `r` and a datatype `t`.
const MOVES = [
    :Bcast => (s, r, t) -> (rank == 1 ? s : r, 5, t, 1, comm),
    :Gather => (s, r, t) -> (s, 3, t, r, 3, t, 1, comm),
    :Gather => (s, r, t) -> (in_place_if(rank == 1, s), 3, t, r, 3, t, 1, comm),
    :Gatherv => (s, r, t) -> (s, OWN, t, r, COUNTS, DISPLS, t, 2, comm),
    :Gatherv => (s, r, t) -> (in_place_if(rank == 2, s), OWN, t, r, COUNTS, DISPLS, t, 2, comm),
    :Scatter => (s, r, t) -> (s, 3, t, r, 3, t, 1, comm),
    :Scatter => (s, r, t) -> (s, 3, t, in_place_if(rank == 1, r), 3, t, 1, comm),
    :Scatterv => (s, r, t) -> (s, COUNTS, DISPLS, t, r, OWN, t, 0, comm),
    :Allgather => (s, r, t) -> (s, 3, t, r, 3, t, comm),
    :Allgather => (s, r, t) -> (MPI.IN_PLACE, 0, MPI.DATATYPE_NULL, r, 3, t, comm),
    :Allgatherv => (s, r, t) -> (s, OWN, t, r, COUNTS, DISPLS, t, comm),
    :Allgatherv => (s, r, t) -> (MPI.IN_PLACE, 0, t, r, COUNTS, DISPLS, t, comm),
    :Alltoall => (s, r, t) -> (s, 3, t, r, 3, t, comm),
    :Alltoall => (s, r, t) -> (MPI.IN_PLACE, 0, t, r, 3, t, comm),
    :Alltoallv => (s, r, t) -> (s, PAIRWISE, reverse(SPREAD), t, r, PAIRWISE, SPREAD, t, comm),
    :Alltoallv => (s, r, t) -> (MPI.IN_PLACE, PAIRWISE, SPREAD, t, r, PAIRWISE, SPREAD, t, comm),
    :Neighbor_allgather => (s, r, t) -> (s, 3, t, r, 3, t, line),
    :Neighbor_allgatherv => (s, r, t) -> (s, 2, t, r, Cint[2, 2], Cint[6, 1], t, line),
    :Neighbor_alltoall => (s, r, t) -> (s, 3, t, r, 3, t, line),
    :Neighbor_alltoallv => (s, r, t) -> (s, Cint[1, 2], Cint[5, 0], t, r, Cint[2, 1], Cint[6, 1], t, line),
]

reductions(op) = [
    :Reduce => (s, r, t) -> (s, r, 7, t, op, 1, comm),
    :Reduce => (s, r, t) -> (in_place_if(rank == 0, s), r, 7, t, op, 0, comm),
    :Allreduce => (s, r, t) -> (s, r, 7, t, op, comm),
    :Allreduce => (s, r, t) -> (MPI.IN_PLACE, r, 7, t, op, comm),
    :Scan => (s, r, t) -> (s, r, 7, t, op, comm),
    :Exscan => (s, r, t) -> (s, r, 7, t, op, comm),
    :Reduce_scatter => (s, r, t) -> (s, r, COUNTS, t, op, comm),
    :Reduce_scatter_block => (s, r, t) -> (s, r, 3, t, op, comm),
]

on_host(values) = copy(values)
dense(values) = ROCArray(values)
strided(values) = view(ROCArray(vec([fill(-7, 1, length(values)); reverse(values)'])), (2length(values)):-2:1)

"What the two arrays hold after the call, if `place` has made them."
function outcome(name, arguments, place, type, blocking)
    send, recv = place(collect(1:24) .+ 100rank), place(-collect(1:24) .- 100rank)
    given = arguments(send, recv, type)
    if blocking
        getglobal(API, Symbol(:MPI_, name))(given...)
    else
        request = MPI.Request()
        getglobal(API, Symbol(:MPI_I, lowercase(string(name))))(given..., request)
        GC.@preserve given MPI.Wait(request)
    end
    recv isa SubArray && @check all(==(-7), Array(parent(recv))[1:2:end])
    return Array(send), Array(recv)
end

function compare(calls, places; type = INT)
    for (number, (name, arguments)) in enumerate(calls), blocking in (true, false)
        expected = outcome(name, arguments, on_host, type, blocking)
        for turn in eachindex(places)
            found = outcome(name, arguments, places[mod1(rank + turn, end)], type, blocking)
            found == expected || push!(problems, "$name ($number, $blocking, $turn) gave $found, not $expected")
        end
    end
end

test_device("collectives match MPI's own, with each rank in another kind of memory") do
    compare([MOVES; reductions(MPI.SUM)], (on_host, dense, strided))
end

test_device("reductions take an operator of the program's") do
    compare(reductions(digits_op), (on_host, dense, strided))
end

test_device("collectives leave the gaps of a derived datatype alone") do
    compare(MOVES, (on_host, dense); type = datatype(made -> API.MPI_Type_create_resized(INT, 0, 16, made)))
end

test_device("one side may be on the host and the other on the GPU") do
    for (send, recv) in ((on_host, dense), (strided, on_host))
        got = recv(zeros(Int, 3))
        API.MPI_Alltoall(send([1, 2, 3] .+ 10rank), 1, INT, got, 1, INT, comm)
        @check Array(got) == [0, 10, 20] .+ (rank + 1)
        API.MPI_Allreduce(send([1, 2, rank]), got, 3, INT, MPI.SUM, comm)
        @check Array(got) == [3, 6, 3]
    end
end

test_device("a collective works between two groups") do
    group, made = Gangway.Comm_split(comm, rank == 0 ? 0 : 1, 0), Ref{API.MPI_Comm}()
    API.MPI_Intercomm_create(group, 0, comm, rank == 0 ? 1 : 0, 5, made)
    got = dense(zeros(Int, 3))
    API.MPI_Gather(dense([rank + 4]), 1, INT, got, 1, INT, rank == 0 ? API.MPI_ROOT[] : 0, made[])
    @check Array(got) == (rank == 0 ? [5, 6, 0] : [0, 0, 0])
    API.MPI_Comm_free(made)
end

test_device("a persistent collective reads its array at each start") do
    send, recv, request = strided([0, 0]), dense([0, 0]), MPI.Request()
    API.MPI_Allreduce_init(send, recv, 2, INT, MPI.SUM, comm, API.MPI_INFO_NULL[], request)
    for step in 1:2
        send .= rank + step
        MPI.Start(request)
        MPI.Wait(request)
        @check Array(recv) == fill(3 + 3step, 2)
    end
    MPI.free(request)
end

test_device("a reduction leaves alone the buffer that a rank doesn't use") do
    total = dense(fill(-1, 600))
    API.MPI_Reduce(dense(fill(rank, 600)), total, 600, INT, MPI.SUM, 0, comm)
    @check all(==(rank == 0 ? 3 : -1), Array(total))
end

test_device("a local reduction takes GPU arrays") do
    total = strided([10, 20])
    API.MPI_Reduce_local(dense([1, 2]), total, 2, INT, MPI.SUM)
    @check Array(total) == [11, 22]
end
