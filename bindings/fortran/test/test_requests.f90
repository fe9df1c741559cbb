module test_requests
    use support
    implicit none
    private
    public :: request_tests

contains

    subroutine request_tests()
        call run("probes report the source, tag and length", probes)
        call run_in_each_memory("a matched message goes only to its own receive", matched)
        call run("waitany and testany count from 1", any_request)
        call run("waitsome and testsome count from 1", some_requests)
        call run("a section of an array of requests completes", request_section)
        call run("a cancelled receive says so", cancel)
        call run("a released request still completes", release)
    end subroutine

    subroutine probes()
        integer :: b(3)
        type(gw_request) :: request
        type(gw_envelope) :: envelope
        integer, asynchronous :: a(3)
        logical :: found
        a = values_of(rank, 3)
        call gw_isend(a, right, 7, WORLD, request)
        call gw_probe(GW_ANY_SOURCE, GW_ANY_TAG, WORLD, envelope)
        call check(envelope%source == left .and. envelope%tag == 7 .and. envelope%bytes == 12)
        call gw_iprobe(left, 8, WORLD, found)
        call check(.not. found)
        call gw_iprobe(left, 7, WORLD, found)
        call check(found)
        call gw_recv(b, GW_ANY_SOURCE, 7, WORLD, envelope)
        call check(all(b == values_of(left, 3)) .and. envelope%source == left)
        found = .false.
        do while (.not. found)
            call gw_test(request, found)
        end do
        call check(request == GW_REQUEST_NULL)
    end subroutine

    subroutine matched()
        integer, pointer, contiguous, asynchronous :: a(:), b(:)
        type(gw_message) :: first, second
        type(gw_request) :: requests(3)
        type(gw_envelope) :: envelope
        logical :: found
        a => vector(values_of(rank, 3))
        b => vector(blank(4))
        call gw_improbe(left, 8, WORLD, found, first)
        call check(.not. found .and. first == GW_MESSAGE_NULL)
        call gw_isend(a(::2), right, 7, WORLD, requests(1))
        call gw_isend(a(2), right, 7, WORLD, requests(2))
        call gw_mprobe(left, 7, WORLD, first, envelope)
        call check(first /= GW_MESSAGE_NULL .and. envelope%bytes == 8)
        do while (.not. found)
            call gw_improbe(left, 7, WORLD, found, second)
        end do
        call gw_imrecv(b(2), second, requests(3))
        call gw_mrecv(b(1), first, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_TRUNCATED, "gw_mrecv: ")
        call gw_mrecv(b(::2), first, envelope)
        call gw_waitall(requests)
        call check(all([first, second] == GW_MESSAGE_NULL) .and. envelope%source == left)
        call check_holds(b, [values_of(left, 3), -1])
        call gw_release(first)
    end subroutine

    !> Starts a receive into each element of `b`, with its index as the tag.
    subroutine post(b, requests)
        integer, asynchronous :: b(:)
        type(gw_request), intent(out) :: requests(:)
        integer :: i
        do i = 1, size(requests)
            call gw_irecv(b(i), 0, i, GW_COMM_SELF, requests(i))
        end do
    end subroutine

    subroutine any_request()
        integer, asynchronous :: b(2)
        type(gw_request) :: requests(2)
        type(gw_envelope) :: envelope
        integer :: which
        logical :: done
        call post(b, requests)
        call gw_testany(requests, done, which)
        call check(.not. done .and. which == GW_UNDEFINED)
        call gw_send(20, 0, 2, GW_COMM_SELF)
        call gw_waitany(requests, which, envelope)
        call check(which == 2 .and. envelope%tag == 2 .and. requests(1) /= GW_REQUEST_NULL)
        call gw_send(10, 0, 1, GW_COMM_SELF)
        do while (.not. done)
            call gw_testany(requests, done, which)
        end do
        call check(which == 1 .and. all(b == [10, 20]))
        call gw_waitany(requests, which)
        call check(which == GW_UNDEFINED)
    end subroutine

    subroutine some_requests()
        integer, asynchronous :: b(3)
        type(gw_request) :: requests(3)
        type(gw_envelope) :: envelopes(3)
        integer :: completed, indices(3)
        logical :: done
        call post(b, requests)
        call gw_testsome(requests, completed, indices)
        call check(completed == 0)
        call gw_send(30, 0, 3, GW_COMM_SELF)
        call gw_waitsome(requests, completed, indices, envelopes)
        call check(completed == 1 .and. indices(1) == 3 .and. envelopes(1)%tag == 3)
        call gw_send(10, 0, 1, GW_COMM_SELF)
        call gw_testall(requests, done)
        call check(.not. done)
        call gw_send(20, 0, 2, GW_COMM_SELF)
        do while (.not. done)
            call gw_testall(requests, done, envelopes)
        end do
        call check(all(b == [10, 20, 30]) .and. all(envelopes(:2)%tag == [1, 2]))
        call gw_waitsome(requests, completed, indices)
        call check(completed == GW_UNDEFINED)
    end subroutine

    subroutine request_section()
        integer, asynchronous :: b(2)
        type(gw_request) :: requests(2, 2)
        type(gw_envelope) :: envelopes(2, 2)
        call post(b, requests(2, :))
        call gw_send(10, 0, 1, GW_COMM_SELF)
        call gw_send(20, 0, 2, GW_COMM_SELF)
        call gw_waitall(requests(2, :), envelopes(1, :))
        call check(all(b == [10, 20]) .and. all(requests == GW_REQUEST_NULL))
        call check(all(envelopes(1, :)%tag == [1, 2]) .and. all(envelopes(1, :)%status == GW_OK))
    end subroutine

    subroutine cancel()
        integer, asynchronous :: b(1)
        type(gw_request) :: requests(1)
        type(gw_envelope) :: envelope
        call post(b, requests)
        call gw_cancel(requests(1))
        call gw_wait(requests(1), envelope)
        call check(envelope%cancelled)
    end subroutine

    subroutine release()
        integer, asynchronous, save :: a(4) = [1, 2, 3, 4]
        integer :: b(2)
        type(gw_request) :: request
        call gw_isend(a(::2), right, 0, WORLD, request)
        call gw_release(request)
        call check(request == GW_REQUEST_NULL)
        call gw_progress()
        call gw_recv(b, left, 0, WORLD)
        call check(all(b == [1, 3]))
    end subroutine
end module
