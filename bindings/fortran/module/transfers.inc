! Each operation in each mode. Written by ci/generate: don't edit.
interface

    subroutine gw_send(send, dest, tag, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_send")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_isend(send, dest, tag, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_isend")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_send_enqueue(send, dest, tag, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_send_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_send_init(send, dest, tag, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_send_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_ssend(send, dest, tag, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_ssend")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_issend(send, dest, tag, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_issend")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_ssend_enqueue(send, dest, tag, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_ssend_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_ssend_init(send, dest, tag, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_ssend_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_recv(recv, source, tag, comm, envelope, stat, errmsg, stream, count) &
        bind(c, name="gwf2_recv")
        include "stat.inc"
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, tag, comm
        type(gw_envelope), intent(out), optional :: envelope
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_irecv(recv, source, tag, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_irecv")
        include "stat.inc"
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_recv_enqueue(recv, source, tag, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_recv_enqueue")
        include "stat.inc"
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, tag, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_recv_init(recv, source, tag, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_recv_init")
        include "stat.inc"
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_sendrecv(send, dest, send_tag, recv, source, recv_tag, comm, envelope, stat, &
                           errmsg, stream, count, recv_count) &
        bind(c, name="gwf2_sendrecv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, send_tag
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, recv_tag, comm
        type(gw_envelope), intent(out), optional :: envelope
        ANY_FORM, intent(in), optional :: stream, count, recv_count
    end subroutine

    subroutine gw_isendrecv(send, dest, send_tag, recv, source, recv_tag, comm, request, stat, &
                            errmsg, stream, count, recv_count) &
        bind(c, name="gwf2_isendrecv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, send_tag
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, recv_tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count, recv_count
    end subroutine

    subroutine gw_sendrecv_enqueue(send, dest, send_tag, recv, source, recv_tag, comm, stream, &
                                   request, stat, errmsg, count, recv_count) &
        bind(c, name="gwf2_sendrecv_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, send_tag
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, recv_tag, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count, recv_count
    end subroutine

    subroutine gw_sendrecv_init(send, dest, send_tag, recv, source, recv_tag, comm, request, stat, &
                                errmsg, count, recv_count) &
        bind(c, name="gwf2_sendrecv_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: dest, send_tag
        BUFFER :: recv
        ANY_FORM, intent(in) :: source, recv_tag, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count, recv_count
    end subroutine

    subroutine gw_barrier(comm, stat, errmsg, stream) &
        bind(c, name="gwf2_barrier")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_ibarrier(comm, request, stat, errmsg, stream) &
        bind(c, name="gwf2_ibarrier")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_barrier_enqueue(comm, stream, request, stat, errmsg) &
        bind(c, name="gwf2_barrier_enqueue")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
    end subroutine

    subroutine gw_barrier_init(comm, request, stat, errmsg) &
        bind(c, name="gwf2_barrier_init")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
    end subroutine

    subroutine gw_bcast(buffer, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_bcast")
        include "stat.inc"
        BUFFER :: buffer
        ANY_FORM, intent(in) :: root, comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_ibcast(buffer, root, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_ibcast")
        include "stat.inc"
        BUFFER :: buffer
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_bcast_enqueue(buffer, root, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_bcast_enqueue")
        include "stat.inc"
        BUFFER :: buffer
        ANY_FORM, intent(in) :: root, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_bcast_init(buffer, root, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_bcast_init")
        include "stat.inc"
        BUFFER :: buffer
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_gather(send, recv, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_gather")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: root, comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_igather(send, recv, root, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_igather")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_gather_enqueue(send, recv, root, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_gather_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: root, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_gather_init(send, recv, root, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_gather_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_gatherv(send, recv, counts, starts, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_gatherv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in), optional :: counts, starts
        ANY_FORM, intent(in) :: root, comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_igatherv(send, recv, counts, starts, root, comm, request, stat, errmsg, stream, &
                           count) &
        bind(c, name="gwf2_igatherv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in), optional :: counts, starts
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_gatherv_enqueue(send, recv, counts, starts, root, comm, stream, request, stat, &
                                  errmsg, count) &
        bind(c, name="gwf2_gatherv_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in), optional :: counts, starts
        ANY_FORM, intent(in) :: root, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_gatherv_init(send, recv, counts, starts, root, comm, request, stat, errmsg, &
                               count) &
        bind(c, name="gwf2_gatherv_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in), optional :: counts, starts
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_scatter(send, recv, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_scatter")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_iscatter(send, recv, root, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_iscatter")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_scatter_enqueue(send, recv, root, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_scatter_enqueue")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_scatter_init(send, recv, root, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_scatter_init")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_scatterv(send, counts, starts, recv, root, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_scatterv")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        ANY_FORM, intent(in), optional :: counts, starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_iscatterv(send, counts, starts, recv, root, comm, request, stat, errmsg, stream, &
                            count) &
        bind(c, name="gwf2_iscatterv")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        ANY_FORM, intent(in), optional :: counts, starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_scatterv_enqueue(send, counts, starts, recv, root, comm, stream, request, stat, &
                                   errmsg, count) &
        bind(c, name="gwf2_scatterv_enqueue")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        ANY_FORM, intent(in), optional :: counts, starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_scatterv_init(send, counts, starts, recv, root, comm, request, stat, errmsg, &
                                count) &
        bind(c, name="gwf2_scatterv_init")
        include "stat.inc"
        BUFFER, intent(in), optional :: send
        ANY_FORM, intent(in), optional :: counts, starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_allgather(send, recv, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_allgather")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_iallgather(send, recv, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_iallgather")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_allgather_enqueue(send, recv, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_allgather_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_allgather_init(send, recv, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_allgather_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_allgatherv(send, recv, counts, starts, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_allgatherv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_iallgatherv(send, recv, counts, starts, comm, request, stat, errmsg, stream, &
                              count) &
        bind(c, name="gwf2_iallgatherv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_allgatherv_enqueue(send, recv, counts, starts, comm, stream, request, stat, &
                                     errmsg, count) &
        bind(c, name="gwf2_allgatherv_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_allgatherv_init(send, recv, counts, starts, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_allgatherv_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_alltoall(send, recv, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_alltoall")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_ialltoall(send, recv, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_ialltoall")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_alltoall_enqueue(send, recv, comm, stream, request, stat, errmsg, count) &
        bind(c, name="gwf2_alltoall_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_alltoall_init(send, recv, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_alltoall_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_alltoallv(send, send_counts, send_starts, recv, recv_counts, recv_starts, comm, &
                            stat, errmsg, stream, count, recv_count) &
        bind(c, name="gwf2_alltoallv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in), optional :: send_counts, send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count, recv_count
    end subroutine

    subroutine gw_ialltoallv(send, send_counts, send_starts, recv, recv_counts, recv_starts, comm, &
                             request, stat, errmsg, stream, count, recv_count) &
        bind(c, name="gwf2_ialltoallv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in), optional :: send_counts, send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count, recv_count
    end subroutine

    subroutine gw_alltoallv_enqueue(send, send_counts, send_starts, recv, recv_counts, &
                                    recv_starts, comm, stream, request, stat, errmsg, count, &
                                    recv_count) &
        bind(c, name="gwf2_alltoallv_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in), optional :: send_counts, send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count, recv_count
    end subroutine

    subroutine gw_alltoallv_init(send, send_counts, send_starts, recv, recv_counts, recv_starts, &
                                 comm, request, stat, errmsg, count, recv_count) &
        bind(c, name="gwf2_alltoallv_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in), optional :: send_counts, send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count, recv_count
    end subroutine

    subroutine gw_alltoallw(sends, recvs, comm, stat, errmsg, stream) &
        bind(c, name="gwf2_alltoallw")
        include "stat.inc"
        type(gw_view), dimension(:), intent(in) :: sends, recvs
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_ialltoallw(sends, recvs, comm, request, stat, errmsg, stream) &
        bind(c, name="gwf2_ialltoallw")
        include "stat.inc"
        type(gw_view), dimension(:), intent(in) :: sends, recvs
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_alltoallw_enqueue(sends, recvs, comm, stream, request, stat, errmsg) &
        bind(c, name="gwf2_alltoallw_enqueue")
        include "stat.inc"
        type(gw_view), dimension(:), intent(in) :: sends, recvs
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
    end subroutine

    subroutine gw_alltoallw_init(sends, recvs, comm, request, stat, errmsg) &
        bind(c, name="gwf2_alltoallw_init")
        include "stat.inc"
        type(gw_view), dimension(:), intent(in) :: sends, recvs
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
    end subroutine

    subroutine gw_neighbor_alltoallv(send, send_counts, send_starts, recv, recv_counts, &
                                     recv_starts, comm, stat, errmsg, stream, count, recv_count) &
        bind(c, name="gwf2_neighbor_alltoallv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: send_counts
        ANY_FORM, intent(in), optional :: send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count, recv_count
    end subroutine

    subroutine gw_ineighbor_alltoallv(send, send_counts, send_starts, recv, recv_counts, &
                                      recv_starts, comm, request, stat, errmsg, stream, count, &
                                      recv_count) &
        bind(c, name="gwf2_ineighbor_alltoallv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: send_counts
        ANY_FORM, intent(in), optional :: send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count, recv_count
    end subroutine

    subroutine gw_neighbor_alltoallv_enqueue(send, send_counts, send_starts, recv, recv_counts, &
                                             recv_starts, comm, stream, request, stat, errmsg, &
                                             count, recv_count) &
        bind(c, name="gwf2_neighbor_alltoallv_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: send_counts
        ANY_FORM, intent(in), optional :: send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count, recv_count
    end subroutine

    subroutine gw_neighbor_alltoallv_init(send, send_counts, send_starts, recv, recv_counts, &
                                          recv_starts, comm, request, stat, errmsg, count, &
                                          recv_count) &
        bind(c, name="gwf2_neighbor_alltoallv_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        ANY_FORM, intent(in) :: send_counts
        ANY_FORM, intent(in), optional :: send_starts
        BUFFER :: recv
        ANY_FORM, intent(in) :: recv_counts
        ANY_FORM, intent(in), optional :: recv_starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count, recv_count
    end subroutine

    subroutine gw_neighbor_alltoall(send, recv, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_neighbor_alltoall")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_ineighbor_alltoall(send, recv, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_ineighbor_alltoall")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_neighbor_alltoall_enqueue(send, recv, comm, stream, request, stat, errmsg, &
                                            count) &
        bind(c, name="gwf2_neighbor_alltoall_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_neighbor_alltoall_init(send, recv, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_neighbor_alltoall_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_neighbor_allgather(send, recv, comm, stat, errmsg, stream, count) &
        bind(c, name="gwf2_neighbor_allgather")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_ineighbor_allgather(send, recv, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_ineighbor_allgather")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_neighbor_allgather_enqueue(send, recv, comm, stream, request, stat, errmsg, &
                                             count) &
        bind(c, name="gwf2_neighbor_allgather_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_neighbor_allgather_init(send, recv, comm, request, stat, errmsg, count) &
        bind(c, name="gwf2_neighbor_allgather_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_neighbor_allgatherv(send, recv, counts, starts, comm, stat, errmsg, stream, &
                                      count) &
        bind(c, name="gwf2_neighbor_allgatherv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_ineighbor_allgatherv(send, recv, counts, starts, comm, request, stat, errmsg, &
                                       stream, count) &
        bind(c, name="gwf2_ineighbor_allgatherv")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_neighbor_allgatherv_enqueue(send, recv, counts, starts, comm, stream, request, &
                                              stat, errmsg, count) &
        bind(c, name="gwf2_neighbor_allgatherv_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_neighbor_allgatherv_init(send, recv, counts, starts, comm, request, stat, &
                                           errmsg, count) &
        bind(c, name="gwf2_neighbor_allgatherv_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: counts
        ANY_FORM, intent(in), optional :: starts
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_reduce(send, recv, op, root, comm, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_reduce")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: op, root, comm
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_ireduce(send, recv, op, root, comm, request, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_ireduce")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: op, root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_reduce_enqueue(send, recv, op, root, comm, stream, request, stat, errmsg, count, &
                                 type) &
        bind(c, name="gwf2_reduce_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: op, root, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_reduce_init(send, recv, op, root, comm, request, stat, errmsg, count, type) &
        bind(c, name="gwf2_reduce_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in) :: op, root, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_allreduce(send, recv, op, comm, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_allreduce")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_iallreduce(send, recv, op, comm, request, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_iallreduce")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_allreduce_enqueue(send, recv, op, comm, stream, request, stat, errmsg, count, &
                                    type) &
        bind(c, name="gwf2_allreduce_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_allreduce_init(send, recv, op, comm, request, stat, errmsg, count, type) &
        bind(c, name="gwf2_allreduce_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_reduce_scatter(send, recv, counts, op, comm, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_reduce_scatter")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in), optional :: counts
        ANY_FORM, intent(in) :: op, comm
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_ireduce_scatter(send, recv, counts, op, comm, request, stat, errmsg, stream, &
                                  count, type) &
        bind(c, name="gwf2_ireduce_scatter")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in), optional :: counts
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_reduce_scatter_enqueue(send, recv, counts, op, comm, stream, request, stat, &
                                         errmsg, count, type) &
        bind(c, name="gwf2_reduce_scatter_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in), optional :: counts
        ANY_FORM, intent(in) :: op, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_reduce_scatter_init(send, recv, counts, op, comm, request, stat, errmsg, count, &
                                      type) &
        bind(c, name="gwf2_reduce_scatter_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in), optional :: counts
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_scan(send, recv, op, comm, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_scan")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_iscan(send, recv, op, comm, request, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_iscan")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_scan_enqueue(send, recv, op, comm, stream, request, stat, errmsg, count, type) &
        bind(c, name="gwf2_scan_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_scan_init(send, recv, op, comm, request, stat, errmsg, count, type) &
        bind(c, name="gwf2_scan_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_exscan(send, recv, op, comm, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_exscan")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_iexscan(send, recv, op, comm, request, stat, errmsg, stream, count, type) &
        bind(c, name="gwf2_iexscan")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_exscan_enqueue(send, recv, op, comm, stream, request, stat, errmsg, count, type) &
        bind(c, name="gwf2_exscan_enqueue")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm, stream
        type(gw_request), intent(out), optional :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine

    subroutine gw_exscan_init(send, recv, op, comm, request, stat, errmsg, count, type) &
        bind(c, name="gwf2_exscan_init")
        include "stat.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        ANY_FORM, intent(in) :: op, comm
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end subroutine
end interface
