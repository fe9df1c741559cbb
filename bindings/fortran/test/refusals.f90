! Arguments that the module refuses on one rank only.
program refusals
    use support
    implicit none

    call start()
    call counts()
    call report("one rank's bad count fails a collective on all, and the next is right")
    call others()
    call report("so does a bad operator, root, stream or list")
    call halo()
    call report("so does a bad field of a halo")
    call modes()
    call report("no rank waits for one that was refused in another mode")
    call runs()
    call report("nor for one whose run of a persistent collective was refused")
    call finish()

contains

    !> `bad` on the last rank, and `good` on the others.
    integer(int64) function one(bad, good)
        integer, intent(in) :: bad, good
        one = merge(bad, good, rank == ranks - 1)
    end function

    subroutine check_refused(status, words)
        integer, intent(in) :: status
        character(len=*), intent(in) :: words
        integer :: total
        call check_error(status, words)
        call gw_allreduce(rank + 1, total, GW_SUM, WORLD)
        call check(total == ranks*(ranks + 1)/2)
    end subroutine

    subroutine counts()
        integer :: a(4), b(4)
        a = 1
        b = -1
        call gw_allreduce(a, b, GW_SUM, WORLD, stat, errmsg, count=one(5, 4))
        call check_refused(GW_ERR_BOUNDS, "send holds 4 elements but the call needs 5")
        call check(all(b == -1))
    end subroutine

    ! The others may hear of it only from their wait. MPI can't take back what they have posted, so
    ! each mode has a communicator of its own.
    subroutine modes()
        integer, target, asynchronous, save :: a(4) = 1, b(4)
        type(gw_request) :: request
        type(gw_comm) :: comm
        integer :: mode
        do mode = 1, 3
            call gw_comm_dup(WORLD, comm)
            select case (mode)
            case (1)
                call gw_iallreduce(a, b, GW_SUM, comm, request, stat, errmsg, count=one(5, 4))
            case (2)
                call gw_allreduce_enqueue(a, b, GW_SUM, comm, 0, request, stat, count=one(5, 4))
            case (3)
                call gw_allreduce_init(a, b, GW_SUM, comm, request, stat, count=one(5, 4))
                if (stat == GW_OK) call gw_start(request, stat)
            end select
            if (stat == GW_OK) call gw_wait(request, stat=stat)
            call check(stat /= GW_OK)
            call gw_release(request)
            call gw_release(comm)
        end do
    end subroutine

    subroutine runs()
        integer, target, asynchronous, save :: a = 1, b
        type(gw_request) :: both(2), run
        integer :: way, stream
        stream = int(one(1, 0))
        call gw_allreduce_init(a, b, GW_SUM, WORLD, both(1))
        call gw_barrier_init(WORLD, both(2))
        do way = 1, 4
            run = GW_REQUEST_NULL
            if (way == 1) call gw_run(both(1), stat=stat, stream=stream)
            if (way == 2) call gw_start(both(1), stat, stream=stream)
            if (way == 3) call gw_startall(both, stat, stream=stream)
            if (way == 4) call gw_enqueue(both(1), stream, run, stat)
            if (stat == GW_OK) call gw_wait(run, stat=stat)
            if (stat == GW_OK) call gw_waitall(both, stat=stat)
            call check(stat == GW_ERR_ARGUMENT)
            call gw_start(both(1))
            call gw_wait(both(1))
            call check(b == ranks)
        end do
        call gw_release(both(1))
        call gw_release(both(2))
    end subroutine

    subroutine others()
        integer :: a(ranks), each(ranks)
        logical :: flag
        each = 1
        call gw_allreduce(.true., flag, merge(GW_SUM, GW_LOR, rank == 0), WORLD, stat, errmsg)
        call check_refused(GW_ERR_MISMATCH, "for logicals")
        call gw_bcast(each, one(1, 0)*2_int64**32, WORLD, stat, errmsg)
        call check_refused(GW_ERR_ARGUMENT, "32 bits")
        call gw_barrier(WORLD, stat, errmsg, stream=int(one(1, 0)))
        call check_refused(GW_ERR_ARGUMENT, "stream must be")
        call gw_allgatherv(1, a, each(one(2, 1):), comm=WORLD, stat=stat, errmsg=errmsg)
        call check_refused(GW_ERR_ARGUMENT, "counts holds")
    end subroutine

    subroutine halo()
        integer, target, asynchronous :: u(4)
        integer :: widths(2)
        type(gw_comm) :: ring
        type(gw_request) :: plan
        widths = 1
        call gw_cart_create(WORLD, [ranks], [.true.], .false., ring)
        call gw_halo_init(gw_field(u, widths(:one(2, 1))), 0, ring, plan, stat, errmsg)
        call check_refused(GW_ERR_ARGUMENT, "width holds 2 elements")
        u = rank
        call gw_halo_init(gw_field(u, 1), 0, ring, plan)
        call gw_run(plan)
        call check(all(u == [left, rank, rank, right]))
        call gw_release(plan)
        call gw_release(ring)
    end subroutine
end program
