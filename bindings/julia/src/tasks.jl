# Letting other tasks run during a wait.
#
# `yield` alone is not enough with several threads. Their scheduler may pick the same few waiting
# tasks for ever, and a task that is bound to its thread always goes first. `sleep` would do, but it
# ends only while the first thread is free. So waiting tasks step aside until the others have run.

"The tasks of one thread pool that have stepped aside wait for its `event`."
mutable struct Sideline
    @atomic event::Union{Base.Event,Nothing}
end

const SIDELINES = (default = Sideline(nothing), interactive = Sideline(nothing))

const LAST_PRIORITY = typemax(UInt16) - 0x0001 # the scheduler takes the largest for an empty queue
const LONGEST_ASIDE_NS = 10_000_000

"Whether tasks have stepped aside, so that one more had better join them."
is_crowded() = any(sideline -> (@atomic :monotonic sideline.event) !== nothing, values(SIDELINES))

"Like `yield`, but all the tasks that are ready get their turn."
function step_aside()
    pool = Threads.threadpool()
    haskey(SIDELINES, pool) && Threads.threadpoolsize(pool) > 1 || return yield()
    sideline, fresh = SIDELINES[pool], Base.Event()
    pending, is_first = @atomicreplace sideline.event nothing => fresh
    is_first && schedule_recall(sideline, fresh)
    return wait(something(pending, fresh))
end

function schedule_recall(sideline::Sideline, event::Base.Event)
    function recall()
        @atomicreplace sideline.event event => nothing
        notify(event)
    end
    # Tasks that poll by themselves are always ready, and would keep the last one from running.
    function recall_in_time()
        since = time_ns()
        while (@atomic sideline.event) === event && time_ns() - since < LONGEST_ASIDE_NS
            yield()
        end
        recall()
    end
    for (f, priority) in ((recall, LAST_PRIORITY), (recall_in_time, 0x0000))
        task = Task(f)
        task.sticky, task.priority = false, priority
        schedule(task)
    end
end
