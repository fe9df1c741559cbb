! Start-up, shutdown, settings and routes.

interface
    integer(c_int) function gw_version() bind(c, name="gw_version")
        import
    end function

    !> Seconds since a moment in the past, by this node's monotonic clock.
    real(8) function gw_wtime() bind(c, name="gwf2_wtime")
    end function

    !> `exclusive` promises that all the program's MPI calls go through Gangway.
    subroutine gw_init(stat, errmsg, thread_level, mpi_library, exclusive) bind(c, name="gwf2_init")
        include "stat.inc"
        ANY_FORM, intent(in), optional :: thread_level
        character(len=*, kind=c_char), intent(in), optional :: mpi_library
        FLAG, intent(in), optional :: exclusive
    end subroutine

    subroutine gw_finalize(stat, errmsg) bind(c, name="gwf2_finalize")
        include "stat.inc"
    end subroutine

    subroutine gw_prepare_environment(stat, errmsg) bind(c, name="gwf2_prepare_environment")
        include "stat.inc"
    end subroutine

    subroutine gw_scratch_trim(stat, errmsg) bind(c, name="gwf2_scratch_trim")
        include "stat.inc"
    end subroutine

    subroutine gw_progress(stat, errmsg) bind(c, name="gwf2_progress")
        include "stat.inc"
    end subroutine

    subroutine gw_state(state, stat, errmsg) bind(c, name="gwf2_state")
        include "stat.inc"
        ANY_FORM, intent(inout) :: state
    end subroutine

    subroutine gw_thread_level(level, stat, errmsg) bind(c, name="gwf2_thread_level")
        include "stat.inc"
        ANY_FORM, intent(inout) :: level
    end subroutine

    subroutine gw_abort(comm, code, stat, errmsg) bind(c, name="gwf2_abort")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm
        ANY_FORM, intent(in) :: code
    end subroutine

    !> Without `value`, restores the default.
    subroutine gw_configure(name, value, stat, errmsg) bind(c, name="gwf2_configure")
        include "stat.inc"
        character(len=*, kind=c_char), intent(in) :: name
        character(len=*, kind=c_char), intent(in), optional :: value
    end subroutine

    subroutine gw_route_last(send, recv, stat, errmsg) bind(c, name="gwf2_route_last")
        include "stat.inc"
        ANY_FORM, intent(inout) :: send, recv
    end subroutine
end interface

!> Gives up a handle, and sets it to null.
interface gw_release
    subroutine gwf2_release_comm(handle, stat, errmsg) bind(c)
        include "stat.inc"
        type(gw_comm), intent(inout) :: handle
    end subroutine

    subroutine gwf2_release_request(handle, stat, errmsg) bind(c)
        include "stat.inc"
        type(gw_request), intent(inout) :: handle
    end subroutine

    subroutine gwf2_release_message(handle, stat, errmsg) bind(c)
        include "stat.inc"
        type(gw_message), intent(inout) :: handle
    end subroutine

    subroutine gwf2_release_op(handle, stat, errmsg) bind(c)
        include "stat.inc"
        type(gw_op), intent(inout) :: handle
    end subroutine

    subroutine gwf2_release_heap(handle, stat, errmsg) bind(c)
        include "stat.inc"
        type(gw_heap), intent(inout) :: handle
    end subroutine
end interface

! What the module's own procedures call.
integer, parameter, private :: TEXT_LENGTH = 4096
interface
    subroutine gwf2_query(key, text, stat, errmsg) bind(c)
        include "stat.inc"
        character(len=*, kind=c_char), intent(in) :: key
        character(len=*, kind=c_char), intent(out) :: text
    end subroutine

    subroutine gwf2_error_message(text) bind(c)
        import
        character(len=*, kind=c_char), intent(out) :: text
    end subroutine

    subroutine gwf2_status_name(status, text) bind(c)
        import
        integer(c_int), value :: status
        character(len=*, kind=c_char), intent(out) :: text
    end subroutine

    subroutine gwf2_route_name(route, text) bind(c)
        import
        integer(c_int), value :: route
        character(len=*, kind=c_char), intent(out) :: text
    end subroutine

    subroutine gwf2_note_c_ptr(sample) bind(c)
        ANY_FORM, intent(in) :: sample
    end subroutine
end interface
