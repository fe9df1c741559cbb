module test_errors
    use support
    implicit none
    private
    public :: error_tests

contains

    subroutine error_tests()
        call run("the library's errors come back through stat and errmsg", library_errors)
        call run("success sets stat and leaves errmsg alone", success)
        call run("a bare c_ptr is refused as a buffer", bare_pointer)
        call run("a bad count is refused", bad_counts)
        call run("a buffer that describes no elements is refused", bad_buffers)
        call run("a bad view of a c_ptr is refused", bad_views)
        call run("what is no communicator or stream is refused", bad_handles)
        call run("arrays of arguments must be long enough", short_lists)
        call run("operators must fit the Fortran type", bad_operators)
        call run("gw_copy and gw_allocate check their arrays", bad_helpers)
        call run("a component as a list gives the right result or an error", component_lists)
        call run("gw_wtime counts seconds", clock)
    end subroutine

    ! gfortran 12 passes the address of `peers` itself, and flang a copy.
    subroutine component_lists()
        type :: peer
            integer :: before = 5, size = 0
            type(gw_request) :: request
        end type
        type(peer), allocatable :: peers(:)
        type(gw_request) :: table(2, 2)
        integer :: n, dims(3)
        do n = 1, 2
            allocate (peers(n))
            call gw_dims_create(1, peers%size, stat, errmsg)
            if (stat /= GW_OK) call check_error(GW_ERR_UNSUPPORTED, "dims is a component")
            call check(all(peers(:)%before == 5))
            call gw_waitall(peers(:)%request, stat=stat, errmsg=errmsg)
            if (stat /= GW_OK) call check_error(GW_ERR_UNSUPPORTED, "requests is a component")
            deallocate (peers)
            ! Other sections are copied, however short.
            dims = 0
            call gw_dims_create(1, dims(1:2*n - 1:2))
            call check(all(dims == [1, 0, n - 1]))
            call gw_waitall(table(1, :n))
            call pass_on(table(1, :n))
        end do
    end subroutine

    subroutine pass_on(requests)
        type(gw_request) :: requests(:)
        call gw_waitall(requests)
    end subroutine

    subroutine clock()
        integer(int64) :: first, now, rate
        real(8) :: started, elapsed
        started = gw_wtime()
        call system_clock(first, rate)
        now = first
        do while (now - first < rate/20)
            call system_clock(now)
        end do
        elapsed = gw_wtime() - started
        call check(elapsed > 0.04 .and. elapsed < 40)
    end subroutine

    subroutine library_errors()
        integer :: a(4), b(3)
        character(len=10) :: short
        a = 1
        b = -1
        call gw_allreduce(a, b, GW_SUM, WORLD, stat, errmsg)
        call check(gw_error_message() == errmsg)
        call check_error(GW_ERR_MISMATCH, "gw_allreduce: ")
        call gw_allreduce(a(1:3), a(2:4), GW_SUM, WORLD, stat, errmsg)
        call check_error(GW_ERR_OVERLAP, "overlap")
        call gw_send(a, ranks, 0, WORLD, stat, short)
        call check(stat == GW_ERR_RANK .and. index(short, "gw_send: ") == 1)
        call gw_gather(1, a, 0, GW_COMM_NULL, stat, errmsg)
        call check_error(GW_ERR_HANDLE, "gw_gather: ")
        call gw_sendrecv(a, right, 0, b(:2), left, 0, WORLD, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_TRUNCATED, "gw_sendrecv: ")
        call check(b(3) == -1)
        call gw_configure("route", "scenic", stat, errmsg)
        call check_error(GW_ERR_SETTING, "scenic")
        call check(len(gw_query("no.such.fact", stat, errmsg)) == 0)
        call check(stat /= GW_OK .and. index(errmsg, "no.such.fact") > 0)
    end subroutine

    subroutine success()
        stat = -1
        errmsg = "as it was"
        call gw_barrier(WORLD, stat, errmsg)
        call check_error(GW_OK, "as it was")
    end subroutine

    subroutine bare_pointer()
        type :: pair
            integer :: a, b
        end type
        type(pair) :: same_size
        type(c_ptr) :: p
        p = bytes_of(64)
        call gw_bcast(p, 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "buffer is a type(c_ptr)")
        call gw_send(c_null_ptr, right, 0, WORLD, stat, errmsg, count=8)
        call check_error(GW_ERR_ARGUMENT, "gw_view(pointer, type, shape)")
        same_size = pair(rank, 5)
        call gw_bcast(same_size, 0, WORLD)
        call check(same_size%a == 0)
    end subroutine

    subroutine bad_counts()
        integer :: a(4, 3)
        a = 0
        call gw_bcast(a, 0, WORLD, stat, errmsg, count=13)
        call check_error(GW_ERR_BOUNDS, "buffer holds 12 elements but the call needs 13")
        call gw_bcast(a, 0, WORLD, stat, errmsg, count=-1)
        call check_error(GW_ERR_ARGUMENT, "count is -1")
        call gw_bcast(a, 0, WORLD, stat, errmsg, count=2.0)
        call check_error(GW_ERR_ARGUMENT, "count must be a scalar integer")
        call gw_bcast(a(2:3, :), 0, WORLD, stat, errmsg, count=3)
        call check_error(GW_ERR_ARGUMENT, "not a section")
        call gw_bcast(a(1, 1), 0, WORLD, stat, errmsg, count=huge(1_int64))
        call check_error(GW_ERR_ARGUMENT, "larger than any memory")
        call assumed_size(a)
        call check_error(GW_ERR_ARGUMENT, "pass count=")
    end subroutine

    subroutine assumed_size(a)
        integer :: a(*)
        call gw_bcast(a, 0, WORLD, stat, errmsg)
    end subroutine

    subroutine bad_buffers()
        type(gw_view) :: views(2)
        integer(int8), allocatable :: a(:, :, :, :, :, :, :, :, :)
        call gw_bcast(views(1), 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "never given a value")
        call gw_bcast(views, 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "array of gw_view")
        call gw_allreduce(1, GW_IN_PLACE, GW_SUM, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "recv can't be GW_IN_PLACE")
        call gw_gather(1, root=0, comm=GW_COMM_SELF, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_ARGUMENT, "recv is absent")
        allocate (a(3, 3, 3, 3, 3, 3, 3, 3, 3))
        call gw_bcast(a(:2, :2, :2, :2, :2, :2, :2, :2, :2), 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_UNSUPPORTED, "more than 8 dimensions")
    end subroutine

    subroutine bad_views()
        type(gw_view) :: view
        type(c_ptr) :: p
        p = bytes_of(96)
        view = gw_view(p, GW_I32, [6, 4], stat, errmsg, last=[6, 5])
        call check_error(GW_ERR_BOUNDS, "dimension 2 runs from 1 to 4")
        call gw_bcast(view, 0, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "buffer is absent")
        view = gw_view(p, GW_I32, [6, 4], stat, errmsg, step=[1, 0])
        call check_error(GW_ERR_ARGUMENT, "step(2) is 0")
        view = gw_view(p, GW_I32, [6, 4], stat, errmsg, first=[1])
        call check_error(GW_ERR_ARGUMENT, "first holds 1 elements but needs 2")
        view = gw_view(p, 99_int64, [6, 4], stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "99")
        view = gw_view(c_null_ptr, GW_I32, [6, 4], stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "null")
    end subroutine

    subroutine bad_handles()
        integer :: narrow
        call gw_barrier(1.0, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "comm is not a communicator")
        call gw_barrier(GW_SUM, stat, errmsg)
        call check_error(GW_ERR_HANDLE, "gw_barrier: ")
        call gw_barrier(WORLD, stat, errmsg, stream=1)
        call check_error(GW_ERR_ARGUMENT, "stream must be")
        call gw_barrier(WORLD, stat, errmsg, stream=WORLD)
        call check_error(GW_ERR_ARGUMENT, "stream must be")
        call gw_stream_create(narrow, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "integer(c_intptr_t)")
    end subroutine

    subroutine short_lists()
        type(gw_request) :: requests(2)
        type(gw_envelope) :: envelopes(1)
        type(gw_view) :: views(ranks + 1)
        type(gw_comm) :: cart
        integer :: a(ranks), counts(ranks)
        counts = 1
        call gw_allgatherv(1, a, counts(2:), comm=WORLD, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_ARGUMENT, "counts holds")
        call gw_allgatherv(1, a, real(counts), comm=WORLD, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_ARGUMENT, "counts must be a vector of integers")
        call gw_alltoallw(views, views, WORLD, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "one for each")
        call gw_waitall(requests, envelopes, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "envelopes holds 1 elements but needs 2")
        call gw_cart_create(WORLD, [ranks, 1], [.true.], .false., cart, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "periodic holds 1")
        call gw_cart_create(WORLD, [ranks], [1], .false., cart, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "periodic must be a logical")
        call gw_cart_get(WORLD, a, stat=stat, errmsg=errmsg)
        call check(stat /= GW_OK .and. index(errmsg, "Cartesian") > 0)
    end subroutine

    subroutine bad_operators()
        logical :: flag
        character(len=4) :: text
        call gw_allreduce(.true., flag, GW_SUM, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "for logicals")
        call gw_allreduce("text", text, GW_MAX, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "gw_allreduce: ")
    end subroutine

    subroutine bad_helpers()
        integer :: a(4)
        real, pointer :: p(:, :) => null()
        call gw_copy(a(::2), [1, 2], stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "to is not contiguous")
        call gw_copy(a, [1, 2], stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "to holds 4 elements but from holds 2")
        call gw_copy(a(1), 1.0, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "same type")
        call gw_allocate(p, [3], stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "rank 2")
        call gw_allocate(p, [huge(1_int64), 4_int64], stat, errmsg)
        call check_error(GW_ERR_NO_MEMORY, "larger than any memory")
        call gw_deallocate(p, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "not associated")
    end subroutine
end module
