# Element types: their numbers in the library, and which built-in operators take them.

const ValueAndIndex{V,I} = Union{Tuple{V,I},Pair{V,I},NamedTuple{<:Any,Tuple{V,I}}}

const OPAQUE, INTEGER, FLOAT, COMPLEX, BOOLEAN, INDEXED = 0x00, 0x01, 0x02, 0x04, 0x08, 0x10

# Each row has a kind, and types whose numbers in gangway.h follow each other from the one given.
for (kind, first_code, types) in (
    (INTEGER, 1, (Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64)),
    (FLOAT, 9, (Float32, Float64)),
    (COMPLEX, 11, (ComplexF32, ComplexF64)),
    (BOOLEAN, 13, (Bool,)),
    (FLOAT, 14, (Float16,)),
    (INDEXED, 16, [ValueAndIndex{V,I} for I in (Int32, Int64)
                   for V in (Int32, Int64, Float32, Float64)]),
), (i, T) in enumerate(types)
    @eval element(::Type{<:$T}) = $((code = Int64(first_code + i - 1), kind))
end

# BFloat16 belongs to Core or to BFloat16s.jl, depending on their versions, so it is known by name.
isbfloat16(::Type{T}) where {T} =
    T <: AbstractFloat && isprimitivetype(T) && sizeof(T) == 2 && nameof(T) === :BFloat16

@inline function element(::Type{T}) where {T}
    sizeof(T) > 0 || not_plain(T)
    isbfloat16(T) && return (code = Int64(15), kind = FLOAT)
    return (code = -Int64(sizeof(T)), kind = OPAQUE)
end

@noinline not_plain(T::Type) = throw(ArgumentError(
    "elements of type $T are not plain data; use the lower-case calls, such as send and bcast"))

# A union of numbered types matches their methods too.
@inline type_code(::Type{T}) where {T} = isbitstype(T) ? element(T).code : not_plain(T)
@inline element_kind(::Type{T}) where {T} = isbitstype(T) ? element(T).kind : not_plain(T)
