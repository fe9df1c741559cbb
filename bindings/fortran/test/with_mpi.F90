! A program that starts and stops MPI itself, built once with `use mpi` and once with mpi_f08.
program with_mpi
#ifdef USE_mpi_f08
    use mpi_f08
#define COMMUNICATOR type(MPI_Comm)
#else
    use mpi
#define COMMUNICATOR integer
#endif
    use support
    implicit none
    COMMUNICATOR :: reversed, handle
    type(gw_comm) :: comm
    integer, pointer, contiguous :: a(:)
    integer :: ierror, n, b(2)
    type(gw_request) :: request

    call MPI_Init(ierror)
    call start()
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
    call gw_barrier(MPI_COMM_NULL, stat, errmsg)
    call check(stat /= GW_OK)
    call report("a freed communicator is forgotten")

    call finish()
    call MPI_Finalize(ierror)
end program
