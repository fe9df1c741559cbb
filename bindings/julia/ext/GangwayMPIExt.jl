"Lets Gangway's calls take the communicators, operators, buffers and constants of MPI.jl."
module GangwayMPIExt

using Gangway: Gangway, Comm
using MPI: MPI

# Communicators

# An MPICH communicator is its own Fortran handle, and the conversions are only macros there.
const IS_FORTRAN_HANDLE = MPI.API.MPI_Comm === Cint
# The standard ABI has no Fortran conversions, but the same under other names.
const C2F, F2C = isdefined(MPI.API, :MPI_ABI_VERSION) ? (:MPI_Comm_toint, :MPI_Comm_fromint) :
                 (:MPI_Comm_c2f, :MPI_Comm_f2c)

to_fortran(comm::MPI.Comm) = @static IS_FORTRAN_HANDLE ? comm.val :
    ccall((C2F, MPI.API.libmpi), Cint, (MPI.API.MPI_Comm,), comm)

from_fortran(id::Cint) = @static IS_FORTRAN_HANDLE ? id :
    ccall((F2C, MPI.API.libmpi), MPI.API.MPI_Comm, (Cint,), id)

"Start Gangway if only MPI.jl has been initialised. That is local."
function join_mpi()
    Gangway.Initialized() && return nothing
    MPI.Initialized() || error("call MPI.Init() or Gangway.Init() before using a communicator")
    Gangway.Init(; threadlevel = MPI.Query_thread())
    return nothing
end

"""
    Gangway.Comm(comm::MPI.Comm; duplicate = false)

Share `comm` with MPI.jl, so that a send of one package can match a receive of the other. To
`duplicate` it is collective, and keeps their messages apart.
"""
function Gangway.Comm(comm::MPI.Comm; duplicate::Bool = false)
    comm == MPI.COMM_NULL && return Gangway.COMM_NULL
    join_mpi()
    return Gangway.Comm_f2c(to_fortran(comm); duplicate, host = duplicate ? nothing : comm)
end

# Gangway's side of each MPI.Comm in use, alive for as long as that is.
const SHARED = WeakKeyDict{MPI.Comm,Comm}()

"""
    MPI.Comm(comm::Gangway.Comm)

The same communicator, for MPI.jl's calls. It stays Gangway's: don't pass it to `MPI.free`.
"""
function MPI.Comm(comm::Comm)
    comm == Gangway.COMM_NULL && return MPI.COMM_NULL
    converted = MPI.Comm(from_fortran(Gangway.Comm_c2f(comm)))
    SHARED[converted] = comm
    return converted
end

function Gangway.own_comm(comm::MPI.Comm)
    comm == MPI.COMM_NULL && return Gangway.COMM_NULL
    join_mpi()
    comm == MPI.COMM_WORLD && return Gangway.COMM_WORLD
    comm == MPI.COMM_SELF && return Gangway.COMM_SELF
    return get!(() -> Gangway.Comm_f2c(to_fortran(comm)), SHARED, comm)
end

# Constants

for (type, names) in (
    MPI.Op => filter(name -> isdefined(MPI, name), keys(Gangway.OPERATORS)),
    MPI.ThreadLevel => Symbol.(instances(Gangway.ThreadLevel)),
    MPI.Comparison => Symbol.(instances(Gangway.Comparison)),
    MPI.SplitType => Symbol.(instances(Gangway.SplitType)),
)
    matches = [:(constant.val == MPI.$name.val && return Gangway.$name) for name in names]
    @eval function Gangway.native(constant::$type)
        $(matches...)
        throw(ArgumentError($("Gangway takes only these values of $type: $(join(names, ", "))")))
    end
end

for name in (:ThreadLevel, :Comparison)
    @eval Base.:(==)(ours::Gangway.$name, theirs::MPI.$name) = ours == Gangway.native(theirs)
    @eval Base.:(==)(theirs::MPI.$name, ours::Gangway.$name) = ours == theirs
end

if isdefined(MPI, :Unweighted)
    Gangway.native(::MPI.Unweighted) = Gangway.UNWEIGHTED
    Gangway.native(::MPI.WeightsEmpty) = Gangway.WEIGHTS_EMPTY
end

# Buffers

Gangway.native(::MPI.InPlace) = Gangway.IN_PLACE

function Gangway.native(buffer::Union{MPI.Buffer,MPI.UBuffer,MPI.VBuffer})
    buffer.data isa Union{MPI.InPlace,Nothing} && return Gangway.native(buffer.data)
    buffer.datatype == MPI.Datatype(eltype(buffer.data)) || throw(ArgumentError(
        "Gangway takes no derived datatypes; pass the view itself, or in one of Gangway's buffers"))
    return translate(buffer)
end

translate(buffer::MPI.Buffer) = Gangway.Buffer(buffer.data, buffer.count)
translate(buffer::MPI.UBuffer) = Gangway.UBuffer(buffer.data, buffer.count)
translate(buffer::MPI.VBuffer) = Gangway.VBuffer(buffer.data, buffer.counts, buffer.displs)

# Start-up and shutdown

# MPI.Init() skips its own set-up when it finds MPI initialised, as it is after Gangway.Init().
function set_up_mpi()
    MPI.Initialized() && !MPI.Finalized() && !isempty(MPI.mpi_init_hooks) || return nothing
    MPI.run_init_hooks()
    MPI.set_default_error_handler_return()
    isdefined(MPI, :run_finalize_hooks) && push!(Gangway.HOOKS.stopping, MPI.run_finalize_hooks)
    return nothing
end

function __init__()
    Gangway.declare_beside_mpi()
    for name in (:ANY_SOURCE, :PROC_NULL, :ANY_TAG)
        setglobal!(Gangway, name, Int32(getglobal(MPI, name)))
    end
    push!(Gangway.HOOKS.started, set_up_mpi)
    Gangway.Initialized() && set_up_mpi()
    return nothing
end

end
