# Element types: their numbers in the library, and which built-in operators take them.

const ValueAndIndex{V,I} = Union{Tuple{V,I},Pair{V,I},NamedTuple{<:Any,Tuple{V,I}}}

const OPAQUE, INTEGER, FLOAT, COMPLEX, BOOLEAN, INDEXED = 0x00, 0x01, 0x02, 0x04, 0x08, 0x10

for (kind, codes) in (
    INTEGER => (Int8 => GW_I8, Int16 => GW_I16, Int32 => GW_I32, Int64 => GW_I64,
        UInt8 => GW_U8, UInt16 => GW_U16, UInt32 => GW_U32, UInt64 => GW_U64,
        Int128 => GW_I128, UInt128 => GW_U128),
    FLOAT => (Float16 => GW_F16, Float32 => GW_F32, Float64 => GW_F64),
    COMPLEX => (ComplexF32 => GW_C32, ComplexF64 => GW_C64),
    BOOLEAN => (Bool => GW_BOOL,),
    INDEXED => (
        ValueAndIndex{Int32,Int32} => GW_I32_I32, ValueAndIndex{Int32,Int64} => GW_I32_I64,
        ValueAndIndex{Int64,Int32} => GW_I64_I32, ValueAndIndex{Int64,Int64} => GW_I64_I64,
        ValueAndIndex{Float32,Int32} => GW_F32_I32, ValueAndIndex{Float32,Int64} => GW_F32_I64,
        ValueAndIndex{Float64,Int32} => GW_F64_I32, ValueAndIndex{Float64,Int64} => GW_F64_I64),
), (T, code) in codes
    @eval element(::Type{<:$T}) = $((; code, kind))
end

# BFloat16 belongs to Core or to BFloat16s.jl, depending on their versions, so it is known by name.
isbfloat16(::Type{T}) where {T} =
    T <: AbstractFloat && isprimitivetype(T) && sizeof(T) == 2 && nameof(T) === :BFloat16

@inline function element(::Type{T}) where {T}
    sizeof(T) > 0 || not_plain(T)
    isbfloat16(T) && return (code = GW_BF16, kind = FLOAT)
    return (code = -Int64(sizeof(T)), kind = OPAQUE)
end

@noinline not_plain(T::Type) = throw(ArgumentError(
    "elements of type $T are not plain data; use the lower-case calls, such as send and bcast"))

# A union of numbered types matches their methods too.
@inline type_code(::Type{T}) where {T} = isbitstype(T) ? element(T).code : not_plain(T)
@inline element_kind(::Type{T}) where {T} = isbitstype(T) ? element(T).kind : not_plain(T)

"Throw for two types that travel as the same number of bytes, which the library can't tell apart."
@inline check_alike(::Type{A}, ::Type{B}) where {A,B} =
    A === B || type_code(A) > 0 || type_code(A) != type_code(B) ? nothing : unlike(A, B)

@noinline unlike(A::Type, B::Type) = throw(ArgumentError(
    "one array holds $A and another $B, but the call needs one type; convert or reinterpret one"))
