# Waits and tests on lists that hold requests of MPI.jl, alone or among Gangway's. Neither package can
# block for the other's, so these poll. The MPI extension has methods of the first three.

"Complete a request of MPI.jl's if it can be: `(done, was_active, status)`."
function test_foreign end

"Whether it is complete, which leaves it as it is."
function is_complete end

is_foreign(_) = false

@inline is_mixed(requests::Requests) = !(eltype(requests) <: AbstractRequest) && any(is_foreign, requests)
@inline is_mixed(::MultiRequest) = false

function test_either(request)
    is_foreign(request) && return test_foreign(request)::Tuple{Bool,Bool,Status}
    done, index, status = Testany((request,), Status)
    return done, index !== nothing, status
end

"Repeat `attempt` until it returns something."
function poll(attempt::F) where {F}
    while true
        answer = attempt()
        answer === nothing || return answer
        progress()
        yield()
    end
end

function test_all_mixed(requests::Requests, statuses::StatusesArgument)
    list, slots = vec(collect(Any, requests)), status_slot(statuses, length(requests))
    theirs = map(is_foreign, list)
    done, ours = all(is_complete, list[theirs]) ? Testall(list[.!theirs], Status) : (false, Status[])
    if done
        found = Status[is ? last(test_either(request)) : popfirst!(ours)
                       for (request, is) in zip(list, theirs)]
        slots isa Vector && copyto!(slots, found)
    end
    return done, slots
end

function wait_all_mixed(requests::Requests, statuses::StatusesArgument)
    slots, left = status_slot(statuses, length(requests)), vec(collect(enumerate(requests)))
    return poll() do
        filter!(left) do (index, request)
            done, _, status = test_either(request)
            done && slots isa Vector && (slots[index] = status)
            return !done
        end
        return isempty(left) ? slots : nothing
    end
end

"Complete up to `most`: their indices, or `nothing` if none is active, and their statuses."
function complete_mixed(requests::Requests, most::Int; waits::Bool)
    return poll() do
        indices, statuses, pending = Int[], Status[], false
        for (index, request) in enumerate(requests)
            length(indices) < most || break
            done, was_active, status = test_either(request)
            done && was_active && (push!(indices, index); push!(statuses, status))
            pending |= !done
        end
        isempty(indices) && pending && waits && return nothing
        return isempty(indices) && !pending ? nothing : indices, statuses
    end
end

function any_mixed(requests::Requests, status::StatusArgument; waits::Bool)
    slot = status_slot(status)
    indices, statuses = complete_mixed(requests, 1; waits)
    done, index = indices != [], isempty(statuses) ? nothing : only(indices)
    status === nothing || index === nothing || (slot[] = only(statuses))
    return waits ? with_status(status, slot, index) : with_status(status, slot, done, index)
end

function some_mixed(requests::Requests, statuses::StatusesArgument; waits::Bool)
    slots = status_slot(statuses, length(requests))
    indices, found = complete_mixed(requests, length(requests); waits)
    slots isa Vector && copyto!(slots, found)
    return with_status(statuses, found, indices)
end
