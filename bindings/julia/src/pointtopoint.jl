"""
    Send(data, comm; dest, tag = 0, stream)

Send an array, a `Ref`, a string or a plain value, and return when it may be changed again.
"""
@inline Send(data, comm; dest::Integer, tag::Integer = 0, stream = nothing) =
    Send(data, dest, tag, comm; stream)

@inline function Send(data, dest::Integer, tag::Integer, comm; stream = nothing)
    transfer(outgoing(native(data)), nothing, stream) do view, _, after
        @waiting gw_send(view::Ptr{View}, lower_rank(dest)::Int32, lower_tag(tag)::Int32,
            comm::Comm, after::Stream)
    end
end

"""
    Recv!(buffer, comm, [status]; source = ANY_SOURCE, tag = ANY_TAG, stream) -> buffer

Receive into an array or `Ref`. A short message leaves the rest untouched, and a long one throws.
"""
@inline function Recv!(buffer, comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG, stream = nothing)
    return Recv!(buffer, source, tag, comm, status; stream)
end

@inline function Recv!(buffer, source::Integer, tag::Integer, comm, status::StatusArgument;
    stream = nothing)
    recv, slot = native(buffer), status_slot(status)
    transfer(nothing, incoming(recv), stream) do _, view, after
        @waiting gw_recv(view::Ptr{View}, lower_rank(source)::Int32, lower_tag(tag)::Int32,
            comm::Comm, after::Stream, slot::Ptr{Status})
    end
    return with_status(status, slot, contents(recv))
end

"""
    Recv(T, comm, [status]; source = ANY_SOURCE, tag = ANY_TAG) -> value

Receive one plain value of type `T`.
"""
@inline function Recv(::Type{T}, comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG) where {T}
    return Recv(T, source, tag, comm, status)
end

@inline function Recv(::Type{T}, source::Integer, tag::Integer, comm,
    status::StatusArgument) where {T}
    value, slot = Ref{T}(), status_slot(status)
    Recv!(value, source, tag, comm, status === nothing ? nothing : slot)
    return with_status(status, slot, value[])
end

"""
    Sendrecv!(sendbuf, recvbuf, comm, [status]; dest, sendtag = 0, source = ANY_SOURCE,
              recvtag = ANY_TAG, stream) -> recvbuf

Send and receive at once. Pass the same array twice to replace its contents.
"""
@inline function Sendrecv!(sendbuf, recvbuf, comm, status::StatusArgument = nothing;
    dest::Integer, sendtag::Integer = 0, source::Integer = ANY_SOURCE, recvtag::Integer = ANY_TAG,
    stream = nothing)
    return Sendrecv!(sendbuf, dest, sendtag, recvbuf, source, recvtag, comm, status; stream)
end

@inline function Sendrecv!(sendbuf, dest::Integer, sendtag::Integer, recvbuf, source::Integer,
    recvtag::Integer, comm, status::StatusArgument; stream = nothing)
    recv, slot = native(recvbuf), status_slot(status)
    transfer(outgoing(native(sendbuf)), incoming(recv), stream) do from, to, after
        @waiting gw_sendrecv(from::Ptr{View}, lower_rank(dest)::Int32, lower_tag(sendtag)::Int32,
            to::Ptr{View}, lower_rank(source)::Int32, lower_tag(recvtag)::Int32,
            comm::Comm, after::Stream, slot::Ptr{Status})
    end
    return with_status(status, slot, contents(recv))
end

"""
    Isend(data, comm, [request]; dest, tag = 0, stream) -> request

Start a send, without waiting for the stream. Leave `data` unchanged until it is complete.
"""
function Isend(data, comm, request::AbstractRequest = Request();
    dest::Integer, tag::Integer = 0, stream = nothing)
    return Isend(data, dest, tag, comm, request; stream)
end

"""
    Irecv!(buffer, comm, [request]; source = ANY_SOURCE, tag = ANY_TAG, stream) -> request

Start a receive, without waiting for the stream. `buffer` holds the message once it is complete.
"""
function Irecv!(buffer, comm, request::AbstractRequest = Request();
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG, stream = nothing)
    return Irecv!(buffer, source, tag, comm, request; stream)
end

for (name, entry, side) in ((:Isend, :gw_isend, outgoing), (:Irecv!, :gw_irecv, incoming))
    @eval function $name(data, peer::Integer, tag::Integer, comm,
        request::AbstractRequest = Request(); stream = nothing)
        check_unused(request)
        started = start_transfer($side(native(data)), comm, stream;
            receives = $(side === incoming)) do view, after, handle_out
            @waiting $entry(view::Ptr{View}, lower_rank(peer)::Int32, lower_tag(tag)::Int32,
                comm::Comm, after::Stream, handle_out::Ptr{Handle})
        end
        set_handle!(request, started)
        return request
    end
end

"`Probe(comm, [status]; source, tag)` waits for a message, without receiving it."
function Probe(comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG)
    return Probe(source, tag, comm, status)
end

function Probe(source::Integer, tag::Integer, comm, status::StatusArgument = Status)
    slot = status_slot(status)
    @waiting gw_probe(lower_rank(source)::Int32, lower_tag(tag)::Int32, comm::Comm,
        slot::Ptr{Status})
    return with_status(status, slot)
end

"`Iprobe(comm, [status]; source, tag)` returns whether a message has arrived."
function Iprobe(comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG)
    return Iprobe(source, tag, comm, status)
end

function Iprobe(source::Integer, tag::Integer, comm, status::StatusArgument)
    slot, found = status_slot(status), Ref{Int32}()
    @waiting gw_iprobe(lower_rank(source)::Int32, lower_tag(tag)::Int32, comm::Comm,
        found::Ptr{Int32}, slot::Ptr{Status})
    return with_status(status, slot, found[] != 0)
end

function Iprobe(source::Integer, tag::Integer, comm)
    found, status = Iprobe(source, tag, comm, Status)
    return found, found ? status : nothing
end
