# Communicators, plans and heaps are small to the collector, but hold what MPI and the GPU have
# little of. So the package asks for a collection before those run out.

"How many communicators and plans have not been freed, and how many there may be without a look."
mutable struct Census
    @atomic count::Int
    @atomic limit::Int
end

const LEAST_LIMIT = 256 # MPICH has room for 2048 communicators, the host's among them
const CENSUS = Census(0, LEAST_LIMIT)

count_made() = (@atomic CENSUS.count += 1; nothing)
count_freed() = (@atomic CENSUS.count -= 1; nothing)

function collect_garbage(full::Bool)
    for _ in 1:2 # a dropped request lets go of its arrays only after its own finalizer has run
        GC.gc(full)
        progress()
    end
end

"Before making one more. The limit follows what survives, so the time spent stays in proportion."
function make_room()
    limit = @atomic CENSUS.limit
    (@atomic CENSUS.count) < limit && return nothing
    collect_garbage(false)
    2 * (@atomic CENSUS.count) > limit && collect_garbage(true)
    @atomic CENSUS.limit = max(LEAST_LIMIT, 2 * (@atomic CENSUS.count))
    return nothing
end

"""
Run `create`, and if it fails with `shortage`, again after collecting garbage. All ranks get the
same failure, so all try again.
"""
function with_room(create::F, shortage::Symbol = :GW_ERR_NO_MEMORY) where {F}
    try
        return create()
    catch err
        err isa GangwayError && err.status === shortage || rethrow()
    end
    collect_garbage(true)
    return create()
end
