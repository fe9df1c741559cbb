module test_boxes
    use support
    implicit none
    private
    public :: box_tests

contains

    subroutine box_tests()
        call run_in_each_memory("boxes fill a periodic halo", halo)
        call run("boxes of two fields are gathered to the rank whose arrays are allocated", gather)
        call run("a hole among boxes is an error unless it is allowed", holes)
        call run("one rank's bad box is an error on all", bad_boxes)
    end subroutine

    ! Each rank has two columns of two elements, and a column of halo on each side.
    subroutine halo()
        integer, pointer, contiguous, asynchronous :: a(:, :)
        type(gw_request) :: plan
        a => matrix([blank(2), values_of(rank, 4), blank(2)], 2)
        call gw_redistribute_init(gw_box(a(:, 2:3), [1, 2*rank + 1]), gw_box(a, [1, 2*rank]), &
                                  GW_ANY_TAG, WORLD, plan, period=[0, 2*ranks])
        call gw_run(plan)
        call gw_release(plan)
        call check_holds(a, [1000*left + [3, 4], values_of(rank, 4), 1000*right + [1, 2]])
    end subroutine

    subroutine gather()
        integer, target, asynchronous :: row(1, 3)
        real(8), target, asynchronous :: one(1)
        integer, allocatable, target, asynchronous :: rows(:, :)
        real(8), allocatable, target, asynchronous :: ones(:)
        type(gw_request) :: plan
        integer :: r
        row(1, :) = values_of(rank, 3)
        one = rank
        if (rank == 0) allocate (rows(ranks, 3), ones(ranks))
        call gw_redistribute_init([gw_box(row, [rank + 1, 1]), gw_box(one, int(rank + 1, 8))], &
                                  [gw_box(rows, [1, 1]), gw_box(ones, [1])], 0, WORLD, plan)
        call gw_start(plan)
        call gw_wait(plan)
        call gw_release(plan)
        if (rank /= 0) return
        do r = 0, ranks - 1
            call check(all(rows(r + 1, :) == values_of(r, 3)) .and. ones(r + 1) == r)
        end do
    end subroutine

    subroutine holes()
        integer, target, asynchronous :: own(1), line(2)
        type(gw_box) :: have, want
        type(gw_request) :: plan
        own = rank
        line = -1
        have = gw_box(own, 2*rank + 1)
        if (rank == 0) want = gw_box(line, 2*ranks - 1)
        call gw_redistribute_init(have, want, 0, WORLD, plan, stat, errmsg, period=2*ranks)
        call check_error(GW_ERR_MISMATCH, "no rank has element (2)")
        call gw_redistribute_init(have, want, 0, WORLD, plan, period=2*ranks, allow_holes=.true.)
        call gw_run(plan)
        call gw_release(plan)
        call check(all(line == [merge(ranks - 1, -1, rank == 0), -1]))
    end subroutine

    subroutine bad_boxes()
        integer, target, asynchronous :: a(2, 2)
        type(gw_box) :: good, box, none
        type(gw_request) :: plan
        good = gw_box(a, [1, 2*rank + 1])
        box = good
        if (rank == 0) box = gw_box(a, [1])
        call gw_redistribute_init(box, none, 0, WORLD, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "the array has 2 axes")
        if (rank == 0) then
            box = gw_box(a, [1.0, 1.0], stat, errmsg)
            call check_error(GW_ERR_ARGUMENT, "first must be")
        end if
        call gw_redistribute_init(box, gw_box(), 0, WORLD, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "have(1) comes from a gw_box that failed")
        call gw_redistribute_init(good, [none, none], 0, WORLD, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "want holds 2")
        call gw_redistribute_init(good, none, 0, WORLD, plan, stat, errmsg, period=spread(0, 1, 9))
        call check_error(GW_ERR_ARGUMENT, "period holds 9 elements")
        call check(plan == GW_REQUEST_NULL)
    end subroutine
end module
