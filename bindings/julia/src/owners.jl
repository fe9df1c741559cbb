# Memory in flight stays alive in this table, under a token that the library hands back when its
# last transfer has ended. Requests don't own arrays, so they can be dropped at any time.

struct Owner
    reference::Any
    keeper::Any # the communicator, or the `Callback` of a reduction, which refers to it
end

# A token is an index, and is used again, so that a steady stream of transfers allocates nothing.
# The lock never yields: a task that moved to another thread would lose its `last_routes`.
mutable struct Owners
    const lock::Threads.SpinLock
    const by_token::Vector{Owner}
    const unused::Vector{UInt64}
    @atomic count::Int
end

const OWNERS = Owners(Threads.SpinLock(), Owner[], UInt64[], 0)

"A reference that keeps the memory of a root alive until it is passed to `let_go`."
retain(holder) = holder
let_go(_) = nothing

"Count a use of a keeper, which `let_go` ends."
hold(keeper) = keeper

"Whether the result of `retain` for GPU memory has yet to be passed to `let_go`."
function is_retained end

@static if isdefined(Base, :Memory)
    retain(A::Array) = A.ref.mem # resize! may move the array to other memory
end

function add_owner(@nospecialize(reference), @nospecialize(keeper))
    hold(keeper)
    @lock OWNERS.lock begin
        owners = OWNERS.by_token
        token = isempty(OWNERS.unused) ? UInt64(length(resize!(owners, length(owners) + 1))) :
                pop!(OWNERS.unused)
        owners[token] = Owner(reference, keeper)
        @atomic OWNERS.count += 1
        return token
    end
end

function remove_owner(token::UInt64)
    owner = @lock OWNERS.lock begin
        push!(OWNERS.unused, token)
        @atomic OWNERS.count -= 1
        removed, OWNERS.by_token[token] = OWNERS.by_token[token], Owner(nothing, nothing)
        removed
    end
    let_go(owner.reference)
    let_go(owner.keeper)
    return nothing
end

"""
A buffer handle for `region`. It keeps `reference` alive, and `keeper` too, because MPI.jl frees a
communicator that nothing refers to.
"""
function wrap(region::Region, @nospecialize(reference), @nospecialize(keeper))
    token = add_owner(reference, keeper)
    try
        return output(Handle) do buffer
            @waiting gw_buffer_wrap(region.base, region.bytes, region.kind, region.device, token,
                C_NULL, buffer)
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
        @call gw_owners_collect(1, token, count)
        count[] == 0 && return nothing
        remove_owner(token[])
    end
end
