"`Probe(comm, [status]; source, tag)` waits for a message, without receiving it."
function Probe(comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG)
    return Probe(source, tag, comm, status)
end

function Probe(source::Integer, tag::Integer, comm, status::StatusArgument = Status)
    slot = status_slot(status)
    @blocking gw_probe(lower_rank(source), lower_tag(tag), comm, slot)
    return with_status(status, slot)
end

"`Iprobe(comm, [status]; source, tag)` returns whether a message has arrived."
function Iprobe(comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG)
    return Iprobe(source, tag, comm, status)
end

function Iprobe(source::Integer, tag::Integer, comm, status::StatusArgument)
    slot, found = status_slot(status), Ref{Int32}()
    @waiting gw_iprobe(lower_rank(source), lower_tag(tag), comm, found, slot)
    return with_status(status, slot, found[] != 0)
end

function Iprobe(source::Integer, tag::Integer, comm)
    found, status = Iprobe(source, tag, comm, Status)
    return found, found ? status : nothing
end

"""
    Message

A message that `Mprobe` or `Improbe` has taken, so that only `Mrecv!` or `Imrecv!` can receive it.
"""
mutable struct Message
    val::Handle
    const comm::Any
end

Message(comm = nothing) = finalizer(free, Message(NULL, comm))

Base.unsafe_convert(::Type{Ptr{Handle}}, message::Message) =
    Ptr{Handle}(pointer_from_objref(message))

"Whether `message` is none: the probe found nothing, or it has been received."
isnull(message::Message) = message.val == NULL

function free(message::Message)
    release(message.val)
    message.val = NULL
    return nothing
end

"`Mprobe(comm, [status]; source, tag)` waits for a message, and returns it as a `Message`."
function Mprobe(comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG)
    return Mprobe(source, tag, comm, status)
end

function Mprobe(source::Integer, tag::Integer, comm, status::StatusArgument)
    slot, message = status_slot(status), Message(comm)
    @blocking gw_mprobe(lower_rank(source), lower_tag(tag), comm, message, slot)
    return with_status(status, slot, message)
end

"`Improbe(comm, [status]; source, tag)` returns whether a message has arrived, and its `Message`."
function Improbe(comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG)
    return Improbe(source, tag, comm, status)
end

function Improbe(source::Integer, tag::Integer, comm, status::StatusArgument)
    slot, found, message = status_slot(status), Ref{Int32}(), Message(comm)
    @waiting gw_improbe(lower_rank(source), lower_tag(tag), comm, found, message, slot)
    return with_status(status, slot, found[] != 0, message)
end

"""
    Mrecv!(buffer, message, [status]; stream) -> buffer

Receive a `Message`. If `buffer` is too short it throws, and the message can still be received.
"""
Mrecv!(buffer, message::Message, status::StatusArgument = nothing; stream = nothing) =
    mrecv!(Blocking(stream, nothing), buffer, message, status)

"`Imrecv!(buffer, message, [request]; stream)` starts an `Mrecv!`, and returns its request."
Imrecv!(buffer, message::Message, request::AbstractRequest = Request(); stream = nothing) =
    mrecv!(Nonblocking(stream, request), buffer, message, nothing)

@inline function mrecv!(mode, buffer, message, status)
    recv, slot = native(buffer), status_slot(status)
    transfer(mode, nothing, incoming(recv), message.comm) do _, view, via
        @issue via gw_mrecv(view, message) slot
    end
    return result(mode, with_status(status, slot, contents(recv)))
end
