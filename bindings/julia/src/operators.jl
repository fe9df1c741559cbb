# What an operator argument means for an element type: one of the library's, or a Julia function.

"""
    Op(f, T = Any; iscommutative = false)

The associative function or callable object `f` as a reduction operator on elements of type `T`.
Reductions also take `f` itself, so this is needed only to say that the ranks' order doesn't matter.
`f` runs inside MPI: neither it, nor a task that it yields to, may call Gangway or MPI.

The built-in operators are `SUM`, `PROD`, `MIN`, `MAX`, `LAND`, `LOR`, `LXOR`, `BAND`, `BOR`,
`BXOR`, and `MINLOC` and `MAXLOC` for tuples or pairs of a value and an index. The functions `+`,
`*`, `min`, `max`, `&`, `|` and `xor` stand for them wherever the element type allows.
"""
abstract type Op end

struct BuiltinOp <: Op
    number::Int
end

struct UserOp{F,T} <: Op
    f::F
    iscommutative::Bool
end

# Each with the kinds of element that it takes, and the functions that stand for it.
const OPERATORS = (
    SUM = (INTEGER | FLOAT | COMPLEX, +, Base.add_sum),
    PROD = (INTEGER | FLOAT | COMPLEX, *, Base.mul_prod),
    MIN = (INTEGER | FLOAT | BOOLEAN, min), MAX = (INTEGER | FLOAT | BOOLEAN, max),
    LAND = (INTEGER | BOOLEAN,), LOR = (INTEGER | BOOLEAN,), LXOR = (INTEGER | BOOLEAN,),
    BAND = (INTEGER | BOOLEAN, &), BOR = (INTEGER | BOOLEAN, |), BXOR = (INTEGER | BOOLEAN, xor),
    MINLOC = (INDEXED,), MAXLOC = (INDEXED,))
const OPERAND_KINDS = map(first, values(OPERATORS))
const OPERATOR_HANDLES = map(name -> getglobal(@__MODULE__, Symbol(:GW_, name)), keys(OPERATORS))

"The built-in operator that a function stands for, or `nothing`."
builtin(_) = nothing

for (number, (name, (_, functions...))) in enumerate(pairs(OPERATORS))
    @eval const $name = BuiltinOp($number)
    for f in functions
        @eval builtin(::typeof($f)) = $name
    end
end

Base.show(io::IO, op::BuiltinOp) = print(io, keys(OPERATORS)[op.number])

op_handle(op::BuiltinOp) = OPERATOR_HANDLES[op.number]

@inline fits(op::BuiltinOp, ::Type{T}) where {T} = OPERAND_KINDS[op.number] & element_kind(T) != 0

function Op(given, ::Type{T} = Any; iscommutative::Bool = false) where {T}
    f = native(given)
    op = f isa Op ? f : UserOp{typeof(f),T}(f, iscommutative)
    return isconcretetype(T) ? operator(op, T) : op
end

"The `Op` that reduces elements of type `T` as `op` asks."
@inline operator(f::F, ::Type{T}) where {F,T} = operator(UserOp{typeof(f),T}(f, false), T)

@inline operator(op::BuiltinOp, ::Type{T}) where {T} = fits(op, T) ? op : misfit(op, T)

@inline function operator(op::UserOp{F,S}, ::Type{T}) where {F,S,T}
    T <: S || wrong_elements(S, T)
    standard = builtin(op.f)
    if standard !== nothing
        fits(standard, T) && return standard
        # Asking for a method would not do: `min` has one for anything, which fails on a complex.
        returned = Base.promote_op(op.f, T, T)
        returned <: T && returned !== Union{} || T <: returned || misfit(op.f, T)
    end
    return UserOp{F,T}(op.f, op.iscommutative)
end

@noinline function misfit(op, T::Type)
    @nospecialize
    advice = op in (MINLOC, MAXLOC) ? "; it needs tuples or pairs of a value (Int32, Int64, \
        Float32 or Float64) and an index (Int32 or Int64)" : ""
    throw(ArgumentError("the operator $op can't reduce elements of type $T$advice"))
end

@noinline wrong_elements(wanted::Type, given::Type) =
    throw(ArgumentError("the operator is for elements of type $wanted, but the array holds $given"))

"`@RegisterOp(f, T)` does nothing: every function is an operator, on every processor."
macro RegisterOp(_, _)
    return nothing
end
