# What Julia's kernels need from the host while a call waits for them.
#
# A kernel of AMDGPU.jl that prints or allocates stops until a task has served its hostcall, and no
# task runs on a thread that is inside the library. So while hostcalls are being served, a call does
# its waiting for kernels here. At other times it goes straight in, and never yields.
#
# A kernel that throws only sets a flag, which is looked at once the library has returned.

"Whether a task is serving the hostcalls of kernels."
has_hostcalls() = has_hostcalls(Val(:AMDGPU))
has_hostcalls(::Val) = false

"Called for each stream that goes to the library, so that its device's exceptions are looked for."
use_stream(_) = nothing
use_stream(stream::Ptr) = stream == STREAM_NONE ? nothing : use_stream(task_stream())

"An event, for `is_reached`, that follows the work now on a stream of the package or a pointer."
function record_event end
function is_reached end

"Throw the exception of a kernel, if there is one, as the package's own `synchronize` does."
check_kernels() = from_gpu_package(check_kernels)
check_kernels(::Val) = nothing

@inline is_stream(stream) = stream !== nothing && stream !== STREAM_NONE

"Likewise, for a call that has waited for `stream`."
@inline check_kernels_on(stream) = is_stream(stream) ? check_kernels() : nothing

# Work that transfers follow, and the threads that began them. Any later call may have to wait for
# an earlier transfer, because a peer does.
mutable struct Marks
    const lock::ReentrantLock
    const events::Vector{Pair{Int,Any}}
    @atomic count::Int
end

const MARKS = Marks(ReentrantLock(), Pair{Int,Any}[], 0)

has_marks() = (@atomic :monotonic MARKS.count) > 0

"Drop the marks that have been reached, add any `new` one, and tell whether `thread` has some left."
@noinline function update_marks(thread::Int, new = nothing)
    @lock MARKS.lock begin
        filter!(mark -> !is_reached(last(mark))::Bool, MARKS.events)
        new === nothing || push!(MARKS.events, thread => new)
        @atomic MARKS.count = length(MARKS.events)
        return any(mark -> first(mark) == thread, MARKS.events)
    end
end

"An event after the work on `stream` if that may need a task, and otherwise `nothing`."
@inline function event_for_hostcalls(stream)
    use_stream(stream)
    is_stream(stream) && has_hostcalls() || return nothing
    stream_pointer(stream) # refuses what is no stream
    return record_event(stream)
end

"Note that a transfer is about to follow the work on `stream`."
@inline function mark_stream(stream)
    event = event_for_hostcalls(stream)
    event === nothing || update_marks(Threads.threadid(), event)
    return nothing
end

# The task that serves hostcalls keeps the thread for 10 ms a turn, which a short wait is spared.
const PATIENCE_NS = 5_000_000

"Let other tasks run until `done()`. To `advance` transfers meanwhile is to call MPI."
@inline function yield_until(done::F; advance::Bool = true) where {F}
    since = time_ns()
    while !(@inline done())
        since = pause(since, advance)
    end
    return nothing
end

@noinline function pause(since::UInt64, advance::Bool)
    advance && state() == RUNNING && progress()
    GC.safepoint()
    ccall(:sched_yield, Cint, ())
    time_ns() - since < PATIENCE_NS && return since
    step_aside()
    return time_ns()
end

"Make it safe to block in a call that follows `stream`, and this thread's earlier transfers."
@inline function await_kernels(stream = nothing; advance::Bool = true)
    mark_stream(stream)
    return has_marks() ? await_marks(Threads.threadid(), advance) : nothing
end

@noinline await_marks(thread::Int, advance::Bool) =
    yield_until(() -> !update_marks(thread); advance)

"Like `@waiting`, for a call that waits for other ranks."
macro blocking(call::Expr)
    return esc(:(await_kernels(); @waiting $call))
end

"Before a call that may free GPU memory, which waits for the whole device."
await_device(; advance::Bool = true) =
    has_hostcalls() ? await_kernels(STREAM_ALL; advance) : nothing

push!(HOOKS.stopping, await_device)
