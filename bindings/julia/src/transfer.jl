# The one way from arrays to the library's views. Each operation supplies only the call itself.

const MAX_AXES = Int(GW_MAX_AXES)
const IN_PARTS = Int64(1) << 32 # the library's GW_IN_PARTS(0)

"The library's `gw_view`."
struct View
    size::UInt32
    axes::Int32
    type::Int64
    buffer::Handle
    region::Region
    offset::Int64
    extent::NTuple{MAX_AXES,Int64}
    stride::NTuple{MAX_AXES,Int64}
end

@inline pad(values::NTuple{N,Int}) where {N} =
    ntuple(d -> d <= N ? Int64(values[d]) : Int64(0), Val(MAX_AXES))

"A view that borrows the memory of `data`, or `nothing` if its elements don't lie at strides."
@inline function describe(data::Data)
    type = type_code(eltype(data))
    split = parts(contents(data))
    place = limit_axes(layout(data), Val(split === nothing ? MAX_AXES : MAX_AXES - 1))
    place === nothing && return nothing
    offset = isempty(place) ? 0 : place.offset # an empty range may start anywhere
    extent, stride = pad(place.extent), pad(place.stride)
    if split !== nothing
        type = IN_PARTS + sizeof(eltype(data))
        extent, stride = (Base.front(extent)..., split[1]), (Base.front(stride)..., split[2])
    end
    return View(sizeof(View), length(place.extent), type, NULL, region(root(data)), offset, extent,
        stride)
end

# Stands for a buffer that this rank doesn't have; the library gets a null pointer instead.
@inline describe(::Nothing) = View(0, 0, 0, NULL, host_region(C_NULL, 0), 0, pad(()), pad(()))

with_buffer(view::View, buffer::Handle) =
    View(view.size, view.axes, view.type, buffer, view.region, view.offset, view.extent,
        view.stride)

"`data` itself if it can be described, and otherwise a copy of it."
function describable(@nospecialize(data); receives::Bool)
    describe(data) === nothing || return data
    A = contents(data)
    hides_gpu_array(root(A)) && throw(ArgumentError("""
        the elements of this $(typeof(A)) don't lie in GPU memory at fixed strides, or are changed \
        on access, as by a complex adjoint; pass a copy, or $(remedy(A))"""))
    receives && isbits(A) &&
        throw(ArgumentError("can't receive into a $(typeof(A)): it is immutable"))
    receives && !distinct(A, capacity(data)) &&
        throw(ArgumentError("can't receive into this $(typeof(A)): it names an element twice"))
    # A receive starts from the old values too, because a message may fill only part of it.
    return Buffer(copyto!(Vector{eltype(A)}(undef, length(A)), A), capacity(data))
end

function copy_back(@nospecialize(data), @nospecialize(copy))
    copy === data || copyto!(contents(data), contents(copy))
    return nothing
end

# Comparing Refs by === would move them, and so every plain value that is reduced, to the heap.
@inline same(a, b) = a === b
@inline same(a::Base.RefValue, b::Base.RefValue) = pointer_from_objref(a) == pointer_from_objref(b)

"Write the fields of `view` that the library reads. The unused axes would be most of the work."
@inline function store!(place::Ptr{View}, view::View)
    head = (view.size, view.axes, view.type, view.buffer, view.region, view.offset)
    unsafe_store!(Ptr{typeof(head)}(place), head)
    tail = Ptr{Int64}(place + sizeof(head))
    for axis in 1:(view.type > IN_PARTS ? MAX_AXES : Int(view.axes))
        unsafe_store!(tail, view.extent[axis], axis)
        unsafe_store!(tail, view.stride[axis], MAX_AXES + axis)
    end
    return place
end

"Run `call` on pointers to the views: null for an absent side, and equal for one object."
@inline function with_pointers(call::F, send, send_view::View, recv, recv_view::View) where {F}
    views = Ref{NTuple{2,View}}()
    GC.@preserve views begin
        first_view = Ptr{View}(pointer_from_objref(views))
        to = recv === nothing ? Ptr{View}(0) : store!(first_view + sizeof(View), recv_view)
        from = send === nothing ? Ptr{View}(0) : same(send, recv) ? to :
               store!(first_view, send_view)
        @inline call(from, to)
    end
end

"""
    transfer(mode, send, recv, comm) do send_view, recv_view, via ... end

Make a call on views of `send` and `recv`, each of which is `Data` or `nothing`. If they are one
object, the call gets the same view twice, and works in place. `via` is for `@issue`.
"""
@inline function transfer(call::F, mode::Mode, send, recv, comm) where {F}
    send === nothing || recv === nothing || check_alike(eltype(send), eltype(recv))
    return transfer_unlike(call, mode, send, recv, comm)
end

"Like `transfer`, for a call whose two sides may hold different types."
@inline function transfer_unlike(call::F, mode::Blocking, send, recv, comm) where {F}
    send_view, recv_view = describe(send), describe(recv)
    if send_view === nothing || recv_view === nothing
        return transfer_copies(call, mode, send, recv, comm)
    end
    send_root, recv_root = root(send), root(recv)
    after = choose_stream(mode, (send_root, recv_root))
    await_kernels(after; advance = !(comm isa Heap))
    GC.@preserve send_root recv_root after begin
        via = Blocking(stream_pointer(after), nothing)
        with_pointers((from, to) -> (@inline call(from, to, via)), send, send_view, recv, recv_view)
    end
    collect_owners()
    return check_kernels_on(after)
end

@noinline function transfer_copies(call, mode, send, recv, comm)
    @nospecialize
    to = describable(recv; receives = true)
    from = send === recv ? to : describable(send; receives = false)
    Base.invokelatest(transfer_unlike, call, mode, from, to, comm)
    copy_back(recv, to)
    return nothing
end

"Like `transfer`, for a call that takes a list of views on each side."
function transfer_lists(call::F, mode::Blocking, sends, recvs, _) where {F}
    tos = Any[describable(data; receives = true) for data in recvs]
    froms = sends === recvs ? tos : Any[describable(data; receives = false) for data in sends]
    recv_views = View[describe(data) for data in tos]
    send_views = sends === recvs ? recv_views : View[describe(data) for data in froms]
    after = choose_stream(mode, Any[root(data) for data in [froms; tos]])
    await_kernels(after)
    GC.@preserve froms tos after begin
        call(send_views, recv_views, Blocking(stream_pointer(after), nothing))
    end
    foreach(copy_back, recvs, tos)
    collect_owners()
    return check_kernels_on(after)
end

"""
The new `array`, fit to receive into after `stream`. GPU memory is allocated in the order of
the task's stream, which a call that is given another stream would not wait for.
"""
function ready(array, stream)
    own = stream === nothing ? nothing : pending_stream(root(contents(array)))
    own === nothing || stream_pointer(own) == stream_pointer(stream) || await_stream(own)
    return array
end
