# Prints what the package declares, one fact a line, for julia.py to judge. The calls are read from
# the lowered code of its methods, so they are those that the macros really made.
import Gangway as G

const STRUCTS = [G.View => "gw_view", G.Status => "gw_envelope", G.InitOptions => "gw_init_options",
    G.RawIndices => "gw_indices",
    G.RawLink => "gw_link", G.RawField => "gw_field", G.RawBox => "gw_box",
    G.RawBlock => "gw_block", G.RawItems => "gw_items", G.RawSide => "gw_side", G.Wires => "gw_wires",
    G.HeapContext => "gw_heap_context"]

function shape(T)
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

visit(_) = nothing
visit(entry::G.Entry) = println("call ", entry.name)
visit(node::QuoteNode) = visit(node.value)
visit(code::Expr) = foreach(visit, code.args)

function print_calls()
    values = [getglobal(G, name) for name in names(G; all = true) if isdefined(G, name)]
    for method in unique(reduce(vcat, map(methods_of, values)))
        isdefined(method, :source) || continue # a generated function
        foreach(visit, Base.uncompressed_ast(method).code)
    end
end

function print_fields(name, T, start = 0)
    for (i, field) in enumerate(fieldtypes(T))
        offset = start + fieldoffset(T, i)
        field === G.Region ? print_fields(name, field, offset) :
        println("field $name $(shape(field)) $offset $(sizeof(field))")
    end
end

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
for name in union(G.PUBLIC, setdiff(names(G), [:Gangway]))
    exported = Base.isexported(G, name) ? ["exported"] : String[]
    println("name $name | ", join([exported; forms(getglobal(G, name))], " "))
end
