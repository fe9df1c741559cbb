! Probes, matched receives, and completing requests. The other transfers are in transfers.inc.

interface
    subroutine gw_probe(source, tag, comm, envelope, stat, errmsg) bind(c, name="gwf2_probe")
        include "stat.inc"
        ANY_FORM, intent(in) :: source, tag
        ANY_FORM, intent(in) :: comm
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_iprobe(source, tag, comm, found, envelope, stat, errmsg) &
        bind(c, name="gwf2_iprobe")
        include "stat.inc"
        ANY_FORM, intent(in) :: source, tag
        ANY_FORM, intent(in) :: comm
        FLAG, intent(inout) :: found
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_mprobe(source, tag, comm, message, envelope, stat, errmsg) &
        bind(c, name="gwf2_mprobe")
        include "stat.inc"
        ANY_FORM, intent(in) :: source, tag
        ANY_FORM, intent(in) :: comm
        type(gw_message), intent(out) :: message
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_improbe(source, tag, comm, found, message, envelope, stat, errmsg) &
        bind(c, name="gwf2_improbe")
        include "stat.inc"
        ANY_FORM, intent(in) :: source, tag
        ANY_FORM, intent(in) :: comm
        FLAG, intent(inout) :: found
        type(gw_message), intent(out) :: message
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_mrecv(recv, message, envelope, stat, errmsg, stream, count) &
        bind(c, name="gwf2_mrecv")
        include "stat.inc"
        BUFFER :: recv
        type(gw_message), intent(inout) :: message
        type(gw_envelope), intent(out), optional :: envelope
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_imrecv(recv, message, request, stat, errmsg, stream, count) &
        bind(c, name="gwf2_imrecv")
        include "stat.inc"
        BUFFER :: recv
        type(gw_message), intent(inout) :: message
        type(gw_request), intent(out) :: request
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    ! Indices into `requests` start at 1.

    subroutine gw_wait(request, envelope, stat, errmsg) bind(c, name="gwf2_wait")
        include "stat.inc"
        type(gw_request), intent(inout) :: request
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_test(request, done, envelope, stat, errmsg) bind(c, name="gwf2_test")
        include "stat.inc"
        type(gw_request), intent(inout) :: request
        FLAG, intent(inout) :: done
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_waitany(requests, index, envelope, stat, errmsg) bind(c, name="gwf2_waitany")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        ANY_FORM, intent(inout) :: index
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_testany(requests, done, index, envelope, stat, errmsg) &
        bind(c, name="gwf2_testany")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        FLAG, intent(inout) :: done
        ANY_FORM, intent(inout) :: index
        type(gw_envelope), intent(out), optional :: envelope
    end subroutine

    subroutine gw_waitsome(requests, completed, indices, envelopes, stat, errmsg) &
        bind(c, name="gwf2_waitsome")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        ANY_FORM, intent(inout) :: completed
        INTEGERS, intent(inout) :: indices
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_testsome(requests, completed, indices, envelopes, stat, errmsg) &
        bind(c, name="gwf2_testsome")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        ANY_FORM, intent(inout) :: completed
        INTEGERS, intent(inout) :: indices
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_waitall(requests, envelopes, stat, errmsg) bind(c, name="gwf2_waitall")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_testall(requests, done, envelopes, stat, errmsg) bind(c, name="gwf2_testall")
        include "stat.inc"
        type(gw_request), contiguous, intent(inout) :: requests(:)
        FLAG, intent(inout) :: done
        type(gw_envelope), contiguous, intent(inout), optional :: envelopes(:)
    end subroutine

    subroutine gw_cancel(request, stat, errmsg) bind(c, name="gwf2_cancel")
        include "stat.inc"
        type(gw_request), intent(in) :: request
    end subroutine
end interface
