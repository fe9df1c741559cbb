# Finding libgangway and calling it. Nothing here runs before the first call, so the package loads
# where the library doesn't exist.

"""
    GangwayError

A failure that the library reported. `status` is its name, such as `:GW_ERR_TRUNCATED`, `code` its
number, and `message` names the cause. If an operator threw on this rank, `cause` is its exception,
and otherwise `nothing`. Also known as `MPIError`.
"""
struct GangwayError <: Exception
    code::Int32
    status::Symbol
    message::String
    cause::Any
    backtrace::Vector # of the cause
end
const MPIError = GangwayError

function Base.showerror(io::IO, err::GangwayError)
    print(io, err.status, ": ", err.message)
    err.cause === nothing && return nothing
    print(io, ": ")
    return showerror(io, err.cause, err.backtrace)
end

const NULL = GW_NULL
const UNDEFINED = GW_UNDEFINED

const SONAME = "libgangway.so.1"
const OLDEST_LIBRARY = GW_VERSION_MAJOR * 10000 + GW_VERSION_MINOR * 100 # as gw_version counts
const LIBRARY = Ref(C_NULL)

isloaded() = LIBRARY[] != C_NULL

function library_candidates()
    chosen = get(ENV, "GANGWAY_LIBRARY", "")
    isempty(chosen) || return [chosen]
    # This package is CHECKOUT/bindings/julia, PREFIX/share/gangway/julia, or a copy elsewhere.
    above = dirname(dirname(dirname(@__DIR__)))
    folders = [joinpath(above, "build"), dirname(above)]
    command = Sys.which("gangway")
    command === nothing || push!(folders, dirname(dirname(realpath(command))))
    push!(folders, joinpath(dirname(@__DIR__), "deps", "usr")) # what Pkg.build made
    paths = String[joinpath(folder, "lib", SONAME) for folder in folders]
    return pushfirst!(filter!(isfile, paths), SONAME)
end

# Threads that race here get the same handle from the loader, so it needs no lock.
function library()
    isloaded() && return LIBRARY[]
    reasons = String[]
    for path in library_candidates()
        try
            opened = Libdl.dlopen(path, Libdl.RTLD_LAZY)
            version = ccall(Libdl.dlsym(opened, :gw_version), Int32, ())
            version >= OLDEST_LIBRARY && return LIBRARY[] = opened
            push!(reasons, "$path: it is older than this package")
        catch err
            err isa ErrorException || rethrow()
            push!(reasons, replace(err.msg, '\n' => ": "))
        end
    end
    error("""
        Gangway's C library can't be loaded:
          $(join(reasons, "\n  "))
        Build it on Linux with `using Pkg; Pkg.build("Gangway")`, or by running \
        `make install PREFIX=...` in Gangway's source. After the second, put PREFIX/bin on PATH, \
        or set GANGWAY_LIBRARY to PREFIX/lib/$SONAME.""")
end

"A function of the library, looked up when it is first called."
mutable struct Entry
    const name::Symbol
    address::Ptr{Cvoid}
end

@inline address(entry::Entry) = entry.address == C_NULL ? resolve!(entry) : entry.address
@noinline resolve!(entry::Entry) = entry.address = Libdl.dlsym(library(), entry.name)::Ptr{Cvoid}

# Only plain values may cross a region in which the collector runs without this thread.
function gc_safe_call(target::Symbol, result, types::Vector, values::Vector{Symbol})
    if VERSION >= v"1.12"
        arguments = [:($value::$type) for (value, type) in zip(values, types)]
        return :(@ccall gc_safe = true $(Expr(:$, target))($(arguments...))::$result)
    end
    return quote
        local state = ccall(:jl_gc_safe_enter, Int8, ())
        local returned = ccall($target, $result, ($(types...),), $(values...))
        ccall(:jl_gc_safe_leave, Cvoid, (Int8,), state)
        returned
    end
end

const DECLARED = filter(line -> line isa Expr, PROTOTYPES.args)

"The type of the result and those of the parameters, by the name of each function."
const SIGNATURES = Dict(map(DECLARED) do prototype
    call, result = prototype.args
    name, parameters... = call.args
    return name => (result, [last(parameter.args) for parameter in parameters])
end)

"Likewise the names of the parameters."
const PARAMETERS = Dict(map(DECLARED) do prototype
    name, parameters... = first(prototype.args).args
    return name => [first(parameter.args) for parameter in parameters]
end)

function foreign_call(call::Expr; waits::Bool = false)
    name, arguments... = call.args
    result, declared = SIGNATURES[name]
    length(arguments) == length(declared) || error("$name takes $(length(declared)) arguments")
    target = gensym(name)
    kept = [gensym(:kept) for _ in arguments]
    values = [gensym(:value) for _ in arguments]
    types, keep, lower = [], Expr[], Expr[]
    for (given, type, object, value) in zip(arguments, declared, kept, values)
        getter = type === :Comm ? :handle : type === :Heap ? :heap_handle : nothing
        push!(types, getter === nothing ? type : :Handle)
        push!(keep, :($object = $(getter === nothing ? :(Base.cconvert($type, $given)) : given)))
        plain = getter === nothing ? :(Base.unsafe_convert($type, $object)) : :($getter($object))
        push!(lower, :($value = $plain))
    end
    invoke = waits ? gc_safe_call(target, result, types, values) :
             :(ccall($target, $result, ($(types...),), $(values...)))
    return esc(quote
        let $target = address($(Entry(name, C_NULL))), $(keep...)
            GC.@preserve $(kept...) let $(lower...)
                $invoke
            end
        end
    end)
end

"`@unchecked gw_name(arguments...)` calls the library and returns its result."
macro unchecked(call::Expr)
    return foreign_call(call)
end

"""
    @call gw_name(arguments...)

Call a function of the library that never waits, and throw if it fails. Each argument is converted
to its type in abi.jl. A `Comm` is any object that has a `handle`. It is passed as that, as a `Heap`
is, and kept alive meanwhile.
"""
macro call(call::Expr)
    return :(check($(foreign_call(call))))
end

"Like `@call`, for a function that can wait: other threads may collect garbage meanwhile."
macro waiting(call::Expr)
    return :(check($(foreign_call(call; waits = true))))
end

@inline check(code::Int32) = code == GW_OK ? nothing : fail(code)

@noinline function fail(code::Int32)
    message = unsafe_string(@unchecked gw_error_message())
    status = unsafe_string(@unchecked gw_status_name(code))
    message = replace(message, r"\bgw_init\b" => "Init()", r"\bgw_finalize\b" => "Finalize()")
    throw(GangwayError(code, Symbol(status), message, nothing, []))
end

"The value that `fill!` writes to the `Ref{T}` that it is given."
@inline function output(fill!::F, ::Type{T}) where {F,T}
    result = Ref{T}()
    @inline fill!(result)
    return result[]
end

"Give up a handle. This is all that a finalizer does: it never blocks, communicates or throws."
function release(handle::Handle)
    handle == NULL || @unchecked gw_release(handle)
    return nothing
end

"Gangway's own form of an argument. The MPI extension translates the objects of MPI.jl here."
native(argument) = argument
