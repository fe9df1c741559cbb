const everyone = 0:(ranks - 1)
const root = 1
const counts = collect(1:ranks)
const ragged = [r for r in everyone for _ in 0:r]

"The second row of a new matrix of two rows: a strided view that holds `values`."
row(ArrayType, values) = view(ArrayType([fill(-1, 1, length(values)); permutedims(collect(values))]), 2, :)
blank(ArrayType, n) = row(ArrayType, fill(-1, n))

"Whether a `row` holds `values`, and the row between its elements is untouched."
holds(row, values) = Array(parent(row)) == [fill(-1, 1, length(values)); permutedims(collect(values))]

test_arrays("Bcast! copies the root's view") do ArrayType
    @check holds(MPI.Bcast!(row(ArrayType, [rank, 5]), world; root), [root, 5])
    @check Array(MPI.Bcast!(ArrayType([rank]), 2, world)) == [2]
end

test_arrays("gathers collect blocks in rank order") do ArrayType
    mine, own = row(ArrayType, [rank]), row(ArrayType, [r == rank ? r : -1 for r in everyone])
    all = MPI.Gather!(mine, rank == root ? blank(ArrayType, ranks + 1) : nothing, world; root)
    @check rank == root ? holds(all, [everyone; -1]) : all === nothing
    MPI.Gather!(rank == root ? IN_PLACE : mine, UBuffer(own, 1), root, world)
    rank == root && @check holds(own, everyone)
    new = MPI.Gather(mine, world; root)
    @check rank == root ? new isa ArrayType && Array(new) == everyone : new === nothing
    @check holds(MPI.Allgather!(mine, blank(ArrayType, ranks), world), everyone)
    @check holds(MPI.Allgather!(UBuffer(row(ArrayType, fill(rank, ranks)), 1), world), everyone)
    @check Array(MPI.Allgather(mine, world)) == everyone
end

test_arrays("scatters deal out blocks in rank order") do ArrayType
    all = rank == root ? row(ArrayType, 10 .* everyone) : nothing
    @check holds(MPI.Scatter!(all, blank(ArrayType, 1), world; root), [10rank])
    @check MPI.Scatter(all, Int, world; root) == 10rank
    mine = MPI.Scatter!(rank == root ? UBuffer(all, 1) : nothing, rank == root ? IN_PLACE : blank(ArrayType, 1), root, world)
    @check rank == root ? holds(all, 10 .* everyone) : holds(mine, [10rank])
end

test_arrays("v-collectives honour counts and displacements") do ArrayType
    mine, total = row(ArrayType, fill(rank, rank + 1)), sum(counts)
    backwards = VBuffer(blank(ArrayType, total), counts, total .- cumsum(counts))
    MPI.Gatherv!(mine, rank == root ? backwards : nothing, world; root)
    rank == root && @check holds(backwards.data, reverse(ragged))
    @check holds(MPI.Scatterv!(backwards, blank(ArrayType, rank + 1), world; root), fill(rank, rank + 1))
    @check holds(MPI.Allgatherv!(mine, VBuffer(blank(ArrayType, total), counts), world), ragged)
    @check holds(MPI.Allgatherv!(VBuffer(row(ArrayType, fill(rank, total)), counts), world), ragged)
    own = VBuffer(row(ArrayType, fill(rank, total)), counts)
    MPI.Gatherv!(rank == root ? IN_PLACE : mine, own, root, world)
    rank == root && @check holds(own.data, ragged)
end

test_arrays("all-to-alls transpose blocks") do ArrayType
    sent, expected = 10rank .+ everyone, 10 .* everyone .+ rank
    @check holds(MPI.Alltoall!(UBuffer(row(ArrayType, sent), 1), UBuffer(blank(ArrayType, ranks), 1), world), expected)
    @check holds(MPI.Alltoall!(UBuffer(row(ArrayType, sent), 1), world), expected)
    @check Array(MPI.Alltoall(UBuffer(row(ArrayType, sent), 1), world)) == expected
    to = VBuffer(blank(ArrayType, sum(counts)), counts)
    from = VBuffer(row(ArrayType, repeat(sent; inner = rank + 1)), fill(rank + 1, ranks))
    @check holds(MPI.Alltoallv!(from, to, world), 10 .* ragged .+ rank)
end

test_arrays("Alltoallw! turns column pencils into row pencils") do ArrayType
    whole = collect(reshape(1:(4ranks^2), 2ranks, 2ranks))
    part(r) = (2r + 1):(2r + 2)
    columns, rows = ArrayType(whole[:, part(rank)]), ArrayType(zeros(Int, 2, 2ranks))
    MPI.Alltoallw!([view(columns, part(r), :) for r in everyone], [view(rows, :, part(r)) for r in everyone], world)
    @check Array(rows) == whole[part(rank), :]
    MPI.Alltoallw!([view(columns, part(r), :) for r in everyone], world)
    @check Array(columns) == reduce(vcat, whole[part(rank), part(r)] for r in everyone)
end

test_arrays("reductions work apart, in place and into new arrays") do ArrayType
    mine() = row(ArrayType, [rank + 1, 1])
    upto(n) = [sum(1:n), n]
    for (into!, new, expected) in ((MPI.Allreduce!, MPI.Allreduce, upto(ranks)), (MPI.Scan!, MPI.Scan, upto(rank + 1)),
        (MPI.Exscan!, MPI.Exscan, upto(rank)))
        results = into!(mine(), blank(ArrayType, 2), +, world), into!(mine(), +, world), new(mine(), +, world)
        expected == [0, 0] && (@check holds(results[1], [-1, -1]); continue)
        @check holds(results[1], expected) && holds(results[2], expected)
        @check results[3] isa ArrayType && Array(results[3]) == expected
    end
    in_place = mine()
    MPI.Reduce!(in_place, +, world; root)
    @check holds(in_place, rank == root ? upto(ranks) : [rank + 1, 1])
    new = MPI.Reduce(mine(), MPI.SUM, root, world)
    @check rank == root ? Array(new) == upto(ranks) : new === nothing
end

test_arrays("a reduce-scatter leaves each rank its block") do ArrayType
    @check holds(MPI.Reduce_scatter!(row(ArrayType, everyone), blank(ArrayType, 1), +, world), [ranks * rank])
    @check Array(MPI.Reduce_scatter(VBuffer(row(ArrayType, ragged), counts), +, world)) == fill(ranks * rank, rank + 1)
    @check Array(MPI.Reduce_scatter!(ArrayType(collect(everyone)), +, world))[1] == ranks * rank
end

test_arrays("an allreduce of a block leaves the elements round it") do ArrayType
    A, B, expected = ArrayType(reshape(1.0:16, 4, 4) .* [rank + 1]), ArrayType(fill(-1.0, 4, 4)), fill(-1.0, 4, 4)
    MPI.Allreduce!(view(A, 2:3, 2:3), view(B, 2:3, 2:3), +, world)
    expected[2:3, 2:3] = [6 10; 7 11] * sum(counts)
    @check Array(B) == expected
end

test("every operator reduces as its function does") do
    value(r) = 5r + 3
    for (f, op) in ((+) => MPI.SUM, (*) => MPI.PROD, min => MPI.MIN, max => MPI.MAX, (&) => MPI.BAND, (|) => MPI.BOR, xor => MPI.BXOR)
        @check MPI.Op(f, Int) == op && MPI.Allreduce(value(rank), op, world) == foldl(f, map(value, everyone))
    end
    for (f, op) in ((&) => MPI.LAND, (|) => MPI.LOR, xor => MPI.LXOR)
        expected = foldl(f, map(>(0), everyone))
        @check MPI.Allreduce(rank, op, world) == expected && MPI.Allreduce(rank > 0, f, world) === expected
    end
end

test("collectives take plain values and any object") do
    @check MPI.Bcast((rank, 'x'), root, world) == (root, 'x')
    @check MPI.Allgather(rank, world) == everyone
    @check MPI.Gather(rank, world; root) == (rank == root ? everyone : nothing)
    @check MPI.Reduce(rank, max, world; root) === (rank == root ? ranks - 1 : nothing)
    @check MPI.bcast(rank == root ? Any["a", 1] : nothing, world; root) == ["a", 1]
    @check MPI.gather("x"^rank, world; root) == (rank == root ? ["x"^r for r in everyone] : nothing)
    @check MPI.scatter(rank == root ? ["x"^r for r in everyone] : nothing, world; root) == "x"^rank
end
