"Lets Gangway and MPI.jl take each other's objects, and puts Gangway under MPI.jl if asked."
module GangwayMPIExt

using Gangway: Gangway, Comm
using MPI: MPI, API

include("mpi/communicators.jl")
include("mpi/objects.jl")
include("mpi/requests.jl")

# The layer counts on how MPI.jl calls its `API`, which a patch release may change.
const KNOWN = (v"0.20.20", v"0.20.26")
const IS_KNOWN = first(KNOWN) <= pkgversion(MPI) <= last(KNOWN)

IS_KNOWN && include("mpi/layer.jl")

# Start-up and shutdown

# MPI.Init() skips its own set-up when it finds MPI initialised, as it is after Gangway.Init().
function set_up_mpi()
    MPI.Initialized() && !MPI.Finalized() && !isempty(MPI.mpi_init_hooks) || return nothing
    MPI.run_init_hooks()
    MPI.set_default_error_handler_return()
    isdefined(MPI, :run_finalize_hooks) && push!(Gangway.HOOKS.stopping, MPI.run_finalize_hooks)
    return nothing
end

function follow_wish()
    wanted = Gangway.wants_acceleration()
    @static IS_KNOWN ? switch_layer(wanted) : wanted && error("""
        Gangway can go under MPI.jl $(first(KNOWN)) to $(last(KNOWN)), but this is \
        $(pkgversion(MPI)); update Gangway, or pin MPI.jl to one of those""")
    return nothing
end

function __init__()
    Gangway.declare_beside_mpi()
    for name in (:ANY_SOURCE, :PROC_NULL, :ANY_TAG)
        setglobal!(Gangway, name, Int32(getglobal(MPI, name)))
    end
    push!(Gangway.HOOKS.started, set_up_mpi)
    Gangway.Initialized() && set_up_mpi()
    push!(Gangway.HOOKS.layer, follow_wish)
    follow_wish()
    return nothing
end

end
