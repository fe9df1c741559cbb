# Collectives that move data. As in MPI.jl, `root` is a keyword or comes just before `comm`.

"Collective. Return when every rank has called it, and has finished any `stream` that it gave."
@modes function Barrier(comm)
    transfer((_, _, via) -> @issue(via, gw_barrier(comm)), mode, nothing, nothing, comm)
    return result(mode, nothing)
end

@inline is_sound(::typeof(Barrier), _) = true

@inline isroot(root::Integer, comm) = known_shape(comm).rank == root

"This rank's own part in a gather or scatter: `IN_PLACE`, or what `side` makes of the buffer."
@inline own_block(side::F, buffer) where {F} = buffer isa InPlace ? buffer : side(buffer)
@inline or_in_place(own, all) = own isa InPlace ? all : own

# Outside the root, a v-collective has no blocks.
block_counts(buffer::Union{VBuffer,Nothing}) = buffer === nothing ? Ptr{Int64}(0) : buffer.counts
block_starts(buffer::Union{VBuffer,Nothing}) = buffer === nothing ? Ptr{Int64}(0) : buffer.displs

"The array that `allocate` makes for the blocking collective that follows to receive into."
new_result(allocate::F, stream, comm) where {F} =
    refusing(_ -> ready(allocate(), stream), comm, true)

"A vector for the result of gathering `data` from every rank, in the same kind of memory."
gathered(data::AbstractArray, comm) = similar_vector(data, capacity(data) * Comm_size(comm))
gathered(value, comm) =
    Vector{eltype(outgoing(value))}(undef, capacity(outgoing(value)) * Comm_size(comm))

"""
    Bcast!(buffer, comm; root = 0, stream) -> buffer

Collective. Copy the root's `buffer` into that of every other rank.
"""
@modes Bcast!(buffer, comm; root::Integer = 0) = bcast!(mode, buffer, root, comm)
@modes Bcast!(buffer, root::Integer, comm) = bcast!(mode, buffer, root, comm)

@inline function bcast!(mode, buffer, root, comm)
    data = incoming(native(buffer))
    call(from, to, via) = @issue via gw_bcast(to == C_NULL ? from : to, root, comm)
    if isroot(root, comm)
        transfer(call, mode, data, nothing, comm)
    else
        transfer(call, mode, nothing, data, comm)
    end
    return result(mode, contents(native(buffer)))
end

"""
    Bcast(value, comm; root = 0) -> value

Collective. The root's plain `value`; the other ranks pass any value of the same type.
"""
@inline Bcast(value, comm; root::Integer = 0) = Bcast(value, root, comm)
@inline Bcast(value, root::Integer, comm) = Bcast!(Ref(value), root, comm)[]

"""
    Gather!(sendbuf, recvbuf, comm; root = 0, stream) -> recvbuf

Collective. Collect every rank's `sendbuf` in the root's `recvbuf`, an array or `UBuffer`; other
ranks may pass `nothing`. The root may pass `IN_PLACE` as `sendbuf`.
"""
@modes Gather!(sendbuf, recvbuf, comm; root::Integer = 0) =
    gather!(mode, sendbuf, recvbuf, root, comm)
@modes Gather!(sendbuf, recvbuf, root::Integer, comm) = gather!(mode, sendbuf, recvbuf, root, comm)

@inline function gather!(mode, sendbuf, recvbuf, root, comm)
    send, recv = something(native(sendbuf), IN_PLACE), native(recvbuf)
    call(from, to, via) =
        @issue via gw_gather(from, to, root, comm)
    if isroot(root, comm)
        own = own_block(outgoing, send)
        all = all_blocks(recv, own, comm)
        transfer(call, mode, or_in_place(own, all), all, comm)
    else
        transfer(call, mode, outgoing(send), nothing, comm)
    end
    return result(mode, contents(recv))
end

"""
    Gather(data, comm; root = 0, stream)

Collective. A vector of every rank's array or value on the root, and `nothing` elsewhere.
"""
Gather(data, comm; root::Integer = 0, stream = nothing) = Gather(data, root, comm; stream)

function Gather(data, root::Integer, comm; stream = nothing)
    all = isroot(root, comm) ? new_result(() -> gathered(data, comm), stream, comm) : nothing
    return Gather!(data, all, root, comm; stream)
end

"""
    Gatherv!(sendbuf, recvbuf, comm; root = 0, stream) -> recvbuf.data

Collective. `Gather!` for blocks of different lengths: the root's `recvbuf` is a `VBuffer`.
"""
@modes Gatherv!(sendbuf, recvbuf, comm; root::Integer = 0) =
    gatherv!(mode, sendbuf, recvbuf, root, comm)
@modes Gatherv!(sendbuf, recvbuf, root::Integer, comm) =
    gatherv!(mode, sendbuf, recvbuf, root, comm)

@inline function gatherv!(mode, sendbuf, recvbuf, root, comm)
    send, recv = native(sendbuf), native(recvbuf)
    blocks = isroot(root, comm) ? varying_blocks(recv, comm) : nothing
    all = blocks === nothing ? nothing : incoming(blocks.data)
    own = blocks !== nothing && send isa InPlace ? all : outgoing(send)
    transfer(mode, own, all, comm) do from, to, via
        @issue via gw_gatherv(from, to, block_counts(blocks), block_starts(blocks), root, comm)
    end
    return result(mode, contents(recv))
end

"""
    Scatter!(sendbuf, recvbuf, comm; root = 0, stream) -> recvbuf

Collective. Deal out the blocks of the root's `sendbuf`, an array or `UBuffer`; other ranks may pass
`nothing`. The root may pass `IN_PLACE` as `recvbuf`.
"""
@modes Scatter!(sendbuf, recvbuf, comm; root::Integer = 0) =
    scatter!(mode, sendbuf, recvbuf, root, comm)
@modes Scatter!(sendbuf, recvbuf, root::Integer, comm) =
    scatter!(mode, sendbuf, recvbuf, root, comm)

@inline function scatter!(mode, sendbuf, recvbuf, root, comm)
    recv = native(recvbuf)
    call(from, to, via) =
        @issue via gw_scatter(from, to, root, comm)
    if isroot(root, comm)
        own = own_block(incoming, recv)
        all = all_blocks(native(sendbuf), own, comm)
        transfer(call, mode, all, or_in_place(own, all), comm)
    else
        transfer(call, mode, nothing, incoming(recv), comm)
    end
    return result(mode, contents(recv))
end

"""
    Scatter(sendbuf, T, comm; root = 0, stream) -> value

Collective. Deal out one value of type `T` to each rank.
"""
Scatter(sendbuf, ::Type{T}, comm; root::Integer = 0, stream = nothing) where {T} =
    Scatter(sendbuf, T, root, comm; stream)

Scatter(sendbuf, ::Type{T}, root::Integer, comm; stream = nothing) where {T} =
    Scatter!(sendbuf, Ref{T}(), root, comm; stream)[]

"""
    Scatterv!(sendbuf, recvbuf, comm; root = 0, stream) -> recvbuf

Collective. `Scatter!` for blocks of different lengths: the root's `sendbuf` is a `VBuffer`.
"""
@modes Scatterv!(sendbuf, recvbuf, comm; root::Integer = 0) =
    scatterv!(mode, sendbuf, recvbuf, root, comm)
@modes Scatterv!(sendbuf, recvbuf, root::Integer, comm) =
    scatterv!(mode, sendbuf, recvbuf, root, comm)

@inline function scatterv!(mode, sendbuf, recvbuf, root, comm)
    recv = native(recvbuf)
    blocks = isroot(root, comm) ? varying_blocks(native(sendbuf), comm) : nothing
    all = blocks === nothing ? nothing : incoming(blocks.data)
    own = blocks !== nothing && recv isa InPlace ? all : incoming(recv)
    transfer(mode, all, own, comm) do from, to, via
        @issue via gw_scatterv(from, block_counts(blocks), block_starts(blocks), to, root, comm)
    end
    return result(mode, contents(recv))
end

"""
    Allgather!([sendbuf], recvbuf, comm; stream) -> recvbuf

Collective. `Gather!` to every rank. Without `sendbuf`, or with `IN_PLACE`, each rank's block is
already in its `recvbuf`.
"""
@modes Allgather!(sendbuf, recvbuf, comm) = allgather!(mode, sendbuf, recvbuf, comm)
@modes Allgather!(buffer, comm) = allgather!(mode, IN_PLACE, buffer, comm)

@inline function allgather!(mode, sendbuf, recvbuf, comm)
    own, recv = own_block(outgoing, native(sendbuf)), native(recvbuf)
    all = all_blocks(recv, own, comm)
    transfer(mode, or_in_place(own, all), all, comm) do from, to, via
        @issue via gw_allgather(from, to, comm)
    end
    return result(mode, contents(recv))
end

"Collective. A vector of every rank's array or value."
Allgather(data, comm; stream = nothing) =
    Allgather!(data, new_result(() -> gathered(data, comm), stream, comm), comm; stream)

"""
    Allgatherv!([sendbuf], recvbuf::VBuffer, comm; stream) -> recvbuf.data

Collective. `Allgather!` for blocks of different lengths.
"""
@modes Allgatherv!(sendbuf, recvbuf, comm) = allgatherv!(mode, sendbuf, recvbuf, comm)
@modes Allgatherv!(buffer, comm) = allgatherv!(mode, IN_PLACE, buffer, comm)

@inline function allgatherv!(mode, sendbuf, recvbuf, comm)
    own, blocks = own_block(outgoing, native(sendbuf)), varying_blocks(native(recvbuf), comm)
    all = incoming(blocks.data)
    transfer(mode, or_in_place(own, all), all, comm) do from, to, via
        @issue via gw_allgatherv(from, to, blocks.counts, blocks.displs, comm)
    end
    return result(mode, blocks.data)
end

"""
    Alltoall!([sendbuf], recvbuf, comm; stream) -> recvbuf

Collective. Send block `r` of `sendbuf` to rank `r`, and receive its block into block `r` of
`recvbuf`. Each is a `UBuffer`, or an array that divides evenly among the ranks.
"""
@modes Alltoall!(sendbuf, recvbuf, comm) = alltoall!(mode, sendbuf, recvbuf, comm)
@modes Alltoall!(buffer, comm) = alltoall!(mode, IN_PLACE, buffer, comm)

@inline function alltoall!(mode, sendbuf, recvbuf, comm)
    send, recv = native(sendbuf), native(recvbuf)
    all = all_blocks(recv, IN_PLACE, comm)
    sent = send isa InPlace ? all : all_blocks(send, IN_PLACE, comm)
    transfer(mode, sent, all, comm) do from, to, via
        @issue via gw_alltoall(from, to, comm)
    end
    return result(mode, contents(recv))
end

"Collective. `Alltoall!` into a new array like that of `sendbuf`."
Alltoall(sendbuf, comm; stream = nothing) =
    Alltoall!(sendbuf, new_result(() -> similar(native(sendbuf)), stream, comm), comm; stream)

"""
    Alltoallv!([sendbuf::VBuffer], recvbuf::VBuffer, comm; stream) -> recvbuf.data

Collective. `Alltoall!` for blocks of different lengths.
"""
@modes Alltoallv!(sendbuf, recvbuf, comm) = alltoallv!(mode, sendbuf, recvbuf, comm)
@modes Alltoallv!(buffer, comm) = alltoallv!(mode, IN_PLACE, buffer, comm)

@inline function alltoallv!(mode, sendbuf, recvbuf, comm)
    recv = varying_blocks(native(recvbuf), comm)
    send = varying_blocks(or_in_place(native(sendbuf), recv), comm)
    transfer(mode, incoming(send.data), incoming(recv.data), comm) do from, to, via
        @issue via gw_alltoallv(from, send.counts, send.displs, to, recv.counts, recv.displs, comm)
    end
    return result(mode, recv.data)
end

"""
    Alltoallw!([sends], recvs, comm; stream) -> recvs

Collective. Send the array `sends[r + 1]` to rank `r`, and receive `recvs[r + 1]` from it. With
views of a local array, that is a pencil transpose with no packing by hand.
"""
@modes Alltoallw!(sendbufs, recvs, comm) = alltoallw!(mode, sendbufs, recvs, comm)
@modes Alltoallw!(buffer, comm) = alltoallw!(mode, IN_PLACE, buffer, comm)

@inline function alltoallw!(mode, sendbufs, recvs, comm)
    sends, ranks = or_in_place(native(sendbufs), recvs), Comm_size(comm)
    length(sends) == length(recvs) == ranks || throw(ArgumentError(
        "$ranks ranks, but $(length(sends)) arrays to send and $(length(recvs)) to receive"))
    tos = vec(Any[incoming(native(data)) for data in recvs])
    froms = sends === recvs ? tos : vec(Any[outgoing(native(data)) for data in sends])
    foreach(data -> check_alike(eltype(data), eltype(first(tos))), Iterators.flatten((froms, tos)))
    transfer_lists(mode, froms, tos, comm) do from, to, via
        @issue via gw_alltoallw(from, to, sizeof(View), comm)
    end
    return result(mode, recvs)
end
