# Rank 0 sends [1, 2] and rank 1 sends [3, 4]. A row has the call, given what to send and where to
# receive, and what each rank must then hold; -1 is untouched.
const OPERATIONS = [
    (:Sendrecv!, (s, r) -> (s, peer, 0, r, peer, 0), [3, 4], [1, 2]),
    (:Bcast!, (s, r) -> (rank == 1 ? s : r, 1), [3, 4], [-1, -1]),
    (:Gather!, (s, r) -> (s, r, 1), [-1], [1, 2, 3, 4]),
    (:Gatherv!, (s, r) -> (s, VBuffer(r, [2, 2], [2, 0])), [3, 4, 1, 2], [-1]),
    (:Scatter!, (s, r) -> (s, r, 1), [3], [4]),
    (:Scatterv!, (s, r) -> (VBuffer(s, [1, 1], [1, 0]), r), [2], [1]),
    (:Allgather!, (s, r) -> (s, r), [1, 2, 3, 4], [1, 2, 3, 4]),
    (:Allgatherv!, (s, r) -> (s, VBuffer(r, [2, 2], [3, 0])), [3, 4, -1, 1, 2], [3, 4, -1, 1, 2]),
    (:Alltoall!, (s, r) -> (s, r), [1, 3], [2, 4]),
    (:Alltoallv!, (s, r) -> (VBuffer(s, [1, 1]), VBuffer(r, [1, 1], [1, 0])), [3, 1], [4, 2]),
    (:Alltoallw!, (s, r) -> ([view(s, 2:2), view(s, 1:1)], [view(r, 1:1), view(r, 2:2)]), [2, 4], [1, 3]),
    (:Reduce!, (s, r) -> (s, r, +, 1), [-1, -1], [4, 6]),
    (:Allreduce!, (s, r) -> (s, r, *), [3, 8], [3, 8]),
    (:Reduce_scatter!, (s, r) -> (s, r, +), [4], [6]),
    (:Scan!, (s, r) -> (s, r, +), [1, 2], [4, 6]),
    (:Exscan!, (s, r) -> (s, r, +), [-1, -1], [1, 2]),
]

# ROCm-aware Open MPI crashes if one of its nonblocking reductions is given this memory.
for mode in MODES
    test_arrays("every operation is right when $mode, with all in flight at once") do ArrayType
        calls = map(OPERATIONS) do (name, arguments, expected...)
            send, recv = ArrayType([1, 2] .+ 2rank), ArrayType(fill(-1, length(expected[rank + 1])))
            (name, launch(mode, name, arguments(send, recv)..., world), recv, expected[rank + 1])
        end
        MPI.Wait(launch(mode, :Barrier, world))
        for (name, request, recv, expected) in reverse(calls)
            MPI.Wait(request)
            Array(recv) == expected || push!(problems, "$name gave $(Array(recv))")
        end
    end

    test_arrays("$mode calls work in place on a view, and report a status") do ArrayType
        A = ArrayType(ones(Float32, 2, 3))
        wait(launch(mode, :Allreduce!, view(A, 2, :), +, world))
        @check Array(A) == [1 1 1; 2 2 2]
        rank == 0 && return wait(launch(mode, :Send, 5.0f0, world; dest = 1, tag = 7))
        status = MPI.Wait(launch(mode, :Recv!, view(A, 1, :), world), Status)
        @check Array(A) == [5 1 1; 2 2 2] && (status.source, status.tag, status.bytes) == (0, 7, 4)
    end
end

test_arrays("persistent requests move the latest values at each start") do ArrayType
    from, to, requests = ArrayType([0]), ArrayType([0]), MPI.MultiRequest(2)
    MPI.Recv_init(to, peer, 1, world, requests[1])
    MPI.Send_init(from, world, requests[2]; dest = peer, tag = 1)
    for step in 1:3
        fill!(from, 10step + rank)
        MPI.Startall(requests)
        MPI.Waitall(requests)
        @check Array(to) == [10step + peer] && !any(MPI.isnull, requests)
    end
    MPI.free(requests)
    @check all(MPI.isnull, requests)
end

test_arrays("a probed message goes only to its own receive") do ArrayType
    found, none = MPI.Improbe(world; tag = 3)
    @check !found && MPI.isnull(none)
    MPI.Barrier(world)
    sends = [MPI.Isend(fill(n, n), world; dest = peer, tag = 3) for n in 1:3]
    one = MPI.Mprobe(world; tag = 3)
    two, status = MPI.Mprobe(world, Status; source = peer, tag = 3)
    @check MPI.Recv!(zeros(Int, 3), world; tag = 3) == [3, 3, 3] && MPI.Get_count(status, Int) == 2
    short, long = ArrayType([0]), ArrayType([0, 0])
    @check_throws "GW_ERR_TRUNCATED" MPI.Mrecv!(short, two)
    MPI.Wait(MPI.Imrecv!(long, two))
    @check Array(long) == [2, 2] && Array(MPI.Mrecv!(short, one)) == [1] && MPI.isnull(one)
    @check_throws "GW_ERR_HANDLE" MPI.Mrecv!(short, one)
    MPI.Waitall(sends)
end
