module test_communicators
    use support
    implicit none
    private
    public :: communicator_tests

    ! As the MPI standard defines it, for compilers that have no mpi_f08 module at hand.
    type, bind(c) :: MPI_Comm
        integer(c_int) :: MPI_VAL
    end type

contains

    subroutine communicator_tests()
        call run("communicators are duplicated, split and compared", derived)
        call run("MPI's handles convert both ways and stand for a communicator", handles)
        call run("a Cartesian grid takes and gives logicals", cartesian)
    end subroutine

    subroutine derived()
        type(gw_comm) :: comm
        integer :: n
        call gw_comm_dup(WORLD, comm)
        call gw_comm_compare(WORLD, comm, n)
        call check(n == GW_CONGRUENT .and. comm /= WORLD)
        call gw_release(comm)
        call check(comm == GW_COMM_NULL)
        call gw_comm_split(WORLD, merge(GW_UNDEFINED, 1, rank == 0), -rank, comm)
        call check((comm == GW_COMM_NULL) .eqv. (rank == 0))
        if (rank /= 0) call gw_comm_rank(comm, n)
        if (rank /= 0) call check(n == ranks - 1 - rank)
        call gw_release(comm)
        call gw_comm_split_node(WORLD, 0, comm)
        call gw_comm_size(comm, n)
        call check(n == ranks)
        call gw_release(comm)
    end subroutine

    subroutine handles()
        type(gw_comm) :: comm
        type(MPI_Comm) :: typed
        integer :: plain, n
        call gw_comm_to_fortran(WORLD, plain)
        call gw_comm_to_fortran(WORLD, typed)
        call check(typed%MPI_VAL == plain)
        if (gw_query("mpi.family") == "abi") then ! which fixes MPI_COMM_WORLD and MPI_COMM_SELF
            call gw_comm_compare(MPI_Comm(258), GW_COMM_SELF, n)
            call check(plain == 257 .and. n == GW_IDENT)
        end if
        call gw_comm_compare(plain, typed, n)
        call check(n == GW_IDENT)
        if (rank == 0) call gw_allreduce(1, n, GW_SUM, typed)
        if (rank /= 0) call gw_allreduce(1, n, GW_SUM, WORLD)
        call check(n == ranks)
        call gw_comm_from_fortran(typed, GW_ADOPT_DUPLICATE, comm)
        call gw_comm_compare(comm, plain, n)
        call check(n == GW_CONGRUENT)
        call gw_release(comm)
    end subroutine

    subroutine cartesian()
        type(gw_comm) :: cart, line
        integer :: dims(2), coords(2), n, source, dest
        logical :: periodic(2)
        dims = [0, 2]
        call gw_dims_create(6, dims)
        call check(all(dims == [3, 2]))
        call gw_cart_create(WORLD, [ranks, 1], [.true., .false.], .false., cart)
        call gw_cart_axes(cart, n)
        call check(n == 2)
        call gw_cart_get(cart, dims, periodic, coords)
        call check(all(dims == [ranks, 1]) .and. all(coords == [rank, 0]))
        call check(periodic(1) .and. .not. periodic(2))
        call gw_cart_coords(cart, right, coords(2:1:-1))
        call check(all(coords == [0, right]))
        call gw_cart_get(cart, coords=coords)
        call gw_cart_rank(cart, coords - [1, 0], n)
        call check(n == left)
        call gw_cart_shift(cart, 0, 1, source, dest)
        call check(source == left .and. dest == right)
        call gw_cart_shift(cart, 1, 1, source, dest)
        call check(source == GW_PROC_NULL .and. dest == GW_PROC_NULL)
        call gw_cart_sub(cart, [.false., .true.], line)
        call gw_comm_size(line, n)
        call check(n == 1)
        call gw_release(line)
        call gw_release(cart)
    end subroutine
end module
