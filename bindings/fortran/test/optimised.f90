! Built with -O3: the optimiser must see that a transfer can change a local array at any time.
program optimised
    use support
    implicit none

    call start()
    call late_arrival()
    call report("an optimised program sees what arrives during gw_wait")
    call finish()

contains

    subroutine late_arrival()
        integer, asynchronous :: b(4)
        integer :: before
        type(gw_request) :: request
        b = 0
        call gw_irecv(b(::2), 0, 0, GW_COMM_SELF, request)
        before = b(1) + b(3)
        call gw_send([1, 2], 0, 0, GW_COMM_SELF)
        call gw_wait(request)
        call check(before == 0 .and. b(1) + b(3) == 3)
        call gw_allreduce(b, b, GW_SUM, WORLD)
        call check(all(b == ranks*[1, 0, 2, 0]))
    end subroutine
end program
