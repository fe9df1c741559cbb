module test_plans
    use support
    implicit none
    private
    public :: plan_tests

    integer, parameter :: INNER = 3 ! the cells that a rank has to itself along each split dimension

contains

    subroutine plan_tests()
        call run_in_each_memory("a plan moves reversed sections, matched by tag", folded)
        call run_in_each_memory("a plan is enqueued while its arrays are swapped", swapped)
        call run("a plan takes hundreds of links, or none", many_links)
        call run_in_each_memory("halos fill faces, and corners on request", faces_and_corners)
        call run_in_each_memory("fields differ in width, overlap and further dimensions", fields)
        call run_in_each_memory("a plan takes new arrays without the old ones", repointed)
        call run_in_each_memory("one call fills mapped, staggered and partial halos", one_call)
        call run("a halo keeps the dimensions of extent 1, and whole strings", thin)
        call run("bad links and swaps are refused", bad_plans)
        call run("bad fields are refused", bad_halos)
    end subroutine

    subroutine run_once(plan)
        type(gw_request), intent(inout) :: plan
        call gw_start(plan)
        call gw_wait(plan)
        call gw_release(plan)
    end subroutine

    subroutine folded()
        integer, pointer, contiguous, asynchronous :: a(:, :), b(:, :)
        type(gw_request) :: plan
        a => matrix(values_of(rank, 6), 2)
        b => matrix(blank(6), 2)
        call gw_exchange_init([gw_link(right, send=a(1, 3:1:-1), send_tag=2), &
                               gw_link(right, send=a(2, 1), send_tag=1), &
                               gw_link(left, recv=b(2, :), recv_tag=2), &
                               gw_link(left, recv=gw_view(b(1, 1)), recv_tag=1), &
                               gw_link(rank, a(2, 2), b(1, 2)), &
                               gw_link(GW_PROC_NULL, a(2, 3), b(1, 3))], 0, WORLD, plan)
        call run_once(plan)
        call check_holds(b, [1000*left + 2, 1000*left + 5, 1000*rank + 4, 1000*left + 3, -1, &
                             1000*left + 1])
    end subroutine

    ! Each step passes on what the one before it received.
    subroutine swapped()
        integer, pointer, contiguous, asynchronous :: a(:), b(:), spare(:)
        type(gw_request) :: plan, last
        type(c_ptr) :: stream
        integer :: step
        a => vector(values_of(rank, 3))
        b => vector(blank(3))
        call gw_stream_create(stream)
        call gw_exchange_init([gw_link(right, send=a(::2)), gw_link(left, recv=b(::2))], 0, WORLD, &
                              plan)
        do step = 1, 4
            call gw_enqueue(plan, stream)
            call gw_rebind(plan, [gw_view(a), gw_view(b)], [gw_view(b), gw_view(a)])
            spare => a
            a => b
            b => spare
        end do
        call gw_enqueue(plan, stream, last)
        call gw_release(plan)
        call gw_wait(last)
        call gw_stream_synchronize(stream)
        call check_holds(b, [1, 0, 3] + [1, 0, 1]*1000*modulo(rank - 5, ranks) - [0, 1, 0])
        call gw_stream_destroy(stream)
    end subroutine

    subroutine many_links()
        integer, parameter :: N = 200
        integer, target, asynchronous :: a(N), b(N)
        type(gw_link), allocatable :: links(:, :)
        type(gw_request) :: plan
        integer :: i
        allocate (links(2, N))
        a = values_of(rank, N)
        do i = 1, N
            links(1, i) = gw_link(rank, a(i), b(N + 1 - i))
        end do
        call gw_exchange_init(links(1, :), 0, WORLD, plan)
        call run_once(plan)
        call check(all(b == a(N:1:-1)))
        call gw_exchange_init(links(1, :0), 0, WORLD, plan)
        call run_once(plan)
    end subroutine

    !> All ranks lie along the first axis. Along the others, each is its own neighbour.
    type(gw_comm) function grid_of(periodic)
        logical, intent(in) :: periodic(:)
        integer :: dims(size(periodic))
        dims = 1
        dims(1) = ranks
        call gw_cart_create(WORLD, dims, periodic, .false., grid_of)
    end function

    !> A number that names a cell of the whole periodic box, from its place in this rank's tile.
    pure integer function cell(place)
        integer, intent(in) :: place(3)
        cell = sum(modulo(place + [rank*INNER, 0, 0], INNER*[ranks, 1, 1])*[100, 10, 1])
    end function

    !> A tile with a halo of 1, which is blank except where it lies outside on at most `depth` of
    !> the `axes`, and on no others.
    function tile(axes, depth)
        logical, intent(in) :: axes(3)
        integer, intent(in) :: depth
        integer :: tile((INNER + 2)**3), place(3), i
        logical :: outside(3)
        do i = 1, size(tile)
            place = mod((i - 1)/(INNER + 2)**[0, 1, 2], INNER + 2)
            outside = place < 1 .or. place > INNER
            tile(i) = cell(place)
            if (count(outside) > depth .or. any(outside .and. .not. axes)) tile(i) = -1
        end do
    end function

    subroutine faces_and_corners()
        logical, parameter :: XYZ(3) = .true., XZ(3) = [.true., .false., .true.]
        integer, pointer, contiguous, asynchronous :: u(:, :, :), v(:, :, :)
        type(gw_comm) :: grid
        type(gw_request) :: plan
        grid = grid_of(XYZ)
        u(0:INNER + 1, 0:INNER + 1, 0:INNER + 1) => vector(tile(XYZ, 0))
        v(0:INNER + 1, 0:INNER + 1, 0:INNER + 1) => vector(tile(XYZ, 0))
        call gw_halo_init(gw_field(u, 1), 0, grid, plan)
        call gw_rebind(plan, u, v)
        call run_once(plan)
        call check_holds(u, tile(XYZ, 0))
        call check_holds(v, tile(XYZ, 1))
        call gw_halo_init(gw_field(u, 1_int64), 0, grid, plan, axes=XZ, corners=.true.)
        call run_once(plan)
        call check_holds(u, tile(XZ, 3))
        call gw_halo_init(gw_field(v, [1, 1, 1]), 0, grid, plan, corners=.true.)
        call run_once(plan)
        call check_holds(v, tile(XYZ, 3))
        call gw_release(grid)
    end subroutine

    ! The line of ranks has ends, where the halo is left alone.
    subroutine fields()
        integer, pointer, contiguous, asynchronous :: wide(:, :), staggered(:), species(:, :)
        integer :: w(7, 2), s(6), q(2, 5)
        type(gw_comm) :: grid
        type(gw_request) :: plan
        grid = grid_of([.false.])
        w = reshape(values_of(rank, 14), shape(w))
        s = values_of(rank, 6)
        q = reshape(values_of(rank, 10), shape(q))
        wide => matrix([w], 7)
        staggered => vector(s)
        species => matrix([q], 2)
        call gw_halo_init([gw_field(wide, 2), gw_field(staggered, 1, overlap=3), &
                           gw_field(species(2:2, :), [1], first_dim=2)], 0, grid, plan)
        call run_once(plan)
        if (rank > 0) then
            w(1:2, :) = 1000*left + reshape([4, 5, 11, 12], [2, 2])
            s(1) = 1000*left + 4
            q(2, 1) = 1000*left + 8
        end if
        if (rank < ranks - 1) then
            w(6:7, :) = 1000*right + reshape([3, 4, 10, 11], [2, 2])
            s(6) = 1000*right + 3
            q(2, 5) = 1000*right + 4
        end if
        call check_holds(wide, [w])
        call check_holds(staggered, s)
        call check_holds(species, [q])
        call gw_release(grid)
    end subroutine

    subroutine repointed()
        logical, parameter :: XYZ(3) = .true.
        integer, pointer, contiguous, asynchronous :: u(:, :, :), v(:, :, :), w(:, :, :)
        type(gw_comm) :: grid
        type(gw_request) :: plan
        grid = grid_of(XYZ)
        u(0:INNER + 1, 0:INNER + 1, 0:INNER + 1) => vector(tile(XYZ, 0))
        v(0:INNER + 1, 0:INNER + 1, 0:INNER + 1) => vector(tile(XYZ, 0))
        w(0:INNER + 1, 0:INNER + 1, 0:INNER + 1) => vector(tile(XYZ, 0))
        call gw_halo_init(gw_field(u, 1), 0, grid, plan)
        call gw_rebind(plan, to=v)
        call gw_run(plan)
        call gw_rebind(plan, to=[gw_view(w)])
        call gw_rebind(plan, to=[gw_view(u), gw_view(v)], stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_MISMATCH, "made with 1")
        call run_once(plan)
        call check_holds(u, tile(XYZ, 0))
        call check_holds(v, tile(XYZ, 1))
        call check_holds(w, tile(XYZ, 1))
        call gw_release(grid)
    end subroutine

    ! The ranks lie in a ring along the grid's first axis, which splits the second dimension of q.
    subroutine one_call()
        integer, pointer, contiguous, asynchronous :: staggered(:), species(:, :)
        integer :: s(8), q(2, 7), step
        type(gw_comm) :: grid
        type(gw_field) :: field
        grid = grid_of([.true., .true.])
        do step = 1, 2
            s = values_of(rank, 8)
            q = reshape(values_of(rank, 14), shape(q))
            staggered => vector(s)
            species => matrix([q], 2)
            call gw_halo_update([gw_field(staggered, 2, grid_size=[7, 1]), &
                                 gw_field(species, 2, array_dims=[2, 0], layers=1)], grid)
            s([1, 2, 7, 8]) = [1000*left + [4, 5], 1000*right + [4, 5]]
            q(:, 2) = 1000*left + [9, 10]
            q(:, 6) = 1000*right + [5, 6]
            call check_holds(staggered, s)
            call check_holds(species, [q])
        end do
        field = gw_field(species, 1, stat, errmsg, array_dims=[3, 0])
        call check_error(GW_ERR_ARGUMENT, "array_dims holds 3")
        if (rank > 0) field = gw_field(staggered, 1)
        call gw_halo_update(field, grid, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "fields(1) was never given a value")
        call gw_release(grid)
    end subroutine

    subroutine thin()
        character(len=2), target, asynchronous :: words(1, 4)
        type(gw_comm) :: grid
        type(gw_request) :: plan
        grid = grid_of([.true., .true.])
        words(1, :) = ["..", "ab", "cd", ".."]
        call gw_halo_init(gw_field(words, [0, 1]), 0, grid, plan)
        call run_once(plan)
        call check(all(words(1, :) == ["cd", "ab", "cd", "ab"]))
        call gw_release(grid)
    end subroutine

    subroutine bad_plans()
        integer, target, asynchronous :: a(4), b(4), c(3)
        type(gw_link) :: links(2), square(1, 1)
        type(gw_request) :: plan
        a = 0
        links(1) = gw_link(0, a, b)
        links(2) = gw_link(0, GW_IN_PLACE, b, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "gw_link: send can't be GW_IN_PLACE")
        call gw_exchange_init(links, 0, GW_COMM_SELF, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "links(2) was never given a value")
        call gw_exchange_init(square, 0, GW_COMM_SELF, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "links must be a scalar, or a vector")
        call gw_exchange_init([gw_link(right, send=a), gw_link(left, recv=c)], 0, WORLD, plan, &
                              stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "gw_exchange_init: ")
        call check(plan == GW_REQUEST_NULL)

        call gw_exchange_init(links(1), 0, GW_COMM_SELF, plan)
        call gw_rebind(plan, a, c, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "gw_rebind: ")
        call gw_rebind(plan, [gw_view(a), gw_view(b)], b, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "from holds 2 arrays but to holds 1")
        call gw_release(plan)
    end subroutine

    subroutine bad_halos()
        integer, target, asynchronous :: a(5, 5)
        type(gw_field) :: field
        type(gw_comm) :: grid
        type(gw_request) :: plan
        grid = grid_of([.true., .true.])
        field = gw_field(gw_view(a), 1, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "array must be an array of known shape")
        field = gw_field(a, 1.0, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "width must be")
        field = gw_field(a, 1, stat, errmsg, overlap=[2, 2, 2, 2])
        call check_error(GW_ERR_ARGUMENT, "overlap holds 4 elements")
        field = gw_field(a, 1, stat, errmsg, first_dim=0)
        call check_error(GW_ERR_ARGUMENT, "first_dim is 0")
        call gw_halo_init(field, 0, grid, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "fields(1) was never given a value")
        call gw_halo_init(gw_field(a, 2), 0, grid, plan, stat, errmsg)
        call check_error(GW_ERR_BOUNDS, "too wide")
        call gw_halo_init(gw_field(a, 1), 0, grid, plan, stat, errmsg, axes=[.true.])
        call check_error(GW_ERR_ARGUMENT, "axes holds 1 elements but needs 2")
        call gw_halo_init(gw_field(a, [1]), 0, grid, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "width holds 1 elements, but the grid has 2 axes")
        call gw_halo_init(gw_field(a, 1), 0, WORLD, plan, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "Cartesian")
        call gw_release(grid)
    end subroutine
end module
