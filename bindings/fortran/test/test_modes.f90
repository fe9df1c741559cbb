! Every operation in the modes that have a request.
module test_modes
    use support
    implicit none
    private
    public :: mode_tests

    integer, parameter :: NONBLOCKING = 1, PERSISTENT = 2, ENQUEUED = 3
    character(len=*), parameter :: NAMES(3) = ["nonblocking", "persistent ", "enqueued   "]
    integer :: mode
    type(gw_request) :: request
    type(c_ptr) :: stream
    ! Every other element of `a` is sent, and every other element of `b` is received.
    integer, pointer, contiguous, asynchronous :: a(:), b(:)

contains

    subroutine mode_tests()
        call gw_stream_create(stream)
        do mode = NONBLOCKING, ENQUEUED
            call run_in_each_memory(trim(NAMES(mode))//" sends and receives", messages)
            call run_in_each_memory(trim(NAMES(mode))//" collectives with a root", rooted)
            call run_in_each_memory(trim(NAMES(mode))//" collectives among all", among_all)
            call run_in_each_memory(trim(NAMES(mode))//" reductions", reductions)
            call run_in_each_memory(trim(NAMES(mode))//" allreduce of one real", one_real)
        end do
        call run_in_each_memory("persistent requests start together, again and again", restart)
        call run("a mode's errors name the call and leave a null request", bad_calls)
        call run("a failed enqueued call is reported later", late_failure)
        call gw_stream_destroy(stream)
    end subroutine

    subroutine complete()
        if (mode == PERSISTENT) call gw_start(request, stream=stream)
        if (mode /= ENQUEUED) call gw_wait(request)
        if (mode == ENQUEUED) call gw_stream_synchronize(stream)
        call check((request /= GW_REQUEST_NULL) .eqv. mode == PERSISTENT)
        call gw_release(request)
    end subroutine

    !> Makes a(::2) hold values_of(rank, sent), and room for `received` elements in b(::2).
    subroutine prepare(sent, received)
        integer, intent(in) :: sent, received
        a => vector(spaced(values_of(rank, sent)))
        b => vector(blank(2*received))
    end subroutine

    pure function spaced(values)
        integer, intent(in) :: values(:)
        integer :: spaced(2*size(values))
        spaced = -1
        spaced(::2) = values
    end function

    subroutine messages()
        type(gw_request) :: other
        call prepare(2, 2)
        call gw_irecv(b(::2), left, 1, WORLD, other)
        if (mode == NONBLOCKING) call gw_isend(a(::2), right, 1, WORLD, request)
        if (mode == PERSISTENT) call gw_send_init(a(::2), right, 1, WORLD, request)
        if (mode == ENQUEUED) call gw_send_enqueue(a(::2), right, 1, WORLD, stream)
        call complete()
        call gw_wait(other)
        call check_holds(b, spaced(values_of(left, 2)))

        call gw_isend(a(::2), left, 2, WORLD, other)
        if (mode == NONBLOCKING) call gw_irecv(b(::2), right, 2, WORLD, request)
        if (mode == PERSISTENT) call gw_recv_init(b(::2), right, 2, WORLD, request)
        if (mode == ENQUEUED) call gw_recv_enqueue(b(::2), right, 2, WORLD, stream)
        call complete()
        call gw_wait(other)
        call check_holds(b, spaced(values_of(right, 2)))

        if (mode == NONBLOCKING) call gw_isendrecv(a, right, 3, b, left, 3, WORLD, request, count=1)
        if (mode == PERSISTENT) &
            call gw_sendrecv_init(a, right, 3, b, left, 3, WORLD, request, count=1)
        if (mode == ENQUEUED) &
            call gw_sendrecv_enqueue(a, right, 3, b, left, 3, WORLD, stream, count=1)
        call complete()
        call check_holds(b, spaced([1000*left + 1, 1000*right + 2]))

        if (mode == NONBLOCKING) call gw_ibarrier(WORLD, request)
        if (mode == PERSISTENT) call gw_barrier_init(WORLD, request)
        if (mode == ENQUEUED) call gw_barrier_enqueue(WORLD, stream)
        call complete()
    end subroutine

    subroutine rooted()
        integer :: ones(ranks), back(ranks), r
        ones = 1
        back = [(ranks - r, r=1, ranks)]
        call prepare(2, 0)
        if (mode == NONBLOCKING) call gw_ibcast(a(::2), 1, WORLD, request)
        if (mode == PERSISTENT) call gw_bcast_init(a(::2), 1, WORLD, request)
        if (mode == ENQUEUED) call gw_bcast_enqueue(a(::2), 1, WORLD, stream)
        call complete()
        call check_holds(a, spaced(values_of(1, 2)))

        call prepare(1, ranks)
        if (mode == NONBLOCKING) call gw_igather(a(1), b(::2), 1, WORLD, request)
        if (mode == PERSISTENT) call gw_gather_init(a(1), b(::2), 1, WORLD, request)
        if (mode == ENQUEUED) call gw_gather_enqueue(a(1), b(::2), 1, WORLD, stream)
        call complete()
        if (rank == 1) call check_holds(b, spaced([(1000*r + 1, r=0, ranks - 1)]))
        if (mode == NONBLOCKING) call gw_igatherv(a(1), b(::2), ones, back, 0, WORLD, request)
        if (mode == PERSISTENT) call gw_gatherv_init(a(1), b(::2), ones, back, 0, WORLD, request)
        if (mode == ENQUEUED) call gw_gatherv_enqueue(a(1), b(::2), ones, back, 0, WORLD, stream)
        call complete()
        if (rank == 0) call check_holds(b, spaced(1000*back + 1))

        call prepare(ranks, 1)
        if (mode == NONBLOCKING) call gw_iscatter(a(::2), b(1), 1, WORLD, request)
        if (mode == PERSISTENT) call gw_scatter_init(a(::2), b(1), 1, WORLD, request)
        if (mode == ENQUEUED) call gw_scatter_enqueue(a(::2), b(1), 1, WORLD, stream)
        call complete()
        call check_holds(b, [1001 + rank, -1])
        if (mode == NONBLOCKING) call gw_iscatterv(a(::2), ones, back, b(1), 0, WORLD, request)
        if (mode == PERSISTENT) call gw_scatterv_init(a(::2), ones, back, b(1), 0, WORLD, request)
        if (mode == ENQUEUED) call gw_scatterv_enqueue(a(::2), ones, back, b(1), 0, WORLD, stream)
        call complete()
        call check_holds(b, [ranks - rank, -1])
    end subroutine

    subroutine among_all()
        type(gw_view) :: sends(ranks), recvs(ranks)
        integer :: ones(ranks), up(ranks), back(ranks), r
        ones = 1
        up = [(r, r=0, ranks - 1)]
        back = ranks - 1 - up
        call prepare(ranks, ranks)
        if (mode == NONBLOCKING) call gw_iallgather(a(1), b(::2), WORLD, request)
        if (mode == PERSISTENT) call gw_allgather_init(a(1), b(::2), WORLD, request)
        if (mode == ENQUEUED) call gw_allgather_enqueue(a(1), b(::2), WORLD, stream)
        call complete()
        call check_holds(b, spaced(1000*up + 1))
        if (mode == NONBLOCKING) call gw_iallgatherv(a(1), b(::2), ones, back, WORLD, request)
        if (mode == PERSISTENT) call gw_allgatherv_init(a(1), b(::2), ones, back, WORLD, request)
        if (mode == ENQUEUED) call gw_allgatherv_enqueue(a(1), b(::2), ones, back, WORLD, stream)
        call complete()
        call check_holds(b, spaced(1000*back + 1))
        if (mode == NONBLOCKING) call gw_ialltoall(a(::2), b(::2), WORLD, request)
        if (mode == PERSISTENT) call gw_alltoall_init(a(::2), b(::2), WORLD, request)
        if (mode == ENQUEUED) call gw_alltoall_enqueue(a(::2), b(::2), WORLD, stream)
        call complete()
        call check_holds(b, spaced(1000*up + rank + 1))
        if (mode == NONBLOCKING) &
            call gw_ialltoallv(a(::2), ones, back, b(::2), ones, up, WORLD, request)
        if (mode == PERSISTENT) &
            call gw_alltoallv_init(a(::2), ones, back, b(::2), ones, up, WORLD, request)
        if (mode == ENQUEUED) &
            call gw_alltoallv_enqueue(a(::2), ones, back, b(::2), ones, up, WORLD, stream)
        call complete()
        call check_holds(b, spaced(1000*up + ranks - rank))

        do r = 1, ranks
            sends(r) = gw_view(a(2*r - 1))
            recvs(r) = gw_view(b(2*back(r) + 1))
        end do
        if (mode == NONBLOCKING) call gw_ialltoallw(sends, recvs, WORLD, request)
        if (mode == PERSISTENT) call gw_alltoallw_init(sends, recvs, WORLD, request)
        if (mode == ENQUEUED) call gw_alltoallw_enqueue(sends, recvs, WORLD, stream)
        call complete()
        call check_holds(b, spaced(1000*back + rank + 1))
    end subroutine

    !> The sum of values_of(r, n) over the first `owners` ranks.
    pure function total(owners, n)
        integer, intent(in) :: owners, n
        integer :: total(n)
        total = owners*values_of(0, n) + 500*owners*(owners - 1)
    end function

    subroutine reductions()
        integer :: ones(ranks)
        ones = 1
        call prepare(2, 2)
        if (mode == NONBLOCKING) call gw_ireduce(a(::2), b(::2), GW_SUM, 1, WORLD, request)
        if (mode == PERSISTENT) call gw_reduce_init(a(::2), b(::2), GW_SUM, 1, WORLD, request)
        if (mode == ENQUEUED) call gw_reduce_enqueue(a(::2), b(::2), GW_SUM, 1, WORLD, stream)
        call complete()
        if (rank == 1) call check_holds(b, spaced(total(ranks, 2)))
        if (mode == NONBLOCKING) call gw_iscan(a(::2), b(::2), GW_SUM, WORLD, request)
        if (mode == PERSISTENT) call gw_scan_init(a(::2), b(::2), GW_SUM, WORLD, request)
        if (mode == ENQUEUED) call gw_scan_enqueue(a(::2), b(::2), GW_SUM, WORLD, stream)
        call complete()
        call check_holds(b, spaced(total(rank + 1, 2)))
        if (mode == NONBLOCKING) call gw_iexscan(a(::2), b(::2), GW_SUM, WORLD, request)
        if (mode == PERSISTENT) call gw_exscan_init(a(::2), b(::2), GW_SUM, WORLD, request)
        if (mode == ENQUEUED) call gw_exscan_enqueue(a(::2), b(::2), GW_SUM, WORLD, stream)
        call complete()
        if (rank > 0) call check_holds(b, spaced(total(rank, 2)))
        if (mode == NONBLOCKING) call gw_iallreduce(GW_IN_PLACE, a(::2), GW_SUM, WORLD, request)
        if (mode == PERSISTENT) call gw_allreduce_init(GW_IN_PLACE, a(::2), GW_SUM, WORLD, request)
        if (mode == ENQUEUED) call gw_allreduce_enqueue(GW_IN_PLACE, a(::2), GW_SUM, WORLD, stream)
        call complete()
        call check_holds(a, spaced(total(ranks, 2)))

        call prepare(ranks, 1)
        if (mode == NONBLOCKING) call gw_ireduce_scatter(a(::2), b(1), ones, GW_SUM, WORLD, request)
        if (mode == PERSISTENT) &
            call gw_reduce_scatter_init(a(::2), b(1), ones, GW_SUM, WORLD, request)
        if (mode == ENQUEUED) &
            call gw_reduce_scatter_enqueue(a(::2), b(1), ones, GW_SUM, WORLD, stream)
        call complete()
        call check_holds(b, [total(ranks, 1) + ranks*rank, -1])
    end subroutine

    ! ROCm-aware Open MPI crashes on this if it is given the device's memory.
    subroutine one_real()
        real(real32), pointer, asynchronous :: x(:)
        real(real32) :: found
        call c_f_pointer(bytes_of(8), x, [2])
        call gw_copy(x, [1.0, 0.0])
        if (mode == NONBLOCKING) call gw_iallreduce(x(1), x(2), GW_SUM, WORLD, request)
        if (mode == PERSISTENT) call gw_allreduce_init(x(1), x(2), GW_SUM, WORLD, request)
        if (mode == ENQUEUED) call gw_allreduce_enqueue(x(1), x(2), GW_SUM, WORLD, stream)
        call complete()
        call gw_copy(found, x(2))
        call check(found == ranks)
    end subroutine

    subroutine restart()
        type(gw_request) :: pair(2)
        type(gw_envelope) :: envelopes(2)
        integer :: step
        call prepare(2, 2)
        call gw_recv_init(b(::2), GW_ANY_SOURCE, 5, WORLD, pair(1))
        call gw_send_init(a(::2), right, 5, WORLD, pair(2))
        do step = 1, 3
            call gw_copy(a, spaced([step, rank]))
            call gw_startall(pair)
            call gw_waitall(pair, envelopes)
            call check(envelopes(1)%source == left)
            call check_holds(b, spaced([step, left]))
        end do
        call gw_copy(a, spaced([4, rank]))
        call gw_start(pair(2))
        call gw_run(pair(1), envelopes(2))
        call gw_wait(pair(2))
        call check(envelopes(2)%source == left .and. envelopes(2)%tag == 5)
        call check_holds(b, spaced([4, left]))
        call gw_release(pair(1))
        call gw_release(pair(2))
    end subroutine

    subroutine bad_calls()
        logical, asynchronous :: flag
        flag = .true.
        call prepare(2, 2)
        request = gw_request(99)
        call gw_ibcast(a, 0, WORLD, request, stat, errmsg, count=5)
        call check_error(GW_ERR_BOUNDS, "gw_ibcast: ")
        call check(request == GW_REQUEST_NULL)
        call gw_allreduce_init(flag, flag, GW_SUM, WORLD, request, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "gw_allreduce_init: ")
        call gw_barrier_enqueue(WORLD, 1, request, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "gw_barrier_enqueue: ")

        call gw_recv_init(b, GW_PROC_NULL, 0, WORLD, request)
        call gw_start(request)
        call gw_start(request, stat, errmsg)
        call check_error(GW_ERR_STATE, "still active")
        call gw_release(request)
        call gw_irecv(b, GW_PROC_NULL, 0, WORLD, request)
        call gw_enqueue(request, stream, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_ARGUMENT, "not persistent")
        call gw_wait(request)
    end subroutine

    subroutine late_failure()
        call prepare(2, 2)
        call gw_sendrecv_enqueue(a, right, 0, b(:3), left, 0, WORLD, stream, request)
        call gw_wait(request, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_TRUNCATED, "gw_wait: ")
        call gw_sendrecv_enqueue(a, right, 0, b(:3), left, 0, WORLD, stream)
        call gw_stream_synchronize(stream, stat, errmsg)
        call check_error(GW_ERR_TRUNCATED, "gw_stream_synchronize: ")
    end subroutine
end module
