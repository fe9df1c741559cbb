! Built with -O3: the optimiser must see that a transfer can change a local array at any time.
program optimised
    use support
    implicit none

    call start()
    call late_arrival()
    call report("an optimised program sees what arrives during gw_wait")
    call planned_arrival()
    call report("an optimised program sees what a plan moves")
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

    subroutine planned_arrival()
        integer, asynchronous, target :: a(2), b(2)
        integer :: step, total
        type(gw_request) :: plan
        call gw_exchange_init(gw_link(0, a, b), 0, GW_COMM_SELF, plan)
        total = 0
        do step = 1, 3
            a = step
            call gw_start(plan)
            call gw_wait(plan)
            total = total + sum(b)
        end do
        call check(total == 12)
        call gw_release(plan)
    end subroutine
end program
