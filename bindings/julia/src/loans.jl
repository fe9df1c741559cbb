# Transfers that outlive their call. The library gets views with buffer handles, which keep the
# memory alive until it has finished with them.

"A view of `data` with a new buffer handle, which the caller releases."
@inline function lend(mode::Mode, data::Data, @nospecialize(keeper); receives::Bool)
    view = describe(data)
    view === nothing && return lend_copy(mode, data, keeper, receives)::View
    holder = root(data)
    reference = retain(holder)
    mode isa Persistent && ondevice(holder) && push!(binding(mode.request).memories, reference)
    return with_buffer(view, wrap(view.region, reference, keeper))
end

@inline lend(::Mode, ::Nothing, keeper; receives::Bool) = describe(nothing)

@noinline function lend_copy(mode, data, keeper, receives)
    @nospecialize
    copy = describable(data; receives)
    # A copy made now would miss what is written before a later start, or earlier on the stream.
    !receives && (mode isa Nonblocking || isbits(contents(data))) || not_strided(data)
    return Base.invokelatest(lend, mode, copy, keeper; receives)
end

@noinline function not_strided(@nospecialize(data))
    given = contents(data)
    A = given isa WithAxes ? parent(given) : given
    advice = strided_advice(A, given isa WithAxes)
    throw(ArgumentError("this call needs an array whose elements lie in memory at fixed strides, \
        unlike a $(typeof(A)); $advice"))
end

"No blocking call takes the place of a plan from boxes or halos, which are what keep their axes."
function strided_advice(@nospecialize(A), for_plan::Bool)
    instead = for_plan ? "pass a copy" : "use Recv! or another blocking call"
    A isa SubArray && any(is_list, parentindices(A)) || return "$instead, or $(remedy(A))"
    return "$instead, or make it a link of Exchange_init. That plan keeps the indices, so give Rebind! \
        the array without them"
end

"Ready the request of `mode`, if it has one, for a new transfer."
function open_request(mode::Mode, keeper)
    collect_owners()
    mode.request === nothing && return nothing
    check_unused(mode.request)
    bound = mode isa Persistent ? Binding(keeper, Any[], View[], false) : nothing
    set_binding!(mode.request, bound)
    return nothing
end

"The stream of a call on the memory of `holders`."
@inline function choose_stream(mode::Mode, holders)
    mode isa Persistent && return nothing
    mode.stream === nothing || return mode.stream
    mode isa Enqueued && !any(ondevice, holders) && return task_stream()
    return follow_launches(common_stream(holders))
end

@inline common_stream((a, b)::NTuple{2,Any}) = join_streams(pending_stream(a), pending_stream(b))

@inline common_stream(holders::Tuple) =
    foldl((stream, holder) -> join_streams(stream, pending_stream(holder)), holders; init = nothing)

function common_stream(holders::Vector{Any})
    stream = nothing
    for holder in holders
        stream = join_streams(stream, pending_stream(holder))
    end
    return stream
end

"Whether a call that should return at once makes the host wait for `stream` all the same."
may_block(mode::Mode, stream, @nospecialize(keeper)) =
    stream === STREAM_ALL || mode isa Enqueued && (keeper isa Callback || enqueue_blocks())

"Like `await_kernels`, for a call in a `mode` that is not `Blocking`."
@inline function watch_kernels(mode::Mode, stream, @nospecialize(keeper))
    mark_stream(stream)
    has_marks() && may_block(mode, stream, keeper) && await_kernels(; advance = !(keeper isa Heap))
    return nothing
end

"Run `call` with `mode` as the library takes it, and keep the handle of the request that it makes."
@inline submit(call::F, mode::Mode, holders, keeper) where {F} =
    submit(call, mode, holders, keeper, choose_stream(mode, holders))

function submit(call::F, mode::Mode{kind}, holders, @nospecialize(keeper), after) where {F,kind}
    watch_kernels(mode, after, keeper)
    made = Ref(NULL)
    GC.@preserve after made begin
        slot = Ptr{Handle}(mode.request === nothing ? C_NULL : pointer_from_objref(made))
        @inline call(Mode{kind}(stream_pointer(after), slot))
    end
    mode.request === nothing || set_handle!(mode.request, made[])
    if mode isa Enqueued
        owner = mode.stream === nothing ? after : nothing
        for holder in holders
            mark_in_use!(holder, owner)
        end
    end
    return nothing
end

function transfer_unlike(call::F, mode::Mode, send, recv, keeper) where {F}
    open_request(mode, keeper)
    recv_view, send_buffer = lend(mode, recv, keeper; receives = true), NULL
    try
        send_view = lend(mode, same(send, recv) ? nothing : send, keeper; receives = false)
        send_buffer = send_view.buffer
        with_pointers(send, send_view, recv, recv_view) do from, to
            submit(via -> (@inline call(from, to, via)), mode, (root(send), root(recv)), keeper)
        end
    finally
        release(send_buffer)
        release(recv_view.buffer)
    end
    return nothing
end

"Run `call`, and release the views that it has added to the empty list `views`."
@inline function with_loans(call::F, views::Vector{View}) where {F}
    try
        GC.@preserve views call()
    finally
        foreach(view -> release(view.buffer), views)
        empty!(views)
    end
    return nothing
end

function transfer_lists(call::F, mode::Mode, sends, recvs, keeper) where {F}
    open_request(mode, keeper)
    views = View[]
    with_loans(views) do
        for (list, receives) in ((recvs, true), (sends === recvs ? [] : sends, false)), data in list
            push!(views, lend(mode, data, keeper; receives))
        end
        to = pointer(views)
        from = sends === recvs ? to : to + length(recvs) * sizeof(View)
        holders = Any[root(data) for data in [sends; recvs]]
        submit(via -> call(from, to, via), mode, holders, keeper)
    end
end
