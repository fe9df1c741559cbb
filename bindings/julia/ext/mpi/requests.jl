# Gangway's calls take the requests and statuses of MPI.jl.

function Gangway.Status(status::MPI.Status)
    given, bytes, cancelled = Ref(status), Ref{API.MPI_Count}(), Ref{Cint}()
    API.MPI_Get_elements_x(given, MPI.BYTE, bytes)
    API.MPI_Test_cancelled(given, cancelled)
    source = status.MPI_SOURCE == MPI.ANY_SOURCE ? Gangway.GW_ANY_SOURCE :
             status.MPI_SOURCE == MPI.PROC_NULL ? Gangway.GW_PROC_NULL : status.MPI_SOURCE
    tag = status.MPI_TAG == MPI.ANY_TAG ? Gangway.GW_ANY_TAG : status.MPI_TAG
    error = status.MPI_ERROR == 0 ? Gangway.SUCCESS : Gangway.GW_ERR_MPI
    return Gangway.Status(sizeof(Gangway.Status), error, source, tag, bytes[], cancelled[], 0)
end

function MPI.Status(status::Gangway.Status)
    known = (MPI_SOURCE = status.source, MPI_TAG = status.tag,
        MPI_ERROR = status.error == Gangway.SUCCESS ? 0 : API.MPI_ERR_OTHER[])
    fields = (get(known, name, getfield(MPI.STATUS_ZERO, name)) for name in fieldnames(MPI.Status))
    made = Ref(MPI.Status(fields...))
    API.MPI_Status_set_elements_x(made, MPI.BYTE, status.bytes)
    API.MPI_Status_set_cancelled(made, status.cancelled)
    return made[]
end

Base.convert(::Type{Gangway.Status}, status::MPI.Status) = Gangway.Status(status)
Base.convert(::Type{MPI.Status}, status::Gangway.Status) = MPI.Status(status)

for name in (:Get_source, :Get_tag, :Get_error, :Test_cancelled)
    @eval Gangway.$name(status::MPI.Status) = Gangway.$name(Gangway.Status(status))
end

Gangway.Get_count(status::MPI.Status, T::Type) = Gangway.Get_count(Gangway.Status(status), T)

# Requests

Gangway.is_foreign(::MPI.AbstractRequest) = true

function Gangway.is_complete(request::MPI.AbstractRequest)
    join_mpi()
    done = Ref{Cint}()
    API.MPI_Request_get_status(request, done, API.MPI_STATUS_IGNORE[])
    return done[] != 0
end

# Unlike MPI_Test, this tells an inactive request from one that it has completed.
function Gangway.test_foreign(request::MPI.AbstractRequest)
    join_mpi()
    index, done, status = Ref{Cint}(), Ref{Cint}(), Ref(MPI.STATUS_ZERO)
    API.MPI_Testany(1, request, index, done, status)
    MPI.isnull(request) && MPI.free(request) # lets go of its buffer
    return done[] != 0, index[] == 0, Gangway.Status(status[])
end

function Gangway.Wait(request::MPI.AbstractRequest, status::Gangway.StatusArgument = nothing)
    slot = Gangway.status_slot(status)
    found = only(Gangway.Waitall((request,), Gangway.Status))
    status === nothing || (slot[] = found)
    return Gangway.with_status(status, slot)
end

function Gangway.Test(request::MPI.AbstractRequest, status::Gangway.StatusArgument = nothing)
    slot = Gangway.status_slot(status)
    done, _, found = Gangway.test_foreign(request)
    status === nothing || (slot[] = found)
    return Gangway.with_status(status, slot, done)
end

for name in (:isnull, :free, :Cancel!, :Start)
    @eval Gangway.$name(request::MPI.AbstractRequest) = MPI.$name(request)
end

# A RequestSet keeps copies of its requests' handles.
for name in (:Waitall, :Testall, :Waitany, :Testany, :Waitsome, :Testsome)
    isdefined(MPI, :RequestSet) || break
    Statuses = endswith(string(name), "any") ? Gangway.StatusArgument : Gangway.StatusesArgument
    @eval function Gangway.$name(set::MPI.RequestSet, statuses::$Statuses = nothing)
        try
            return Gangway.$name(set.requests, statuses)
        finally
            map!(request -> request.val, set.vals, set.requests)
        end
    end
end

# Wherever a call takes a status, or several, it takes MPI.jl's too.

"The `results` of a call that was given `Gangway.Status`, as if it had been given `wanted`."
function with_their_status(results, wanted)
    others..., status = results isa Tuple ? results : (results,)
    theirs = status isa Vector ? MPI.Status[status...] : MPI.Status(status)
    wanted isa Ref && (wanted[] = theirs)
    wanted isa Vector && copyto!(wanted, theirs)
    return Gangway.with_status(wanted, theirs isa Vector ? theirs : Ref(theirs), others...)
end

let forms = Set{Tuple{Function,Int,Type}}()
    for (f, types) in signatures(Gangway)
        nameof(f) in Gangway.PUBLIC && !isempty(types) || continue
        last(types) == Gangway.StatusArgument && push!(forms, (f, length(types), Ref{MPI.Status}))
        last(types) == Gangway.StatusesArgument && push!(forms, (f, length(types), Vector{MPI.Status}))
    end
    for (f, count, Holder) in forms
        arguments = [Symbol(:argument, i) for i in 2:count]
        @eval (::typeof($f))($(arguments...), status::Union{Type{MPI.Status},$Holder}; keywords...) =
            with_their_status($f($(arguments...), Gangway.Status; keywords...), status)
    end
end
