# What the extensions for AMDGPU.jl and CUDA.jl share. Both packages keep an array's memory behind a
# counted reference of GPUArrays.jl, with a note of the stream that used it last.
#
# The extension defines the types `GPUArray` and `GPUStream`, the module `GPUArrays`, and:
#   reference(array)      its counted reference
#   is_alive(stream)
#   is_at_home(managed)   whether the stream that used the memory last is of the memory's device
#   wait_for(stream)
#   follow_all(stream)    make it follow the work now on all the streams of its device
# and `NOTES_LAUNCHES`: whether a launch with `stream=` notes that stream, and not the task's.

"A counted reference of our own, which `unsafe_free!` on the array leaves alone."
mutable struct Retained{R,M}
    const reference::R
    const managed::M
    @atomic live::Bool
end

const GPUMemory = Union{GPUArray,Retained}

managed(A::GPUArray) = reference(A)[]
managed(retained::Retained) = retained.managed

Gangway.ondevice(::GPUMemory) = true
Gangway.layout(A::GPUArray) = Gangway.dense_layout(A)

# Before the package uses an array on another stream it waits for the one that owns it, so all
# unfinished work on the array is on its owner, whichever task asks; but see `follow_launches`.
function Gangway.pending_stream(A::GPUMemory)
    memory = managed(A)
    is_alive(memory.stream) || return Gangway.STREAM_ALL
    is_at_home(memory) && return memory.stream
    # The library takes only a stream of the array's device.
    wait_for(Gangway.follow_launches(memory.stream))
    return nothing
end

# Older versions keep no trace of the stream that a kernel was launched on, so it could be any.
Gangway.follow_launches(stream::GPUStream) = (NOTES_LAUNCHES || follow_all(stream); stream)

"A value for each device that has been met. Reading takes no lock, and allocates nothing."
mutable struct PerDevice{K,V}
    const lock::ReentrantLock
    @atomic entries::Vector{Pair{K,V}}

    PerDevice{K,V}() where {K,V} = new(ReentrantLock(), Pair{K,V}[])
end

function Base.get!(make, table::PerDevice{K,V}, device::K) where {K,V}
    known = @atomic table.entries
    for (key, value) in known
        key == device && return value
    end
    @lock table.lock if known === @atomic table.entries
        @atomic table.entries = push!(copy(known), device => make())
    end
    return get!(make, table, device)::V
end

# As after a kernel, so that another stream that takes the array over waits for the transfer.
function Gangway.mark_in_use!(A::GPUMemory, stream)
    memory = managed(A)
    guarded = hasfield(typeof(memory), :lock) # from AMDGPU.jl 2.7.3 and CUDA.jl 6.3
    guarded && lock(memory.lock)
    stream isa GPUStream && (memory.stream = stream)
    memory.dirty = true
    guarded && unlock(memory.lock)
    return nothing
end

Gangway.retain(A::GPUArray) = Retained(copy(reference(A)), managed(A), true)
Gangway.is_retained(retained::Retained) = @atomic retained.live

function Gangway.let_go(retained::Retained)
    @atomic retained.live = false
    GPUArrays.unsafe_free!(retained.reference)
    return nothing
end

function checked(stream::GPUStream)
    is_alive(stream) || throw(ArgumentError("the stream has been destroyed"))
    return stream
end

"A reference to heap memory. Views and transfers in flight each hold one, and the last releases."
heap_reference(memory, buffer::Gangway.Handle) =
    GPUArrays.DataRef((_...) -> Gangway.release(buffer), memory)
