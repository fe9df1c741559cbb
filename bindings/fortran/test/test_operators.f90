! User operators.
module test_operators
    use support
    implicit none
    private
    public :: operator_tests

    !> Decimal digits. Joining them is associative but not commutative, so it shows rank order.
    type, bind(c) :: numeral
        integer :: value, scale
        integer(int8) :: length
    end type

    integer, parameter :: BLOCKING = 1, NONBLOCKING = 2, PERSISTENT = 3, ENQUEUED = 4
    character(len=*), parameter :: MODES(4) = &
        [character(len=11) :: "blocking", "nonblocking", "persistent", "enqueued"]
    integer :: mode

contains

    subroutine operator_tests()
        do mode = BLOCKING, ENQUEUED
            call run_in_each_memory("an operator keeps rank order, "//trim(MODES(mode)), ordered)
        end do
        call run_in_each_memory("every reducing call takes a user operator", every_call)
        call run("100 operators each keep their own context", many_contexts)
        call run("user operators take logicals, vector contexts and views", other_forms)
        call run("a failing operator is an error on every rank", failure)
        call run("a user operator that doesn't fit is refused", misfits)
    end subroutine

    pure subroutine join(in, inout)
        type(numeral), intent(in) :: in
        type(numeral), intent(inout) :: inout
        inout = numeral(in%value*inout%scale + inout%value, in%scale*inout%scale, &
                        in%length + inout%length)
    end subroutine

    subroutine add_with_toll(in, inout, failed, toll)
        integer, intent(in) :: in
        integer, intent(inout) :: inout
        logical, intent(out) :: failed
        integer, intent(in), optional :: toll
        failed = in < 0 .or. inout < 0
        inout = in + inout
        if (present(toll)) inout = inout + toll
    end subroutine

    subroutine add_with_fees(in, inout, failed, fees)
        real(8), intent(in) :: in, fees(2)
        real(8), intent(inout) :: inout
        logical, intent(out) :: failed
        failed = .false.
        inout = in + inout + fees(1) - fees(2)
    end subroutine

    subroutine agree(in, inout)
        logical, intent(in) :: in
        logical, intent(inout) :: inout
        inout = in .eqv. inout
    end subroutine

    !> The digits 1, 2, ... `last` as a number, with `shift` added to each.
    integer function digits_to(last, shift)
        integer, intent(in) :: last, shift
        integer :: i
        digits_to = sum([((i + shift)*10**(last - i), i=1, last)])
    end function

    subroutine ordered()
        type(numeral), pointer, asynchronous :: a(:)
        type(numeral) :: host(3)
        type(gw_op) :: op
        type(gw_request) :: request
        type(c_ptr) :: stream
        integer :: i
        host = [(numeral(rank + i, 10, 1_int8), i=1, 3)]
        call c_f_pointer(bytes_of(3*storage_size(host)/8), a, [3])
        call gw_copy(a, host)
        call gw_op_create(join, host, op, any_thread=mode == ENQUEUED)
        select case (mode)
        case (BLOCKING)
            call gw_allreduce(GW_IN_PLACE, a(::2), op, WORLD)
        case (NONBLOCKING)
            call gw_iallreduce(GW_IN_PLACE, a(::2), op, WORLD, request)
        case (PERSISTENT)
            call gw_allreduce_init(GW_IN_PLACE, a(::2), op, WORLD, request)
        case (ENQUEUED)
            call gw_stream_create(stream)
            call gw_allreduce_enqueue(GW_IN_PLACE, a(::2), op, WORLD, stream, request)
        end select
        call gw_release(op) ! the request keeps it alive
        call check(op == GW_OP_NULL)
        if (mode == PERSISTENT) call gw_start(request)
        call gw_wait(request)
        call gw_release(request)
        if (mode == ENQUEUED) call gw_stream_destroy(stream)
        call gw_copy(host, a)
        call check(all(host%value == [digits_to(ranks, 0), rank + 2, digits_to(ranks, 2)]))
        call check(all(host%length == [ranks, 1, ranks]))
    end subroutine

    subroutine every_call()
        type(numeral), pointer :: mine(:)
        type(numeral) :: found
        type(gw_op) :: op
        integer :: i
        call c_f_pointer(bytes_of(ranks*storage_size(found)/8), mine, [ranks])
        call gw_copy(mine, [(numeral(rank + i, 10, 1_int8), i=1, ranks)])
        call gw_op_create(join, mine, op)
        call gw_reduce(mine(1:1), found, op, ranks - 1, WORLD)
        if (rank == ranks - 1) call check(found%value == digits_to(ranks, 0))
        call gw_scan(mine(1:1), found, op, WORLD)
        call check(found%value == digits_to(rank + 1, 0))
        call gw_exscan(mine(1:1), found, op, WORLD)
        if (rank > 0) call check(found%value == digits_to(rank, 0))
        call gw_reduce_scatter(mine, found, op=op, comm=WORLD)
        call check(found%value == digits_to(ranks, rank))
        call gw_release(op)
    end subroutine

    subroutine many_contexts()
        type(gw_op) :: ops(100)
        integer :: toll, i, total
        do toll = 1, size(ops)
            call gw_op_create(add_with_toll, 0, ops(toll), context=toll, commutative=.true.)
        end do
        do i = 1, size(ops)
            call gw_allreduce(1, total, ops(i), WORLD)
            call check(total == ranks + (ranks - 1)*i)
            call gw_release(ops(i))
        end do
    end subroutine

    subroutine other_forms()
        real(8), target :: fees(3), total
        type(gw_op) :: op
        logical :: even
        call gw_op_create(agree, .true., op)
        call gw_allreduce(.false., even, op, WORLD)
        call check(even .eqv. mod(ranks, 2) == 0)
        call gw_release(op)
        fees = [2, 100, 7]
        call gw_op_create(add_with_fees, gw_view(fees), op, context=fees(3:1:-2))
        call gw_allreduce(0.5_8, total, op, WORLD)
        call check(total == 0.5_8*ranks + 5*(ranks - 1))
        call gw_release(op)
    end subroutine

    subroutine failure()
        integer, target, asynchronous :: mine(3), total(3)
        type(gw_op) :: op
        type(gw_request) :: request
        mine = [1, merge(-9, 1, rank == 0), 1]
        call gw_op_create(add_with_toll, mine, op)
        call gw_allreduce(mine, total, op, WORLD, stat, errmsg)
        call check_error(GW_ERR_OPERATOR, "gw_allreduce: the user operator failed")
        call gw_iallreduce(mine, total, op, WORLD, request)
        call gw_wait(request, stat=stat, errmsg=errmsg)
        call check_error(GW_ERR_OPERATOR, "the user operator failed")
        call gw_allreduce([1, 2, 3], total, op, WORLD)
        call check(all(total == ranks*[1, 2, 3]))
        call gw_release(op)
    end subroutine

    subroutine misfits()
        type(gw_op) :: op, stale
        integer :: grid(2, 2)
        character(len=4) :: text = "text"
        real :: x
        grid = 0
        call gw_op_create(add_with_toll, 0, op)
        call gw_allreduce(1.0, x, op, WORLD, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "type i32, but the views hold f32")
        stale = op
        call gw_release(op)
        call gw_allreduce(GW_IN_PLACE, grid, stale, WORLD, stat, errmsg)
        call check_error(GW_ERR_HANDLE, "gw_allreduce: ")
        call gw_op_create(join, text, op, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "mold can't be a string")
        call gw_op_create(add_with_toll, 0, op, stat, errmsg, context=grid)
        call check_error(GW_ERR_ARGUMENT, "context must be a scalar or a vector")
        call gw_op_create(add_with_toll, 0, op, stat, errmsg, commutative=1)
        call check_error(GW_ERR_ARGUMENT, "commutative must be a logical")
        call check(op == GW_OP_NULL)
    end subroutine
end module
