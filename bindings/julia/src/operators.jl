"""
    Op

A reduction operator: `SUM`, `PROD`, `MIN`, `MAX`, `LAND`, `LOR`, `LXOR`, `BAND`, `BOR` or `BXOR`.
Reductions also take the functions `+`, `*`, `min`, `max`, `&`, `|` and `xor`.
`Op(f, T)` is the operator for one of those.
"""
struct Op
    handle::Handle

    global builtin_op(number::Int) = new(0x0400000000000000 + number)
end

# In the order of their numbers in gangway.h, each with the functions that stand for it.
const OPERATORS = (SUM = (+, Base.add_sum), PROD = (*, Base.mul_prod), MIN = (min,), MAX = (max,),
    LAND = (), LOR = (), LXOR = (), BAND = (&,), BOR = (|,), BXOR = (xor,))

for (number, (name, functions)) in enumerate(pairs(OPERATORS))
    @eval const $name = builtin_op($number)
    for f in functions
        @eval operator(::typeof($f)) = $name
    end
end

operator(op::Op) = op
operator(other) = throw(ArgumentError("""
    can't reduce with $other: the operator must be +, *, min, max, &, |, xor or a constant such as \
    SUM; for another function, Allgather the values and reduce them on each rank"""))

Op(f, ::Type = Any; iscommutative::Bool = false) = operator(native(f))
