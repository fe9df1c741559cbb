# Each package's calls take the other's communicators.

# An MPICH communicator is its own Fortran handle, and the conversions are only macros there.
const IS_FORTRAN_HANDLE = MPI.API.MPI_Comm === Cint
# The standard ABI has no Fortran conversions, but the same under other names.
const C2F, F2C = isdefined(MPI.API, :MPI_ABI_VERSION) ? (:MPI_Comm_toint, :MPI_Comm_fromint) :
                 (:MPI_Comm_c2f, :MPI_Comm_f2c)

to_fortran(comm::MPI.Comm) = @static IS_FORTRAN_HANDLE ? comm.val :
    ccall((C2F, MPI.API.libmpi), Cint, (MPI.API.MPI_Comm,), comm)

from_fortran(id::Cint) = @static IS_FORTRAN_HANDLE ? id :
    ccall((F2C, MPI.API.libmpi), MPI.API.MPI_Comm, (Cint,), id)

mutable struct Joining
    const lock::ReentrantLock
    @atomic done::Bool
end

const JOINING = Joining(ReentrantLock(), false)

"Start Gangway if only MPI.jl has been initialised. That is local."
function join_mpi()
    (@atomic JOINING.done) && return nothing
    @lock JOINING.lock if !Gangway.Initialized()
        MPI.Initialized() || error("call MPI.Init() or Gangway.Init() before using a communicator")
        Gangway.Init(; threadlevel = MPI.Query_thread())
    end
    @atomic JOINING.done = true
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

"`comm` as MPI.jl's, for as long as the caller keeps it alive."
borrowed(comm::Comm) =
    comm == Gangway.COMM_NULL ? MPI.COMM_NULL : MPI.Comm(from_fortran(Gangway.Comm_c2f(comm)))
borrowed(other) = other

"""
    MPI.Comm(comm::Gangway.Comm)

The same communicator, for a package that asks for an `MPI.Comm`. It stays Gangway's: don't pass it
to `MPI.free`.
"""
function MPI.Comm(comm::Comm)
    comm == Gangway.COMM_NULL && return MPI.COMM_NULL
    converted = borrowed(comm)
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

Base.convert(::Type{MPI.Comm}, comm::Comm) = MPI.Comm(comm)
Base.cconvert(::Type{MPI.API.MPI_Comm}, comm::Comm) = comm
Base.unsafe_convert(::Type{MPI.API.MPI_Comm}, comm::Comm) = borrowed(comm).val

Base.:(==)(ours::Comm, theirs::MPI.Comm) = ours == Gangway.own_comm(theirs)
Base.:(==)(theirs::MPI.Comm, ours::Comm) = ours == theirs

MPI.free(comm::Comm) = Gangway.free(comm)

"The functions that `package` defines, with the types of the parameters of each of their methods."
function signatures(package::Module)
    found = Pair{Function,Vector{Any}}[]
    for name in names(package; all = true)
        isdefined(package, name) && !Base.isdeprecated(package, name) || continue
        f = getglobal(package, name)
        f isa Function && parentmodule(f) === package && !startswith(string(name), '#') || continue
        for method in methods(f, package)
            push!(found, f => Any[Base.unwrap_unionall(method.sig).parameters[2:end]...])
        end
    end
    return found
end

# Every function of MPI.jl's that has an `MPI.Comm` among its parameters takes ours there too.
let forms = Set{Tuple{Function,Vector{Bool}}}()
    for package in (MPI, (isdefined(MPI, :File) ? (MPI.File,) : ())...)
        for (f, types) in signatures(package)
            f === MPI.free || MPI.Comm ∉ types || push!(forms, (f, types .=== MPI.Comm))
        end
    end
    for (f, is_comm) in forms
        arguments = [Symbol(:argument, i) for i in eachindex(is_comm)]
        for types in Iterators.product((c ? (Comm, MPI.Comm) : (Any,) for c in is_comm)...)
            Comm in types || continue
            parameters = [:($argument::$type) for (argument, type) in zip(arguments, types)]
            passed = [c ? :(borrowed($argument)) : argument for (argument, c) in zip(arguments, is_comm)]
            @eval (::typeof($f))($(parameters...); keywords...) =
                GC.@preserve $(arguments[is_comm]...) $f($(passed...); keywords...)
        end
    end
end
