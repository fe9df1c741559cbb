! Heat spreads from a spiral of hot spots across a plate whose edges are kept cold.
! Each rank keeps one tile of the plate on its GPU; the kernels are in kernels.hip.
!
!     mpiexec -n 4 heat2d OUTPUT_PREFIX
program heat2d
    use, intrinsic :: iso_c_binding, only: c_double, c_int, c_loc, c_ptr
    use, intrinsic :: iso_fortran_env, only: int64
    use gangway
    implicit none

    interface
        subroutine launch_diffuse(next, field, nx, ny, stream) bind(c)
            import
            type(c_ptr), value :: next, field, stream
            integer(c_int), value :: nx, ny
        end subroutine

        subroutine launch_column_peaks(peaks, field, nx, ny, stream) bind(c)
            import
            type(c_ptr), value :: peaks, field, stream
            integer(c_int), value :: nx, ny
        end subroutine
    end interface

    integer, parameter :: CELLS(2) = [256, 192], STEPS = 100
    real(c_double), pointer, asynchronous, dimension(:, :) :: u => null(), next => null(), spare
    type(gw_comm) :: grid
    type(c_ptr) :: stream
    character(len=4096) :: prefix
    integer :: rank, ranks, dims(2), lo(2), hi(2), n(2), west, east, south, north, step

    if (command_argument_count() /= 1) error stop "usage: heat2d OUTPUT_PREFIX"
    call get_command_argument(1, prefix)

    call gw_device_select(GW_DEVICE_AUTO)
    call gw_init()
    call gw_stream_create(stream)

    call gw_comm_size(GW_COMM_WORLD, ranks)
    dims = 0
    call gw_dims_create(ranks, dims)
    if (any(dims > CELLS)) error stop "heat2d: too many ranks for the plate"
    call gw_cart_create(GW_COMM_WORLD, dims, [.false., .false.], .false., grid)
    call gw_comm_rank(grid, rank)
    call gw_cart_shift(grid, 0, 1, west, east)
    call gw_cart_shift(grid, 1, 1, south, north)
    call tile_of(rank, lo, hi)
    n = hi - lo + 1
    if (rank == 0) then
        print "(2a)", "device: ", gw_query("device.name")
        print "(2a)", "MPI: ", gw_query("mpi.library")
        print "(2a)", "transport: ", transport()
        print "(5(a, i0))", "cells: ", CELLS(1), " x ", CELLS(2), ", ranks: ", dims(1), " x ", &
            dims(2), ", steps: ", STEPS
    end if

    ! A tile has the plate's own indices, and one cell of halo all round.
    call gw_allocate(u, n + 2, lower=lo - 1)
    call gw_allocate(next, n + 2, lower=lo - 1)
    call gw_copy(u, first_tile())
    call gw_copy(next, u)

    do step = 1, STEPS
        ! Each call waits for the kernel on `stream`, and packs a row on the device.
        call gw_sendrecv(u(hi(1), lo(2):hi(2)), east, 0, u(lo(1) - 1, lo(2):hi(2)), west, 0, &
                         grid, stream=stream)
        if (step == 1) call show_route("row halo (strided)")
        call gw_sendrecv(u(lo(1), lo(2):hi(2)), west, 1, u(hi(1) + 1, lo(2):hi(2)), east, 1, &
                         grid, stream=stream)
        call gw_sendrecv(u(:, hi(2)), north, 2, u(:, lo(2) - 1), south, 2, grid, stream=stream)
        if (step == 1) call show_route("column halo")
        if (step == 1 .and. rank == 0) print "(2a)", "reason: ", gw_query("route.p2p.device")
        call gw_sendrecv(u(:, lo(2)), south, 3, u(:, hi(2) + 1), north, 3, grid, stream=stream)

        call launch_diffuse(c_loc(next), c_loc(u), n(1), n(2), stream)
        spare => u
        u => next
        next => spare
    end do
    call show_peak()
    call write_plate(trim(prefix)//".f64")

    call gw_deallocate(u)
    call gw_deallocate(next)
    call gw_stream_destroy(stream)
    call gw_release(grid)
    call gw_finalize()

contains

    subroutine tile_of(owner, first, last)
        integer, intent(in) :: owner
        integer, intent(out) :: first(2), last(2)
        integer :: coords(2)
        call gw_cart_coords(grid, owner, coords)
        first = coords*CELLS/dims + 1
        last = (coords + 1)*CELLS/dims
    end subroutine

    ! Discs, set out like the seeds of a sunflower.
    function first_tile() result(tile)
        real(c_double) :: tile(lo(1) - 1:hi(1) + 1, lo(2) - 1:hi(2) + 1)
        real, parameter :: GOLDEN_ANGLE = 2.399963
        integer :: disc, centre(2), i, j
        tile = 0
        do disc = 1, 40
            centre = CELLS/2 + nint(sqrt(disc/40.0)*0.43*CELLS* &
                                    [cos(disc*GOLDEN_ANGLE), sin(disc*GOLDEN_ANGLE)])
            do concurrent(i=lo(1):hi(1), j=lo(2):hi(2), sum(([i, j] - centre)**2) < 90)
                tile(i, j) = 100 - 1.5_c_double*disc
            end do
        end do
    end function

    function transport() result(name)
        character(len=:), allocatable :: name
        name = gw_query("mpi.transport")
        if (name == "ucx") name = "ucx ("//gw_query("ucx.devices")//")"
    end function

    subroutine show_route(what)
        character(len=*), intent(in) :: what
        integer :: send, recv
        call gw_route_last(send, recv)
        if (rank == 0) print "(4a)", "route of the ", what, ": ", gw_route_name(send)
    end subroutine

    subroutine show_peak()
        real(c_double), pointer :: peaks(:) => null() ! the hottest cell of each column
        real(c_double) :: on_host(CELLS(2))
        on_host = 0
        call gw_allocate(peaks, CELLS(2))
        call gw_copy(peaks, on_host)
        call launch_column_peaks(c_loc(peaks(lo(2))), c_loc(u), n(1), n(2), stream)
        call gw_allreduce(GW_IN_PLACE, peaks, GW_MAX, grid, stream=stream)
        call show_route("allreduce")
        call gw_copy(on_host, peaks)
        if (rank == 0) print "(a, f0.6)", "peak temperature: ", maxval(on_host)
        call gw_deallocate(peaks)
    end subroutine

    ! Tiles go from device sections straight into sections of a host array.
    subroutine write_plate(path)
        character(len=*), intent(in) :: path
        real(c_double), allocatable :: plate(:, :)
        type(gw_request) :: request
        integer :: owner, first(2), last(2), unit
        call gw_isend(u(lo(1):hi(1), lo(2):hi(2)), 0, 4, grid, request, stream=stream)
        if (rank == 0) then
            allocate (plate(CELLS(1), CELLS(2)))
            do owner = 0, ranks - 1
                call tile_of(owner, first, last)
                call gw_recv(plate(first(1):last(1), first(2):last(2)), owner, 4, grid)
            end do
            open (newunit=unit, file=path, access="stream", status="replace")
            write (unit) int(CELLS, int64), plate
            close (unit)
        end if
        call gw_wait(request)
    end subroutine
end program
