! A wave fades by diffusion in a periodic box. Each rank keeps one tile on its GPU, and exchanges
! its edge while the GPU computes its interior. The kernel is in kernels.hip.
!
!     mpiexec -n 8 diffusion3d
program diffusion3d
    use, intrinsic :: iso_c_binding, only: c_double, c_int, c_loc, c_ptr
    use, intrinsic :: iso_fortran_env, only: int32, int64
    use gangway
    implicit none

    interface
        subroutine launch_diffuse3d(next, field, n, rate, part, stream) bind(c)
            import
            type(c_ptr), value :: next, field, stream
            integer(c_int), intent(in) :: n(3)
            real(c_double), value :: rate
            integer(c_int), value :: part
        end subroutine
    end interface

    integer, parameter :: CELLS(3) = [40, 34, 27], STEPS = 50, EDGE = 0, INTERIOR = 1
    real(c_double), parameter :: RATE = 0.125, WAVENUMBER(3) = 2*acos(-1.0_c_double)/CELLS
    real(c_double), pointer, asynchronous, dimension(:, :, :) :: u => null(), next => null(), spare
    type(gw_comm) :: grid
    type(gw_request) :: halo
    type(c_ptr) :: stream
    integer :: rank, ranks, dims(3), coords(3), lo(3), hi(3), n(3), step

    call gw_device_select(GW_DEVICE_AUTO)
    call gw_init(exclusive=.true.) ! no other MPI calls, so a thread may move the messages
    call gw_stream_create(stream)

    call gw_comm_size(GW_COMM_WORLD, ranks)
    dims = 0
    call gw_dims_create(ranks, dims)
    if (any(dims > CELLS)) error stop "diffusion3d: too many ranks for the box"
    call gw_cart_create(GW_COMM_WORLD, dims, [.true., .true., .true.], .false., grid)
    call gw_comm_rank(grid, rank)
    call gw_cart_get(grid, coords=coords)
    lo = coords*CELLS/dims + 1
    hi = (coords + 1)*CELLS/dims
    n = hi - lo + 1

    call gw_allocate(u, n + 2, lower=lo - 1)
    call gw_allocate(next, n + 2, lower=lo - 1)
    call gw_copy(u, wave(lo - 1, hi + 1))
    call gw_halo_init(gw_field(u, width=1), 0, grid, halo)

    do step = 1, STEPS
        call gw_rebind(halo, from=u, to=next)
        call launch_diffuse3d(c_loc(next), c_loc(u), n, RATE, EDGE, stream)
        call gw_start(halo, stream=stream) ! runs after the edge, and beside the interior
        call launch_diffuse3d(c_loc(next), c_loc(u), n, RATE, INTERIOR, stream)
        call gw_wait(halo)
        spare => u
        u => next
        next => spare
    end do
    call show_result()

    call gw_release(halo)
    call gw_deallocate(u)
    call gw_deallocate(next)
    call gw_stream_destroy(stream)
    call gw_release(grid)
    call gw_finalize()

contains

    function wave(first, last)
        integer, intent(in) :: first(3), last(3)
        real(c_double) :: wave(first(1):last(1), first(2):last(2), first(3):last(3))
        integer :: i, j, k
        do concurrent(i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
            wave(i, j, k) = sin(sum(WAVENUMBER*[i, j, k]))
        end do
    end function

    ! Each step scales the wave by a known factor. The checksum is the same on any number of ranks.
    subroutine show_result()
        real(c_double), parameter :: FACTOR = 1 - 2*RATE*sum(1 - cos(WAVENUMBER))
        real(c_double), allocatable :: tile(:, :, :)
        real(c_double) :: error
        integer(int64) :: checksum
        allocate (tile(0:n(1) + 1, 0:n(2) + 1, 0:n(3) + 1))
        call gw_copy(tile, u, stream=stream)
        tile = tile(1:n(1), 1:n(2), 1:n(3))
        error = maxval(abs(tile - FACTOR**STEPS*wave(lo, hi)))
        checksum = sum(int(transfer(tile, [0_int32]), int64))
        call gw_allreduce(GW_IN_PLACE, error, GW_MAX, grid)
        call gw_allreduce(GW_IN_PLACE, checksum, GW_SUM, grid)
        if (rank /= 0) return
        print "(2a)", "device: ", gw_query("device.name")
        print "(a, i0, 2(' x ', i0))", "ranks: ", dims
        print "(a, es8.2, /, a, i0)", "largest error: ", error, "checksum: ", checksum
    end subroutine
end program
