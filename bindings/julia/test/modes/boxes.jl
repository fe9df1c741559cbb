using Gangway: Box

# An array of 7 by 4, of which rank 0 has 3 rows and rank 1 the rest.
const GLOBAL = [10i + j for i in 1:7, j in 1:4]
const ROWS = rank == 0 ? (1:3) : (4:7)

for (how, drive) in pairs(DRIVERS)
    test_arrays("boxes fill a periodic halo when $how, also after a swap") do ArrayType
        nx, ny, i0, j0 = length(ROWS), 4, first(ROWS), 1
        before = fill(-1, nx + 2, ny + 2)
        before[2:nx+1, 2:ny+1] = GLOBAL[ROWS, :]
        after = copy(before)
        after[:, 2:ny+1] = GLOBAL[mod1.(i0-1:i0+nx, 7), :]
        A, B = ArrayType(before), ArrayType(before)
        have = MPI.Box(view(A, 2:nx+1, 2:ny+1), (i0, j0))
        want = MPI.Box(A, (i0 - 1, j0 - 1))
        halos = MPI.Redistribute_init(have, want, world; period = (7, 0))
        drive(halos)
        @check Array(A) == after && Array(B) == before
        drive(MPI.Rebind!(halos, A => B))
        @check Array(B) == after
    end
end

test_arrays("boxes transpose into a permuted view, and gather, in one plan") do ArrayType
    rows, columns = ArrayType(GLOBAL[ROWS, :]), ArrayType(zeros(Int, 2, 7))
    line, whole = ArrayType(Float32[ROWS;]), ArrayType(zeros(Float32, 7))
    MPI.Run(MPI.Redistribute_init([Box(rows, CartesianIndex(ROWS[1], 1)), Box(line, ROWS[1])],
        [Box(PermutedDimsArray(columns, (2, 1)), [1, 2rank + 1]), rank == 0 ? Box(whole, (1,)) : nothing],
        world))
    @check Array(columns) == GLOBAL[:, 2rank.+(1:2)]'
    @check Array(whole) == (rank == 0 ? (1:7) : zeros(7))
end

test("either side of boxes may be nothing, or both") do
    A = rank == 0 ? copy(GLOBAL) : zeros(Int, 7, 4)
    box = Box(A, (1, 1))
    MPI.Run(MPI.Redistribute_init((rank == 0 ? (box, nothing) : (nothing, box))..., world))
    @check A == GLOBAL
    B = zeros(Int, 1, 2)
    sides = rank == 0 ? ([box, nothing], (Box(B, (2, 3)), nothing)) : (nothing, nothing)
    MPI.Run(MPI.Redistribute_init(sides..., world))
    @check B == (rank == 0 ? [23 24] : [0 0])
end

test("a hole among boxes is an error unless it is allowed") do
    whole = zeros(Int, 3)
    sides = Box([rank + 1], 2rank + 1), Box(whole, 1)
    @check_throws "no rank has element (2)" MPI.Redistribute_init(sides..., world)
    MPI.Run(MPI.Redistribute_init(sides..., world; allow_holes = true))
    @check whole == [1, 0, 2]
end

test("one rank's bad box is an error on both") do
    A = zeros(2, 2)
    good = Box(A, (2rank + 1, 1))
    init(bad, want = nothing; options...) = rank == 0 ? MPI.Redistribute_init(good, nothing, world) :
                                            MPI.Redistribute_init(bad, want, world; options...)
    @check_throws "ranks 0 and 1 both have element (2, 1)" init(Box(A, (2, 1)))
    @check_throws "has 2 axes" init(Box(A, (3,)))
    @check_throws "tuple of integers" init(Box(A, (3.0, 1)))
    @check_throws "must be a Box" init(A)
    @check_throws "fixed strides" init(Box(view(A, [2, 1], :), (3, 1)))
    @check_throws "want holds 2" init(good, [good, good])
    @check_throws "period must be" init(good; period = true => 1)
    @check_throws "differ in the period" init(good; period = (4, 0))
    @check_throws "element type" init(Box(zeros(Int, 2, 2), (3, 1)))
    MPI.Run(init(good))
end
