# Running persistent requests and plans, and changing their arrays.

"The GPU memory that a persistent request uses, whose streams it follows."
function memories(request::AbstractRequest)
    bound = binding(request)
    bound === nothing && not_persistent(request)
    for i in reverse(eachindex(bound.memories)) # filter! would shrink the vector's capacity too
        is_retained(bound.memories[i])::Bool || deleteat!(bound.memories, i)
    end
    return bound.memories
end

@noinline not_persistent(request::AbstractRequest) = throw(ArgumentError("""
    the request is $(isnull(request) ? "null or has been freed" : "not persistent"); make one with \
    a call such as Send_init or Halo_init"""))

handle(call::Issuing{<:AbstractRequest}) = request_handle(call.comm)

"Check the `stream` of a run, and the request that it fills in. A collective's peers hear of a fault."
@inline function check_run(persistent::AbstractRequest, blocking::Bool, stream, request = nothing)
    stream === nothing && request === nothing && return nothing
    try
        stream_pointer(stream)
        request === nothing || check_unused(request)
    catch err
        refuse(persistent, blocking, err)
        rethrow()
    end
    return nothing
end

"""
    Start(request; stream)

Run a persistent request or a plan as a nonblocking call. Wait for it before starting it again.
"""
Start(request::AbstractRequest; stream = nothing) =
    start_after(request, prepare_start(request, false, stream))

"Ready a persistent request for its next run, and return the stream for that."
@inline function prepare_start(request::AbstractRequest, blocking::Bool, stream)
    check_run(request, blocking, stream)
    collect_owners()
    holders = memories(request)
    report_to!(binding(request).keeper, request)
    return choose_stream(Nonblocking(stream, nothing), holders)
end

@noinline function start_after(request::AbstractRequest, stream)
    watch_kernels(Nonblocking(stream, nothing), stream, nothing)
    GC.@preserve request stream begin
        @waiting gw_start(request_handle(request), stream_pointer(stream))
    end
end

"`Startall(requests; stream)` starts each in turn. After a failure, those before it are active."
function Startall(requests::Requests; stream = nothing)
    for (i, request) in enumerate(requests)
        try
            is_foreign(request) ? Start(request) : Start(request; stream)
        catch err
            for later in Iterators.drop(requests, i)
                is_foreign(later) || refuse(later, false, err)
            end
            rethrow()
        end
    end
end

"""
    Run(request, [status]; stream)

Run a persistent request or a plan as a blocking call. A collective then matches only blocking ones.
"""
@inline function Run(request::AbstractRequest, status::StatusArgument = nothing; stream = nothing)
    slot = status_slot(status)
    run_after(request, prepare_start(request, true, stream), status === nothing ? nothing : slot)
    return with_status(status, slot)
end

@noinline function run_after(request::AbstractRequest, stream, slot)
    await_kernels(stream)
    try
        GC.@preserve request stream @waiting gw_run(request_handle(request), stream_pointer(stream),
            something(slot, Ptr{Status}(0)))
    catch err
        rethrow(with_cause(err, (request,)))
    end
    collect_owners()
    return check_kernels_on(stream)
end

"""
    Enqueue(persistent, [request]; stream)

Queue a run of a persistent request or a plan on the stream, like a kernel. It stays inactive, so
it can be enqueued again, rebound or freed at once. `request` is filled in for this run.
"""
function Enqueue(persistent::AbstractRequest, request::OptionalRequest = nothing; stream = nothing)
    check_run(persistent, false, stream, request)
    mode = Enqueued(stream, request)
    open_request(mode, nothing)
    holders = memories(persistent)
    report_to!(binding(persistent).keeper, request)
    enqueue_after(persistent, request, stream, holders, choose_stream(mode, holders))
    return request
end

# Only here does the stream's type become known; the arguments are such that none needs a box.
@noinline function enqueue_after(persistent::AbstractRequest, request, stream, holders, after)
    mode, keeper = Enqueued(stream, request), binding(persistent).keeper
    GC.@preserve persistent submit(mode, holders, keeper, after) do via
        @waiting gw_enqueue(request_handle(persistent), via.stream, via.request)
    end
end

"""
    Rebind!(request, old => new, ...) -> request
    Rebind!(plan, new, ...) -> plan

Swap the arrays of an inactive persistent request or plan, all at once: whatever it sends or
receives within `old` moves to the same place in `new`. The two need the same element type, size,
strides and kind of memory. Nothing changes after a failure.

A plan needs no old arrays if it gets a new one for each that it was made with, in their order.
"""
function Rebind!(request::AbstractRequest, swaps::Vararg{Pair,N}) where {N}
    memories(request)
    bound, mode = binding(request)::Binding, Persistent(nothing, request)
    views = bound.views
    GC.@preserve request swaps with_loans(views) do
        foreach(swap -> push!(views, replaced_view(swap)), swaps)
        foreach(swaps) do (_, new)
            push!(views, lend(mode, incoming(native(new)), bound.keeper; receives = true))
        end
        from = pointer(views)
        @waiting gw_rebind(request_handle(request), N, from, from + N * sizeof(View), sizeof(View))
    end
    collect_owners()
    return request
end

function Rebind!(plan::AbstractRequest, first::Data, others::Vararg{Data,N}) where {N}
    memories(plan)
    bound, mode = binding(plan)::Binding, Persistent(nothing, plan)
    views, arrays = bound.views, (first, others...)
    GC.@preserve plan arrays with_loans(views) do
        foreach(A -> push!(views, lend(mode, keeping_axes(A), bound.keeper; receives = true)), arrays)
        @waiting gw_rebind(request_handle(plan), N + 1, C_NULL, pointer(views), sizeof(View))
    end
    collect_owners()
    return plan
end

"Halos and boxes have the library compare shapes, but a link may be an array that has none."
@inline keeping_axes(A::AbstractArray) = shaped_layout(A) === nothing ? A : with_axes(A)
@inline keeping_axes(data) = data

function replaced_view(swap::Pair)
    old, new = incoming(native(first(swap))), incoming(native(last(swap)))
    sizes = size(contents(old)), size(contents(new))
    sizes[1] == sizes[2] ||
        throw(DimensionMismatch("can't replace an array of size $(sizes[1]) by one of $(sizes[2])"))
    check_alike(eltype(old), eltype(new))
    view = describe(old)
    return view === nothing ? not_strided(old) : view
end
