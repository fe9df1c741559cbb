! A program that passes device memory to MPI, through `use mpi` or, with F08 defined, mpi_f08.
program unported
    use, intrinsic :: iso_c_binding
#ifdef F08
    use mpi_f08
#define HANDLE(kind) type(kind)
#else
    use mpi
#define HANDLE(kind) integer
#endif
    implicit none
    interface
        integer(c_int32_t) function gw_malloc(memory, bytes, address) bind(c)
            import
            integer(c_int32_t), value :: memory
            integer(c_int64_t), value :: bytes
            type(c_ptr) :: address
        end function
        integer(c_int32_t) function gw_copy(to, from, bytes, stream) bind(c)
            import
            type(c_ptr), value :: to, from, stream
            integer(c_int64_t), value :: bytes
        end function
    end interface
    integer, parameter :: n = 6, device_memory = 4
    integer(c_int64_t), parameter :: bytes = 8 * n * n
    real(8), pointer, contiguous :: a(:, :)
    real(8), target :: mine(n, n), seen(n, n)
    real(8) :: theirs(n, n), expected(n, n)
    type(c_ptr) :: address
    HANDLE(MPI_Request) :: requests(2)
    HANDLE(MPI_Datatype) :: row
    integer :: rank, peer, e, i, which, tests = 0
    logical :: done

    call MPI_Init(e)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
    peer = 1 - rank
    if (gw_malloc(device_memory, bytes, address) /= 0) error stop "no device memory"
    call c_f_pointer(address, a, [n, n])
    mine = reshape([(100 * rank + i, i = 1, n * n)], [n, n])
    theirs = mine + 100 * (peer - rank)
    call MPI_Type_vector(n, 1, n, MPI_DOUBLE_PRECISION, row, e)
    call MPI_Type_commit(row, e)

    call reset()
    call MPI_Sendrecv(a(1, 2), n, MPI_DOUBLE_PRECISION, peer, 0, a(1, 1), n, MPI_DOUBLE_PRECISION, &
                      peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, e)
    expected(:, 1) = theirs(:, 2)
    call report("a column is swapped")

    call reset()
    call MPI_Irecv(a(1, 1), 1, row, peer, 0, MPI_COMM_WORLD, requests(1), e)
    call MPI_Isend(a(2, 1), 1, row, peer, 0, MPI_COMM_WORLD, requests(2), e)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
    expected(1, :) = theirs(2, :)
    call report("a row is swapped by requests")

    call reset()
    call MPI_Recv_init(a(3, 1), 1, row, peer, 0, MPI_COMM_WORLD, requests(1), e)
    call MPI_Send_init(a(4, 1), 1, row, peer, 0, MPI_COMM_WORLD, requests(2), e)
    call MPI_Startall(2, requests, e)
    do i = 1, 2
        call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE, e)
    end do
    call MPI_Request_free(requests(1), e)
    call MPI_Request_free(requests(2), e)
    expected(3, :) = theirs(4, :)
    call report("and by persistent ones")

    call reset()
    call MPI_Allreduce(MPI_IN_PLACE, a, n * n, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, e)
    expected = mine + theirs
    call report("a sum in place")

    call reset()
    call MPI_Ibcast(a(5, 1), 1, row, 1, MPI_COMM_WORLD, requests(1), e)
    done = .false.
    do while (.not. done)
        call MPI_Test(requests(1), done, MPI_STATUS_IGNORE, e)
    end do
    if (rank == 0) expected(5, :) = theirs(5, :)
    call report("a nonblocking broadcast is tested")

    if (rank == 0) print "(a, i0)", "1..", tests
    call MPI_Type_free(row, e)
    call MPI_Finalize(e)
contains
    subroutine reset()
        if (gw_copy(address, c_loc(mine), bytes, c_null_ptr) /= 0) error stop "can't upload"
        expected = mine
    end subroutine

    subroutine report(name)
        character(*), intent(in) :: name
        logical :: right
        if (gw_copy(c_loc(seen), address, bytes, c_null_ptr) /= 0) error stop "can't download"
        right = all(nint(seen) == nint(expected))
        call MPI_Allreduce(MPI_IN_PLACE, right, 1, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD, e)
        if (rank == 0) print "(a)", trim(merge("ok    ", "not ok", right)) // " " // name
        tests = tests + 1
    end subroutine
end program
