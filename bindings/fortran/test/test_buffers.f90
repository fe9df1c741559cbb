! Expected values come from Fortran's own sections of host arrays. Device memory faults when the
! host reads it, so a test that passes there also shows that the compiler made no temporary.
module test_buffers
    use support
    implicit none
    private
    public :: buffer_tests

    type, bind(c) :: particle
        real(c_double) :: x
        integer(c_int) :: id
    end type

contains

    subroutine buffer_tests()
        call run_in_each_memory("a section strided in its first axis is sent", first_axis)
        call run_in_each_memory("negative steps reverse the order", negative_steps)
        call run_in_each_memory("components of a derived type are not copied", components)
        call run_in_each_memory("parts of complex numbers are not copied", complex_parts)
        call run_in_each_memory("a c_ptr is sent whole, and by row", pointers)
        call run_in_each_memory("count takes a first element or an assumed size", counted)
        call run_in_each_memory("empty sections move nothing", empty_sections)
        call run("count cuts a section at a whole column", counted_section)
        call run("absent arguments may be passed on", passed_on)
        call run("an array of rank 10 is sent", high_rank)
        call run("strings travel as characters", strings)
        call run("kinds with no C type travel as bytes", wide_kinds)
    end subroutine

    subroutine first_axis()
        integer, pointer, contiguous, asynchronous :: a(:, :), b(:)
        type(gw_request) :: requests(2)
        integer :: i
        a => matrix(values_of(rank, 60), 20)
        b => vector(blank(30))
        call gw_sendrecv(a(::2, :), right, 0, b, left, 0, WORLD)
        call check_holds(b, [(1000*left + i, i=1, 59, 2)])

        call gw_isend(a(::2, :), left, 0, WORLD, requests(1))
        call gw_irecv(a(2::2, :), right, 0, WORLD, requests(2))
        call gw_waitall(requests)
        call check_holds(a, [(1000*rank + i, 1000*right + i, i=1, 59, 2)])
    end subroutine

    subroutine negative_steps()
        integer, pointer, contiguous :: a(:, :), b(:, :)
        integer :: sent(6, 4), expected(6, 4)
        a => matrix(values_of(rank, 24), 6)
        b => matrix(blank(24), 6)
        call gw_sendrecv(a(5:1:-2, 4:3:-1), right, 0, b(2:4, 4:1:-3), left, 0, WORLD)
        sent = reshape(values_of(left, 24), [6, 4])
        expected = -1
        expected(2:4, 4:1:-3) = sent(5:1:-2, 4:3:-1)
        call check_holds(b, [expected])
    end subroutine

    subroutine components()
        type(particle), pointer, asynchronous :: q(:)
        type(particle) :: host(4)
        type(gw_request) :: request
        integer :: i
        call c_f_pointer(bytes_of(4*storage_size(host)/8), q, [4])
        host = [(particle(rank + 0.5_real64*i, i), i=1, 4)]
        call gw_copy(q, host)
        ! Given a plain q%id, gfortran 12 would move the pointer q itself.
        call gw_irecv(q(:)%id, left, 0, WORLD, request)
        call gw_send(values_of(rank, 4), right, 0, WORLD)
        call gw_wait(request)
        call gw_allreduce(q%x, q%x, GW_MAX, WORLD)
        call gw_bcast(q(3:4), 0, WORLD)
        call gw_copy(host, q)
        call check(all(host%x == [(ranks - 1 + 0.5_real64*i, i=1, 4)]))
        call check(all(host%id == [1000*left + [1, 2], 1000*(ranks - 1) + [3, 4]]))
    end subroutine

    subroutine complex_parts()
        complex(real64), pointer :: z(:)
        complex(real64) :: host(3)
        integer :: i
        call c_f_pointer(bytes_of(48), z, [3])
        host = [(cmplx(10*rank + i, -1, real64), i=1, 3)]
        call gw_copy(z, host)
        call shift_parts(z)
        call gw_copy(host, z)
        call check(all(host == [(cmplx(10*rank + i, 10*left + i, real64), i=1, 3)]))
        call gw_sendrecv(z(:)%im, left, 0, z(3:1:-1)%im, right, 0, WORLD, stat=stat)
        call check(stat == GW_ERR_OVERLAP)
        call gw_sendrecv(z(:)%im, left, 0, z(3:1:-1)%re, right, 0, WORLD)
        call gw_copy(host, z)
        call check(all(host == [(cmplx(10*rank + 4 - i, 10*left + i, real64), i=1, 3)]))
    end subroutine

    subroutine shift_parts(z)
        complex(real64) :: z(:)
        call gw_sendrecv(z%re, right, 0, z%im, left, 0, WORLD)
    end subroutine

    subroutine pointers()
        type(c_ptr) :: p
        real(real64) :: whole(24), row(4)
        integer :: i
        p = bytes_of(24*8)
        whole = [(i, i=1, 24)]
        call gw_copy(gw_view(p, GW_F64, 24), whole)
        whole = 0
        call gw_sendrecv(gw_view(p, GW_F64, [6, 4]), right, 0, whole, left, 0, WORLD)
        call check(all(whole == [(i, i=1, 24)]))
        call shift(gw_view(p, GW_F64, [6, 4], first=[2, 1], last=[2, 4]), gw_view(row))
        call check(all(row == [2, 8, 14, 20]))
        call shift(gw_view(p, GW_F64, int([6, 4], int64), first=[6, 2], last=[2, 4], &
                           step=[-3, 2]), gw_view(row))
        call check(all(row == [12, 9, 24, 21]))
        call shift(gw_view(p, gw_opaque(16), 12, first=2, step=10), &
                   gw_view(p, gw_opaque(16), 12, first=3, last=4))
        call gw_copy(whole, gw_view(p, GW_F64, 24))
        call check(all(whole(4:9) == [4, 3, 4, 23, 24, 9]))
    end subroutine

    subroutine counted()
        integer, pointer, contiguous :: a(:, :), b(:)
        a => matrix(values_of(rank, 12), 4)
        b => vector(blank(6))
        call gw_sendrecv(a(3, 1), right, 0, b(2), left, 0, WORLD, count=3, recv_count=5_int64)
        call check_holds(b, [-1, 1000*left + [3, 4, 5], -1, -1])
        call assumed_size(a, b)
        call check_holds(b, [values_of(left, 5), -1])
    end subroutine

    subroutine assumed_size(a, b)
        integer :: a(4, *), b(*)
        call gw_sendrecv(a, right, 0, b, left, 0, WORLD, count=5)
    end subroutine

    subroutine empty_sections()
        integer, pointer, contiguous :: a(:, :), b(:)
        type(gw_envelope) :: envelope
        type(gw_request) :: request
        a => matrix(values_of(rank, 12), 4)
        b => vector(blank(2))
        call gw_sendrecv(a(2:0, :), right, 0, b, left, 0, WORLD, envelope)
        call check(envelope%bytes == 0 .and. envelope%source == left)
        call gw_isend(a(:, 3:2), right, 0, WORLD, request)
        call gw_recv(b(2:1), left, 0, WORLD)
        call gw_wait(request)
        call gw_allreduce([integer ::], b(2:-5), GW_SUM, WORLD)
        call shift(gw_view(c_loc(a), GW_I32, [4, 3], first=[1, 4]), gw_view(b))
        call check_holds(b, blank(2))
    end subroutine

    subroutine counted_section()
        integer :: a(4, 3), b(5)
        a = reshape(values_of(rank, 12), [4, 3])
        b = -1
        call gw_sendrecv(a(2:3, :), right, 0, b, left, 0, WORLD, count=4)
        call check(all(b == [1000*left + [2, 3, 6, 7], -1]))
    end subroutine

    subroutine passed_on()
        integer :: a(3)
        a = values_of(rank, 3)
        call wrapper(a, c_null_ptr, 1)
        call check(all(a == [1, 1000*rank + [2, 3]]))
        call wrapper(a)
        call check(all(a == [1, 2, 3]))
    end subroutine

    subroutine wrapper(a, stream, count)
        integer :: a(:)
        type(c_ptr), intent(in), optional :: stream
        integer, intent(in), optional :: count
        call gw_bcast(a, 0, WORLD, stream=stream, count=count)
    end subroutine

    subroutine high_rank()
        integer :: a(3, 2, 2, 2, 2, 2, 2, 2, 2, 2), b(1024)
        a = reshape(values_of(rank, size(a)), shape(a))
        call gw_sendrecv(a(2:3, :, :, :, :, :, :, :, :, :), right, 0, b, left, 0, WORLD)
        call check(all(b - 1000*(left - rank) == [a(2:3, :, :, :, :, :, :, :, :, :)]))
    end subroutine

    subroutine strings()
        character(len=8) :: text
        character(len=3) :: words(3)
        type(gw_envelope) :: envelope
        text = "........"
        call gw_sendrecv("hello", right, 0, text, left, 0, WORLD, envelope)
        call check(text == "hello..." .and. envelope%bytes == 5)
        words = ["abc", "def", "ghi"]
        call gw_sendrecv(words(3:1:-2) (2:3), right, 0, text, left, 0, WORLD)
        call check(text == "hibco...")
        if (rank == 0) text = "12345678"
        call gw_bcast(text, 0, WORLD, count=2)
        call check(rank == 0 .or. text == "12bco...")
    end subroutine

    subroutine wide_kinds()
        integer, parameter :: wide = max(real64, selected_real_kind(18))
        real(wide) :: x(2)
        x = [1, 2]/(3.0_wide + rank)
        call gw_bcast(x, 0, WORLD)
        call check(all(x == [1, 2]/3.0_wide))
    end subroutine
end module
