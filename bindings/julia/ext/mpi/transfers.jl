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

"""
A `Call` that has its wires, which MPI may read for as long as this lasts. Where the receive buffer is
read too, the send buffer is in a plain call of its own, `apart`.
"""
struct Transfer
    call::Call
    plain::Gangway.Plain
    apart::Union{Gangway.Plain,Nothing}
    delivery::Delivery
    room::Int64 # the bytes of the receive wire
    first::Wire
    second::Wire # the last buffer's, which may be the first
end

function open_plain(name::String, kind::Int32, flags::Int32, send, recv, mode::Symbol)
    side(argument) = argument === nothing ? nothing : Gangway.Side(argument)
    holder(argument) = argument === nothing ? nothing : argument.place.holder
    return Gangway.open_plain(name, kind, flags, side(send), side(recv), (holder(send), holder(recv)),
        mode === :persistent)
end

function Transfer(name::String, call::Call, mode::Symbol, has_status::Bool)
    join_mpi()
    send, recv = find_argument(call, READ), find_argument(call, WRITTEN, REPLACED)
    reduces, replaces = call.kind in REDUCTIONS, recv !== nothing && recv.role == REPLACED
    kind = reduces && mode !== :blocking ? GW_PLAIN_IREDUCE : call.kind
    plain, wires = open_plain(name, kind, call.flags | flag_if(replaces, GW_PLAIN_IN_PLACE),
        replaces ? nothing : send, recv, mode)
    guards = kind == GW_PLAIN_MESSAGE && wires.recv_route == Gangway.GW_ROUTE_STAGED && overruns()
    first, apart, first_wires = call.first, nothing, wires
    if guards && replaces && call.second === nothing # see `exchange`
        first = send = whole(recv.place, READ, only(recv.counts))
    end
    try
        if replaces && send !== nothing
            flags = call.flags & GW_PLAIN_ON_HOST | flag_if(guards, GW_PLAIN_ON_HOST)
            apart, first_wires = open_plain(name, kind, flags, send, nothing, mode)
        end
        # MPICH's status of an exchange that doesn't block has no count.
        is_counted = has_status && (guards || !replaces || mode === :blocking)
        delivery = recv === nothing || wires.recv_route == Gangway.GW_ROUTE_DIRECT ||
                   call.flags & GW_PLAIN_NO_RESULT != 0 ? NOTHING : is_counted ? COUNTED : EVERYTHING
        leading = Wire(first, first_wires, reduces, true)
        second = something(call.second, call.first)
        last = second === first ? leading : Wire(second, wires, reduces, false)
        guards && (last = guarded(last, only(recv.counts)))
        return Transfer(call, plain, apart, delivery, wires.recv_bytes,
            second === first ? last : leading, last)
    catch
        Gangway.close_plain(plain)
        apart === nothing || Gangway.close_plain(apart)
        rethrow()
    end
end

"A replacement would send a guarded wire twice, so it is made as an exchange, which is `call`."
function exchange(call::F, transfer::Transfer, count, dest, sendtag, rest...) where {F}
    send, recv = transfer.first, transfer.second
    return original(call, send.address, count, send.datatype, dest, sendtag, recv.address, recv.count,
        recv.datatype, rest...)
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

"End a transfer that MPI has completed with `status`, which may be one of `several`."
function deliver(transfer::Transfer, status::Ptr{MPI.Status}, several::Bool = false)
    transfer.plain.active || return nothing
    bytes = transfer.delivery == COUNTED ? bytes_received(transfer, status) :
            transfer.delivery == EVERYTHING ? typemax(Int64) : Int64(0)
    is_guarded(transfer.second) && bytes > transfer.room && report_truncated(transfer, status, several)
    return Gangway.end_plain(transfer.plain, bytes)
end

"What MPI would have done without the guard."
function report_truncated(transfer::Transfer, status::Ptr{MPI.Status}, several::Bool)
    abandon(transfer)
    offset = fieldoffset(MPI.Status, Base.fieldindex(MPI.Status, :MPI_ERROR))
    unsafe_store!(Ptr{Cint}(status + offset), API.MPI_ERR_TRUNCATE[])
    throw(MPI.MPIError(several ? API.MPI_ERR_IN_STATUS[] : API.MPI_ERR_TRUNCATE[]))
end

"End a transfer that MPI has failed."
abandon(transfer::Transfer) = Gangway.end_plain(transfer.plain, Int64(0))

function Base.close(transfer::Transfer)
    transfer.apart === nothing || Gangway.close_plain(transfer.apart)
    return Gangway.close_plain(transfer.plain)
end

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
        free_guard(transfer.second)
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
        finally
            free_guard(transfer.second)
        end
        track(unsafe_load(request), transfer)
    end
    return true
end
