! Communicators. One that is passed in may be a gw_comm, an MPI integer handle or a type(MPI_Comm).

interface
    subroutine gw_comm_rank(comm, rank, stat, errmsg) bind(c, name="gwf2_comm_rank")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(inout) :: rank
    end subroutine

    subroutine gw_comm_size(comm, size, stat, errmsg) bind(c, name="gwf2_comm_size")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(inout) :: size
    end subroutine

    subroutine gw_comm_dup(comm, copy, stat, errmsg) bind(c, name="gwf2_comm_dup")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        type(gw_comm), intent(out) :: copy
    end subroutine

    subroutine gw_comm_split(comm, color, key, part, stat, errmsg) bind(c, name="gwf2_comm_split")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in) :: color, key
        type(gw_comm), intent(out) :: part
    end subroutine

    subroutine gw_comm_split_node(comm, key, node, stat, errmsg) &
        bind(c, name="gwf2_comm_split_node")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in) :: key
        type(gw_comm), intent(out) :: node
    end subroutine

    subroutine gw_comm_set_reproducible(comm, enabled, stat, errmsg) &
        bind(c, name="gwf2_comm_set_reproducible")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        FLAG, intent(in) :: enabled
    end subroutine

    subroutine gw_comm_reproducible(comm, enabled, stat, errmsg) &
        bind(c, name="gwf2_comm_reproducible")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        FLAG, intent(inout) :: enabled
    end subroutine

    subroutine gw_comm_set_protocol(comm, protocol, stat, errmsg) &
        bind(c, name="gwf2_comm_set_protocol")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in) :: protocol
    end subroutine

    subroutine gw_comm_compare(a, b, relation, stat, errmsg) bind(c, name="gwf2_comm_compare")
        include "stat.inc"
        ANY_FORM, intent(in) :: a, b
        ANY_FORM, intent(inout) :: relation
    end subroutine

    !> `handle` is an integer or a type(MPI_Comm), here and in gw_comm_to_fortran.
    subroutine gw_comm_from_fortran(handle, adoption, comm, stat, errmsg) &
        bind(c, name="gwf2_comm_from_fortran")
        include "stat.inc"
        ANY_FORM, intent(in) :: handle
        ANY_FORM, intent(in) :: adoption
        type(gw_comm), intent(out) :: comm
    end subroutine

    subroutine gw_comm_to_fortran(comm, handle, stat, errmsg) bind(c, name="gwf2_comm_to_fortran")
        include "stat.inc"
        type(gw_comm), intent(in) :: comm
        ANY_FORM, intent(inout) :: handle
    end subroutine

    ! The size of `dims`, `coords` or `keep` is the number of axes. As in MPI, axes and coordinates
    ! count from 0.

    subroutine gw_dims_create(ranks, dims, stat, errmsg) bind(c, name="gwf2_dims_create")
        include "stat.inc"
        ANY_FORM, intent(in) :: ranks
        INTEGERS, intent(inout) :: dims
    end subroutine

    subroutine gw_cart_create(comm, dims, periodic, reorder, cart, stat, errmsg) &
        bind(c, name="gwf2_cart_create")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        INTEGERS, intent(in) :: dims
        FLAG, intent(in) :: periodic, reorder
        type(gw_comm), intent(out) :: cart
    end subroutine

    subroutine gw_cart_axes(comm, axes, stat, errmsg) bind(c, name="gwf2_cart_axes")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(inout) :: axes
    end subroutine

    subroutine gw_cart_get(cart, dims, periodic, coords, stat, errmsg) bind(c, name="gwf2_cart_get")
        include "stat.inc"
        ANY_FORM, intent(in) :: cart
        INTEGERS, intent(inout), optional :: dims, coords
        FLAG, intent(inout), optional :: periodic
    end subroutine

    subroutine gw_cart_coords(cart, rank, coords, stat, errmsg) bind(c, name="gwf2_cart_coords")
        include "stat.inc"
        ANY_FORM, intent(in) :: cart
        ANY_FORM, intent(in) :: rank
        INTEGERS, intent(inout) :: coords
    end subroutine

    subroutine gw_cart_rank(cart, coords, rank, stat, errmsg) bind(c, name="gwf2_cart_rank")
        include "stat.inc"
        ANY_FORM, intent(in) :: cart
        INTEGERS, intent(in) :: coords
        ANY_FORM, intent(inout) :: rank
    end subroutine

    subroutine gw_cart_shift(cart, axis, step, source, dest, stat, errmsg) &
        bind(c, name="gwf2_cart_shift")
        include "stat.inc"
        ANY_FORM, intent(in) :: cart
        ANY_FORM, intent(in) :: axis, step
        ANY_FORM, intent(inout) :: source, dest
    end subroutine

    subroutine gw_cart_sub(cart, keep, sub, stat, errmsg) bind(c, name="gwf2_cart_sub")
        include "stat.inc"
        ANY_FORM, intent(in) :: cart
        FLAG, intent(in) :: keep
        type(gw_comm), intent(out) :: sub
    end subroutine

    subroutine gw_topo_test(comm, topology, stat, errmsg) bind(c, name="gwf2_topo_test")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(inout) :: topology
    end subroutine

    ! The sizes of `sources` and `dests` are the degrees, or in a query the most that is written.

    subroutine gw_dist_graph_create_adjacent(comm, sources, dests, reorder, graph, stat, errmsg, &
                                             source_weights, dest_weights) &
        bind(c, name="gwf2_dist_graph_create_adjacent")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        INTEGERS, intent(in) :: sources, dests
        FLAG, intent(in) :: reorder
        type(gw_comm), intent(out) :: graph
        INTEGERS, intent(in), optional :: source_weights, dest_weights
    end subroutine

    subroutine gw_dist_graph_neighbors_count(graph, indegree, outdegree, weighted, stat, errmsg) &
        bind(c, name="gwf2_dist_graph_neighbors_count")
        include "stat.inc"
        ANY_FORM, intent(in) :: graph
        ANY_FORM, intent(inout) :: indegree, outdegree
        FLAG, intent(inout), optional :: weighted
    end subroutine

    subroutine gw_dist_graph_neighbors(graph, sources, dests, stat, errmsg, source_weights, &
                                       dest_weights) bind(c, name="gwf2_dist_graph_neighbors")
        include "stat.inc"
        ANY_FORM, intent(in) :: graph
        INTEGERS, intent(inout) :: sources, dests
        INTEGERS, intent(inout), optional :: source_weights, dest_weights
    end subroutine
end interface
