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
    return with_status(status, slot, found.source == PROC_NULL ? nothing : deserialize(bytes))
end

"The bytes that the next collective receives into."
room_for(count::Int, comm) = refusing(_ -> Vector{UInt8}(undef, count), comm, true)

"Collective. `bcast(object, comm; root = 0)` returns the root's object on every rank."
bcast(object, comm; root::Integer = 0) = bcast(object, root, comm)

function bcast(object, root::Integer, comm)
    bytes = refusing(_ -> isroot(root, comm) ? serialize(object) : UInt8[], comm, true)
    count = Bcast(length(bytes), root, comm)
    refusing(_ -> Bcast!(resize!(bytes, count), root, comm), comm, true)
    return isroot(root, comm) ? object : deserialize(bytes)
end

"Collective. A vector of every rank's object on the root, and `nothing` elsewhere."
function gather(object, comm; root::Integer = 0)
    bytes = refusing(_ -> serialize(object), comm, true)
    counts = Gather(length(bytes), root, comm)
    counts === nothing && return Gatherv!(bytes, nothing, root, comm)
    all = VBuffer(room_for(sum(counts), comm), counts)
    Gatherv!(bytes, all, root, comm)
    return [deserialize(all.data[start .+ (1:count)]) for (start, count) in zip(all.displs, counts)]
end

"Collective. Element `r + 1` of the root's `objects` on rank `r`; other ranks may pass `nothing`."
function scatter(objects, comm; root::Integer = 0)
    if !isroot(root, comm)
        bytes = room_for(Scatter(nothing, Int, root, comm), comm)
        return deserialize(Scatterv!(nothing, bytes, root, comm))
    end
    all = refusing(_ -> serialize_each(objects, root, Comm_size(comm)), comm, true)
    Scatter(all.counts, Int, root, comm)
    Scatterv!(all, IN_PLACE, root, comm)
    return objects[begin + root]
end

function serialize_each(objects, root::Integer, ranks::Int)
    objects isa AbstractVector && length(objects) == ranks ||
        throw(ArgumentError("the root must pass a vector of $ranks objects, one for each rank"))
    parts = [i == root + 1 ? UInt8[] : serialize(object) for (i, object) in enumerate(objects)]
    return VBuffer(reduce(vcat, parts), map(length, parts))
end
