! What a transfer waits for, and what waits for it, on the simulated device.
module test_overlap
    use simulator
    use support
    implicit none
    private
    public :: overlap_tests

    integer, parameter :: NONBLOCKING = 1, STARTED = 2, ENQUEUED = 3
    character(len=*), parameter :: NAMES(3) = ["nonblocking", "started    ", "enqueued   "]
    integer :: mode
    logical :: promised

contains

    subroutine overlap_tests(exclusive)
        logical, intent(in) :: exclusive
        promised = exclusive
        call run_simulated("enqueued calls do not block if gw_init was promised all MPI calls", blocks)
        do mode = NONBLOCKING, ENQUEUED
            call run_simulated(trim(NAMES(mode))//" exchange completes beside a busy stream", &
                               busy_neighbour)
            call run_simulated(trim(NAMES(mode))//" exchanges are waited for in reverse", &
                               reverse_waits)
        end do
        call run_simulated("a halo step allocates nothing and leaves the device running", &
                           steady_state)
        if (exclusive) call run_simulated("an enqueued call returns while its stream is busy", &
                                          no_stall)
        if (exclusive) call run_simulated("an any_thread operator is enqueued on a busy stream", &
                                          any_thread)
    end subroutine

    subroutine blocks()
        call check(.not. (gw_enqueue_blocks() .and. promised))
    end subroutine

    !> Begins to send `a` to the right, reversed, and to receive `b` from the left.
    subroutine begin_shift(a, b, tag, stream, request)
        integer, target, asynchronous :: a(:), b(:)
        integer, intent(in) :: tag
        type(c_ptr), intent(in) :: stream
        type(gw_request), intent(out) :: request
        select case (mode)
        case (NONBLOCKING)
            call gw_isendrecv(a(2:1:-1), right, tag, b, left, tag, WORLD, request, stream=stream)
        case (STARTED)
            call gw_sendrecv_init(a(2:1:-1), right, tag, b, left, tag, WORLD, request)
            call gw_start(request, stream=stream)
        case (ENQUEUED)
            call gw_sendrecv_enqueue(a(2:1:-1), right, tag, b, left, tag, WORLD, stream, request)
        end select
    end subroutine

    ! If the call waited for the whole device, this would hang.
    subroutine busy_neighbour()
        integer, pointer, contiguous :: a(:), b(:)
        type(gw_request) :: request
        type(c_ptr) :: busy, idle
        a => vector(values_of(rank, 2))
        b => vector(blank(2))
        call gw_stream_create(busy)
        call gw_stream_create(idle)
        call check(hold(busy) == 0)
        call begin_shift(a, b, 0, idle, request)
        call gw_wait(request)
        call check(release(busy) == 0)
        call check_holds(b, 1000*left + [2, 1])
        call gw_release(request)
        call gw_stream_destroy(busy)
        call gw_stream_destroy(idle)
    end subroutine

    subroutine reverse_waits()
        integer, pointer, contiguous :: fill(:, :), a(:, :), b(:, :)
        type(gw_request) :: requests(3)
        type(c_ptr) :: streams(3)
        integer :: i
        fill => matrix(values_of(rank, 6), 2)
        a => matrix(blank(6), 2)
        b => matrix(blank(6), 2)
        do i = 1, 3
            call gw_stream_create(streams(i))
            call late_copy(streams(i), a(:, i), fill(:, i), 40 - 10*i)
            call begin_shift(a(:, i), b(:, i), i, streams(i), requests(i))
        end do
        do i = 3, 1, -1
            call gw_wait(requests(i))
            call check_holds(b(:, i), 1000*left + [2*i, 2*i - 1])
            call gw_release(requests(i))
            call gw_stream_destroy(streams(i))
        end do
    end subroutine

    subroutine steady_state()
        integer, pointer, contiguous :: u(:, :), next(:, :)
        integer(int64) :: before(3)
        type(gw_comm) :: ring
        type(gw_request) :: plan
        type(c_ptr) :: stream
        integer :: step
        u => matrix(values_of(rank, 6), 3)
        next => matrix(values_of(rank, 6), 3)
        call gw_stream_create(stream)
        call gw_cart_create(WORLD, [ranks], [.true.], .false., ring)
        call gw_halo_init(gw_field(u, 1), 0, ring, plan)
        do step = 0, 2
            if (step == 1) before = costs()
            call gw_rebind(plan, u, next)
            call gw_start(plan, stream=stream)
            call gw_wait(plan)
            call gw_rebind(plan, next, u)
            call gw_enqueue(plan, stream)
            call gw_stream_synchronize(stream)
        end do
        call check(all(costs() - before == [0, 0, 8]))
        call check_holds(u, 1000*[left, rank, right, left, rank, right] + [2, 2, 2, 5, 5, 5])
        call gw_release(plan)
        call gw_release(ring)
        call gw_stream_destroy(stream)
    end subroutine

    function costs()
        integer(int64) :: costs(3)
        costs(1) = counter("allocations")
        costs(2) = counter("device_syncs")
        costs(3) = counter("launches")
    end function

    subroutine no_stall()
        integer, pointer, contiguous :: a(:), b(:), seen(:)
        integer(int64) :: waits
        type(c_ptr) :: stream
        a => vector(values_of(rank, 2))
        b => vector(blank(2))
        seen => vector(blank(2))
        call gw_stream_create(stream)
        call check(hold(stream) == 0)
        waits = counter("host_waits")
        call gw_sendrecv_enqueue(a, right, 0, b, left, 0, WORLD, stream)
        call check(counter("host_waits") == waits)
        call late_copy(stream, seen, b, 0)
        call check(release(stream) == 0)
        call gw_stream_synchronize(stream)
        call check_holds(seen, values_of(left, 2))
        call gw_stream_destroy(stream)
    end subroutine

    subroutine add(in, inout)
        integer, intent(in) :: in
        integer, intent(inout) :: inout
        inout = in + inout
    end subroutine

    subroutine any_thread()
        integer, pointer, contiguous :: a(:)
        type(c_ptr) :: stream
        type(gw_op) :: op
        a => vector([1, 2])
        call gw_op_create(add, a, op, any_thread=.true.)
        call gw_stream_create(stream)
        call check(hold(stream) == 0)
        call gw_allreduce_enqueue(GW_IN_PLACE, a, op, WORLD, stream)
        call check(release(stream) == 0)
        call gw_stream_synchronize(stream)
        call check_holds(a, ranks*[1, 2])
        call gw_stream_destroy(stream)
        call gw_release(op)
    end subroutine
end module
