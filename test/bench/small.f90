! The 8-byte calls from Fortran, against mpi_f08. workers.py describes the arguments and the output.
program small
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use gangway
    use mpi_f08
    implicit none

    integer, parameter :: min_rounds = 6, max_rounds = 2000, calls = 2000
    character(*), parameter :: sides(2) = ['gangway', 'mpi_f08']
    real(real64) :: send(1), recv(1), budget
    character(64) :: row
    integer :: rank, peer, argument

    call MPI_Init()
    call gw_init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    peer = 1 - rank
    send = rank + 1
    call get_command_argument(1, row)
    read (row, *) budget
    do argument = 2, command_argument_count()
        call get_command_argument(argument, row)
        call measure()
    end do
    call MPI_Finalize()

contains

    subroutine run(side, times)
        integer, intent(in) :: side, times
        integer :: i

        select case (trim(row)//' '//sides(side))
        case ('fortran/sendrecv gangway')
            do i = 1, times
                call gw_sendrecv(send, peer, 0, recv, peer, 0, GW_COMM_WORLD)
            end do
        case ('fortran/sendrecv mpi_f08')
            do i = 1, times
                call MPI_Sendrecv(send, 1, MPI_DOUBLE_PRECISION, peer, 0, recv, 1, &
                                  MPI_DOUBLE_PRECISION, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
            end do
        case ('fortran/allreduce gangway')
            do i = 1, times
                call gw_allreduce(send, recv, GW_SUM, GW_COMM_WORLD)
            end do
        case ('fortran/allreduce mpi_f08')
            do i = 1, times
                call MPI_Allreduce(send, recv, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
            end do
        case default
            error stop 'there is no row '//trim(row)
        end select
    end subroutine run

    real(real64) function now()
        integer(int64) :: ticks, rate

        call system_clock(ticks, rate)
        now = real(ticks, real64)/real(rate, real64)
    end function now

    real(real64) function slowest_since(start)
        real(real64), intent(in) :: start
        real(real64) :: mine

        mine = now() - start
        call MPI_Allreduce(mine, slowest_since, 1, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD)
    end function slowest_since

    real(real64) function sample(side)
        integer, intent(in) :: side
        real(real64) :: start

        call run(side, 1)
        recv = -1
        call MPI_Barrier(MPI_COMM_WORLD)
        start = now()
        call run(side, calls)
        sample = slowest_since(start)/calls
        if (recv(1) /= merge(peer + 1, 3, row == 'fortran/sendrecv')) &
            error stop trim(row)//': '//sides(side)//' gives a wrong result'
    end function sample

    subroutine measure()
        real(real64) :: seconds(max_rounds, 2), start
        integer :: rounds, side

        call run(1, calls)
        call run(2, calls)
        start = now()
        do rounds = 2, max_rounds, 2
            seconds(rounds - 1, 1) = sample(1)
            seconds(rounds - 1, 2) = sample(2)
            seconds(rounds, 2) = sample(2)
            seconds(rounds, 1) = sample(1)
            if (slowest_since(start) > budget .and. rounds >= min_rounds) exit
        end do
        if (rank /= 0) return
        do side = 1, 2
            print '(a, *(es12.5))', 'time '//trim(row)//' '//sides(side), &
                seconds(:min(rounds, max_rounds), side)
        end do
    end subroutine measure
end program small
