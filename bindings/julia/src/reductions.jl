"The handle of the operator `op`."
@inline op_handle(op) = operator(native(op)).handle

"`reduce!(data, result)` into a new array like `data`, or for a plain value into a new value."
@inline into_new(reduce!::F, data::AbstractArray, stream) where {F} =
    reduce!(data, ready(similar(data), stream))
@inline into_new(reduce!::F, value, _) where {F} = (@inline reduce!(Ref(value), Ref(value)))[]

for (name, entry, result) in (
    (:Allreduce, :gw_allreduce, "all ranks"),
    (:Scan, :gw_scan, "the ranks up to and including this one"),
    (:Exscan, :gw_exscan, "the ranks before this one; on rank 0 it is not written"),
)
    name! = Symbol(name, :!)
    @eval begin
        """
            $($(string(name!)))([sendbuf], recvbuf, op, comm; stream) -> recvbuf

        Collective. `recvbuf` gets the elementwise reduction by `op` over $($result). Without
        `sendbuf`, or with `IN_PLACE`, it holds the input too.
        """
        @inline function $name!(sendbuf, recvbuf, op, comm; stream = nothing)
            own, recv = own_block(outgoing, native(sendbuf)), native(recvbuf)
            transfer(or_in_place(own, incoming(recv)), incoming(recv), stream) do from, to, after
                @waiting $entry(from::Ptr{View}, to::Ptr{View}, op_handle(op)::Handle,
                    comm::Comm, after::Stream)
            end
            return contents(recv)
        end

        @inline $name!(buffer, op, comm; stream = nothing) =
            $name!(IN_PLACE, buffer, op, comm; stream)

        "Collective. `$($(string(name!)))` of an array or a plain value, into a new one."
        @inline $name(data, op, comm; stream = nothing) =
            into_new((send, recv) -> $name!(send, recv, op, comm; stream), data, stream)
    end
end

"""
    Reduce!([sendbuf], recvbuf, op, comm; root = 0, stream) -> recvbuf

Collective. `Allreduce!` with the result only on the root; other ranks may pass `nothing` as
`recvbuf`. With a single buffer, the root's is replaced by the result.
"""
@inline Reduce!(sendbuf, recvbuf, op, comm; root::Integer = 0, stream = nothing) =
    Reduce!(sendbuf, recvbuf, op, root, comm; stream)

@inline Reduce!(buffer, op, comm; root::Integer = 0, stream = nothing) =
    Reduce!(buffer, op, root, comm; stream)

@inline function Reduce!(buffer, op, root::Integer, comm; stream = nothing)
    isroot(root, comm) && return Reduce!(IN_PLACE, buffer, op, root, comm; stream)
    return Reduce!(buffer, nothing, op, root, comm; stream)
end

@inline function Reduce!(sendbuf, recvbuf, op, root::Integer, comm; stream = nothing)
    send, recv = native(sendbuf), native(recvbuf)
    call(from, to, after) = @waiting gw_reduce(from::Ptr{View}, to::Ptr{View},
        op_handle(op)::Handle, root::Int32, comm::Comm, after::Stream)
    if isroot(root, comm)
        result = incoming(recv)
        transfer(call, or_in_place(own_block(outgoing, send), result), result, stream)
    else
        transfer(call, outgoing(send), nothing, stream)
    end
    return contents(recv)
end

"""
    Reduce(data, op, comm; root = 0, stream)

Collective. The reduction of an array or a plain value on the root, and `nothing` elsewhere.
"""
@inline Reduce(data, op, comm; root::Integer = 0, stream = nothing) =
    Reduce(data, op, root, comm; stream)

@inline function Reduce(data, op, root::Integer, comm; stream = nothing)
    isroot(root, comm) || return Reduce!(data, nothing, op, root, comm; stream)
    return into_new((send, recv) -> Reduce!(send, recv, op, root, comm; stream), data, stream)
end

"The data and the counts of a buffer with a block for each rank; equal blocks have no counts."
scattered_blocks(buffer, comm) = all_blocks(buffer, IN_PLACE, comm), Ptr{Int64}(0)

function scattered_blocks(buffer::VBuffer, comm)
    varying_blocks(buffer, comm).displs == consecutive(buffer.counts) ||
        throw(ArgumentError("a reduce-scatter's blocks must follow each other; leave out displs"))
    return Buffer(buffer.data, sum(view(buffer.counts, 1:Comm_size(comm)))), buffer.counts
end

"""
    Reduce_scatter!(sendbuf, recvbuf, op, comm; stream) -> recvbuf
    Reduce_scatter!(buffer, op, comm; stream) -> buffer

Collective. Reduce `sendbuf`, and leave block `r` of the result on rank `r`. It is a `VBuffer`, a
`UBuffer`, or an array that divides evenly among the ranks. With a single buffer, the result
replaces its first elements.
"""
function Reduce_scatter!(sendbuf, recvbuf, op, comm; stream = nothing)
    send, recv = native(sendbuf), native(recvbuf)
    all, counts = scattered_blocks(or_in_place(send, recv), comm)
    transfer(all, send isa InPlace ? all : incoming(recv), stream) do from, to, after
        @waiting gw_reduce_scatter(from::Ptr{View}, to::Ptr{View}, counts::Ptr{Int64},
            op_handle(op)::Handle, comm::Comm, after::Stream)
    end
    return contents(recv)
end

Reduce_scatter!(buffer, op, comm; stream = nothing) =
    Reduce_scatter!(IN_PLACE, buffer, op, comm; stream)

"Collective. `Reduce_scatter!` into a new vector."
function Reduce_scatter(sendbuf, op, comm; stream = nothing)
    all, counts = scattered_blocks(native(sendbuf), comm)
    count = counts isa Vector ? counts[Comm_rank(comm) + 1] : capacity(all) ÷ Comm_size(comm)
    return Reduce_scatter!(sendbuf, ready(similar(contents(all), count), stream), op, comm; stream)
end
