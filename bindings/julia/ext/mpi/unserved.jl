# The other calls of `MPI.API` that take a buffer go to MPI as before, unless that could only crash.

@noinline function check_aware(name::Symbol)
    join_mpi()
    Gangway.query("mpi.aware") == "yes" || throw(ArgumentError(
        "$name can't take a GPU array, because $(Gangway.query("mpi.library")) is not GPU-aware \
        here; pass a copy in host memory"))
    return nothing
end

is_buffer(parameter::Symbol) = occursin(r"buf(fer)?$|_addr$|^base$", string(parameter))

# Giving one parameter a type makes the method a new one.
const TYPED = (win = MPI.Win, datatype = AnyDatatype, sendtype = AnyDatatype, comm = MPI.Comm)

for name in names(API; all = true)
    f = startswith(string(name), "MPI_") && isdefined(API, name) ? getglobal(API, name) : nothing
    f isa Function && length(methods(f)) == 1 || continue
    _, parameters... = Base.method_argnames(only(methods(f)))
    buffers, typed = filter(is_buffer, parameters), intersect(keys(TYPED), parameters)
    (isempty(buffers) || isempty(typed)) && continue
    key = first(typed)
    @eval function API.$name($([p == key ? :($p::$(TYPED[key])) : p for p in parameters]...))
        any(serves, ($(buffers...),)) && check_aware($(QuoteNode(name)))
        return original(API.$name, $(parameters...))
    end
end
