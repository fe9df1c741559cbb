# Every kind of array travels in the order of Julia's own indexing. One rank sends to itself.

include("support.jl")
using Gangway: Sendrecv!, Irecv!, Isend, Wait, Buffer
using LinearAlgebra

const world, = start()

"A wrapper with axes from 0, which Gangway knows only through `storage`."
struct ZeroBased{T,N,P<:AbstractArray{T,N}} <: AbstractArray{T,N}
    inner::P
end
Base.size(A::ZeroBased) = size(A.inner)
Base.axes(A::ZeroBased) = map(n -> Base.IdentityUnitRange(0:(n - 1)), size(A))
Base.getindex(A::ZeroBased{T,N}, I::Vararg{Int,N}) where {T,N} = A.inner[(I .+ 1)...]
Base.setindex!(A::ZeroBased{T,N}, x, I::Vararg{Int,N}) where {T,N} = A.inner[(I .+ 1)...] = x
Gangway.storage(A::ZeroBased) = A.inner

primitive type Padded 104 end # 13 bytes, stored 16 apart
Padded(n) = Core.Intrinsics.trunc_int(Padded, 0x0102030405060708090a0b0c0d * UInt128(n))

struct Particle
    position::Float64
    kind::Int8
end

exchange!(from, to) = Sendrecv!(from, to, world; dest = 0, source = 0)

function numbered(make, dims)
    values = Array{typeof(make(1))}(undef, dims)
    foreach(i -> values[i] = make(i), eachindex(values))
    return values
end

"Send `select(A)` and receive into it. The same selection of a host array is the reference."
function check_layout(ArrayType, @nospecialize(select), original)
    A, expected = ArrayType(copy(original)), copy(original)
    selected = select(expected)
    elements = Vector{eltype(selected)}(undef, 0)
    foreach(i -> push!(elements, selected[i]), CartesianIndices(selected))
    @check exchange!(select(A), similar(elements)) == elements

    exchange!(reverse!(elements), select(A))
    foreach((i, x) -> selected[i] = x, CartesianIndices(selected), elements)
    @check Array(A) == expected
end

const cube = numbered(Float64, (6, 5, 4))
const matrix = numbered(Int32, (8, 6))
const complexes = numbered(i -> complex(Float64(i), -2.0i), (4, 3))

const STRIDED = [
    ("a whole array", identity, cube),
    ("a contiguous view", A -> view(A, :, 2:3, 2), cube),
    ("a face", A -> view(A, 2, :, :), cube),
    ("steps and reversals", A -> view(A, 6:-2:1, 1:3:5, 4:-1:2), cube),
    ("a single element", A -> view(A, 3, 2, 4), cube),
    ("an empty view", A -> view(A, 9:8, 2:3, 1), cube),
    ("a view by linear indices", A -> view(A, 100:-7:3), cube),
    ("a view by Cartesian indices", A -> view(A, CartesianIndices((2:3, 1:2:5)), 3), cube),
    ("a transpose of a view", A -> transpose(view(A, 2:7, 1:2:5)), matrix),
    ("a view of a real adjoint", A -> view(A', 2:4, 8:-3:1), matrix),
    ("a transposed vector", A -> transpose(view(A, 3, :)), matrix),
    ("a complex transpose", transpose, complexes),
    ("a view of permuted axes", A -> view(PermutedDimsArray(A, (3, 1, 2)), 2:4, :, 5:-2:1), cube),
    ("a flattened block", A -> vec(view(A, 2:4, 2:3)), matrix),
    ("a view of a reshaped view", A -> view(reshape(view(A, 1:2:8, 2:5), 2, 2, 4), 2, :, 1:3), matrix),
    ("parts of stepped complex numbers", A -> reinterpret(Float64, view(A, 1:2:3, :)), complexes),
    ("imaginary parts", A -> view(reinterpret(reshape, Float64, view(A, 4:-1:2, :)), 2, :, :), complexes),
    ("wider elements at an odd offset", A -> reinterpret(Int64, view(A, 2:5, 2:3)), matrix),
    ("more than eight axes", A -> view(A, ntuple(_ -> :, 8)..., 1:2:3), numbered(Int32, (2, 2, 1, 2, 1, 1, 2, 2, 3))),
    ("a view of a wrapper that defines storage", A -> view(ZeroBased(A), 0:2:6, 1:2), matrix),
    ("padded elements", A -> view(A, 1:2:3), numbered(Padded, (4,))),
    ("structs", A -> view(A, 2, :), numbered(i -> Particle(i / 2, i), (3, 3))),
]

const NOT_STRIDED = [
    ("a complex adjoint", adjoint, complexes),
    ("a list of indices", A -> view(A, [5, 1, 2], :), matrix),
    ("a slice across the columns of a block", A -> view(vec(view(A, 2:4, 2:4)), 2:8), matrix),
    ("wider elements made of stepped ones", A -> reinterpret(Int64, view(A, 1:2:8, 1)), matrix),
]

for (name, select, original) in STRIDED
    test_arrays("$name travels without a copy") do ArrayType
        check_layout(ArrayType, select, original)
        @check Gangway.describe(select(ArrayType(original))) !== nothing
    end
end

for (name, select, original) in NOT_STRIDED
    test_arrays(ArrayType -> check_layout(ArrayType, select, original), "$name travels as a copy"; types = (:Array,))
    test_device("$name is refused") do
        @check_throws "pass a copy" Gangway.Send(select(ROCArray(original)), world; dest = 0)
    end
end

test_arrays("a Buffer is the first elements of a view") do ArrayType
    block = view(ArrayType(matrix), 2:4, 2:5)
    for count in (0, 2, 6, 12)
        @check exchange!(Buffer(block, count), zeros(Int32, count)) == matrix[2:4, 2:5][1:count]
    end
end

test_arrays("an offset need not be a multiple of the element") do ArrayType
    wide = reinterpret(Int64, view(ArrayType(Int32.(1:8)), 2:5))
    @check reinterpret(Int32, exchange!(wide, zeros(Int64, 2))) == 2:5
end

test("ranges, bit arrays, strings, values and Refs travel") do
    @check exchange!(3:2:7, zeros(Int, 3)) == [3, 5, 7]
    @check exchange!([true, false], trues(3)) == [true, false, true]
    @check exchange!(SubString("a gangway", 3), zeros(UInt8, 7)) == b"gangway"
    @check exchange!(Padded(3), Ref(Padded(0)))[] === Padded(3)
    values = [1, 2, 3]
    exchange!(Ref(9), Ref(values, 2))
    @check values == [1, 9, 3]
end

test("a nonblocking call copies what it sends, and refuses to receive into a copy") do
    request = Isend(view([1, 2, 3], [3, 1]), world; dest = 0)
    GC.gc(false)
    @check Gangway.Recv!([0, 0], world) == [3, 1]
    Wait(request)
    @check_throws "use Recv!" Irecv!(view([1, 2, 3], [3, 1]), world)
end

test("every element type has its own number") do
    header = read(joinpath(@__DIR__, "..", "..", "..", "include", "gangway.h"), String)
    for (T, name) in zip(
        (Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float32, Float64, ComplexF32, ComplexF64, Bool,
            Float16, Tuple{Int32,Int32}, Pair{Int64,Int32}, Tuple{Float32,Int32}, Tuple{Float64,Int32},
            Tuple{Int32,Int64}, Tuple{Int64,Int64}, Pair{Float32,Int64}, Tuple{Float64,Int64}),
        split("I8 I16 I32 I64 U8 U16 U32 U64 F32 F64 C32 C64 BOOL F16 I32_I32 I64_I32 F32_I32 F64_I32 I32_I64 I64_I64 F32_I64 F64_I64"))
        @check occursin(Regex("GW_$name = $(Gangway.type_code(T))\\b"), header)
    end
end

finish()
