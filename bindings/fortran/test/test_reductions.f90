! 16-bit reals, minloc and maxloc, reproducible mode, and built-in operators that don't fit.
module test_reductions
    use, intrinsic :: iso_fortran_env, only: real_kinds
    use support
    implicit none
    private
    public :: reduction_tests

    logical, parameter :: HAS_16_BIT_REALS = any(real_kinds == 2) .and. any(real_kinds == 3)
    integer, parameter :: HALF = merge(2, 4, HAS_16_BIT_REALS)
    integer, parameter :: BFLOAT = merge(3, 4, HAS_16_BIT_REALS)

    ! Where there is no real(10), EXTENDED is quad precision too.
    integer, parameter :: EXTENDED = selected_real_kind(18), QUAD = selected_real_kind(33)
    integer, parameter :: INT128 = selected_int_kind(38)
    logical, parameter :: HAS_QUAD = QUAD > 0
    integer, parameter :: WIDEST = merge(QUAD, EXTENDED, HAS_QUAD)

    ! The bits of 1, and of 2048 and 256, after which each format holds only even numbers.
    integer(int16), parameter :: F16_ONE = int(z'3c00', int16), F16_2048 = int(z'6800', int16)
    integer(int16), parameter :: BF16_ONE = int(z'3f80', int16), BF16_256 = int(z'4380', int16)

contains

    subroutine reduction_tests()
        character(len=32) :: reason = "the compiler has neither"
        if (HAS_16_BIT_REALS) reason = ""
        call run_in_each_memory("16-bit storage is summed in f32 and rounded once", stored_halves)
        call run("real(2) and real(3) are f16 and bf16", native_halves, skip=reason)
        call run_in_each_memory("minloc and maxloc choose the lowest index of a tie", locations)
        call run("each pair type has the layout that its constant names", pair_layouts)
        call run_in_each_memory("minloc and maxloc take numbers two at a time", plain_pairs)
        call run("counts are in pairs, and what makes none is refused", counted_pairs)
        call run("the widest reals and integers keep all their digits", wide_kinds)
        call run("two types of one size don't mix", look_alikes)
        call run_in_each_memory("a reproducible sum adds in rank order", reproducible_sum)
        call run("reproducible mode refuses a sum that does not block", reproducible_modes)
        call run("a built-in operator that doesn't fit the type is refused", misfits)
    end subroutine

    !> How many steps of 2 the other ranks' ones add, with a tie going to an even number of steps.
    !> On 4 ranks, that makes 2052 and 260.
    integer(int16) function steps()
        steps = int((ranks - 1)/2, int16)
        if (mod(ranks - 1, 2) == 1) steps = steps + mod(steps, 2_int16)
    end function

    subroutine stored_halves()
        integer(int16), pointer :: bits(:)
        integer(int16) :: found(2)
        call c_f_pointer(bytes_of(4), bits, [2])
        call gw_copy(bits, merge([F16_2048, BF16_256], [F16_ONE, BF16_ONE], rank == 0))
        call gw_allreduce(GW_IN_PLACE, bits(1:1), GW_SUM, WORLD, type=GW_F16)
        call gw_allreduce(GW_IN_PLACE, gw_view(bits(2:2), type=GW_BF16), GW_SUM, WORLD)
        call gw_copy(found, bits)
        call check(all(found == [F16_2048, BF16_256] + steps()))
    end subroutine

    ! Only constants and bits, because arithmetic on these kinds needs a recent runtime library.
    subroutine native_halves()
        real(HALF) :: h
        real(BFLOAT) :: b
        if (rank == 0) call gw_allreduce(2048.0_HALF, h, GW_SUM, WORLD)
        if (rank /= 0) call gw_allreduce(1.0_HALF, h, GW_SUM, WORLD)
        if (rank == 0) call gw_allreduce(256.0_BFLOAT, b, GW_SUM, WORLD)
        if (rank /= 0) call gw_allreduce(1.0_BFLOAT, b, GW_SUM, WORLD)
        call check(transfer(h, 0_int16) == F16_2048 + steps())
        call check(transfer(b, 0_int16) == BF16_256 + steps())
    end subroutine

    subroutine locations()
        type(gw_pair_f64_i32), pointer, asynchronous :: pairs(:)
        type(gw_pair_f64_i32), target, asynchronous :: mine(3), best(2)
        type(gw_request) :: request
        mine = [gw_pair_f64_i32(-rank, rank), gw_pair_f64_i32(0, 0), gw_pair_f64_i32(7, 9 - rank)]
        call c_f_pointer(bytes_of(48), pairs, [3])
        call gw_copy(pairs, mine)
        call gw_allreduce(pairs(::2), best, GW_MINLOC, WORLD, type=GW_F64_I32)
        call check(all(best%value == [1 - ranks, 7] .and. best%index == [ranks - 1, 10 - ranks]))
        call gw_ireduce(pairs(::2), best, GW_MAXLOC, 0, WORLD, request, type=GW_F64_I32)
        call gw_wait(request)
        if (rank == 0) call check(all(best%value == [0, 7] .and. best%index == [0, 10 - ranks]))
    end subroutine

    ! The values are negative, where reals and integers with the same bits are in opposite order.
    subroutine pair_layouts()
        type(gw_pair_i32_i32) :: a
        type(gw_pair_i64_i32) :: b
        type(gw_pair_f32_i32) :: c
        type(gw_pair_i32_i64) :: d
        type(gw_pair_i64_i64) :: e
        type(gw_pair_f32_i64) :: f
        type(gw_pair_f64_i64) :: g
        integer :: v
        v = -1 - rank
        call gw_allreduce(gw_pair_i32_i32(v, v), a, GW_MINLOC, WORLD, type=GW_I32_I32)
        call gw_allreduce(gw_pair_i64_i32(v, v), b, GW_MINLOC, WORLD, type=GW_I64_I32)
        call gw_allreduce(gw_pair_f32_i32(v, v), c, GW_MINLOC, WORLD, type=GW_F32_I32)
        call gw_allreduce(gw_pair_i32_i64(v, v), d, GW_MINLOC, WORLD, type=GW_I32_I64)
        call gw_allreduce(gw_pair_i64_i64(v, v), e, GW_MINLOC, WORLD, type=GW_I64_I64)
        call gw_allreduce(gw_pair_f32_i64(v, v), f, GW_MINLOC, WORLD, type=GW_F32_I64)
        call gw_allreduce(gw_pair_f64_i64(v, v), g, GW_MINLOC, WORLD, type=GW_F64_I64)
        call check(all([integer(8) :: a%value, b%value, d%value, e%value] == -ranks))
        call check(all([real(8) :: c%value, f%value, g%value] == -ranks))
        call check(all([a%index, b%index, c%index] == -ranks))
        call check(all([d%index, e%index, f%index, g%index] == -ranks))
    end subroutine

    ! The indices are negative, where reals and integers with the same bits are in opposite order.
    subroutine plain_pairs()
        real(8), pointer, asynchronous :: pairs(:, :)
        real(8), target, asynchronous :: best(2, 2)
        real(4) :: single(2)
        integer :: whole(2)
        type(gw_request) :: request
        call c_f_pointer(bytes_of(48), pairs, [2, 3])
        call gw_copy(pairs, [real(8) :: rank + 0.5, rank, 0, 0, 7, -1 - rank])
        call gw_allreduce(pairs(:, ::2), best, GW_MAXLOC, WORLD)
        call check(all([best] == [real(8) :: ranks - 0.5, ranks - 1, 7, -ranks]))
        call gw_iallreduce(GW_IN_PLACE, pairs, GW_MINLOC, WORLD, request)
        call gw_wait(request)
        call gw_copy(best(:, 1), pairs(:, 1))
        call gw_copy(best(:, 2), pairs(:, 3))
        call check(all([best] == [real(8) :: 0.5, 0, 7, -ranks]))
        call gw_allreduce([real(4) :: 7, -1 - rank], single, GW_MAXLOC, WORLD)
        call gw_allreduce([-rank, rank], whole, GW_MINLOC, WORLD)
        call check(all(single == [7, -ranks]) .and. all(whole == [1 - ranks, ranks - 1]))
    end subroutine

    subroutine counted_pairs()
        real(8) :: a(5), b(5), each(2, ranks), ignored
        a = rank
        b = -1
        call gw_allreduce(a(1), b, GW_MAXLOC, WORLD, count=2)
        call check(all(b == [spread(ranks - 1, 1, 4), -1]))
        each = rank
        call gw_reduce_scatter(each, b(4:), spread(1, 1, ranks), GW_MINLOC, WORLD)
        call check(all(b(3:) == [ranks - 1, 0, 0]))
        if (rank == 0) call gw_reduce(a(:2), b(:2), GW_MINLOC, 0, WORLD)
        if (rank /= 0) call gw_reduce(a(:2), ignored, GW_MINLOC, 0, WORLD)
        call gw_allreduce(a, b, GW_MAXLOC, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "take pairs")
        call gw_allreduce(a(1:3:2), b(:2), GW_MAXLOC, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "take pairs")
        call gw_allreduce(a, b, GW_MAXLOC, WORLD, stat, errmsg, count=3)
        call check_error(GW_ERR_BOUNDS, "holds 2 elements")
    end subroutine

    ! Each sum is exact, and needs more digits than the next narrower kind has.
    subroutine wide_kinds()
        real(EXTENDED), parameter :: E = 1 + 2.0_EXTENDED**(-60)
        real(WIDEST), parameter :: Q = 1 + 8*epsilon(1.0_WIDEST)
        real(EXTENDED) :: x
        real(WIDEST) :: y
        complex(EXTENDED) :: u
        complex(WIDEST) :: v
        integer(INT128) :: n
        call gw_allreduce(E, x, GW_SUM, WORLD)
        call gw_allreduce(Q, y, GW_SUM, WORLD)
        call gw_allreduce(cmplx(E, -1, EXTENDED), u, GW_SUM, WORLD)
        call gw_allreduce(cmplx(Q, -1, WIDEST), v, GW_SUM, WORLD)
        call gw_allreduce(-2_INT128**100 - rank, n, GW_MIN, WORLD)
        call check(x == ranks*E .and. y == ranks*Q)
        call check(u%re == x .and. u%im == -ranks .and. v%re == y .and. v%im == -ranks)
        call check(n == -2_INT128**100 - (ranks - 1))
        call gw_bcast(x, 0, WORLD, stat, errmsg, count=2_INT128**64 + 1)
        call check_error(GW_ERR_ARGUMENT, "64 bits")
    end subroutine

    subroutine look_alikes()
        real(EXTENDED) :: x
        logical :: flags(ranks)
        call gw_allreduce(1_INT128, x, GW_SUM, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "gw_allreduce: ")
        if (WIDEST /= EXTENDED) then
            call gw_allreduce(1.0_WIDEST, x, GW_SUM, WORLD, stat, errmsg)
            call check_error(GW_ERR_MISMATCH, "gw_allreduce: ")
            call gw_copy(x, 1.0_WIDEST, stat, errmsg)
            call check_error(GW_ERR_MISMATCH, "same type")
        end if
        call gw_allgather(2, flags, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "same type")
        call gw_copy(flags(1), 2, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "same type")
    end subroutine

    ! In rank order, each 1 that follows 2**53 is lost, and those that come before it add up.
    subroutine reproducible_sum()
        real(8), parameter :: BIG = 2.0_8**53
        real(8), pointer :: terms(:)
        real(8) :: found(2)
        type(gw_comm) :: comm
        call gw_comm_dup(WORLD, comm)
        call gw_comm_set_reproducible(comm, .true.)
        call c_f_pointer(bytes_of(16), terms, [2])
        call gw_copy(terms, merge(BIG, 1.0_8, rank == [0, ranks - 1]))
        call gw_allreduce(terms, found, GW_SUM, comm)
        call check(all(found == BIG + [0, ranks - 1]))
        call check(gw_query("protocol") == "exchange")
        call gw_release(comm)
    end subroutine

    subroutine reproducible_modes()
        real, target, asynchronous :: x
        type(gw_comm) :: comm
        type(gw_request) :: request
        logical :: on
        x = 1
        call gw_comm_dup(WORLD, comm)
        call gw_comm_set_reproducible(comm, .true.)
        call gw_comm_reproducible(comm, on)
        call check(on)
        call gw_iallreduce(GW_IN_PLACE, x, GW_SUM, comm, request, stat, errmsg)
        call check_error(GW_ERR_UNSUPPORTED, "reproducible")
        call gw_comm_set_reproducible(comm, .false.)
        call gw_comm_reproducible(comm, on)
        call check(.not. on)
        call gw_iallreduce(GW_IN_PLACE, x, GW_SUM, comm, request)
        call gw_wait(request)
        call check(x == ranks)
        call gw_release(comm)
    end subroutine

    subroutine misfits()
        real :: x
        complex(8) :: z
        type(gw_pair_f64_i32) :: pair
        call gw_allreduce(1.0, x, GW_BAND, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "band is not defined for elements of type f32")
        call gw_allreduce((1.0_8, 0.0_8), z, GW_MIN, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "min is not defined for elements of type c64")
        call gw_allreduce(1.0, x, GW_MINLOC, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "take pairs")
        call gw_allreduce(GW_IN_PLACE, pair, GW_MAXLOC, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "say so with type=")
        call gw_allreduce(GW_IN_PLACE, pair, GW_MAXLOC, WORLD, stat, errmsg, type=GW_F32_I32)
        call check_error(GW_ERR_MISMATCH, "elements of 16 bytes, but those of type= have 8")
        call gw_allreduce(1.0, x, GW_SUM, WORLD, stat, errmsg, type=99_int64)
        call check_error(GW_ERR_ARGUMENT, "99")
    end subroutine
end module
