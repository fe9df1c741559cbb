! Collectives. `count` is the number of elements in one rank's block, as in MPI. `starts` are
! offsets from 0, like MPI's displacements.

interface
    subroutine gw_barrier(comm, stat, errmsg, stream) bind(c, name="gwf_barrier")
        include "transfer.inc"
    end subroutine

    subroutine gw_bcast(buffer, root, comm, stat, errmsg, stream, count) bind(c, name="gwf_bcast")
        include "transfer.inc"
        BUFFER :: buffer
        integer(c_int), value :: root
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_gather(send, recv, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_gather")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        integer(c_int), value :: root
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_scatter(send, recv, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_scatter")
        include "transfer.inc"
        BUFFER, intent(in), optional :: send
        BUFFER :: recv
        integer(c_int), value :: root
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_gatherv(send, recv, counts, starts, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_gatherv")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        integer(c_int), value :: root
        ANY_FORM, intent(in), optional :: counts, starts, count
    end subroutine

    subroutine gw_scatterv(send, counts, starts, recv, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_scatterv")
        include "transfer.inc"
        BUFFER, intent(in), optional :: send
        BUFFER :: recv
        integer(c_int), value :: root
        ANY_FORM, intent(in), optional :: counts, starts, count
    end subroutine

    subroutine gw_allgather(send, recv, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_allgather")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_alltoall(send, recv, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_alltoall")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_allgatherv(send, recv, counts, starts, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_allgatherv")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts, count
    end subroutine

    !> There is no one block here, so `count` and `recv_count` are the lengths of the buffers.
    subroutine gw_alltoallv(send, send_counts, send_starts, recv, recv_counts, recv_starts, comm, &
                            stat, errmsg, stream, count, recv_count) bind(c, name="gwf_alltoallv")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: send_counts, send_starts, recv_starts, count, recv_count
    end subroutine

    subroutine gw_alltoallw(sends, recvs, comm, stat, errmsg, stream) bind(c, name="gwf_alltoallw")
        include "transfer.inc"
        type(gw_view), intent(in) :: sends(:), recvs(:)
    end subroutine

    subroutine gw_reduce(send, recv, op, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_reduce")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        type(gw_op), intent(in) :: op
        integer(c_int), value :: root
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_allreduce(send, recv, op, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_allreduce")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        type(gw_op), intent(in) :: op
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_scan(send, recv, op, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_scan")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        type(gw_op), intent(in) :: op
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_exscan(send, recv, op, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_exscan")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        type(gw_op), intent(in) :: op
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_reduce_scatter(send, recv, counts, op, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf_reduce_scatter")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        type(gw_op), intent(in) :: op
        ANY_FORM, intent(in), optional :: counts, count
    end subroutine
end interface
