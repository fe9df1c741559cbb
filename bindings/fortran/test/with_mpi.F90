! A program that starts and stops MPI itself, built once with `use mpi` and once with mpi_f08.
! With an argument, it makes a mistake whose `ierror` it ignores, and which must end the job.
#ifdef USE_mpi_f08
#define MPI_MODULE mpi_f08
#define HANDLE(kind) type(kind)
#else
#define MPI_MODULE mpi
#define HANDLE(kind) integer
#endif

module handlers
    use MPI_MODULE
    implicit none
    integer :: calls = 0, latest_class = 0
contains
    subroutine count_error(comm, code)
        HANDLE(MPI_Comm) :: comm
        integer :: code, ierror
        if (comm /= MPI_COMM_NULL) calls = calls + 1
        call MPI_Error_class(code, latest_class, ierror)
    end subroutine
end module

program with_mpi
    use handlers
    use support
    implicit none
    HANDLE(MPI_Comm) :: reversed, handle
    type(gw_comm) :: comm
    integer, pointer, contiguous :: a(:)
    integer :: ierror, n, b(2)
    type(gw_request) :: request
    character(len=16) :: mistake

    call get_command_argument(1, mistake)
    call MPI_Init(ierror)
    if (mistake == "no-init") call gw_barrier(MPI_COMM_WORLD, ierror)
    if (mistake /= "no-init") call start()
    if (mistake == "ierror") call gw_send(b, 99, 0, MPI_COMM_WORLD, ierror)
    if (mistake /= "") then
        print "(a)", "still running"
        stop
    end if
    memory = GW_MEMORY_DEVICE

    call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, ierror)
    a => vector(values_of(rank, 3))
    call gw_bcast(a(::2), 0, reversed, ierror)
    call check_holds(a, 1000*[ranks - 1, rank, ranks - 1] + [1, 2, 3])
    call report("MPI's communicator is passed straight to a collective")

    a => vector(values_of(rank, 3))
    call gw_isend(a(::2), right, 5, MPI_COMM_WORLD, request, stream=GW_STREAM_NONE)
    call gw_wait(request)
    call MPI_Recv(b, 2, MPI_INTEGER, left, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call check(all(b == 1000*left + [1, 3]))
    call report("MPI_Recv matches a send from a device section")

    call gw_comm_from_fortran(reversed, GW_ADOPT_DUPLICATE, comm)
    call MPI_Comm_free(reversed, ierror)
    call gw_comm_to_fortran(comm, handle)
    call MPI_Comm_rank(handle, n, ierror)
    call check(n == ranks - 1 - rank)
    call gw_release(comm)
    call report("communicators convert both ways")

    ! MPI gives the new communicator the handle of the one that was just freed.
    call MPI_Comm_split(MPI_COMM_WORLD, rank, 0, handle, ierror)
    call gw_allreduce(1, n, GW_SUM, handle)
    call check(n == 1)
    call MPI_Comm_free(handle, ierror)
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN, ierror)
    call gw_barrier(MPI_COMM_NULL, stat, errmsg)
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL, ierror)
    call check(stat /= GW_OK)
    call report("a freed communicator is forgotten")

    call in_place()
    call report("MPI_IN_PLACE works in every mode, and through an old wrapper")
    call operators()
    call report("MPI's operators give what they give in MPI")
    call edges()
    call report("MPI_PROC_NULL leaves the edges alone")
    call wildcards()
    call report("MPI's wildcards match, and its other constants mean the same")
    call error_handlers()
    call report("an MPI communicator's handler hears of failures, also at a wait")

    call finish()
    call MPI_Finalize(ierror)

contains

    subroutine in_place()
        integer, target, asynchronous :: k, each(ranks)
        real(8) :: x(2)
        integer :: r, total
        total = sum([(r + 5, r=0, ranks - 1)])
        k = rank + 5
        call gw_allreduce(MPI_IN_PLACE, k, GW_SUM, WORLD)
        call check(k == total)
        call gw_iallreduce(MPI_IN_PLACE, k, MPI_SUM, MPI_COMM_WORLD, request)
        call gw_wait(request)
        call gw_allreduce_enqueue(MPI_IN_PLACE, k, MPI_SUM, MPI_COMM_WORLD, 0, request)
        call gw_wait(request)
        call gw_allreduce_init(MPI_IN_PLACE, k, MPI_SUM, MPI_COMM_WORLD, request)
        call gw_run(request)
        call gw_release(request)
        call check(k == total*ranks**3)

        each = -1
        each(rank + 1) = rank
        call gw_allgather(MPI_IN_PLACE, each, WORLD)
        call check(all(each == [(r, r=0, ranks - 1)]))
        if (rank == 0) call gw_scatter(each, MPI_IN_PLACE, 0, WORLD)
        if (rank /= 0) call gw_scatter(each, k, 0, WORLD)
        call check(rank == 0 .or. k == rank)
        each = each + 10*rank
        call gw_alltoall(MPI_IN_PLACE, each, WORLD)
        call check(all(each == [(10*r + rank, r=0, ranks - 1)]))
        x = rank + 5
        call old_wrapper(MPI_IN_PLACE, x)
        call check(all(x == total))

        call gw_send(MPI_IN_PLACE, right, 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "IN_PLACE")
        call gw_bcast(MPI_BOTTOM, 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "MPI_BOTTOM")
    end subroutine

    subroutine operators()
        HANDLE(MPI_Op) :: ops(12)
        ! MPI gets only integers, since MPICH's `use mpi` lets a file pass just one type.
        integer :: i, mine(3), ours(3), theirs(4)
        logical :: flags(3), our_flags(3)
        real(8) :: pair(2), our_pair(2)
        ops = [MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX, MPI_BAND, MPI_BOR, MPI_BXOR, &
               MPI_LAND, MPI_LOR, MPI_LXOR, MPI_MINLOC, MPI_MAXLOC]
        mine = [6, 3, -5] + 3*rank
        flags = [.true., rank == 0, rank < 2]
        pair = [mod(rank, 2), -rank]
        do i = 1, 7
            call gw_allreduce(mine, ours, ops(i), MPI_COMM_WORLD)
            call MPI_Allreduce(mine, theirs, 3, MPI_INTEGER, ops(i), MPI_COMM_WORLD, ierror)
            call check(all(ours == theirs(:3)))
        end do
        do i = 8, 10
            call gw_allreduce(flags, our_flags, ops(i), MPI_COMM_WORLD)
            call MPI_Allreduce(transfer(flags, mine), theirs, 3, MPI_LOGICAL, ops(i), &
                               MPI_COMM_WORLD, ierror)
            call check(all(our_flags .eqv. transfer(theirs(:3), flags)))
        end do
        do i = 11, 12
            call gw_allreduce(pair, our_pair, ops(i), MPI_COMM_WORLD, count=1)
            call MPI_Allreduce(transfer(pair, mine), theirs, 1, MPI_2DOUBLE_PRECISION, ops(i), &
                               MPI_COMM_WORLD, ierror)
            call check(all(our_pair == transfer(theirs, pair)))
        end do
        call gw_allreduce(mine, ours, MPI_REPLACE, WORLD, stat, errmsg)
        call check_error(GW_ERR_HANDLE, "gw_op_create")
    end subroutine

    subroutine edges()
        HANDLE(MPI_Comm) :: line
        integer, target, asynchronous :: u(3)
        integer :: before, after, expected(3)
        type(gw_envelope) :: envelope
        call MPI_Cart_create(MPI_COMM_WORLD, 1, [ranks], [.false.], .false., line, ierror)
        call MPI_Cart_shift(line, 0, 1, before, after, ierror)
        expected = [rank - 1, rank, merge(-1, rank + 1, rank == ranks - 1)]
        u = [-1, rank, -1]
        call gw_sendrecv(u(2), after, 0, u(1), before, 0, line, envelope)
        call check(envelope%source == merge(GW_PROC_NULL, rank - 1, rank == 0))
        call gw_irecv(u(3), after, 1, line, request)
        call gw_send(u(2), before, 1, line)
        call gw_wait(request, envelope)
        call check(envelope%source == merge(GW_PROC_NULL, rank + 1, rank == ranks - 1))
        call check(all(u == expected))
        u = [-1, rank, -1]
        call gw_exchange_init([gw_link(before, u(2), u(1)), gw_link(after, u(2), u(3))], &
                              MPI_ANY_TAG, line, request)
        call gw_run(request)
        call gw_release(request)
        call check(all(u == expected))
        call MPI_Comm_free(line, ierror)
    end subroutine

    subroutine wildcards()
        integer, target, asynchronous :: mine
        type(gw_envelope) :: envelope
        mine = rank
        call gw_isend(mine, right, 9, WORLD, request)
        call gw_probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, envelope)
        call check(envelope%source == left .and. envelope%tag == 9)
        call gw_recv(n, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD)
        call gw_wait(request)
        call check(n == left)
        call gw_send(n, MPI_ANY_SOURCE, 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_RANK, "gw_send: ")
        call gw_comm_split(WORLD, MPI_UNDEFINED, 0, comm)
        call check(comm == GW_COMM_NULL .and. GW_UNDEFINED == MPI_UNDEFINED)
        call gw_thread_level(n)
        call MPI_Query_thread(mine, ierror)
        call check(n == mine .and. GW_THREAD_MULTIPLE == MPI_THREAD_MULTIPLE)
#ifdef USE_mpi
        call gw_allreduce(1, n, int(MPI_SUM, int64), int(MPI_COMM_WORLD, int64))
        call check(n == ranks)
#endif
    end subroutine

    !> The latest call has failed with `status`, and the handler has been called `times` for it.
    subroutine check_heard(status, times)
        integer, intent(in) :: status, times
        call check(stat == status .and. calls == times)
        if (times > 0) call check(latest_class == merge(MPI_ERR_RANK, MPI_ERR_TRUNCATE, &
                                                        status == GW_ERR_RANK))
        calls = 0
    end subroutine

    subroutine error_handlers()
        HANDLE(MPI_Errhandler) :: counter
        integer, target, asynchronous :: short(2)
        type(gw_request) :: requests(2)
        type(gw_message) :: message
        integer :: way, indices(2)
        call MPI_Comm_dup(MPI_COMM_WORLD, handle, ierror)
        call MPI_Comm_create_errhandler(count_error, counter, ierror)
        call MPI_Comm_set_errhandler(handle, counter, ierror)
        call gw_comm_from_fortran(handle, GW_ADOPT_SHARE, comm)
        call gw_send(b, 99, 0, handle, stat)
        call check_heard(GW_ERR_RANK, 1)
        call gw_send(b, 99, 0, comm, stat)
        call check_heard(GW_ERR_RANK, 0)
        call gw_send(b, 99, 0, WORLD, stat)
        call check_heard(GW_ERR_RANK, 0)

        b = 1
        do way = 1, 6
            call gw_send(b, right, way, comm)
            select case (way)
            case (1)
                call gw_irecv(short(1), left, way, handle, request)
                call gw_wait(request, stat=stat)
            case (2)
                call gw_recv_init(short(1), left, way, handle, request)
                call gw_run(request, stat=stat)
                call gw_release(request)
            case (3)
                call gw_mprobe(left, way, handle, message)
                call gw_imrecv(short(1), message, requests(2), stat)
                if (stat == GW_OK) call gw_waitany(requests, n, stat=stat)
            case (4) ! the fatal handler of the request that succeeds has no say
                call gw_irecv(short(2), MPI_PROC_NULL, 0, MPI_COMM_WORLD, requests(1))
                call gw_irecv(short(1), left, way, handle, requests(2))
                call gw_waitall(requests, stat=stat)
            case (5)
                call gw_irecv(short(1), left, way, handle, requests(2))
                call gw_waitsome(requests, n, indices, stat=stat)
            case (6)
                call gw_irecv(short(2), MPI_PROC_NULL, 0, MPI_COMM_WORLD, requests(1))
                call gw_irecv(short(1), left, way, comm, requests(2))
                call gw_waitall(requests, stat=stat)
            end select
            call check_heard(GW_ERR_TRUNCATED, merge(0, 1, way == 6))
        end do
        call gw_release(comm)
        call MPI_Errhandler_free(counter, ierror)
        call MPI_Comm_free(handle, ierror)
    end subroutine

    subroutine old_wrapper(send, recv)
        type(*), dimension(..), target :: send
        real(8) :: recv(2)
        real(8), pointer :: as_reals(:)
        type(c_ptr) :: address
        address = c_loc(send)
        call c_f_pointer(address, as_reals, [2])
        call gw_allreduce(as_reals, recv, MPI_SUM, MPI_COMM_WORLD, count=2)
    end subroutine
end program
