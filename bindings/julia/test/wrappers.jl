# OffsetArrays, PencilArrays and CellArrays, on two ranks. The wrapper's own indexing of a copy in
# host memory is the reference.

include("support.jl")
import Gangway as MPI
using CellArrays: CellArray
using OffsetArrays: OffsetArray
using PencilArrays: PencilArray, Permutation

const world, rank, _, peer, _ = start()
const ring = MPI.Cart_create(world, (2,); periodic = (true,))

# A run with the real packages defines these first.
if !@isdefined(Cell)
    struct Cell
        x::Float32
        y::Float32
        z::Float32
    end
    Base.:+(a::Cell, b::Cell) = Cell(a.x + b.x, a.y + b.y, a.z + b.z)
    pencil(data) = PencilArray(Permutation{(2, 3, 1)}(), data)
end

const DIMS = (4, 5, 6)
cells(B) = data -> CellArray{Cell,3,B}(data, DIMS)

# Each wraps an array of the given size as one of size DIMS.
const WRAPPERS = [
    ("an OffsetArray", data -> OffsetArray(data, (-2, 0, 7)), DIMS),
    ("a permuted PencilArray", pencil, (5, 6, 4)),
    ("a PencilArray with global indices", data -> OffsetArray(pencil(data), (3, 0, 10)), (5, 6, 4)),
    ("a CellArray of planes", cells(0), (120, 3, 1)),
    ("a CellArray of whole cells", cells(1), (1, 3, 120)),
]

numbers(dims, owner) = reshape(Float32.(1000owner .+ (1:prod(dims))), dims)
by_index(A) = reshape([A[Tuple(index)...] for index in vec(collect(CartesianIndices(axes(A))))], size(A))
inside(A) = view(A, map(axis -> (last(axis) - 1):-1:(first(axis) + 1), axes(A))...)

for (name, wrap, dims) in WRAPPERS
    mine, theirs = by_index(wrap(numbers(dims, rank))), by_index(wrap(numbers(dims, peer)))
    T = eltype(mine)
    in_line(data) = occursin("Pencil", name) ? vec(data) : vec(by_index(wrap(data)))

    test_arrays("$name travels whole, and as a view") do ArrayType
        data = ArrayType(numbers(dims, rank))
        got = ArrayType{T}(undef, length(mine))
        MPI.Sendrecv!(wrap(data), got, world; dest = peer, source = peer)
        @check Array(got) == in_line(numbers(dims, peer))

        part = ArrayType(by_index(inside(theirs)))
        MPI.Waitall([MPI.Irecv!(inside(wrap(data)), world; source = rank), MPI.Isend(part, world; dest = rank)])
        expected = copy(mine)
        inside(expected) .= inside(theirs)
        @check by_index(wrap(Array(data))) == expected
    end

    test_arrays("$name takes part in collectives beside plain arrays") do ArrayType
        data = ArrayType(numbers(dims, rank))
        all = ArrayType{T}(undef, 7)
        MPI.Allgatherv!(MPI.Buffer(wrap(data), 3 + rank), MPI.VBuffer(all, [3, 4]), world)
        @check Array(all) == [in_line(numbers(dims, 0))[1:3]; in_line(numbers(dims, 1))[1:4]]

        fresh = MPI.Allgather(wrap(data), world)
        got = Vector{T}(undef, 2length(mine))
        MPI.Sendrecv!(fresh, got, world; dest = rank, source = rank)
        @check got == [in_line(numbers(dims, 0)); in_line(numbers(dims, 1))]

        MPI.Wait(MPI.Iallreduce!(wrap(data), +, world))
        @check Array(data) == numbers(dims, 0) + numbers(dims, 1)
    end

    test_arrays("$name has halos and boxes along its own axes") do ArrayType
        expected = copy(mine)
        expected[:, :, [1, 6]] = theirs[:, :, [5, 2]]
        first, second, third = (ArrayType(numbers(dims, rank)) for _ in 1:3)
        MPI.Update_halo!(ring, wrap(first); array_axes = (3,))
        MPI.Run(MPI.Rebind!(MPI.Halo_init(wrap(third), ring; array_axes = (3,)), wrap(second)))
        @check by_index(wrap(Array(first))) == by_index(wrap(Array(second))) == expected

        got = ArrayType{T}(undef, DIMS)
        MPI.Run(MPI.Redistribute_init(MPI.Box(wrap(third), (4rank, 0, 0)), MPI.Box(got, (4peer, 0, 0)), world))
        @check Array(got) == theirs

        A = wrap(third)
        picked = ArrayType{T}(undef, 4, 2, 6)
        MPI.Run(MPI.Exchange_init([(peer, view(A, :, axes(A, 2)[[4, 1]], :), picked)], world))
        @check Array(picked) == theirs[:, [4, 1], :]
    end
end

test_device("a CellArray with longer blocks travels whole, and says why a field can't") do
    data = numbers((8, 3, 15), rank)
    A = cells(8)(ROCArray(data))
    @check MPI.Sendrecv!(A, Array{Cell}(undef, DIMS), world; dest = rank, source = rank) == by_index(cells(8)(data))
    @check_throws "block length B of 0 or 1" MPI.Update_halo!(ring, A)
    @check_throws "block length B of 0 or 1" MPI.Send(inside(A), world; dest = MPI.PROC_NULL)
end

"A wrapper that tells nobody what it holds."
struct Opaque{P} <: AbstractVector{Float32}
    values::P
end
Base.size(A::Opaque) = size(A.values)

test_device("an unknown wrapper of a GPU array is told to define storage") do
    @check_throws "define Gangway.storage" MPI.Send(Opaque(ROCArray(zeros(Float32, 3))), world; dest = MPI.PROC_NULL)
end

finish()
