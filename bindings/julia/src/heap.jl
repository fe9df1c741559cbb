# The symmetric heap, and its allocations as arrays.

"""
    Heap{ArrayType}

Memory that the ranks of a node can read and write in each other; see `Heap_create`. It may be
dropped or freed at any time: its memory lasts as long as any of its arrays.
"""
mutable struct Heap{A<:AbstractArray}
    handle::Handle
    const comm::Any # MPI.jl frees a communicator that nothing refers to
    const device::Int32
end

heap_handle(heap::Heap) = heap.handle

Base.broadcastable(heap::Heap) = Ref(heap)
Base.show(io::IO, heap::Heap) = print(io, heap.handle == NULL ? "freed " : "", typeof(heap))

function free(heap::Heap)
    release(heap.handle)
    heap.handle = NULL
    return nothing
end

# An array type that can live in a heap has methods of the next two functions.

heap_memory(::Type{Array}) = MEMORY_HOST
heap_memory(@nospecialize(other::Type)) =
    throw(ArgumentError("a heap holds Array or a GPU's arrays, such as ROCArray, but not $other"))

"An array at `base` that releases `buffer` once nothing shares its memory any more."
function heap_array(::Type{Array}, base::Ptr, dims::Dims, buffer::Handle)
    array = unsafe_wrap(Array, base, dims)
    finalizer(_ -> release(buffer), retain(array)) # which every reshape and view refers to
    return array
end

"""
    Heap_create(ArrayType, bytes, comm) -> heap

Collective. Make a heap with room for `bytes` on each rank: in host memory for `Array`, and on the
task's GPU for `ROCArray` or `CuArray`. A failure on any rank is the same error on all.
"""
function Heap_create(::Type{A}, bytes::Integer, comm) where {A}
    create(kind, room) = output(heap -> @waiting(gw_heap_create(comm, kind, room, heap)), Handle)
    await_device()
    memory, size, device = refusing_size(room -> create(MEMORY_HOST, room)) do
        kind = heap_memory(A)
        return kind, Int64(bytes), kind == MEMORY_HOST ? DEVICE_AUTO : use_task_device()
    end
    return finalizer(free, Heap{A}(with_room(() -> create(memory, size)), comm, device))
end

"""
    Heap_allocate(heap, T, dims...) -> array

Collective. An array of zero bytes, at the same place in every rank's heap. It takes a multiple of
256 bytes, which are used again once all ranks have dropped it, and all that shares its memory.
If the heap is full, all ranks collect garbage and try once more.
"""
Heap_allocate(heap::Heap, ::Type{T}, dims::Integer...) where {T} = Heap_allocate(heap, T, dims)

function Heap_allocate(heap::Heap{A}, ::Type{T}, shape::Tuple{Vararg{Integer}}) where {A,T}
    base, buffer = Ref{Ptr{Cvoid}}(), Ref{Handle}()
    allocate(size) = (@blocking gw_heap_allocate(heap, size, base, buffer))
    bytes = refusing_size(allocate) do
        check_device(heap)
        return array_bytes(T, map(Int, shape))
    end
    with_room(() -> allocate(bytes))
    try
        return heap_array(A, Ptr{T}(base[]), map(Int, shape), buffer[])
    catch
        release(buffer[])
        rethrow()
    end
end

function array_bytes(::Type{T}, dims::Dims) where {T}
    isbitstype(T) || throw(ArgumentError("a heap holds only plain data, and $T is not"))
    bytes = Base.elsize(Vector{T})
    for n in dims
        bytes, overflow = Base.mul_with_overflow(bytes, n)
        n >= 0 && !overflow || throw(ArgumentError("no array of $T has the size $dims"))
    end
    return bytes
end

function check_device(heap::Heap)
    heap.device == DEVICE_AUTO || task_device() == heap.device || throw(ArgumentError(
        "the heap is on GPU $(heap.device), but this task uses GPU $(task_device())"))
    return nothing
end

"The view of `data`, which the argument `name` says is in the heap, and so can't be a copy."
@inline function heap_view(data::Data, name::String)
    view = describe(data)
    return view === nothing ? not_in_heap(data, name) : view
end

@noinline not_in_heap(@nospecialize(data), name::String) = throw(ArgumentError(
    "$name must be an array of the heap or a strided view of one, not a $(typeof(contents(data)))"))

first_element(view::View) = view.region.base + view.offset

"""
    Heap_address(array, heap; rank) -> pointer

Where this process sees the first element of `rank`'s copy of `array`, or `nothing` if that rank is
on another node. The pointer is good for as long as `array` is alive.
"""
function Heap_address(array, heap::Heap; rank::Integer)
    data = incoming(array)
    found = GC.@preserve data output(Ptr{Cvoid}) do peer
        @call gw_heap_address(heap, first_element(heap_view(data, "array")), lower_rank(rank), peer)
    end
    return found == C_NULL ? nothing : Ptr{eltype(data)}(found)
end

"""
    HeapContext

The `gw_heap_context` of gangway.h, which a kernel takes by value. `rank` and `ranks` count within
the node. It is plain data, and so doesn't keep the heap alive.
"""
struct HeapContext
    size::UInt32
    rank::Int32
    ranks::Int32
    reserved::Int32
    base::Ptr{UInt8}
    peers::Ptr{Ptr{UInt8}}
    arrivals::Ptr{UInt64}
    barriers::Ptr{UInt64}
    scratch::Ptr{UInt8}
    scratch_bytes::Int64
end

"The `HeapContext` of `heap`, which is valid while that or any of its arrays is alive."
function Heap_context(heap::Heap)
    context = Ref(HeapContext(sizeof(HeapContext), 0, 0, 0, 0, 0, 0, 0, 0, 0))
    @call gw_heap_get_context(heap, context)
    return context[]
end

"""
    peer_pointer(context, pointer, rank)

For kernels: the address of the copy that the node's `rank` has of `pointer`, which is in this
rank's heap. It reads the heap's own memory, so the host can use it only on a host heap. Nothing is
checked.
"""
@inline peer_pointer(context::HeapContext, pointer, rank::Integer) =
    pointer + (unsafe_load(context.peers, rank + 1) - context.base) % Int
