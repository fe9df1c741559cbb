! The 8-byte calls and a halo step from Fortran, against mpi_f08. workers.py describes the arguments and the output.
program small
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use gangway
    use mpi_f08
    implicit none

    integer, parameter :: min_rounds = 6, max_rounds = 2000, field_count = 3
    character(*), parameter :: sides(2) = ['gangway', 'mpi_f08']
    real(real64) :: send(1), recv(1), budget
    character(64) :: row
    integer :: rank, peer, argument, calls

    ! Square fields of n by n that are split across their fastest axis, which is periodic.
    integer :: n
    real(real64), allocatable, target, asynchronous :: fields(:, :, :), outbox(:, :), inbox(:, :)
    type(gw_request) :: plan

    call MPI_Init()
    call gw_init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    peer = 1 - rank
    send = rank + 1
    call get_command_argument(1, row)
    read (row, *) budget
    do argument = 2, command_argument_count()
        call get_command_argument(argument, row)
        if (index(row, 'fortran/halo-step/') == 1) then
            call measure_halo_step()
        else
            n = 0
            calls = 2000
            call measure()
        end if
    end do
    call MPI_Finalize()

contains

    subroutine run(side, times)
        integer, intent(in) :: side, times
        integer :: i

        if (n > 0) then
            do i = 1, times
                if (side == 1) call gw_run(plan)
                if (side == 2) call step_by_hand(fields, outbox, inbox)
            end do
            return
        end if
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

    ! Both faces in one pass, which c/halo-step finds to be the fastest way.
    subroutine step_by_hand(a, out, in)
        real(real64), intent(inout) :: a(n, n, field_count)
        real(real64), intent(out), asynchronous :: out(2:n - 1, field_count, 2), in(2:n - 1, field_count, 2)
        type(MPI_Request) :: requests(4)
        integer :: face, field, y

        do face = 1, 2
            call MPI_Irecv(in(2, 1, face), size(inbox, 1), MPI_DOUBLE_PRECISION, peer, face, &
                           MPI_COMM_WORLD, requests(face))
        end do
        do field = 1, field_count
            do y = 2, n - 1
                out(y, field, 1) = a(2, y, field)
                out(y, field, 2) = a(n - 1, y, field)
            end do
        end do
        do face = 1, 2
            call MPI_Isend(out(2, 1, face), size(outbox, 1), MPI_DOUBLE_PRECISION, peer, 3 - face, &
                           MPI_COMM_WORLD, requests(2 + face))
        end do
        call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)
        do field = 1, field_count
            do y = 2, n - 1
                a(1, y, field) = in(y, field, 1)
                a(n, y, field) = in(y, field, 2)
            end do
        end do
    end subroutine step_by_hand

    ! A cell holds its place in the whole grid.
    function filled_row(x)
        integer, intent(in) :: x
        real(real64) :: filled_row(2:n - 1, field_count)
        integer :: y, field

        do concurrent(y=2:n - 1, field=1:field_count)
            filled_row(y, field) = field_count*(2*n*y + modulo(rank*(n - 2) + x - 2, 2*(n - 2))) + field
        end do
    end function filled_row

    subroutine measure_halo_step()
        type(gw_comm) :: grid
        integer :: x, field

        read (row(len('fortran/halo-step/') + 1:), *) n
        calls = 30000/n
        allocate (fields(n, n, field_count), outbox(field_count*(n - 2), 2), inbox(field_count*(n - 2), 2))
        fields = -1
        do x = 2, n - 1
            fields(x, 2:n - 1, :) = filled_row(x)
        end do
        call gw_cart_create(GW_COMM_WORLD, [2, 1], [.true., .false.], .false., grid)
        call gw_halo_init([(gw_field(fields(:, :, field), 1), field=1, field_count)], GW_ANY_TAG, grid, plan)
        call measure()
        call gw_release(plan)
        call gw_release(grid)
        deallocate (fields, outbox, inbox)
    end subroutine measure_halo_step

    logical function is_right()
        if (n > 0) then
            is_right = all(fields(1, 2:n - 1, :) == filled_row(1)) .and. &
                       all(fields(n, 2:n - 1, :) == filled_row(n))
        else
            is_right = recv(1) == merge(peer + 1, 3, row == 'fortran/sendrecv')
        end if
    end function is_right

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
        if (n > 0) fields(1:n:n - 1, :, :) = -1
        call MPI_Barrier(MPI_COMM_WORLD)
        start = now()
        call run(side, calls)
        sample = slowest_since(start)/calls
        if (.not. is_right()) error stop trim(row)//': '//sides(side)//' gives a wrong result'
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
