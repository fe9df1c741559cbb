abstract type AbstractRequest end

const OptionalRequest = Union{AbstractRequest,Nothing}

"What a persistent request needs besides its handle."
mutable struct Binding
    const keeper::Any           # as in `Owner`
    const memories::Vector{Any} # what `retain` gave for its GPU arrays, past ones among them
    const views::Vector{View}   # room for `Rebind!`
    is_plan::Bool
end

"""
    Request()

A nonblocking, persistent or enqueued transfer, or a null request until a call such as `Isend`
fills it in. It may be dropped: its transfer still completes, and keeps its arrays alive until then.
"""
mutable struct Request <: AbstractRequest
    val::Handle # first, so that the library can write to it through the request's address
    binding::Union{Binding,Nothing}
end

Request() = finalizer(free, Request(NULL, nothing))

const REQUEST_NULL = Request(NULL, nothing)

"""
    MultiRequest(n = 0)

`n` requests that are stored together. Pass `requests[i]` to `Isend` or `Irecv!`, and the whole to
`Waitall` and its kin, which then copy nothing.
"""
mutable struct MultiRequest <: AbstractVector{AbstractRequest}
    const vals::Vector{Handle}
    const bindings::Vector{Union{Binding,Nothing}}

    MultiRequest(n::Integer = 0) = finalizer(free, new(fill(NULL, n), fill(nothing, n)))
end

struct MultiRequestItem <: AbstractRequest
    requests::MultiRequest
    index::Int
end

# No request needs to hold its array, so MPI.jl's unsafe kinds are the safe ones here.
const UnsafeRequest = Request
const UnsafeMultiRequest = MultiRequest
const AbstractMultiRequest = MultiRequest
const RequestSet = Vector{Request}

Base.size(requests::MultiRequest) = size(requests.vals)

function Base.getindex(requests::MultiRequest, index::Int)
    checkbounds(requests, index)
    return MultiRequestItem(requests, index)
end

function Base.resize!(requests::MultiRequest, n::Integer)
    before = length(requests)
    foreach(index -> free(requests[index]), (n + 1):before)
    resize!(requests.vals, n)[(before + 1):end] .= NULL
    resize!(requests.bindings, n)[(before + 1):end] .= nothing
    return requests
end

request_handle(request::Request) = request.val
request_handle(item::MultiRequestItem) = item.requests.vals[item.index]
set_handle!(request::Request, handle::Handle) = request.val = handle
set_handle!(item::MultiRequestItem, handle::Handle) = item.requests.vals[item.index] = handle

binding(request::Request) = request.binding
binding(item::MultiRequestItem) = item.requests.bindings[item.index]
set_binding!(request::Request, bound) = request.binding = bound
set_binding!(item::MultiRequestItem, bound) = item.requests.bindings[item.index] = bound

"Whether `request` has no transfer: it was never started, or has been completed or freed."
isnull(request::AbstractRequest) = request_handle(request) == NULL

function Base.show(io::IO, request::AbstractRequest)
    # Without MPI.jl, `MPI` is the name that programs know this package by.
    get(io, :typeinfo, Any) == typeof(request) ||
        print(io, BESIDE_MPI[] ? "Gangway" : "MPI", ".Request: ")
    return print(io, condition(request), " request")
end

function condition(request::AbstractRequest)
    isnull(request) && return "null"
    active, done = Ref{Int32}(), Ref{Int32}()
    @call gw_request_state(request_handle(request), active, done)
    return active[] == 0 ? "inactive" : done[] == 0 ? "incomplete" : "completed"
end

# MPI.jl's requests keep their array alive in `buffer`. Here the table of owners does.
@inline Base.getproperty(request::Request, name::Symbol) =
    name === :buffer ? nothing : getfield(request, name)

function free(request::AbstractRequest)
    release(request_handle(request))
    bound = binding(request)
    bound !== nothing && bound.is_plan && count_freed()
    set_handle!(request, NULL)
    set_binding!(request, nothing)
    return nothing
end

free(requests::MultiRequest) = foreach(free, requests)

function check_unused(request::AbstractRequest)
    request === REQUEST_NULL &&
        throw(ArgumentError("REQUEST_NULL can't hold a transfer; pass Request()"))
    isnull(request) && return nothing
    throw(ArgumentError(binding(request) === nothing ?
        "the request is still active; wait for it or free it first" :
        "the request is persistent; free it first"))
end

const Requests = Union{AbstractArray,Tuple}

"Run `complete` on the handles of one request or many, and keep its changes even if it throws."
@inline function with_handles(complete::F, requests) where {F}
    handles = handles_of(requests)
    answer = try
        GC.@preserve requests @inline complete(handles)
    catch err
        store_handles!(requests, handles)
        rethrow(with_cause(err, completed_first(requests)))
    end
    store_handles!(requests, handles)
    collect_owners()
    check_kernels()
    return answer
end

completed_first(request::AbstractRequest) = (request,)
completed_first(requests::Requests) = sort!(Any[requests...]; by = !isnull)

# Only a list of separate requests needs a copy of their handles.
handles_of(request::Request) = Ptr{Handle}(pointer_from_objref(request))
handles_of(item::MultiRequestItem) = pointer(view(item.requests.vals, item.index))
handles_of(requests::MultiRequest) = requests.vals
handles_of(requests::Requests) = Handle[request_handle(request) for request in requests]

store_handles!(::AbstractRequest, _) = nothing
store_handles!(::MultiRequest, _) = nothing
store_handles!(requests::Requests, handles) = foreach(set_handle!, requests, handles)

"""
Before a wait for requests: if kernels may need a task, repeat `test` in its place until that
returns true. The result tells whether the requests have been completed so.
"""
@inline function completed_by(test::F) where {F}
    has_hostcalls() || return false
    yield_until(test)
    @waiting gw_wait(Ref(NULL), C_NULL) # reports failed enqueued calls
    return true
end

# The library's tests, which a wait also uses where it may not block.

@inline test_one(handle, slot) = 0 != output(Int32) do done
    @waiting gw_test(handle, done, slot)
end

@inline test_all(handles, slots) = 0 != output(Int32) do done
    @waiting gw_testall(length(handles), handles, done, slots, sizeof(Status))
end

@inline test_any(handles, index, slot) = 0 != output(Int32) do done
    @waiting gw_testany(length(handles), handles, done, index, slot)
end

@inline function test_some(handles, completed, indices, slots)
    @waiting gw_testsome(length(handles), handles, completed, indices, slots, sizeof(Status))
    return completed[] != 0
end

@inline function wait_some(handles, completed, indices, slots)
    completed_by(() -> test_some(handles, completed, indices, slots)) && return nothing
    @waiting gw_waitsome(length(handles), handles, completed, indices, slots, sizeof(Status))
end

"`Wait(request, [status])` returns when the transfer is complete."
function Wait(request::AbstractRequest, status::StatusArgument = nothing)
    slot = status_slot(status)
    with_handles(request) do handle
        completed_by(() -> test_one(handle, slot)) && return nothing
        @waiting gw_wait(handle, slot)
    end
    return with_status(status, slot)
end

"`Test(request, [status])` returns whether the transfer is complete."
function Test(request::AbstractRequest, status::StatusArgument = nothing)
    slot = status_slot(status)
    done = with_handles(handle -> test_one(handle, slot), request)
    return with_status(status, slot, done)
end

const TESTS_PER_PAUSE = 16
const TURN_NS = 1_000_000

"Like `Wait`, but other tasks run meanwhile."
function Base.wait(request::AbstractRequest)
    tests, since = 0, UInt64(0)
    while !Test(request)
        if (tests += 1) % TESTS_PER_PAUSE == 0
            progress() # the peer may first need another transfer of ours
            is_crowded() || ccall(:sched_yield, Cint, ()) # or this core
            tests == TESTS_PER_PAUSE && (since = time_ns())
        end
        if is_crowded() || tests > TESTS_PER_PAUSE && time_ns() - since > TURN_NS
            step_aside()
            since = time_ns()
        else
            yield()
        end
    end
    return Wait(request) # only a wait reports the failures of other enqueued calls
end

"`Waitall(requests, [statuses])` returns when all are complete."
function Waitall(requests::Requests, statuses::StatusesArgument = nothing)
    is_mixed(requests) && return with_status(statuses, wait_all_mixed(requests, statuses))
    slots = status_slot(statuses, length(requests))
    with_handles(requests) do handles
        completed_by(() -> test_all(handles, slots)) && return nothing
        @waiting gw_waitall(length(handles), handles, slots, sizeof(Status))
    end
    return with_status(statuses, slots)
end

Waitall(request::AbstractRequest, statuses::StatusesArgument = nothing) =
    Waitall((request,), statuses)

"`Testall(requests, [statuses])` returns whether all are complete, and changes none unless so."
function Testall(requests::Requests, statuses::StatusesArgument = nothing)
    is_mixed(requests) && return with_status(statuses, reverse(test_all_mixed(requests, statuses))...)
    slots = status_slot(statuses, length(requests))
    done = with_handles(handles -> test_all(handles, slots), requests)
    return with_status(statuses, slots, done)
end

lift_index(index::Int64) = index == UNDEFINED ? nothing : Int(index) + 1

"`Waitany(requests, [status])` completes one and returns its index, or `nothing` if all are null."
function Waitany(requests::Requests, status::StatusArgument = nothing)
    is_mixed(requests) && return any_mixed(requests, status; waits = true)
    slot, index = status_slot(status), Ref{Int64}()
    with_handles(requests) do handles
        completed_by(() -> test_any(handles, index, slot)) && return nothing
        @waiting gw_waitany(length(handles), handles, index, slot)
    end
    return with_status(status, slot, lift_index(index[]))
end

"""
    Testany(requests, [status]) -> (done, index)

Complete one request if any can be. `index` is `nothing` otherwise; `done` is true if all are null.
"""
function Testany(requests::Requests, status::StatusArgument = nothing)
    is_mixed(requests) && return any_mixed(requests, status; waits = false)
    slot, index = status_slot(status), Ref{Int64}()
    done = with_handles(handles -> test_any(handles, index, slot), requests)
    return with_status(status, slot, done, lift_index(index[]))
end

for (name, complete) in (:Waitsome => :wait_some, :Testsome => :test_some)
    @eval function $name(requests::Requests, statuses::StatusesArgument = nothing)
        is_mixed(requests) && return some_mixed(requests, statuses; waits = $(name === :Waitsome))
        slots, completed = status_slot(statuses, length(requests)), Ref{Int64}()
        indices = Vector{Int64}(undef, length(requests))
        with_handles(handles -> $complete(handles, completed, indices, slots), requests)
        count = max(completed[], 0)
        statuses isa Type && resize!(slots, count)
        found = completed[] == UNDEFINED ? nothing : indices[1:count] .+ 1
        return with_status(statuses, slots, found)
    end
end

"`Waitsome(requests, [statuses])` completes some: their indices, or `nothing` if all are null."
Waitsome

"`Testsome(requests, [statuses])` is `Waitsome` without the wait: the indices may be empty."
Testsome

"Withdraw a transfer that has not begun. Complete it as usual, and ask `Test_cancelled`."
Cancel!(request::AbstractRequest) =
    GC.@preserve request @waiting gw_cancel(request_handle(request))

"Advance all transfers as far as they go without waiting, those of dropped requests too."
function progress()
    @waiting gw_progress()
    return collect_owners()
end
