module test_devices
    use simulator
    use support
    implicit none
    private
    public :: device_tests

contains

    subroutine device_tests()
        call run("gw_allocate gives a device array with the bounds asked for", allocation)
        call run("facts, settings and routes come back as text", facts)
        call run_simulated("a gather waits for a late fill, however the stream is given", late_fill)
        call run_simulated("a receive waits for a late reader", late_reader)
        call run_simulated("a call that names its stream leaves the others running", other_streams)
    end subroutine

    subroutine allocation()
        complex(real32), pointer :: a(:, :, :) => null()
        logical(c_bool), pointer :: none(:) => null()
        integer(int64), pointer :: scalar => null()
        type(c_ptr) :: address
        integer :: found, device, current, devices, local
        call gw_device_count(devices)
        call gw_device_current(current)
        call gw_local_rank(local)
        call check(local == rank .and. current == mod(rank, devices))
        call gw_allocate(a, [2, 3, 4], lower=[0, -1, 1])
        call check(all(lbound(a) == [0, -1, 1]) .and. all(ubound(a) == [1, 1, 4]))
        call check(is_contiguous(a))
        call gw_memory_query(a(1, :, 4), found, device)
        call check(found == GW_MEMORY_DEVICE .and. device == current)
        address = c_loc(a)
        call gw_memory_query(address, found, device)
        call check(found == GW_MEMORY_DEVICE)
        call gw_deallocate(a)
        call gw_allocate(none, 0)
        call check(.not. associated(a) .and. size(none) == 0)
        call gw_deallocate(none)
        call gw_allocate(scalar, [integer ::], memory=GW_MEMORY_PINNED)
        scalar = 1
        call gw_allreduce(GW_IN_PLACE, scalar, GW_SUM, WORLD)
        call check(scalar == ranks)
        call gw_deallocate(scalar, memory=GW_MEMORY_PINNED)
    end subroutine

    subroutine facts()
        character(len=:), allocatable :: text
        integer :: a(4), b(2), send, recv, n
        call check(gw_version() == 10000*GW_VERSION_MAJOR + 100*GW_VERSION_MINOR + GW_VERSION_PATCH)
        call gw_state(n)
        call check(n == GW_STATE_RUNNING)
        call gw_thread_level(n)
        call check(n >= GW_THREAD_SERIALIZED)
        text = gw_query("mpi.family  ")
        call check(text//"|" == "openmpi|" .or. text//"|" == "mpich|" .or. text//"|" == "abi|")
        call check(gw_status_name(GW_ERR_BOUNDS) == "GW_ERR_BOUNDS")
        a = 0
        call gw_configure("route", "packed")
        call gw_sendrecv(a(:2), right, 0, b, left, 0, WORLD)
        call gw_route_last(send, recv)
        call check(send == GW_ROUTE_PACKED .and. recv == GW_ROUTE_PACKED)
        call gw_configure("route", "auto")
        call gw_sendrecv(a(::2), right, 0, b, left, 0, WORLD)
        call gw_route_last(send, recv)
        call check(gw_route_name(send)//" "//gw_route_name(recv) == "packed direct")
        call gw_configure("route")
        call gw_scratch_trim()
    end subroutine

    subroutine late_fill()
        integer, pointer, contiguous :: a(:), b(:), fill(:)
        type(c_ptr) :: stream
        integer :: form, r
        call gw_stream_create(stream)
        do form = 1, 5
            a => vector(blank(2))
            b => vector(blank(2*ranks))
            fill => vector([rank + 1, rank + 1])
            call late_copy(merge(stream, c_null_ptr, form <= 3), a, fill, 20)
            if (form == 1) call gw_gather(a, b, 0, WORLD, stream=stream)
            if (form == 2) call gw_gather(a, b, 0, WORLD, stream=transfer(stream, 0_c_intptr_t))
            if (form == 3) call gw_gather(a, b, 0, WORLD)
            if (form == 4) call gw_gather(a, b, 0, WORLD, stream=c_null_ptr)
            if (form == 5) call gw_gather(a, b, 0, WORLD, stream=0)
            if (rank == 0) call check_holds(b, [(r, r, r=1, ranks)])
        end do
        call gw_stream_destroy(stream)
    end subroutine

    subroutine late_reader()
        integer, pointer, contiguous :: a(:), seen(:)
        integer(c_intptr_t) :: stream
        a => vector([1, 2])
        seen => vector(blank(2))
        call gw_stream_create(stream)
        call late_copy(transfer(stream, c_null_ptr), seen, a, 20)
        call gw_sendrecv([3, 4], right, 0, a, left, 0, WORLD, stream=stream)
        call gw_stream_synchronize(stream)
        call check_holds(seen, [1, 2])
        call check_holds(a, [3, 4])
        call gw_stream_destroy(stream)
    end subroutine

    ! If a call waited for the whole device, this would hang.
    subroutine other_streams()
        integer, pointer, contiguous :: a(:)
        type(c_ptr) :: busy, idle
        a => vector(values_of(rank, 3))
        call gw_stream_create(busy)
        call gw_stream_create(idle)
        call check(hold(busy) == 0)
        call gw_sendrecv(a(1), right, 0, a(2), left, 0, WORLD, stream=idle)
        call gw_sendrecv(a(1), left, 0, a(3), right, 0, WORLD, stream=GW_STREAM_NONE)
        call gw_barrier(WORLD, stream=idle)
        call check(release(busy) == 0)
        call check_holds(a, 1000*[rank, left, right] + 1)
        call gw_stream_destroy(busy)
        call gw_stream_destroy(idle)
    end subroutine
end module
