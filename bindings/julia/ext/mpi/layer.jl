# The layer under MPI.jl. Its methods are always there, so that it precompiles and has no trouble
# with world ages, and `ENABLED` says whether they take GPU arrays.

using Gangway: RawBlock, RawItems, View
using Gangway: GW_PLAIN_MESSAGE, GW_PLAIN_MOVE, GW_PLAIN_REDUCE, GW_PLAIN_REDUCE_SCATTER,
    GW_PLAIN_IREDUCE, GW_PLAIN_IN_PLACE, GW_PLAIN_ON_HOST, GW_PLAIN_FROM_SELF, GW_PLAIN_NO_RESULT

include("arguments.jl")
include("guard.jl")
include("transfers.jl")
include("completion.jl")
include("calls.jl")
include("unserved.jl")

# MPI.jl's `has_rocm` and `has_cuda` answer from these variables. One that the user has set stays.
const ANNOUNCED = Set{String}()

function announce(variable::String, takes::Bool)
    haskey(ENV, variable) && variable ∉ ANNOUNCED && return nothing
    for collection in (ENV, ANNOUNCED)
        delete!(collection, variable)
    end
    takes && (ENV[variable] = "true"; push!(ANNOUNCED, variable))
    return nothing
end

function switch_layer(enabled::Bool)
    ENABLED[] = enabled
    hand_over_freed in MPI.mpi_finalize_hooks || MPI.add_finalize_hook!(hand_over_freed)
    # Programs choose their package by these answers, so don't offer the one that isn't in use.
    amd, nvidia = :AMDGPU in Gangway.GPU_PACKAGES, :CUDA in Gangway.GPU_PACKAGES
    announce("JULIA_MPI_HAS_ROCM", enabled && (amd || !nvidia))
    announce("JULIA_MPI_HAS_CUDA", enabled && nvidia)
    return nothing
end

precompile(Transfer, (String, Call, Symbol, Bool))
precompile(deliver, (Transfer, Ptr{MPI.Status}))
precompile(track, (API.MPI_Request, Transfer))
precompile(API.MPI_Request_free, (MPI.Request,))
