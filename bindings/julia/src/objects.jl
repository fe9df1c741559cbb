# The lower-case calls move any object, as its serialised bytes.

function serialize(object)
    io = IOBuffer()
    Serialization.serialize(io, object)
    return take!(io)
end

deserialize(bytes::AbstractVector{UInt8}) = Serialization.deserialize(IOBuffer(bytes))

"`send(object, comm; dest, tag = 0)` sends any object, for `recv` to receive."
send(object, comm; dest::Integer, tag::Integer = 0) = send(object, dest, tag, comm)
send(object, dest::Integer, tag::Integer, comm) = Send(serialize(object), dest, tag, comm)

"`isend(object, comm, [request]; dest, tag = 0)` starts a `send`, and returns its request."
isend(object, comm, request::AbstractRequest = Request(); dest::Integer, tag::Integer = 0) =
    isend(object, dest, tag, comm, request)
isend(object, dest::Integer, tag::Integer, comm, request::AbstractRequest = Request()) =
    Isend(serialize(object), dest, tag, comm, request)

"`recv(comm, [status]; source, tag)` returns the object of a `send`, or `nothing` from `PROC_NULL`."
recv(comm, status::StatusArgument = nothing; source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG) =
    recv(source, tag, comm, status)

function recv(source::Integer, tag::Integer, comm, status::StatusArgument)
    message, found = Mprobe(source, tag, comm, Status)
    bytes, slot = Vector{UInt8}(undef, found.bytes), status_slot(status)
    Mrecv!(bytes, message, status === nothing ? nothing : slot)
    return with_status(status, slot, source == PROC_NULL ? nothing : deserialize(bytes))
end

"Collective. `bcast(object, comm; root = 0)` returns the root's object on every rank."
bcast(object, comm; root::Integer = 0) = bcast(object, root, comm)

function bcast(object, root::Integer, comm)
    bytes = isroot(root, comm) ? serialize(object) : UInt8[]
    Bcast!(resize!(bytes, Bcast(length(bytes), root, comm)), root, comm)
    return isroot(root, comm) ? object : deserialize(bytes)
end

"Collective. A vector of every rank's object on the root, and `nothing` elsewhere."
function gather(object, comm; root::Integer = 0)
    bytes = serialize(object)
    counts = Gather(length(bytes), root, comm)
    counts === nothing && return Gatherv!(bytes, nothing, root, comm)
    all = VBuffer(Vector{UInt8}(undef, sum(counts)), counts)
    Gatherv!(bytes, all, root, comm)
    return [deserialize(all.data[start .+ (1:count)]) for (start, count) in zip(all.displs, counts)]
end

"Collective. Element `r + 1` of the root's `objects` on rank `r`; other ranks may pass `nothing`."
function scatter(objects::Union{AbstractVector,Nothing}, comm; root::Integer = 0)
    if !isroot(root, comm)
        bytes = Vector{UInt8}(undef, Scatter(nothing, Int, root, comm))
        return deserialize(Scatterv!(nothing, bytes, root, comm))
    end
    objects !== nothing && length(objects) == Comm_size(comm) ||
        throw(ArgumentError("the root must pass $(Comm_size(comm)) objects, one for each rank"))
    parts = [i == root + 1 ? UInt8[] : serialize(object) for (i, object) in enumerate(objects)]
    counts = map(length, parts)
    Scatter(counts, Int, root, comm)
    Scatterv!(VBuffer(reduce(vcat, parts), counts), IN_PLACE, root, comm)
    return objects[begin + root]
end
