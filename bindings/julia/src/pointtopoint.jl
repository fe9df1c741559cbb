"""
    Send(data, comm; dest, tag = 0, stream)

Send an array, a `Ref`, a string or a plain value, and return when it may be changed again.
"""
@modes Send(data, comm; dest::Integer, tag::Integer = 0) = send!(mode, data, dest, tag, comm)
@modes Send(data, dest::Integer, tag::Integer, comm) = send!(mode, data, dest, tag, comm)

@inline function send!(mode, data, dest, tag, comm)
    transfer(mode, outgoing(native(data)), nothing, comm) do view, _, via
        @issue via gw_send(view, lower_rank(dest), lower_tag(tag), comm)
    end
    return result(mode, nothing)
end

"""
    Ssend(data, comm; dest, tag = 0, stream)

A synchronous `Send`: it completes only once the receive that takes it has begun.
"""
@modes Ssend(data, comm; dest::Integer, tag::Integer = 0) = ssend!(mode, data, dest, tag, comm)
@modes Ssend(data, dest::Integer, tag::Integer, comm) = ssend!(mode, data, dest, tag, comm)

@inline function ssend!(mode, data, dest, tag, comm)
    transfer(mode, outgoing(native(data)), nothing, comm) do view, _, via
        @issue via gw_ssend(view, lower_rank(dest), lower_tag(tag), comm)
    end
    return result(mode, nothing)
end

"""
    Recv!(buffer, comm, [status]; source = ANY_SOURCE, tag = ANY_TAG, stream) -> buffer

Receive into an array or `Ref`. A short message leaves the rest untouched, and a long one throws.
"""
@modes function Recv!(buffer, comm, status::StatusArgument = nothing;
    source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG)
    return recv!(mode, buffer, source, tag, comm, status)
end

@modes Recv!(buffer, source::Integer, tag::Integer, comm, status::StatusArgument) =
    recv!(mode, buffer, source, tag, comm, status)

@inline function recv!(mode, buffer, source, tag, comm, status::StatusArgument)
    recv, slot = native(buffer), status_slot(status)
    transfer(mode, nothing, incoming(recv), comm) do _, view, via
        @issue via gw_recv(view, lower_rank(source), lower_tag(tag), comm) slot
    end
    return result(mode, with_status(status, slot, contents(recv)))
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
@modes function Sendrecv!(sendbuf, recvbuf, comm, status::StatusArgument = nothing;
    dest::Integer, sendtag::Integer = 0, source::Integer = ANY_SOURCE, recvtag::Integer = ANY_TAG)
    return sendrecv!(mode, sendbuf, dest, sendtag, recvbuf, source, recvtag, comm, status)
end

@modes function Sendrecv!(sendbuf, dest::Integer, sendtag::Integer, recvbuf, source::Integer,
    recvtag::Integer, comm, status::StatusArgument)
    return sendrecv!(mode, sendbuf, dest, sendtag, recvbuf, source, recvtag, comm, status)
end

@inline function sendrecv!(mode, sendbuf, dest, sendtag, recvbuf, source, recvtag, comm,
    status::StatusArgument)
    recv, slot = native(recvbuf), status_slot(status)
    transfer_unlike(mode, outgoing(native(sendbuf)), incoming(recv), comm) do from, to, via
        @issue via gw_sendrecv(from, lower_rank(dest), lower_tag(sendtag), to, lower_rank(source),
            lower_tag(recvtag), comm) slot
    end
    return result(mode, with_status(status, slot, contents(recv)))
end
