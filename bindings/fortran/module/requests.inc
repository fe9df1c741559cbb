! Probes, matched receives, and completing requests. The other transfers are in transfers.inc.

interface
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

    subroutine gw_mprobe(source, tag, comm, message, envelope, stat, errmsg) &
        bind(c, name="gwf_mprobe")
        include "stat.inc"
        integer(c_int), value :: source, tag
        ANY_FORM, intent(in) :: comm
        type(gw_message), intent(out) :: message
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_improbe(source, tag, comm, found, message, envelope, stat, errmsg) &
        bind(c, name="gwf_improbe")
        include "stat.inc"
        integer(c_int), value :: source, tag
        ANY_FORM, intent(in) :: comm
        FLAG, intent(inout) :: found
        type(gw_message), intent(out) :: message
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_mrecv(recv, message, envelope, stat, errmsg, stream, count) &
        bind(c, name="gwf_mrecv")
        include "stat.inc"
        BUFFER :: recv
        type(gw_message), intent(inout) :: message
        type(gw_envelope), intent(out), optional :: envelope
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_imrecv(recv, message, request, stat, errmsg, stream, count) &
        bind(c, name="gwf_imrecv")
        include "stat.inc"
        BUFFER :: recv
        type(gw_message), intent(inout) :: message
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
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
