! Transfers between two ranks, and requests.

interface
    subroutine gw_send(send, dest, tag, comm, stat, errmsg, stream, count) bind(c, name="gwf_send")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        integer(c_int), value :: dest, tag
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_recv(recv, source, tag, comm, envelope, stat, errmsg, stream, count) &
        bind(c, name="gwf_recv")
        include "transfer.inc"
        BUFFER :: recv
        integer(c_int), value :: source, tag
        type(gw_envelope), intent(out), optional :: envelope
        ANY_FORM, intent(in), optional :: count
    end subroutine

    !> `count` holds for both buffers, unless `recv_count` is given.
    subroutine gw_sendrecv(send, dest, send_tag, recv, source, recv_tag, comm, envelope, &
                           stat, errmsg, stream, count, recv_count) bind(c, name="gwf_sendrecv")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        BUFFER :: recv
        integer(c_int), value :: dest, send_tag, source, recv_tag
        type(gw_envelope), intent(out), optional :: envelope
        ANY_FORM, intent(in), optional :: count, recv_count
    end subroutine

    subroutine gw_isend(send, dest, tag, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf_isend")
        include "transfer.inc"
        BUFFER, intent(in) :: send
        integer(c_int), value :: dest, tag
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_irecv(recv, source, tag, comm, request, stat, errmsg, stream, count) &
        bind(c, name="gwf_irecv")
        include "transfer.inc"
        BUFFER :: recv
        integer(c_int), value :: source, tag
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: count
    end subroutine

    subroutine gw_probe(source, tag, comm, envelope, stat, errmsg) bind(c, name="gwf_probe")
        include "stat.inc"
        integer(c_int), value :: source, tag
        ANY_FORM, intent(in) :: comm
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_iprobe(source, tag, comm, found, envelope, stat, errmsg) &
        bind(c, name="gwf_iprobe")
        include "stat.inc"
        integer(c_int), value :: source, tag
        ANY_FORM, intent(in) :: comm
        FLAG, intent(inout) :: found
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    ! Indices into `requests` start at 1.

    subroutine gw_wait(request, envelope, stat, errmsg) bind(c, name="gwf_wait")
        include "stat.inc"
        type(gw_request), intent(inout) :: request
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_test(request, done, envelope, stat, errmsg) bind(c, name="gwf_test")
        include "stat.inc"
        type(gw_request), intent(inout) :: request
        FLAG, intent(inout) :: done
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_waitany(requests, index, envelope, stat, errmsg) bind(c, name="gwf_waitany")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        integer(c_int), intent(out) :: index
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_testany(requests, done, index, envelope, stat, errmsg) bind(c, name="gwf_testany")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        FLAG, intent(inout) :: done
        integer(c_int), intent(out) :: index
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_waitsome(requests, completed, indices, envelopes, stat, errmsg) &
        bind(c, name="gwf_waitsome")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        integer(c_int), intent(out) :: completed
        integer(c_int), contiguous, intent(inout) :: indices(:)
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_testsome(requests, completed, indices, envelopes, stat, errmsg) &
        bind(c, name="gwf_testsome")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        integer(c_int), intent(out) :: completed
        integer(c_int), contiguous, intent(inout) :: indices(:)
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_waitall(requests, envelopes, stat, errmsg) bind(c, name="gwf_waitall")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_testall(requests, done, envelopes, stat, errmsg) bind(c, name="gwf_testall")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        FLAG, intent(inout) :: done
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_cancel(request, stat, errmsg) bind(c, name="gwf_cancel")
        include "stat.inc"
        type(gw_request), intent(in) :: request
    end subroutine
end interface
