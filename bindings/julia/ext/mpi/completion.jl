# Requests stay MPI's own. The transfers behind them are found by their handles, and are ended by the
# call that completes them.

# Finalizers free requests, and can't run on a thread that holds this kind of lock.
mutable struct InFlight
    const lock::Threads.SpinLock
    const by_request::Dict{API.MPI_Request,Transfer}
    const freed::Vector{Pair{API.MPI_Request,Transfer}} # by the program, but not yet in MPI
    @atomic tracked_count::Int
    @atomic freed_count::Int
end

const IN_FLIGHT = InFlight(Threads.SpinLock(), Dict(), [], 0, 0)

@inline is_tracking() = (@atomic :monotonic IN_FLIGHT.tracked_count) > 0

function with_table(f::F) where {F}
    @lock IN_FLIGHT.lock begin
        answer = f(IN_FLIGHT.by_request)
        @atomic :monotonic IN_FLIGHT.tracked_count = length(IN_FLIGHT.by_request)
        @atomic :monotonic IN_FLIGHT.freed_count = length(IN_FLIGHT.freed)
        return answer
    end
end

find_transfer(request::API.MPI_Request) = with_table(table -> get(table, request, nothing))

# An MPI may give one handle to all the requests that are complete from the start. Those that have
# something to deliver do so now, and any other is displaced by the next. Only the former are asked
# about: MPICH 4.2 would free its copy of a reduction's device memory twice.
function track(request::API.MPI_Request, transfer::Transfer)
    if transfer.delivery == EVERYTHING && !transfer.plain.persistent
        done = Ref{Cint}(0)
        original(API.MPI_Request_get_status, request, done, API.MPI_STATUS_IGNORE[])
        done[] == 0 || deliver(transfer, Ptr{MPI.Status}(0))
    end
    return enter(request, transfer)
end

function enter(request::API.MPI_Request, transfer::Transfer)
    displaced = with_table() do table
        before, table[request] = get(table, request, nothing), transfer
        return before
    end
    return displaced === nothing ? nothing : close(displaced)
end

"""
The transfers of `count` requests, as `(index, request, transfer)`. They leave the table during a
call that may complete them, since another thread could get the same handle before that returns.
"""
function take_transfers(requests::Ptr{API.MPI_Request}, count::Int)
    taken = Tuple{Int,API.MPI_Request,Transfer}[]
    with_table() do table
        for index in 1:count
            request = unsafe_load(requests, index)
            transfer = pop!(table, request, nothing)
            transfer === nothing || push!(taken, (index, request, transfer))
        end
    end
    return taken
end

function error_class(code::Integer)
    class = Ref{Cint}()
    API.MPI_Error_class(code, class)
    return class[]
end

"""
Make the call `issue(statuses)`, which completes some of `count` requests. Afterwards
`slot_of(index, failed)` is the number of the status that a request got, or 0 if it is not complete.
A call for `several` has a status for each, which then has its own error.
"""
function complete(issue::F, slot_of::G, count::Integer, given, statuses, several::Bool) where {F,G}
    with_address(API.MPI_Request, given) do requests
        taken = take_transfers(requests, Int(count))
        isempty(taken) && return issue(statuses)
        with_statuses(statuses, several ? Int(count) : 1) do slots
            try
                issue(slots)
            catch err
                told = err isa MPI.MPIError &&
                       (!several || error_class(err.code) == API.MPI_ERR_IN_STATUS[])
                settle(taken, requests) do index, transfer
                    slot = told ? slot_of(index, true) : 0
                    slot > 0 && end_after_failure(transfer, several ? nth(slots, slot) : nothing)
                end
                rethrow()
            end
            settle(taken, requests) do index, transfer
                slot = slot_of(index, false)
                slot > 0 && deliver(transfer, nth(slots, slot), several)
            end
        end
        Gangway.check_kernels()
    end
    return true
end

nth(statuses::Ptr{MPI.Status}, slot::Int) = statuses + (slot - 1) * sizeof(MPI.Status)

function end_after_failure(transfer::Transfer, status::Union{Ptr{MPI.Status},Nothing})
    status === nothing && return abandon(transfer)
    code = unsafe_load(status).MPI_ERROR
    code == 0 && return deliver(transfer, status, true)
    return error_class(code) == API.MPI_ERR_PENDING[] ? nothing : abandon(transfer)
end

"Run `finish` on all that were `taken`, even if it throws for one, and put back those that last."
function settle(finish::F, taken::Vector, requests::Ptr{API.MPI_Request}) where {F}
    failure = nothing
    for (index, request, transfer) in taken
        try
            finish(index, transfer)
        catch err
            failure = something(failure, err)
        end
        if unsafe_load(requests, index) == API.MPI_REQUEST_NULL[]
            close(transfer)
        else
            enter(request, transfer)
        end
    end
    return failure === nothing ? nothing : throw(failure)
end

const Requests = Union{MPI.AbstractRequest,Ref,Array}

peek(output) = with_address(unsafe_load, Cint, output)
preset(output, value) = with_address(place -> unsafe_store!(place, value), Cint, output)

slot_among(index::Int, outcount, indices) = with_address(Cint, indices) do place
    return something(findfirst(slot -> unsafe_load(place, slot) == index - 1, 1:peek(outcount)), 0)
end

# Each with its parameters, and the slot of the request at `index`.
for (signature, slot) in (
    :(MPI_Wait(requests, status)) => 1,
    :(MPI_Test(requests, flag, status)) => :(Int(failed || peek(flag) != 0)),
    :(MPI_Waitall(count, requests, statuses)) => :index,
    :(MPI_Testall(count, requests, flag, statuses)) => :(failed || peek(flag) != 0 ? index : 0),
    :(MPI_Waitany(count, requests, found, status)) => :(Int(peek(found) == index - 1)),
    :(MPI_Testany(count, requests, found, flag, status)) => :(Int(peek(found) == index - 1)),
    :(MPI_Waitsome(count, requests, found, indices, statuses)) =>
        :(slot_among(index, found, indices)),
    :(MPI_Testsome(count, requests, found, indices, statuses)) =>
        :(slot_among(index, found, indices)),
)
    name, parameters... = signature.args
    typed, status = replace(parameters, :requests => :(requests::Requests)), last(parameters)
    @eval function API.$name($(typed...))
        issue($status) = original(API.$name, $(parameters...))
        is_tracking() || return end_freed(issue($status))
        $(:found in parameters ? :(preset(found, -1)) : nothing) # a call that fails may not set it
        return end_freed(complete(issue, (index, failed) -> $slot,
            $(:count in parameters ? :count : 1), requests, $status, $(status === :statuses)))
    end
end

function API.MPI_Request_get_status(request::Union{MPI.AbstractRequest,API.MPI_Request}, flag, given)
    transfer = is_tracking() ? find_transfer(raw(API.MPI_Request, request)) : nothing
    transfer === nothing && return original(API.MPI_Request_get_status, request, flag, given)
    with_statuses(given, 1) do status
        original(API.MPI_Request_get_status, request, flag, status)
        peek(flag) == 0 || deliver(transfer, status)
    end
    return true
end

# Persistent requests

"Bring the data of `count` persistent requests to their wires, and then call `issue`."
function start(issue::F, count::Integer, given) where {F}
    is_tracking() || return issue()
    started = Transfer[]
    try
        with_address(API.MPI_Request, given) do requests
            for index in 1:count
                transfer = find_transfer(unsafe_load(requests, index))
                transfer !== nothing && transfer.plain.persistent || continue
                Gangway.start_plain(transfer.plain)
                push!(started, transfer)
            end
        end
        return issue()
    catch
        foreach(abandon, started)
        rethrow()
    end
end

API.MPI_Start(request::Requests) = start(() -> original(API.MPI_Start, request), 1, request)
API.MPI_Startall(count, requests::Requests) =
    start(() -> original(API.MPI_Startall, count, requests), count, requests)

# Requests that are freed in flight. MPI would never say when it has finished with their wires.

function API.MPI_Request_free(given::Requests)
    is_tracking() || return original(API.MPI_Request_free, given)
    with_address(API.MPI_Request, given) do place
        request = unsafe_load(place)
        transfer = with_table(table -> pop!(table, request, nothing))
        if transfer !== nothing && transfer.plain.active
            with_table(_ -> push!(IN_FLIGHT.freed, request => transfer))
            unsafe_store!(place, API.MPI_REQUEST_NULL[])
        else
            transfer === nothing || close(transfer)
            original(API.MPI_Request_free, place)
        end
    end
    return true
end

"End the transfers of freed requests that MPI has completed, and pass a call's `answer` on."
@inline function end_freed(answer = nothing)
    (@atomic :monotonic IN_FLIGHT.freed_count) > 0 && test_freed()
    return answer
end

take_freed() = with_table(_ -> splice!(IN_FLIGHT.freed, eachindex(IN_FLIGHT.freed)))

@noinline function test_freed()
    waiting = filter!(entry -> !has_ended(entry...), take_freed())
    with_table(_ -> append!(IN_FLIGHT.freed, waiting))
    return nothing
end

function has_ended(handle::API.MPI_Request, transfer::Transfer)
    request, done = Ref(handle), Ref{Cint}(0)
    try
        with_statuses(API.MPI_STATUS_IGNORE[], 1) do status
            original(API.MPI_Test, request, done, status)
            done[] == 0 || deliver(transfer, status)
        end
        done[] == 0 && return false
    catch err
        @error "the transfer of a request that was freed has failed" exception = err
    end
    request[] == API.MPI_REQUEST_NULL[] || original(API.MPI_Request_free, request)
    close(transfer)
    return true
end

API.MPI_Barrier(comm::MPI.Comm) = end_freed(original(API.MPI_Barrier, comm))

"Before MPI ends, which completes the sends that are left. Their memory is never given up."
function hand_over_freed()
    end_freed()
    for (request, transfer) in take_freed()
        original(API.MPI_Request_free, Ref(request))
        push!(LEFT_TO_MPI, transfer)
    end
end

const LEFT_TO_MPI = Transfer[]
