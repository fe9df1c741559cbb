# Some MPIs write all of a message that is too long, if the receive is contiguous, as a wire is. They
# get the wire twice, one copy on top of the other, and the status shows such a message.

const OVERRUNS = Ref{Union{Bool,Nothing}}(nothing)

function overruns()
    OVERRUNS[] === nothing && (OVERRUNS[] = Gangway.query("mpi.overruns") == "yes")
    return OVERRUNS[]::Bool
end

"`wire`, of `count` items, as a receive that can't be overrun."
function guarded(wire::Wire, count::Int)
    once, guard = Ref{API.MPI_Datatype}(), Ref{API.MPI_Datatype}()
    API.MPI_Type_contiguous(count, wire.datatype, once)
    API.MPI_Type_create_resized(once[], 0, 0, guard)
    API.MPI_Type_free(once)
    API.MPI_Type_commit(guard)
    return Wire(wire.address, guard[], nothing, Cint(2))
end

is_guarded(wire::Wire) = wire.count !== nothing

"Once MPI has been given the call."
free_guard(wire::Wire) = is_guarded(wire) ? API.MPI_Type_free(Ref(wire.datatype)) : nothing
