# Memory in flight stays alive in this table, under a token that the library hands back when its
# last transfer has ended. Requests hold no arrays, so they can be dropped at any time.

mutable struct Owners
    const lock::ReentrantLock
    const by_token::Dict{UInt64,Tuple{Any,Any}}
    last_token::UInt64
    @atomic count::Int
end

const OWNERS = Owners(ReentrantLock(), Dict{UInt64,Tuple{Any,Any}}(), 0, 0)

"A reference that keeps the memory of a root alive until it is passed to `let_go`."
retain(holder) = holder
let_go(_) = nothing

@static if isdefined(Base, :Memory)
    retain(A::Array) = A.ref # resize! may move the array to other memory
end

function add_owner(@nospecialize(reference), @nospecialize(comm))
    @lock OWNERS.lock begin
        token = OWNERS.last_token += 1
        OWNERS.by_token[token] = (reference, comm)
        @atomic OWNERS.count += 1
        return token
    end
end

function remove_owner(token::UInt64)
    owner = @lock OWNERS.lock pop!(OWNERS.by_token, token, nothing)
    owner === nothing && return nothing
    @atomic OWNERS.count -= 1
    let_go(first(owner))
    return nothing
end

"""
A buffer handle for `region`. It keeps `reference` alive, and `comm` too, because MPI.jl frees a
communicator that nothing refers to.
"""
function wrap(region::Region, @nospecialize(reference), @nospecialize(comm))
    token = add_owner(reference, comm)
    try
        return output(Handle) do buffer
            @call gw_buffer_wrap(region.base::Ptr{Cvoid}, region.bytes::Int64,
                region.kind::MemoryKind, region.device::Int32, token::UInt64,
                C_NULL::Ptr{Cvoid}, buffer::Ptr{Handle})
        end
    catch
        remove_owner(token)
        rethrow()
    end
end

"Let go of the memory whose transfers have ended."
@inline collect_owners() = (@atomic :monotonic OWNERS.count) == 0 ? nothing : drain_owners()

@noinline function drain_owners()
    token, count = Ref{UInt64}(), Ref{Int64}()
    while true
        @call gw_owners_collect(1::Int64, token::Ptr{UInt64}, count::Ptr{Int64})
        count[] == 0 && return nothing
        remove_owner(token[])
    end
end
