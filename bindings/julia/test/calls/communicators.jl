test("Init may be repeated, and reports the thread level") do
    @check MPI.Init(threadlevel = :single) == MPI.Query_thread() >= MPI.THREAD_SERIALIZED
    @check MPI.Initialized() && !MPI.Finalized()
    @check MPI.Wtime() <= MPI.Wtime()
    @check MPI.local_rank() == rank
end

test("communicators are duplicated, split and compared") do
    copy = MPI.Comm_dup(world)
    @check MPI.Comm_compare(copy, world) == MPI.CONGRUENT
    @check MPI.Comm_compare(MPI.Comm_f2c(MPI.Comm_c2f(copy)), copy) == MPI.IDENT
    MPI.free(copy)
    @check copy == MPI.COMM_NULL
    @check MPI.Comm_compare(MPI.Comm_split(world, 0, -rank), world) == MPI.SIMILAR
    others = MPI.Comm_split(world, rank == 0 ? nothing : 1, rank)
    @check rank == 0 ? others == MPI.COMM_NULL : MPI.Comm_rank(others) == rank - 1
    node = MPI.Comm_split_type(world, rank == 0 ? nothing : MPI.COMM_TYPE_SHARED, -rank)
    @check rank == 0 ? node == MPI.COMM_NULL : MPI.Comm_rank(node) == ranks - 1 - rank
end

test("a Cartesian grid knows its ranks and neighbours") do
    @check MPI.Dims_create(12, (0, 2, 0)) == [3, 2, 2]
    grid = MPI.Cart_create(world, (ranks, 1); periodic = (false, true))
    @check MPI.Cart_get(grid) == ([ranks, 1], [0, 1], [rank, 0])
    @check MPI.Cart_coords(grid) == [rank, 0] && MPI.Cart_coords(grid, 2) == [2, 0]
    @check MPI.Cart_rank(grid, (1, 5)) == 1
    @check MPI.Cart_shift(grid, 0, 1) == (rank == 0 ? MPI.PROC_NULL : before, after == 0 ? MPI.PROC_NULL : after)
    @check MPI.Cart_shift(grid, 1, 1) == (rank, rank)
    @check MPI.Cart_get(MPI.Cart_sub(grid, (true, false)))[1] == [ranks]
    @check MPI.Cartdim_get(MPI.Cart_create(world, MPI.Dims_create!(ranks, [0, 0, 0]), [0, 0, 1], 0)) == 3
end

test("the MPI is named as in MPI.jl") do
    @check MPI.MPI_LIBRARY == "MPICH" && v"4" <= MPI.MPI_LIBRARY_VERSION < v"9"
    @check occursin(string(MPI.MPI_LIBRARY_VERSION), MPI.Get_library_version()) && MPI.Is_thread_main()
    @check MPI.API.MPI_Comm_f2c(MPI.API.MPI_Comm_c2f(MPI.COMM_SELF.val)) == MPI.COMM_SELF.val
end

test("what is left to MPI.jl says how to get there") do
    @check_throws "leaves files to MPI.jl" MPI.File.open(world, "name"; write = true)
    @check_throws "`MPI.Comm(comm)`" MPI.Win_create([1], world)
end
