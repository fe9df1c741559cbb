# A collective that the package won't pass on must fail on the other ranks too, or they would wait
# for it, and take this rank's next call in its place.

"Whether a function with these parameters is one that all ranks of a communicator call."
is_collective(names) = :comm in names && :dest ∉ names && :source ∉ names

"As the communicator of a call of the library: from here on, the library tells the other ranks."
struct Issuing{C}
    comm::C
end

@inline function handle(call::Issuing)
    own = own_comm(call.comm)
    own.collectives += 1
    return own.handle
end

"""
Whether the package can find no fault with these arguments to the blocking collective `f`. That
spares the quickest calls an exception handler, which would add a tenth to their time.
"""
@inline is_sound(f, arguments...) = false

"""
    refusing(comm, blocking) do comm ... end

Make one collective call on `comm`. If that throws before it reaches the library, refuse the call on
behalf of all ranks.
"""
@inline function refusing(call::F, comm, blocking::Bool, sound::Bool = false) where {F}
    sound && return @inline call(comm)
    own = own_comm(comm)
    before = own.collectives
    try
        # Only a transfer that outlives the call has to keep MPI.jl's communicator alive itself.
        return GC.@preserve comm @inline call(blocking ? own : comm)
    catch err
        own.collectives == before && refuse(own, blocking, err)
        rethrow()
    end
end

@noinline function refuse(comm, blocking::Bool, @nospecialize(err))
    status = err isa GangwayError ? err.code :
             err isa OutOfMemoryError ? GW_ERR_NO_MEMORY : GW_ERR_ARGUMENT
    text = err isa GangwayError ? err.message : err isa ArgumentError ? err.msg :
           sprint(showerror, err)
    message = replace(text, '\0' => ' ')
    await_kernels()
    return failing(() -> @waiting gw_comm_refuse(Issuing(comm), blocking, status, message))
end

"Make a call whose purpose is to fail on the other ranks. This one has a better exception."
function failing(call::F) where {F}
    try
        call()
    catch err
        err isa GangwayError || rethrow()
    end
    return nothing
end

"""
What `prepare` returns for a heap's collective. If it throws, `call` gets a size that the library
refuses on all ranks.
"""
function refusing_size(prepare::F, call::G) where {F,G}
    try
        return prepare()
    catch
        failing(() -> call(-1))
        rethrow()
    end
end
