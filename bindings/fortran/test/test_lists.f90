module test_lists
    use support
    implicit none
    private
    public :: list_tests

contains

    subroutine list_tests()
        call run_in_each_memory("a plan adds into repeated indices", add)
        call run_in_each_memory("indices pick along a dimension, from any lower bound", columns)
        call run("links keep their indices, and serve any number of plans", copies)
        call run("equal lists share a copy, and idle ones go once they take much room", idle_copies)
        call run("a link that failed or was never set fails its rank's peers too", unset_link)
        call run("a plan takes pairs for GW_MAXLOC, and no sum of logicals", operators)
        call run("one rank's bad index is named from 1, and fails its peers too", bad_index)
    end subroutine

    subroutine add()
        integer, pointer, contiguous, asynchronous :: a(:)
        integer, pointer, contiguous :: into(:)
        type(gw_request) :: plan
        a => vector(values_of(rank, 4))
        into => vector([2, 0, 4, 0, 2])
        call gw_exchange_init([gw_link(right, send=a, send_indices=int([4, 2, 2], 8)), &
                               gw_link(left, recv=a, recv_indices=into(1:5:2))], &
                              GW_ANY_TAG, WORLD, plan, op=GW_SUM)
        call gw_run(plan)
        call gw_release(plan)
        call check_holds(a, values_of(rank, 4) + [0, 2000*left + 4 + 2, 0, 1000*left + 2])
    end subroutine

    subroutine columns()
        integer, pointer, contiguous, asynchronous :: a(:, :), b(:, :)
        type(gw_request) :: plan
        a => matrix(values_of(rank, 6), 2)
        b => matrix(blank(6), 3)
        call gw_exchange_init([gw_link(right, send=a, send_indices=[2, 0], dim=2, lower=0), &
                               gw_link(left, recv=b, recv_indices=[3, 1], dim=1)], 0, WORLD, plan)
        call gw_start(plan)
        call gw_wait(plan)
        call gw_release(plan)
        call check_holds(b, [1000*left + 6, -1, 1000*left + 5, 1000*left + 2, -1, 1000*left + 1])
    end subroutine

    subroutine copies()
        integer, target, asynchronous :: a(3)
        integer :: work(1), turn
        type(gw_link) :: links(2)
        type(gw_request) :: plan
        work = 1
        links(1) = gw_link(right, send=a, send_indices=work)
        work = 3
        links(2) = gw_link(left, recv=a, recv_indices=work)
        work = 99
        do turn = 1, 2
            a = values_of(rank, 3)
            call gw_exchange_init(links, GW_ANY_TAG, WORLD, plan)
            call gw_run(plan)
            call gw_release(plan)
            call check(all(a == [values_of(rank, 2), 1000*left + 1]))
            call make_plans(20, [2, 2, 2])
        end do
    end subroutine

    subroutine make_plans(count, list)
        integer, intent(in) :: count, list(:)
        integer, target, asynchronous :: a(3)
        type(gw_request) :: plan
        integer :: turn
        do turn = 1, count
            call gw_exchange_init(gw_link(GW_PROC_NULL, send=a, send_indices=list), 0, WORLD, plan)
            call gw_release(plan)
        end do
    end subroutine

    subroutine idle_copies()
        integer, target, asynchronous :: a(3)
        integer, allocatable :: large(:)
        type(gw_link) :: old, unused
        type(gw_request) :: plan
        integer :: turn
        allocate (large(2**20), source=1) ! 17 of these take more than 64 MiB
        old = gw_link(GW_PROC_NULL, send=a, send_indices=[3, 1, 3])
        do turn = 1, 17
            unused = gw_link(GW_PROC_NULL, send=a, send_indices=large)
        end do
        call make_plans(17, [1])
        call gw_exchange_init(old, 0, WORLD, plan)
        call gw_release(plan)
        do turn = 1, 17
            large(turn) = 2
            unused = gw_link(GW_PROC_NULL, send=a, send_indices=large)
        end do
        call make_plans(17, [1])
        call gw_exchange_init(unused, 0, WORLD, plan)
        call gw_release(plan)
        call gw_exchange_init(old, 0, WORLD, plan, stat, errmsg)
        call check_error(GW_ERR_STATE, "call gw_link again")
    end subroutine

    subroutine unset_link()
        integer, target, asynchronous :: a(3)
        type(gw_link) :: links(3)
        type(gw_request) :: plan
        links(1) = gw_link(right, send=a, send_indices=[1], dim=merge(2, 1, rank == 0), stat=stat)
        links(2) = gw_link(left, recv=a(3:3))
        if (rank > 0) links(3) = gw_link(GW_PROC_NULL)
        call gw_exchange_init(links, 0, WORLD, plan, stat, errmsg)
        if (rank == 0) then
            call check_error(GW_ERR_ARGUMENT, "links(1) was never given a value")
        else if (left == 0 .or. right == 0) then
            call check_error(GW_ERR_ARGUMENT, "rank 0 could not make its part")
        else
            call gw_release(plan)
        end if
    end subroutine

    subroutine operators()
        real(8), target, asynchronous :: best(2, 2)
        logical, target, asynchronous :: flags(2)
        type(gw_request) :: plan
        best = reshape([real(8) :: 9, rank, 1, rank], [2, 2])
        call gw_exchange_init([gw_link(right, send=best, send_indices=[1], dim=2), &
                               gw_link(left, recv=best(:, 2))], 0, WORLD, plan, op=GW_MAXLOC)
        call gw_run(plan)
        call gw_release(plan)
        call check(all(reshape(best, [4]) == [9, rank, 9, left]))
        call gw_exchange_init(gw_link(rank, flags, flags), 0, WORLD, plan, stat, errmsg, op=GW_SUM)
        call check_error(GW_ERR_MISMATCH, "for logicals")
    end subroutine

    subroutine bad_index()
        integer, target, asynchronous :: a(3)
        type(gw_request) :: plan
        call gw_exchange_init([gw_link(right, send=a, send_indices=[1, merge(0, 2, rank == 0)]), &
                               gw_link(left, recv=a(1:2))], 0, WORLD, plan, stat, errmsg)
        if (rank == 0) then
            call check_error(GW_ERR_BOUNDS, "index 0 (the 2nd of the 1st link's send) is outside")
        else if (left == 0 .or. right == 0) then
            call check_error(GW_ERR_BOUNDS, "rank 0 could not make its part of the plan: index 0")
        else
            call gw_release(plan)
        end if
    end subroutine
end module
