# An operation is defined once. `@modes` gives it a public function for each mode, and `@issue`
# picks the library's function for that mode.

"""
How a call is driven, with the caller's `stream` and `request`, either of which may be `nothing`.
`transfer` turns these into the pointers that the library takes.
"""
struct Mode{kind,S,R}
    stream::S
    request::R

    Mode{kind}(stream::S, request::R) where {kind,S,R} = new{kind,S,R}(stream, request)
end

const Blocking = Mode{:blocking}
const Nonblocking = Mode{:nonblocking}
const Persistent = Mode{:persistent}
const Enqueued = Mode{:enqueued}

"What a call returns: `value` if it blocks, and otherwise its request."
@inline result(mode::Mode, value) = mode isa Blocking ? value : mode.request

"The names of the blocking function `name`, and of its other modes."
function mode_names(name::Symbol)
    stem, bang = rstrip(string(name), '!'), endswith(string(name), '!') ? "!" : ""
    return (blocking = name, nonblocking = Symbol(:I, lowercasefirst(stem), bang),
        persistent = Symbol(stem, :_init), enqueued = Symbol(stem, :_enqueue, bang))
end

function mode_docs(names::NamedTuple)
    blocking = "[`$(names.blocking)`](@ref)"
    return (
        nonblocking = """
            $(names.nonblocking)(arguments..., [request]; keywords..., stream) -> request

        Start $blocking without waiting for the stream. Leave its arrays alone until `Wait`.
        """,
        persistent = """
            $(names.persistent)(arguments..., [request]; keywords...) -> request

        A persistent $blocking, for `Start`, `Enqueue` or `Run`. Making it is local.
        """,
        enqueued = """
            $(names.enqueued)(arguments..., [request]; keywords..., stream)

        Queue $blocking on the stream like a kernel: later work there sees its result, and the
        host does not wait. See also `synchronize` and `enqueue_blocks`.
        """)
end

is_status(parameter) = Meta.isexpr(parameter, :kw) ? is_status(parameter.args[1]) :
                       parameter == :(status::StatusArgument)

parameter_name(parameter) = parameter isa Expr ? parameter_name(parameter.args[1]) : parameter

function mode_method(kind::Symbol, name::Symbol, parameters::Vector, keywords::Vector, body)
    if is_collective(map(parameter_name, [parameters; keywords]))
        blocking, given = kind === :blocking, map(parameter_name, parameters)
        sound = blocking && :(stream === nothing && is_sound($name, $(given...)))
        body = :(@inline refusing(comm -> (@inline; $body), comm, $blocking, $sound))
    end
    stream, request, locals = nothing, nothing, Expr[]
    if kind !== :persistent
        stream, keywords = :stream, [keywords; Expr(:kw, :stream, nothing)]
    end
    if kind !== :blocking
        is_status(last(parameters)) && push!(locals, :(status = nothing))
        holder = kind === :enqueued ? Expr(:kw, :(request::OptionalRequest), nothing) :
                 Expr(:kw, :(request::AbstractRequest), :(Request()))
        request, parameters = :request, [filter(!is_status, parameters); holder]
    end
    return :(@inline function $name($(parameters...); $(keywords...))
        $(locals...)
        mode = Mode{$(QuoteNode(kind))}($stream, $request)
        $body
    end)
end

"""
    @modes Name!(parameters...; keywords...) = body

Define a method of `Name!`, `Iname!`, `Name_init` and `Name_enqueue!`, whose `body` finds its `Mode`
in `mode`. All but `Name_init` gain the keyword `stream`. All but `Name!` gain a last parameter for
a request, which takes the place of any `status`. A collective's body runs in `refusing`.
"""
macro modes(definition::Expr)
    signature, body = definition.args
    name, parameters... = signature.args
    keywords = Meta.isexpr(first(parameters), :parameters) ? popfirst!(parameters).args : []
    names = mode_names(name)
    blocking, others... =
        [mode_method(kind, names[kind], parameters, keywords, body) for kind in keys(names)]
    docs = isdefined(__module__, name) ? [] :
           [:(@doc $text $(names[kind])) for (kind, text) in pairs(mode_docs(names))]
    return esc(Expr(:block, others..., docs..., :(Base.@__doc__ $blocking)))
end

"""
    @issue via gw_name(arguments...) [status_slot]

Like `@waiting`, for the form of `gw_name` that belongs to the mode `via`. It adds the arguments
that differ: the stream, and the request or the status.
"""
macro issue(via::Symbol, call::Expr, slot = nothing)
    name, arguments... = call.args
    if is_collective(PARAMETERS[name])
        arguments = replace(arguments, :comm => :(Issuing(comm)))
    end
    stream, request = :($via.stream), :($via.request)
    forms = [
        (Nonblocking, Symbol(replace(string(name), "gw_" => "gw_i")), (stream, request)),
        (Persistent, Symbol(name, :_init), (request,)),
        (Enqueued, Symbol(name, :_enqueue), (stream, request))]
    form(entry, last) = foreign_call(:($entry($(arguments...), $(last...))); waits = true)
    chosen = form(name, slot === nothing ? (stream,) : (stream, slot))
    for (mode, entry, last) in forms
        haskey(SIGNATURES, entry) || continue # a matched receive has only two modes
        chosen = :($(esc(via)) isa $mode ? $(form(entry, last)) : $chosen)
    end
    return :(check($chosen))
end

"""
Whether enqueued calls make the host wait. They do without a GPU, and without a progress thread,
which on some MPIs needs `Init(exclusive = true)` or `Init(threadlevel = :multiple)`. Results are
the same.
"""
enqueue_blocks() = query("enqueue.blocks") == "yes"
