"A rank's array, whose elements all differ."
listed_values(of_rank, dims...) = reshape(collect(1.0:prod(dims)) .+ 1000of_rank, dims)

for (how, drive) in pairs(DRIVERS)
    test_arrays("a plan adds into repeated indices when $how, also after a swap") do ArrayType
        mine, theirs = listed_values(rank, 6), listed_values(peer, 6)
        A, B = ArrayType(mine), ArrayType(mine)
        out, into = [5, 2, 2], ArrayType(Int32[2, 6, 2])
        plan = MPI.Exchange_init([(peer, view(A, out), view(A, into))], world; op = +)
        fill!(out, 99)
        expected = mine + [0, theirs[5] + theirs[2], 0, 0, 0, theirs[2]]
        drive(plan)
        @check Array(A) == expected && Array(B) == mine
        drive(MPI.Rebind!(plan, A => B))
        @check Array(A) == expected && Array(B) == expected
    end
end

test_arrays("a list may index any axis, or all of them") do ArrayType
    for select in Any[A -> view(A, :, [4, 1], 2), A -> view(A, [3, 1], 4:-2:1, :),
        A -> view(A, [24, 1, 7]), A -> view(view(A, 2:3, 1:3, :), [12, 1, 4]),
        A -> view(A, [2, 1], [4 2; 1 3], 1), A -> view(A, [CartesianIndex(3, 2)], :),
        A -> view(A, [true, false, true], 2, 2), A -> view(A, :, :, Int[])]
        expected = listed_values(rank, 3, 4, 2)
        A, sent = ArrayType(expected), vec(collect(select(listed_values(peer, 3, 4, 2))))
        got, part = ArrayType(zero(sent)), select(A)
        MPI.Run(MPI.Exchange_init([(peer, part, got)], world))
        @check Array(got) == sent
        MPI.Run(MPI.Exchange_init([(peer, ArrayType(-sent), part)], world))
        select(expected) .*= -1
        @check Array(A) == expected
    end
end

test_arrays("strided links take an operator too") do ArrayType
    A = ArrayType(rank == 0 ? [1, 7, 3] : [4, 2, 9])
    MPI.Run(MPI.Exchange_init([(peer, view(A, 3:-1:1), A)], world; op = MPI.MAX))
    @check Array(A) == (rank == 0 ? [9, 7, 4] : [4, 7, 9])
end

test("one rank's bad list or operator fails the plan on both") do
    A, indices = zeros(5), [1, 2, 3]
    theirs = "rank 0 could not make its part"
    part = view(A, indices)
    rank == 0 && (indices[2] = 6)
    @check_throws(rank == 0 ? "index 6 (the 2nd of the 1st link's recv) is outside its array, \
        whose indices are 1 to 5" : theirs, MPI.Exchange_init([(peer, zeros(3), part)], world))
    rank == 0 && (indices[2] = 3)
    @check_throws(rank == 0 ? "index 3 (the 2nd of the 1st link's recv) and index 3" : theirs,
        MPI.Exchange_init([(peer, zeros(3), part)], world))
    @check_throws(rank == 0 ? "only with a built-in operator" : theirs,
        MPI.Exchange_init([(peer, zeros(3), part)], world; op = rank == 0 ? hypot : +))
end

test("one rank's side that is no fit array fails the plan on both") do
    A = zeros(4)
    for (send, recv, words) in ((Any[1.0, 2.0], zeros(2), "plain data"), (zeros(2), 1.0:2.0, "immutable"),
        (zeros(2), (A, [3, 4]), "expected an array"),
        (zeros(2), view(vec(view(zeros(3, 2), 1:2, :)), 1:3), "strides"))
        link = rank == 0 ? MPI.Link(peer, send, recv) : (peer, zeros(2), zeros(2))
        @check_throws(rank == 0 ? words : "rank 0 could not make its part", MPI.Exchange_init([link], world))
    end
    @check_throws(rank == 0 ? "expected (peer, send, recv)" : "rank 0 could not make its part",
        MPI.Exchange_init([rank == 0 ? (peer, A) : (peer, nothing, A)], world))
end

test("a plan with lists is pointed at arrays without them, and a box can't have one") do
    A, B = zeros(4), [1.0, 2, 3, 4] .+ 10rank
    plan = MPI.Exchange_init([(peer, view(A, [2, 1]), view(A, [3, 4]))], world)
    @check_throws "give Rebind! the array without them" MPI.Rebind!(plan, view(B, [2, 1]), view(B, [3, 4]))
    MPI.Run(MPI.Rebind!(plan, B, B))
    @check B == [1 + 10rank, 2 + 10rank, 2 + 10peer, 1 + 10peer]
    @check_throws("false}; pass a copy, or make it a link",
        MPI.Redistribute_init(MPI.Box(view(A, [1, 3]), 2rank), nothing, world))
end
