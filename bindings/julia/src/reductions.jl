"Like `transfer`, for a `call` that also takes the handle of `op` for the elements of the arrays."
@inline function reduction(call::F, mode, send, recv, op, comm) where {F}
    chosen = operator(native(op), eltype(recv === nothing ? send : recv))
    with_operator(chosen, mode, comm) do by, keeper
        transfer((from, to, via) -> (@inline call(from, to, by, via)), mode, send, recv, keeper)
    end
end

"`fill!(data, new)` into a new array like `data`, or for a plain value into a new value."
@inline into_new(fill!::F, data::AbstractArray, stream, comm) where {F} =
    fill!(data, new_result(() -> similar(data), stream, comm))
@inline into_new(fill!::F, value, _, _) where {F} = (@inline fill!(Ref(value), Ref(value)))[]

for (name, entry, extent) in (
    (:Allreduce, :gw_allreduce, "all ranks"),
    (:Scan, :gw_scan, "the ranks up to and including this one"),
    (:Exscan, :gw_exscan, "the ranks before this one; on rank 0 it is not written"),
)
    name!, inner! = Symbol(name, :!), Symbol(lowercase(string(name)), :!)
    @eval begin
        """
            $($(string(name!)))([sendbuf], recvbuf, op, comm; stream) -> recvbuf

        Collective. `recvbuf` gets the elementwise reduction by `op` over $($extent). Without
        `sendbuf`, or with `IN_PLACE`, it holds the input too.
        """
        @modes $name!(sendbuf, recvbuf, op, comm) = $inner!(mode, sendbuf, recvbuf, op, comm)
    end
    @eval begin
        @modes $name!(buffer, op, comm) = $inner!(mode, IN_PLACE, buffer, op, comm)

        @inline function $inner!(mode, sendbuf, recvbuf, op, comm)
            own, recv = own_block(outgoing, native(sendbuf)), native(recvbuf)
            all = incoming(recv)
            reduction(mode, or_in_place(own, all), all, op, comm) do from, to, by, via
                @issue via $entry(from, to, by, comm)
            end
            return result(mode, contents(recv))
        end

        "Collective. `$($(string(name!)))` of an array or a plain value, into a new one."
        @inline $name(data, op, comm; stream = nothing) =
            into_new((send, recv) -> $name!(send, recv, op, comm; stream), data, stream, comm)
    end
end

const Elementwise = Union{typeof(Allreduce!),typeof(Scan!),typeof(Exscan!)}
const Dense{T} = Union{Array{T},Base.RefValue{T},Base.FastContiguousSubArray{T,<:Any,<:Array}}

@inline is_sound(f::Elementwise, buffer, op, comm) = is_sound(f, IN_PLACE, buffer, op, comm)

@inline function is_sound(::Elementwise, send, recv::Dense{T}, op, _) where {T<:Number}
    standard = op isa BuiltinOp ? op : builtin(op)
    plain = send isa Union{Dense{T},InPlace} && isbitstype(T) && sizeof(T) > 0
    return plain && standard !== nothing && fits(standard, T)
end

"""
    Reduce!([sendbuf], recvbuf, op, comm; root = 0, stream) -> recvbuf

Collective. `Allreduce!` with the result only on the root; other ranks may pass `nothing` as
`recvbuf`. With a single buffer, the root's is replaced by the result.
"""
@modes Reduce!(sendbuf, recvbuf, op, comm; root::Integer = 0) =
    reduce!(mode, sendbuf, recvbuf, op, root, comm)
@modes Reduce!(sendbuf, recvbuf, op, root::Integer, comm) =
    reduce!(mode, sendbuf, recvbuf, op, root, comm)
@modes Reduce!(buffer, op, comm; root::Integer = 0) = reduce!(mode, buffer, op, root, comm)
@modes Reduce!(buffer, op, root::Integer, comm) = reduce!(mode, buffer, op, root, comm)

@inline function reduce!(mode, buffer, op, root, comm)
    isroot(root, comm) && return reduce!(mode, IN_PLACE, buffer, op, root, comm)
    return reduce!(mode, buffer, nothing, op, root, comm)
end

@inline function reduce!(mode, sendbuf, recvbuf, op, root, comm)
    send, recv = native(sendbuf), native(recvbuf)
    call(from, to, by, via) =
        @issue via gw_reduce(from, to, by, root, comm)
    if isroot(root, comm)
        all = incoming(recv)
        reduction(call, mode, or_in_place(own_block(outgoing, send), all), all, op, comm)
    else
        reduction(call, mode, outgoing(send), nothing, op, comm)
    end
    return result(mode, contents(recv))
end

"""
    Reduce(data, op, comm; root = 0, stream)

Collective. The reduction of an array or a plain value on the root, and `nothing` elsewhere.
"""
@inline Reduce(data, op, comm; root::Integer = 0, stream = nothing) =
    Reduce(data, op, root, comm; stream)

@inline function Reduce(data, op, root::Integer, comm; stream = nothing)
    isroot(root, comm) || return Reduce!(data, nothing, op, root, comm; stream)
    return into_new(data, stream, comm) do send, recv
        Reduce!(send, recv, op, root, comm; stream)
    end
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
@modes Reduce_scatter!(sendbuf, recvbuf, op, comm) =
    reduce_scatter!(mode, sendbuf, recvbuf, op, comm)
@modes Reduce_scatter!(buffer, op, comm) = reduce_scatter!(mode, IN_PLACE, buffer, op, comm)

function reduce_scatter!(mode, sendbuf, recvbuf, op, comm)
    send, recv = native(sendbuf), native(recvbuf)
    all, counts = scattered_blocks(or_in_place(send, recv), comm)
    reduction(mode, all, send isa InPlace ? all : incoming(recv), op, comm) do from, to, by, via
        @issue via gw_reduce_scatter(from, to, counts, by, comm)
    end
    return result(mode, contents(recv))
end

"Collective. `Reduce_scatter!` into a new vector."
function Reduce_scatter(sendbuf, op, comm; stream = nothing)
    recv = new_result(stream, comm) do
        all, counts = scattered_blocks(native(sendbuf), comm)
        count = counts isa Vector ? counts[Comm_rank(comm) + 1] : capacity(all) ÷ Comm_size(comm)
        return similar_vector(contents(all), count)
    end
    return Reduce_scatter!(sendbuf, recv, op, comm; stream)
end

"""
    Comm_set_reproducible(comm, enabled = true)

Collective. While it is on, reductions and scans on `comm` combine in rank order, and give the same
bits on every rank, run, route and MPI. Floating-point sums and products, and Julia functions, must
then be blocking. Communicators made from `comm` start with its mode.
"""
Comm_set_reproducible(comm, enabled::Bool = true) =
    @blocking gw_comm_set_reproducible(comm, enabled)

"Whether `comm` is in the mode that `Comm_set_reproducible` turns on."
Comm_reproducible(comm) =
    output(on -> @waiting(gw_comm_reproducible(comm, on)), Int32) != 0
