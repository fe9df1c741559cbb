# Mapped axes, layers, inferred staggers, and halos in one call. `grid` and `numbered` are those of
# plans.jl.

test_arrays("a pencil split along axes 1 and 3 has halos there") do ArrayType
    before, after = (permutedims(A, (1, 3, 2)) for A in numbered((6, 5, 3), (1, 1), (2, 2)))
    A = ArrayType(before)
    MPI.Run(MPI.Halo_init(A, MPI.Cart_create(world, (2, 1); periodic = (true, true)); array_axes = (1, 3)))
    @check Array(A) == after
end

test_arrays("one call fills fields with any stagger, and skips the axes that they lack") do ArrayType
    cases = [numbered((6, 5, 3), (1, 1), (2, 2)), numbered((7, 5, 3), (1, 1), (3, 2)),
        map(A -> A[:, :, 1], numbered((6, 6, 1), (1, 1), (2, 3)))]
    for _ in 1:2
        A, B, C = (ArrayType(before) for (before, _) in cases)
        MPI.Update_halo!(grid, A, B, HaloField(C; array_axes = (1, 2, nothing)); grid_size = (6, 5, 3))
        @check Array.([A, B, C]) == last.(cases)
    end
end

test_arrays("only the inner layers of a halo are filled if asked") do ArrayType
    before, after = numbered((8, 7, 1), (2, 2), (4, 4); corners = true)
    after[[1, 8], :, :] .= -1
    A = ArrayType(before)
    MPI.Update_halo!(grid, [A]; width = 2, layers = (1, 2, 0), corners = true)
    @check Array(A) == after
end

test_arrays("a plan takes new arrays without the old ones") do ArrayType
    before, after = numbered((6, 5, 3), (1, 1), (2, 2))
    A, B = ArrayType(before), ArrayType(before)
    plan = MPI.Halo_init(A, grid)
    MPI.Run(MPI.Rebind!(plan, B))
    @check Array(A) == before && Array(B) == after
    @check_throws "extents" MPI.Rebind!(plan, reshape(A, 5, 6, 3))
    @check_throws "made with 1" MPI.Rebind!(plan, A, B)

    got = ArrayType([0])
    MPI.Run(MPI.Rebind!(MPI.Exchange_init([(peer, ArrayType([0]), ArrayType([0]))], world), ArrayType([rank + 1]), got))
    @check Array(got) == [peer + 1]
end

test("one call keeps no array alive") do
    owners = @atomic Gangway.OWNERS.count
    weak = (() -> (A = zeros(6, 5, 3); MPI.Update_halo!(grid, A); WeakRef(A)))()
    GC.gc()
    @check weak.value === nothing && (@atomic Gangway.OWNERS.count) <= owners
end

test("one rank's mistake in the one call fails on both") do
    A = zeros(6, 5, 3)
    MPI.Update_halo!(grid, A)
    @check_throws "width has 2 values" MPI.Update_halo!(grid, A; width = rank == 0 ? (1, 1) : 1)
    @check_throws "expected an array" MPI.Update_halo!(grid, rank == 0 ? A : "A")
    @check_throws "bytes" MPI.Update_halo!(grid, (rank == 0 ? (A,) : (A, copy(A)))...)
    @check_throws "not size" HaloField(A; size = 3)
end
