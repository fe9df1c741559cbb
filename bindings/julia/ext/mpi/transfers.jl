# One call of MPI's on the library's wires, from its start to the delivery of what it received.

"Whether a call delivers `NOTHING`, `EVERYTHING`, or as much as its status says."
@enum Delivery NOTHING EVERYTHING COUNTED

"A call's buffer arguments in the order of its parameters, and what the library must know of it."
struct Call
    kind::Int32
    flags::Int32
    first::Argument
    second::Union{Argument,Nothing}
end

const REDUCTIONS = (GW_PLAIN_REDUCE, GW_PLAIN_REDUCE_SCATTER, GW_PLAIN_IREDUCE)

function find_argument(call::Call, roles::Role...)
    call.first.role in roles && return call.first
    return call.second !== nothing && call.second.role in roles ? call.second : nothing
end

"A `Call` that has its wires, which MPI may read for as long as this lasts."
struct Transfer
    call::Call
    plain::Gangway.Plain
    delivery::Delivery
    first::Wire
    second::Wire
end

function Transfer(name::String, call::Call, mode::Symbol, has_status::Bool)
    join_mpi()
    send, recv = find_argument(call, READ), find_argument(call, WRITTEN, REPLACED)
    reduces = call.kind in REDUCTIONS
    kind = reduces && mode !== :blocking ? GW_PLAIN_IREDUCE : call.kind
    flags = call.flags | (recv !== nothing && recv.role == REPLACED ? GW_PLAIN_IN_PLACE : Int32(0))
    side(argument) = argument === nothing ? nothing : Gangway.Side(argument)
    holder(argument) = argument === nothing ? nothing : argument.place.holder
    plain, wires = Gangway.open_plain(name, kind, flags, side(send), side(recv),
        (holder(send), holder(recv)), mode === :persistent)
    delivery = recv === nothing || flags & GW_PLAIN_NO_RESULT != 0 ? NOTHING :
               has_status ? COUNTED : EVERYTHING
    try
        first = Wire(call.first, wires, reduces)
        second = call.second === nothing ? first : Wire(call.second, wires, reduces)
        return Transfer(call, plain, delivery, first, second)
    catch
        Gangway.close_plain(plain)
        rethrow()
    end
end

"How many bytes of the receive wire are filled, according to `status`."
function bytes_received(transfer::Transfer, status::Ptr{MPI.Status})
    cancelled, bytes = Ref{Cint}(0), Ref{API.MPI_Count}()
    # A file's status has a count and nothing else.
    transfer.call.kind == GW_PLAIN_MESSAGE && API.MPI_Test_cancelled(status, cancelled)
    cancelled[] == 0 || return Int64(0)
    API.MPI_Get_elements_x(status, MPI.BYTE, bytes)
    place = find_argument(transfer.call, WRITTEN, REPLACED).place
    place.element == 0 && return Int64(bytes[])
    carried = Ref{Cint}() # a struct's padding is on the wire, but doesn't travel
    API.MPI_Type_size(place.datatype, carried)
    return Int64(bytes[] ÷ carried[] * place.element)
end

"End a transfer that MPI has completed with `status`."
function deliver(transfer::Transfer, status::Ptr{MPI.Status})
    transfer.plain.active || return nothing
    bytes = transfer.delivery == COUNTED ? bytes_received(transfer, status) :
            transfer.delivery == EVERYTHING ? typemax(Int64) : Int64(0)
    return Gangway.end_plain(transfer.plain, bytes)
end

"End a transfer that MPI has failed."
abandon(transfer::Transfer) = Gangway.end_plain(transfer.plain, Int64(0))

Base.close(transfer::Transfer) = Gangway.close_plain(transfer.plain)

"Run `f` on the address of an argument of MPI's that points to `T`."
@inline function with_address(f::F, ::Type{T}, given) where {F,T}
    kept = Base.cconvert(Ptr{T}, given)
    return GC.@preserve kept f(Base.unsafe_convert(Ptr{T}, kept)::Ptr{T})
end

"Likewise for `count` statuses, which the layer needs even if the caller ignores them."
@inline function with_statuses(f::F, given, count::Int) where {F}
    with_address(MPI.Status, given) do statuses
        ignored = UInt(statuses) in (reinterpret(UInt, API.MPI_STATUS_IGNORE[]),
            reinterpret(UInt, API.MPI_STATUSES_IGNORE[]))
        return ignored ? with_address(f, MPI.Status, Vector{MPI.Status}(undef, count)) : f(statuses)
    end
end

"Make the blocking call `issue(status)`."
function run_blocking(issue::F, transfer::Transfer, given) where {F}
    try
        with_statuses(given, 1) do status
            GC.@preserve transfer issue(status)
            deliver(transfer, status)
        end
    finally
        close(transfer)
    end
    Gangway.check_kernels()
    return true
end

"Make the call `issue(request)`, and leave the transfer to whichever call completes that."
function run_request(issue::F, transfer::Transfer, given) where {F}
    with_address(API.MPI_Request, given) do request
        try
            issue(request)
        catch
            close(transfer)
            rethrow()
        end
        track(unsafe_load(request), transfer)
    end
    return true
end
