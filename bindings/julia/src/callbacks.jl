# Running a Julia function as an operator. Each call borrows a `Callback`, which is an operator of
# the library with room for a function, so a new closure of a known type makes nothing new.

"""
The context of one operator of the library. While idle it is kept alive by its shelf or its pool. In
use it is the keeper of its call's arrays, so it lasts until their owner tokens come back.
"""
mutable struct Callback
    const key::DataType     # of its function's type, its element type and `iscommutative`
    const pool::Vector{Callback}
    const functions::Vector # holds one; unlike a field, it can be emptied and needs no box
    handle::Handle
    comm::Any
    caller::UInt            # who is told of an exception
    @atomic uses::Int
end

"The library's `gw_op_function` for functions of type `F`."
struct Combine{F} end

function (::Combine{F})(from::Ptr{T}, into::Ptr{T}, count::Int64, callback::Callback) where {F,T}
    # A finalizer may call MPI or wait for the GPU. GC.enable_finalizers would run those that are
    # due while still inside MPI.
    ccall(:jl_gc_disable_finalizers_internal, Cvoid, ())
    # If the function yields, as printing does, MPI's frames must stay on their thread.
    task = current_task()
    was_sticky, task.sticky = task.sticky, true
    status = Int32(0)
    try
        f = (callback.functions::Vector{F})[1]
        for i in 0:(count - 1)
            offset = i * sizeof(T) # elements travel without the padding that an Array gives them
            unsafe_store!(into + offset, f(unsafe_load(from + offset), unsafe_load(into + offset)))
        end
    catch err
        record_failure(callback.caller, err, catch_backtrace())
        status = Int32(1)
    end
    task.sticky = was_sticky
    ccall(:jl_gc_enable_finalizers_internal, Cvoid, ())
    return status
end

# Only with literal types is this never a closure, however the caller is compiled.
@generated function_pointer(::Type{F}, ::Type{T}) where {F,T} =
    :(@cfunction($(Combine{F}()), Int32, (Ptr{$T}, Ptr{$T}, Int64, Ref{Callback})))

# The idle callbacks for each key.
const POOLS = IdDict{DataType,Vector{Callback}}()
const POOLS_LOCK = Threads.SpinLock()

"Holds the callback of the latest call, which a loop then gets back without a lock or a search."
mutable struct Shelf
    @atomic callback::Union{Callback,Nothing}
end

const SHELVES = ntuple(_ -> Shelf(nothing), 16)

@generated shelf(::Type{F}) where {F} = :(SHELVES[$(Int(objectid(F) % length(SHELVES)) + 1)])

@noinline to_pool(callback::Callback) = (@lock POOLS_LOCK push!(callback.pool, callback); nothing)

"A callback that runs `op`, until it is passed to `give_back`."
@inline function borrow(op::UserOp{F,T}, @nospecialize(comm)) where {F,T}
    collect_owners()
    key = op.iscommutative ? Tuple{F,T,true} : Tuple{F,T,false}
    latest = @atomicswap shelf(F).callback = nothing
    callback = latest !== nothing && latest.key === key ? latest : from_pool(key, op, latest)
    functions = callback.functions::Vector{F}
    isempty(functions) ? push!(functions, op.f) : (functions[1] = op.f)
    callback.comm = comm
    @atomic :monotonic callback.uses = 1
    return callback
end

"End the use that `borrow` began."
@inline function give_back(callback::Callback, ::UserOp{F}) where {F}
    (@atomic :acquire callback.uses) == 1 || return let_go(callback) # a transfer holds it too
    isbitstype(F) || empty!(callback.functions::Vector{F})
    callback.comm = nothing
    displaced = @atomicswap shelf(F).callback = callback
    return displaced === nothing ? nothing : to_pool(displaced)
end

@noinline function from_pool(key::DataType, op::UserOp{F,T}, unwanted) where {F,T}
    unwanted === nothing || to_pool(unwanted)
    pool = @lock POOLS_LOCK get!(() -> Callback[], POOLS, key)
    idle = @lock POOLS_LOCK isempty(pool) ? nothing : pop!(pool)
    idle === nothing || return idle
    callback = Callback(key, pool, F[], NULL, nothing, NO_CALLER, 0)
    flags = op.iscommutative ? GW_OP_COMMUTATIVE : Int32(0)
    callback.handle = output(Handle) do made
        @waiting gw_op_create(function_pointer(F, T), pointer_from_objref(callback), type_code(T),
            flags, 0, C_NULL, made)
    end
    return callback
end

function hold(callback::Callback)
    @atomic callback.uses += 1
    return callback
end

function let_go(callback::Callback)
    (@atomic callback.uses -= 1) == 0 || return nothing
    empty!(callback.functions)
    callback.comm = nothing
    return to_pool(callback)
end

"""
    with_operator(op, mode, comm) do handle, keeper ... end

Make a call with the handle of `op`. Its transfer must keep `keeper` alive in place of `comm`.
"""
@inline with_operator(call::F, op::BuiltinOp, ::Mode, comm) where {F} =
    @inline call(op_handle(op), comm)

@inline function with_operator(call::F, op::UserOp, mode::Mode, comm) where {F}
    callback = borrow(op, comm)
    caller = mode isa Blocking ? callback : mode.request
    try
        report_to!(callback, caller)
        @inline call(callback.handle, callback)
    catch err
        failure = with_cause(err, (caller,))
        give_back(callback, op) # a `finally` would cost a second handler
        rethrow(failure)
    end
    return give_back(callback, op)
end

# An exception waits here, under the identity of its request, until the library reports the failure.
# A reference to the request would keep a dropped one from ever being freed.
const FAILURES = Dict{UInt,Tuple{Any,Vector}}()
const FAILURES_LOCK = Threads.SpinLock()
const NO_CALLER = objectid(nothing) # an enqueued call without a request

caller_id(caller) = objectid(caller)
caller_id(callback::Callback) = UInt(pointer_from_objref(callback))

@noinline function record_failure(caller::UInt, @nospecialize(err), backtrace::Vector)
    @lock FAILURES_LOCK get!(FAILURES, caller, (err, backtrace))
    return nothing
end

"If `keeper` is a callback, its next exception goes to whoever waits for `caller`."
@inline function report_to!(@nospecialize(keeper), caller)
    keeper isa Callback || return nothing
    keeper.caller = caller_id(caller)
    caller === nothing || isempty(FAILURES) || forget_failure(keeper.caller)
    return nothing
end

@noinline forget_failure(caller::UInt) = (@lock FAILURES_LOCK delete!(FAILURES, caller); nothing)

"`err`, with the exception behind it if the operator of one of `callers` failed on this rank."
@noinline function with_cause(err, callers)
    @nospecialize
    err isa GangwayError && err.status === :GW_ERR_OPERATOR || return err
    for caller in (callers..., nothing)
        id = caller_id(caller)
        failure = @lock FAILURES_LOCK pop!(FAILURES, id, nothing)
        failure === nothing ||
            return GangwayError(err.code, err.status, "the operator threw an exception", failure...)
    end
    return err
end
