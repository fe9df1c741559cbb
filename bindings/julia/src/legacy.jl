# Older spellings that MPI.jl still accepts, and that packages such as ImplicitGlobalGrid.jl use.

Wait!(request::AbstractRequest) = Wait(request, Status)
Test!(request::AbstractRequest) = Test(request, Status)
Waitall!(requests::Requests) = Waitall(requests, Status)
Testall!(requests::Requests) = Testall(requests, Status)

function Waitany!(requests::Requests)
    index, status = Waitany(requests, Status)
    return something(index, 0), status
end

Recv!(buffer, source::Integer, tag::Integer, comm; stream = nothing) =
    last(Recv!(buffer, source, tag, comm, Status; stream))
Recv(::Type{T}, source::Integer, tag::Integer, comm) where {T} = Recv(T, source, tag, comm, Status)
recv(source::Integer, tag::Integer, comm) = recv(source, tag, comm, Status)

function Sendrecv!(sendbuf, dest::Integer, sendtag::Integer, recvbuf, source::Integer,
    recvtag::Integer, comm; stream = nothing)
    return last(Sendrecv!(sendbuf, dest, sendtag, recvbuf, source, recvtag, comm, Status; stream))
end

Dims_create!(ranks::Integer, dims::AbstractVector) = dims .= Dims_create(ranks, dims)
Cart_create(comm, dims, periodic, reorder) = Cart_create(comm, dims; periodic, reorder)
