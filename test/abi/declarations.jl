# Prints what the package declares, one fact a line, for julia.py to judge. The calls are read from
# the lowered code of its methods, so they are those that the macros really made.
import Gangway as G

const STRUCTS = [G.View => "gw_view", G.Status => "gw_envelope", G.InitOptions => "gw_init_options",
    G.RawLink => "gw_link", G.RawField => "gw_field", G.HeapContext => "gw_heap_context"]

function shape(T)
    T isa TypeVar && return "void"
    T === Cstring && return "char*"
    T === UInt8 && return "char"
    T === Nothing && return "void"
    T <: Ptr && return shape(T.parameters[1]) * "*"
    T <: Enum && return shape(Base.Enums.basetype(T))
    T <: Integer && return lowercase(string(T)) * "_t"
    T <: Tuple && return shape(eltype(T))
    return Dict(STRUCTS)[T]
end

function methods_of(value)
    callable = value isa Function ? typeof(value) : value
    callable isa Type && callable <: Function && callable !== Union{} || return Method[]
    found = Base._methods_by_ftype(Tuple{callable,Vararg{Any}}, -1, Base.get_world_counter())
    return Method[match.method for match in found if match.method.module === G]
end

visit(_, _) = nothing
visit(entry::G.Entry, pending) = push!(pending, entry.name)
visit(node::QuoteNode, pending) = visit(node.value, pending)
function visit(code::Expr, pending)
    code.head === :foreigncall || return foreach(part -> visit(part, pending), code.args)
    target, result, arguments = code.args
    target isa QuoteNode || isempty(pending) ||
        println("call ", pop!(pending), " ", join(map(shape, [result, arguments...]), " "))
end

function print_calls()
    values = [getglobal(G, name) for name in names(G; all = true) if isdefined(G, name)]
    for method in unique(reduce(vcat, map(methods_of, values)))
        isdefined(method, :source) || continue # a generated function
        pending = Symbol[]
        foreach(code -> visit(code, pending), Base.uncompressed_ast(method).code)
        isempty(pending) || error("found no call of $pending in $method")
    end
end

function print_fields(name, T, start = 0)
    for (i, field) in enumerate(fieldtypes(T))
        offset = start + fieldoffset(T, i)
        field === G.Region ? print_fields(name, field, offset) :
        println("field $name $(shape(field)) $offset $(sizeof(field))")
    end
end

function constants()
    all = Pair{String,Any}[
        "OK" => G.SUCCESS, "ANY_SOURCE" => G.GW_ANY_SOURCE, "PROC_NULL" => G.GW_PROC_NULL,
        "ANY_TAG" => G.GW_ANY_TAG, "COMM_WORLD" => G.COMM_WORLD.handle,
        "COMM_SELF" => G.COMM_SELF.handle, "OPAQUE(3)" => G.type_code(NTuple{3,UInt8}),
        "BOOL" => G.type_code(Bool), "BF16" => G.type_code(BFloat16),
        "C32" => G.type_code(ComplexF32), "C64" => G.type_code(ComplexF64),
        # These are passed as a Bool, or as a bit for each axis.
        "ADOPT_SHARE" => 0, "ADOPT_DUPLICATE" => 1, "OP_COMMUTATIVE" => 1,
        "HALO_X" => 1, "HALO_Y" => 2, "HALO_Z" => 4]
    for name in (:NULL, :UNDEFINED, :DEVICE_AUTO, :MAX_AXES, :HALO_AXES, :HALO_CORNERS,
        :STREAM_NONE, :STREAM_ALL)
        value = getglobal(G, name)
        push!(all, string(name) => value isa Ptr ? reinterpret(Int, value) : value)
    end
    for (prefix, enum) in ("" => G.ThreadLevel, "" => G.Comparison, "" => G.MemoryKind,
            "STATE_" => G.State), value in instances(enum)
        push!(all, "$prefix$value" => Int(value))
    end
    for (i, name) in enumerate(G.PROTOCOLS)
        push!(all, uppercase("PROTOCOL_$name") => i - 1)
    end
    for name in keys(G.OPERATORS)
        push!(all, string(name) => G.op_handle(getglobal(G, name)))
    end
    short(T) = string(first(string(T)), 8sizeof(T))
    for T in (Base.BitInteger64_types..., Float16, Float32, Float64)
        push!(all, short(T) => G.type_code(T))
    end
    for V in (Int32, Int64, Float32, Float64), I in (Int32, Int64)
        push!(all, "$(short(V))_$(short(I))" => G.type_code(Tuple{V,I}))
    end
    return all
end

primitive type BFloat16 <: AbstractFloat 16 end

"The keywords of a function or a constructor, and how many arguments each method takes."
function forms(value)
    value isa Union{Function,Type} || return String[]
    own = [method for method in methods(value) if method.module === G]
    keywords = [string(keyword) for method in own for keyword in Base.kwarg_decl(method)]
    filter!(!endswith("..."), keywords)
    return value isa Type ? keywords : [keywords; [string(method.nargs - 1) for method in own]]
end

print_calls()
for (T, name) in STRUCTS
    println("struct $name $(sizeof(T))")
    print_fields(name, T)
end
foreach(((name, value),) -> println("constant GW_$name $value"), constants())
println("oldest $(G.OLDEST_LIBRARY)")
for name in union(G.PUBLIC, setdiff(names(G), [:Gangway]))
    exported = Base.isexported(G, name) ? ["exported"] : String[]
    println("name $name | ", join([exported; forms(getglobal(G, name))], " "))
end
