# Takes pairs of arguments: a place, and the Julia code there. The code must parse, and what it
# names of Gangway must exist.
import Gangway

faults(_, _) = String[]
function faults(code::Expr, modules)
    code.head in (:error, :incomplete) && return ["it does not parse"]
    if code.head === :. && code.args[1] in modules && code.args[end] isa QuoteNode
        name = code.args[end].value
        return isdefined(Gangway, name) ? String[] : ["Gangway has no $name"]
    end
    return reduce(vcat, (faults(part, modules) for part in code.args); init = String[])
end

for (place, code) in Iterators.partition(ARGS, 2)
    modules = contains(code, r"^(using|import) MPI\b"m) ? (:Gangway,) : (:Gangway, :MPI)
    found = faults(Meta.parseall(code), modules)
    println(isempty(found) ? "ok $place" : "not ok $place: $(join(found, "; "))")
end
println("1..", length(ARGS) ÷ 2)
