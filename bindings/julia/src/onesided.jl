# Puts, gets, signals and barriers on a symmetric heap.

"""
The stream of a call on the memory of `holders`. On a GPU heap it is the task's, to which they move
as for a kernel, so that a signal follows the puts before it whichever arrays they used.
"""
@inline function heap_stream(heap::Heap, stream, holders::NTuple{2,Any})
    stream === nothing || return stream
    heap isa Heap{Array} && return follow_launches(common_stream(holders))
    check_device(heap)
    own = task_stream()
    foreach(holders) do holder
        mark_in_use!(holder, join_streams(pending_stream(holder), own))
    end
    return any(ondevice, holders) ? follow_launches(own) : own
end

"Like `transfer`, between this rank's `here` and a peer's `there`; `call` gets their views."
@inline function one_sided(call::F, here::Data, there::Data, heap::Heap, stream; gets) where {F}
    heap_view(there, "remote")
    after = heap_stream(heap, stream, (root(here), root(there)))
    queued = !(heap isa Heap{Array}) && ondevice(root(here))
    mode = queued ? Enqueued(after, nothing) : Blocking(after, nothing)
    if gets
        transfer((from, to, via) -> call(to, from, via.stream), mode, there, here, heap)
    else
        transfer((from, to, via) -> call(from, to, via.stream), mode, here, there, heap)
    end
    return nothing
end

const Word = Union{UInt64,Int64}

@inline function word_address(word::Data)
    eltype(word) <: Word && capacity(word) == 1 || not_a_word(word)
    return Ptr{UInt64}(first_element(heap_view(word, "word")))
end

@noinline not_a_word(@nospecialize(word)) = throw(ArgumentError("""
    word must be one UInt64 or Int64 in the heap, such as view(words, i), not \
    $(capacity(word)) of $(eltype(word))"""))

"Run `call` with the address of `word`, which may be `nothing`, and with the stream for it."
@inline function with_word(call::F, word, heap::Heap, stream) where {F}
    holder = root(word)
    place = word === nothing ? Ptr{UInt64}(0) : word_address(word)
    after = heap_stream(heap, stream, (holder, nothing))
    on_host = heap isa Heap{Array}
    on_host ? await_kernels(after; advance = false) :
        watch_kernels(Enqueued(after, nothing), after, heap)
    GC.@preserve holder after @inline call(place, stream_pointer(after))
    mark_in_use!(holder, nothing)
    return on_host ? check_kernels_on(after) : nothing
end

signal_value(value::Integer) = 0 <= value <= typemax(UInt64) ? value % UInt64 :
    throw(ArgumentError("$value is not the value of a signal: that fits in a UInt64"))

"""
    Put!(local, remote, heap; rank, stream)

Copy `local` into `rank`'s copy of `remote`, which is an array of `heap` or a view of one. `rank`
may rely on the data once it has seen a later signal, add or barrier.

If the heap and `local` are both on the GPU, it is queued like a kernel, by default on the task's
stream. Otherwise it is complete on return.
"""
@inline function Put!(from, remote, heap::Heap; rank::Integer, stream = nothing)
    one_sided(outgoing(from), incoming(remote), heap, stream; gets = false) do here, there, after
        @waiting gw_put(here, there, lower_rank(rank), heap, after)
    end
end

"""
    Get!(local, remote, heap; rank, stream) -> local

Copy `rank`'s copy of `remote` into `local`. It is ordered as `Put!` is.
"""
@inline function Get!(to, remote, heap::Heap; rank::Integer, stream = nothing)
    one_sided(incoming(to), incoming(remote), heap, stream; gets = true) do here, there, after
        @waiting gw_get(here, there, lower_rank(rank), heap, after)
    end
    return contents(to)
end

"""
    Put_signal!([local, remote], word, value, heap; rank, stream)

`Put!`, and then set `rank`'s copy of `word` to `value`. A word is one `UInt64` or `Int64` in the
heap, such as `view(words, i)`.
"""
@inline function Put_signal!(from, remote, word, value::Integer, heap::Heap; rank::Integer,
    stream = nothing)
    send, recv = outgoing(from), incoming(remote)
    with_word(incoming(word), heap, stream) do place, _
        one_sided(send, recv, heap, stream; gets = false) do here, there, after
            put_signal(here, there, place, value, rank, heap, after)
        end
    end
end

@inline function Put_signal!(word, value::Integer, heap::Heap; rank::Integer, stream = nothing)
    with_word(incoming(word), heap, stream) do place, after
        put_signal(Ptr{View}(0), Ptr{View}(0), place, value, rank, heap, after)
    end
end

@inline put_signal(here, there, word, value, rank, heap, stream) =
    @waiting gw_put_signal(here, there, word, signal_value(value), lower_rank(rank), heap, stream)

"""
    Atomic_add!(word, value, heap; rank, stream)

Add `value` to `rank`'s copy of `word`, wrapping round. Like a signal, it follows earlier puts.
"""
@inline function Atomic_add!(word, value::Integer, heap::Heap; rank::Integer, stream = nothing)
    with_word(incoming(word), heap, stream) do place, after
        @waiting gw_atomic_add(place, value % Int64, lower_rank(rank), heap, after)
    end
end

"""
    Signal_wait(word, value, heap; stream)

Wait until this rank's own `word`, taken as unsigned, is at least `value`. On a GPU heap the stream
waits instead of the host where it can, but the program must be free of deadlock either way.
"""
@inline function Signal_wait(word, value::Integer, heap::Heap; stream = nothing)
    with_word(incoming(word), heap, stream) do place, after
        @waiting gw_signal_wait(place, signal_value(value), heap, after)
    end
end

"""
    Heap_fence(heap; stream)

Make all that was written before it on the stream visible to peers before what is written after.
"""
function Heap_fence(heap::Heap; stream = nothing)
    with_word(nothing, heap, stream) do _, after
        @waiting gw_heap_fence(heap, after)
    end
end

"""
    Heap_barrier(heap; stream)

Collective. Later work on the stream sees what every rank wrote before its own call. It waits as
`Signal_wait` does.
"""
function Heap_barrier(heap::Heap; stream = nothing)
    with_word(nothing, heap, stream) do _, after
        @waiting gw_heap_barrier(heap, after)
    end
end
