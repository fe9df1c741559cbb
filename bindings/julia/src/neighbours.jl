# The neighbourhood collectives, whose blocks are in the order of `Dist_graph_neighbors`.

"The buffers as Gangway's own, and the numbers of destinations and of sources."
@inline function neighbourhood(sendbuf, recvbuf, comm)
    send, recv = native(sendbuf), native(recvbuf)
    send isa InPlace && throw(ArgumentError("a neighbourhood collective can't work in place"))
    indegree, outdegree, _ = Dist_graph_neighbors_count(comm)
    return send, recv, Degree(outdegree), Degree(indegree)
end

"""
    Neighbor_allgather!(sendbuf, recvbuf, comm; stream) -> recvbuf

Collective, on a grid or a graph. Send `sendbuf` to every destination, and receive a block of
`recvbuf`, an array or `UBuffer`, from each source. The block of a `PROC_NULL` is left alone.
"""
@modes function Neighbor_allgather!(sendbuf, recvbuf, comm)
    send, recv, _, sources = neighbourhood(sendbuf, recvbuf, comm)
    own = outgoing(send)
    transfer(mode, own, all_blocks(recv, own, sources), comm) do from, to, via
        @issue via gw_neighbor_allgather(from, to, comm)
    end
    return result(mode, contents(recv))
end

"""
    Neighbor_allgatherv!(sendbuf, recvbuf::VBuffer, comm; stream) -> recvbuf.data

Collective. `Neighbor_allgather!` for blocks of different lengths.
"""
@modes function Neighbor_allgatherv!(sendbuf, recvbuf, comm)
    send, recv, _, sources = neighbourhood(sendbuf, recvbuf, comm)
    blocks = varying_blocks(recv, sources)
    transfer(mode, outgoing(send), incoming(blocks.data), comm) do from, to, via
        @issue via gw_neighbor_allgatherv(from, to, blocks.counts, blocks.displs, comm)
    end
    return result(mode, blocks.data)
end

"""
    Neighbor_alltoall!(sendbuf, recvbuf, comm; stream) -> recvbuf

Collective. `Neighbor_allgather!` with a block of `sendbuf` for each destination. Each buffer is a
`UBuffer`, or an array that divides evenly among its neighbours.
"""
@modes function Neighbor_alltoall!(sendbuf, recvbuf, comm)
    send, recv, dests, sources = neighbourhood(sendbuf, recvbuf, comm)
    sent, received = all_blocks(send, IN_PLACE, dests), all_blocks(recv, IN_PLACE, sources)
    transfer(mode, sent, received, comm) do from, to, via
        @issue via gw_neighbor_alltoall(from, to, comm)
    end
    return result(mode, contents(recv))
end

"""
Collective. `Neighbor_alltoall!` into a new array like that of `sendbuf`. Where a rank's two degrees
differ, `sendbuf` must be a `UBuffer`, and the result is a vector.
"""
function Neighbor_alltoall(sendbuf, comm; stream = nothing)
    recv = new_result(stream, comm) do
        send, _, dests, sources = neighbourhood(sendbuf, nothing, comm)
        (dests == sources || !(send isa UBuffer)) && return similar(send)
        return UBuffer(similar_vector(send.data, Base.checked_mul(send.count, sources.count)),
            send.count)
    end
    return Neighbor_alltoall!(sendbuf, recv, comm; stream)
end

"""
    Neighbor_alltoallv!(sendbuf::VBuffer, recvbuf::VBuffer, comm; stream) -> recvbuf.data

Collective. `Neighbor_alltoall!` for blocks of different lengths.
"""
@modes function Neighbor_alltoallv!(sendbuf, recvbuf, comm)
    send, recv, dests, sources = neighbourhood(sendbuf, recvbuf, comm)
    sent, received = varying_blocks(send, dests), varying_blocks(recv, sources)
    transfer(mode, incoming(sent.data), incoming(received.data), comm) do from, to, via
        @issue via gw_neighbor_alltoallv(from, sent.counts, sent.displs, to, received.counts,
            received.displs, comm)
    end
    return result(mode, received.data)
end

# With one buffer the other collectives work in place, which these refuse.
for name in (:Neighbor_allgather!, :Neighbor_allgatherv!, :Neighbor_alltoall!)
    @eval $name(buffer, comm; stream = nothing) = $name(IN_PLACE, buffer, comm; stream)
end
