module test_neighbours
    use support
    implicit none
    private
    public :: neighbour_tests

contains

    subroutine neighbour_tests()
        call run("a synchronous send waits for its receive", synchronous)
        call run("a grid's neighbours exchange blocks, and those off the edge stay", on_a_grid)
        call run("a weighted graph may have repeated edges and unequal degrees", on_a_graph)
    end subroutine

    subroutine synchronous()
        integer, asynchronous :: a(3), b(2)
        type(gw_request) :: request
        logical :: done
        a = [1, 2, 3]
        call gw_issend(a(::2), 0, 4, GW_COMM_SELF, request)
        call gw_test(request, done)
        call check(.not. done)
        call gw_recv(b, 0, 4, GW_COMM_SELF)
        call gw_wait(request)
        call check(all(b == [1, 3]))
    end subroutine

    subroutine on_a_grid()
        type(gw_comm) :: cart
        type(gw_request) :: request
        integer, asynchronous :: a(6), b(12)
        integer :: i
        call gw_cart_create(WORLD, [1, 1, ranks], [.true., .false., .true.], .false., cart)
        a = [(10*rank + i, i=1, 6)]
        b = -1
        call gw_ineighbor_alltoall(a, b(::2), cart, request)
        call gw_wait(request)
        call check(all(b(::2) == [a(2), a(1), -1, -1, 10*left + 6, 10*right + 5]))
        b = -1
        call gw_neighbor_allgather(rank, b(2), cart, count=1)
        call check(all(b(:8) == [-1, rank, rank, -1, -1, left, right, -1]))
        call gw_neighbor_alltoall(GW_IN_PLACE, a, cart, stat, errmsg)
        call check_error(GW_ERR_OVERLAP, "in place")
        call gw_neighbor_allgatherv(rank, b, [1, 1], comm=cart, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_ARGUMENT, "counts")
        call gw_neighbor_allgather(rank, b, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "neither Cartesian")
        call gw_release(cart)
    end subroutine

    !> Rank 1 has two edges to rank 0, and the other ranks have none.
    subroutine on_a_graph()
        type(gw_comm) :: graph
        integer :: sources(2), dests(2), weights(2), b(4), in, out, n, m
        logical :: weighted
        in = merge(2, 0, rank == 0)
        out = merge(2, 0, rank == 1)
        sources = 1
        dests = 0
        weights = [5, 6]
        call gw_dist_graph_create_adjacent(WORLD, sources(:in), dests(:out), .false., graph, &
                                           source_weights=weights(:in), dest_weights=weights(:out))
        call gw_topo_test(graph, n)
        call check(n == GW_DIST_GRAPH)
        call gw_dist_graph_neighbors_count(graph, n, m, weighted)
        call check(n == in .and. m == out .and. weighted)
        sources = -1
        weights = -1
        call gw_dist_graph_neighbors(graph, sources, dests, source_weights=weights)
        call check(all(sources == merge(1, -1, rank == 0)))
        call check(all(weights == merge([5, 6], -1, rank == 0)))
        b = -1
        call gw_neighbor_alltoallv([7, 8, 9], [1, 2], [0, 1], b, [1, 2], [3, 0], graph)
        call check(all(b == merge([8, 9, -1, 7], -1, rank == 0)))
        call gw_neighbor_allgatherv([3, 4], b, [2, 2], comm=graph)
        call check(all(b == merge([3, 4, 3, 4], -1, rank == 0)))
        call gw_release(graph)
    end subroutine
end module
