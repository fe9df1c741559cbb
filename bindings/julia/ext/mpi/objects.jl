# Gangway's calls take the constants, operators and buffers of MPI.jl.

# Constants

for (type, names) in (
    MPI.Op => filter(name -> isdefined(MPI, name), keys(Gangway.OPERATORS)),
    MPI.ThreadLevel => Symbol.(instances(Gangway.ThreadLevel)),
    MPI.Comparison => Symbol.(instances(Gangway.Comparison)),
    MPI.SplitType => Symbol.(instances(Gangway.SplitType)),
)
    matches = [:(constant.val == MPI.$name.val && return Gangway.$name) for name in names]
    @eval function Gangway.native(constant::$type)
        $(matches...)
        constant isa MPI.Op && constant.fptr !== nothing && return ForeignOp(constant)
        throw(ArgumentError($("Gangway takes only these values of $type: $(join(names, ", "))")))
    end
end

for name in (:ThreadLevel, :Comparison)
    @eval Base.:(==)(ours::Gangway.$name, theirs::MPI.$name) = ours == Gangway.native(theirs)
    @eval Base.:(==)(theirs::MPI.$name, ours::Gangway.$name) = ours == theirs
end

if isdefined(MPI, :Unweighted)
    Gangway.native(::MPI.Unweighted) = Gangway.UNWEIGHTED
    Gangway.native(::MPI.WeightsEmpty) = Gangway.WEIGHTS_EMPTY
end

# Operators

"An operator that a program has made with `MPI.Op` or `MPI.@RegisterOp`."
struct ForeignOp <: Gangway.Op
    op::MPI.Op
end

"The C function of an operator, as a function of two elements."
struct ForeignFunction
    op::MPI.Op
    datatype::MPI.Datatype
end

function (f::ForeignFunction)(a::T, b::T) where {T}
    result = Ref(b)
    ccall(f.op.fptr::Ptr{Cvoid}, Cvoid, (Ref{T}, Ref{T}, Ref{Cint}, Ref{MPI.API.MPI_Datatype}), a,
        result, 1, f.datatype.val)
    return result[]
end

function Gangway.operator(foreign::ForeignOp, ::Type{T}) where {T}
    (; op), commutes = foreign, Ref{Cint}()
    MPI.API.MPI_Op_commutative(op, commutes)
    # A closure still has its Julia function, whose exceptions can then be caught.
    f = op.fptr isa Base.CFunction ? op.fptr.f.f : ForeignFunction(op, MPI.Datatype(T))
    return Gangway.operator(Gangway.UserOp{typeof(f),T}(f, commutes[] != 0), T)
end

# Buffers

Gangway.native(::MPI.InPlace) = Gangway.IN_PLACE

function Gangway.native(buffer::Union{MPI.Buffer,MPI.UBuffer,MPI.VBuffer})
    buffer.data isa Union{MPI.InPlace,Nothing} && return Gangway.native(buffer.data)
    buffer.datatype == MPI.Datatype(eltype(buffer.data)) || throw(ArgumentError(
        "Gangway takes no derived datatypes; pass the view itself, or in one of Gangway's buffers"))
    return translate(buffer)
end

translate(buffer::MPI.Buffer) = Gangway.Buffer(buffer.data, buffer.count)
translate(buffer::MPI.UBuffer) = Gangway.UBuffer(buffer.data, buffer.count)
translate(buffer::MPI.VBuffer) = Gangway.VBuffer(buffer.data, buffer.counts, buffer.displs)
