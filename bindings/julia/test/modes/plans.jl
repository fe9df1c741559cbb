const DRIVERS = (blocking = MPI.Run, started = plan -> (MPI.Start(plan); wait(plan)),
    enqueued = plan -> (MPI.Enqueue(plan); MPI.synchronize()))

# One neighbour on both sides, the rank itself on both sides, and no neighbours.
const grid = MPI.Cart_create(world, (2, 1, 1); periodic = (true, true, false))

"""
A field whose cells are numbered by their place in the periodic grid: with halos of -1, and as it
must be after an exchange. Its axes 1 and 2 are split.
"""
function numbered(dims, width, overlap; axes = 1:2, corners = false)
    before, after = fill(-1, dims), fill(-1, dims)
    for index in CartesianIndices(dims)
        x = mod(index[1] + rank * (dims[1] - overlap[1]), 2 * (dims[1] - overlap[1]))
        value = x + 100mod(index[2], dims[2] - overlap[2]) + 10_000index[3]
        halos = [g for g in 1:2 if !(width[g] < index[g] <= dims[g] - width[g])]
        isempty(halos) && (before[index] = value)
        crossed = halos ∩ axes
        after[index] = halos == crossed && (corners || length(halos) <= 1) ? value : -1
    end
    return before, after
end

for (how, drive) in pairs(DRIVERS)
    test_arrays("a plan folds reversed views when $how") do ArrayType
        A = ArrayType(10rank .+ [1 2 3; 4 5 6; 0 0 0; 0 0 0; 0 0 0])
        drive(MPI.Exchange_init([
            Link(peer, view(A, 1, 3:-1:1), view(A, 3, :); sendtag = 1),
            Link(peer, view(A, 2, :), view(A, 4, :); recvtag = 1),
            (rank, view(A, 1, 1:2), nothing), (rank, nothing, view(A, 5, 2:3)),
            (MPI.PROC_NULL, view(A, 1, :), nothing)], world))
        @check Array(A)[3:5, :] == [10peer .+ [4 5 6; 3 2 1]; 10rank .+ [0 1 2]]
    end

    test_arrays("halos of several fields are filled when $how, also after a swap") do ArrayType
        plain, plain_after = numbered((6, 5, 3), (1, 1), (2, 2); corners = true)
        wide, wide_after = numbered((9, 6, 2), (2, 1), (5, 3); corners = true)
        A, B, W = ArrayType(plain), ArrayType(plain), ArrayType(wide)
        field = HaloField(W; width = (2, 1, 0), overlap = (4, 3, 0), stagger = (1, 0, 0))
        plan = MPI.Halo_init((A, field), grid; corners = true)
        drive(plan)
        @check Array(A) == plain_after && Array(W) == wide_after && Array(B) == plain
        copyto!(A, plain)
        drive(MPI.Rebind!(plan, A => B))
        @check Array(B) == plain_after && Array(A) == plain
    end
end

test_arrays("halos leave corners and other axes alone unless asked") do ArrayType
    for axes in (1:2, 2:2)
        before, after = numbered((6, 5, 3), (1, 1), (2, 2); axes)
        A = ArrayType(before)
        MPI.Run(MPI.Halo_init(A, grid; axes))
        @check Array(A) == after
    end
end

test_arrays("axes before and after the split ones travel whole") do ArrayType
    A, expected = ArrayType(fill(rank, 2, 4, 3)), fill(rank, 2, 4, 3)
    MPI.Run(MPI.Halo_init([A], MPI.Cart_create(world, (2,)); first_axis = 2))
    expected[:, rank == 0 ? 4 : 1, :] .= peer
    @check Array(A) == expected
end

test_arrays("a plan that is freed in flight completes") do ArrayType
    A, got = ArrayType([rank]), ArrayType([-1])
    plan = MPI.Exchange_init([(peer, A, got)], world)
    MPI.Enqueue(plan)
    MPI.free(plan)
    MPI.synchronize()
    @check Array(got) == [peer]
end

test_streams("a steady halo step has two launches, no allocation and, if enqueued, no host wait") do
    A, B = AMDGPU.zeros(Int, 6, 5, 3), AMDGPU.zeros(Int, 6, 5, 3)
    plan = MPI.Halo_init(A, grid)
    counts() = counter.(["launches", "allocations", "device_syncs", "host_waits"])
    GC.gc()
    for (drive, compared) in ((MPI.Run, 1:3), (MPI.Enqueue, 1:4)), step in 1:3
        before = counts()
        drive(MPI.Rebind!(plan, A => B))
        step > 1 && @check (counts() - before)[compared] == [2, 0, 0, 0][compared]
        MPI.synchronize()
        MPI.progress()
        A, B = B, A
    end
end

test("plans that the ranks start in opposite orders keep their data apart") do
    got = [[0], [0]]
    plans = [MPI.Exchange_init([(peer, [i], got[i])], world) for i in 1:2]
    MPI.Startall(rank == 0 ? plans : reverse(plans))
    MPI.Waitall(plans)
    @check got == [[1], [2]]
end
