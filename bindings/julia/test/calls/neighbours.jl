test("a synchronous send waits for its receive") do
    request = MPI.Issend([rank], MPI.COMM_SELF; dest = 0)
    MPI.Probe(MPI.COMM_SELF)
    @check !MPI.Test(request)
    @check MPI.Recv(Int, MPI.COMM_SELF) == rank
    MPI.Wait(request)
    rank == 0 && MPI.Ssend(7, 1, 3, world)
    rank == 1 && @check MPI.Recv(Int, world; tag = 3) == 7
end

test_arrays("a grid's neighbours exchange blocks, and those off the edge stay") do ArrayType
    grid = MPI.Cart_create(world, (1, 1, ranks); periodic = (true, false, true))
    send, recv = ArrayType(10rank .+ (1:6)), ArrayType(fill(-1, 6))
    expected = [10rank + 2, 10rank + 1, -1, -1, 10before + 6, 10after + 5]
    MPI.Wait(MPI.Ineighbor_alltoall!(UBuffer(send, 1), recv, grid))
    @check Array(recv) == expected
    @check Array(MPI.Neighbor_allgather!(rank, recv, grid)) == [rank, rank, -1, -1, before, after]
    @check MPI.Dist_graph_neighbors(grid)[1] == [rank, rank, MPI.PROC_NULL, MPI.PROC_NULL, before, after]
    @check_throws "in place" MPI.Neighbor_alltoall!(IN_PLACE, recv, grid)
    @check_throws "in place" MPI.Neighbor_allgatherv!(VBuffer(recv, fill(1, 6)), grid)
    @check_throws "6 neighbours" MPI.Neighbor_allgatherv!(send, VBuffer(recv, [1]), grid)
    @check_throws "neither Cartesian" MPI.Neighbor_alltoall!(send, recv, world)
end

test("a weighted graph may have repeated edges and unequal degrees") do
    sources, dests = rank == 0 ? [2, 1, 2] : Int[], zeros(Int, rank <= 2 ? rank : 0)
    graph = MPI.Dist_graph_create_adjacent(world, sources, dests; destination_weights = dests .+ rank,
        source_weights = rank == 0 ? sources : MPI.WEIGHTS_EMPTY)
    @check MPI.Dist_graph_neighbors_count(graph) == (length(sources), length(dests), true)
    @check MPI.Dist_graph_neighbors(graph) == (sources, sources, dests, dests .+ rank)
    send = collect(10rank .+ (1:length(dests)))
    @check MPI.Neighbor_alltoall(UBuffer(send, 1), graph) == (rank == 0 ? [21, 11, 22] : [])
    recv = MPI.Neighbor_allgatherv!(send, VBuffer(fill(-1, 5), sources), graph)
    @check recv == (rank == 0 ? [21, 22, 11, 21, 22] : fill(-1, 5))
    MPI.Neighbor_alltoallv!(VBuffer(send, dests .+ 1), VBuffer(recv, [1, 1, 1], [4, 2, 0]), graph)
    @check recv == (rank == 0 ? [22, 22, 11, 21, 21] : fill(-1, 5))
    @check_throws "1 weights for 0" MPI.Dist_graph_create_adjacent(world, [], []; source_weights = [1])
end

test("any rank may name a graph's edges") do
    edges = rank == 1 ? ([0, 2], [2, 1], [1, 2, 1]) : ([], [], [])
    graph = MPI.Dist_graph_create(world, edges...; weights = rank == 1 ? [5, 6, 7] : MPI.WEIGHTS_EMPTY)
    expected = (([], [], [1, 2], [5, 6]), ([0, 2], [5, 7], [], []), ([0], [6], [1], [7]))
    @check MPI.Dist_graph_neighbors(graph) == get(expected, rank + 1, ([], [], [], []))
    ring = MPI.Dist_graph_create(world, [before], [1], [rank])
    @check MPI.Dist_graph_neighbors(ring) == ([before], MPI.UNWEIGHTED, [after], MPI.UNWEIGHTED)
    @check_throws "not within" MPI.Dist_graph_create(world, [0], [1], [rank == 2 ? ranks : 0])
    @check_throws "add up" MPI.Dist_graph_create(world, [0], [2], [1])
end
