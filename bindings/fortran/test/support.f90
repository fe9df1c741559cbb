! Checks, and arrays in the kind of memory under test.
module support
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit, output_unit, int8, int16, int32, int64, &
                                             real32, real64
    use gangway
    implicit none

    type(gw_comm), parameter :: WORLD = GW_COMM_WORLD
    integer :: rank, ranks, left, right
    integer :: memory = GW_MEMORY_HOST
    integer :: stat
    character(len=300) :: errmsg

    character(len=*), parameter, private :: MEMORY_NAMES(GW_MEMORY_HOST:GW_MEMORY_POOL) = &
        [character(len=7) :: "host", "pinned", "managed", "device", "pool"]
    logical, private :: passed = .true., all_passed = .true.
    integer, private :: checks = 0, block_count = 0, reported = 0
    type(c_ptr), private :: blocks(64)

    abstract interface
        subroutine test()
        end subroutine
    end interface

contains

    subroutine start(exclusive)
        logical, intent(in), optional :: exclusive
        call gw_device_select(GW_DEVICE_AUTO)
        if (present(exclusive)) call gw_init(exclusive=exclusive)
        if (.not. present(exclusive)) call gw_init()
        call gw_comm_rank(WORLD, rank)
        call gw_comm_size(WORLD, ranks)
        left = modulo(rank - 1, ranks)
        right = modulo(rank + 1, ranks)
    end subroutine

    subroutine finish()
        if (rank == 0) print "(a, i0)", "1..", reported
        flush (output_unit)
        call gw_finalize()
        if (.not. all_passed) error stop 1
    end subroutine

    subroutine check(condition)
        logical, intent(in) :: condition
        checks = checks + 1
        if (condition) return
        passed = .false.
        write (error_unit, "(a, i0, a, i0, a)") "# rank ", rank, ": check ", checks, " failed"
    end subroutine

    !> Checks the outcome of the latest call that was given `stat` and `errmsg`.
    subroutine check_error(status, words)
        integer, intent(in) :: status
        character(len=*), intent(in) :: words
        logical :: expected
        expected = stat == status .and. index(errmsg, words) > 0
        call check(expected)
        if (.not. expected) write (error_unit, "(a, i0, 2a)") "# stat ", stat, ": ", trim(errmsg)
        stat = GW_OK
        errmsg = ""
    end subroutine

    !> `skip` is a reason not to run it, or is empty.
    subroutine run(name, body, skip)
        character(len=*), intent(in) :: name
        procedure(test) :: body
        character(len=*), intent(in), optional :: skip
        if (present(skip)) then
            if (skip /= "") then
                call report(name//" # SKIP "//trim(skip))
                return
            end if
        end if
        call body()
        call report(name)
    end subroutine

    !> Ends a test: it has passed if every check since the last report did, on every rank.
    subroutine report(name)
        character(len=*), intent(in) :: name
        integer :: i
        do i = 1, block_count
            call gw_free(memory, blocks(i))
        end do
        all_passed = all_passed .and. passed
        call gw_allreduce(GW_IN_PLACE, passed, GW_LAND, WORLD)
        if (rank == 0) print "(a)", trim(merge("ok    ", "not ok", passed))//" "//name
        flush (output_unit)
        reported = reported + 1
        passed = .true.
        checks = 0
        block_count = 0
    end subroutine

    !> Runs `body` in each kind of memory, or in the one that GANGWAY_TEST_ARRAYTYPE names.
    subroutine run_in_each_memory(name, body)
        character(len=*), intent(in) :: name
        procedure(test) :: body
        character(len=32) :: chosen
        integer :: each
        call get_environment_variable("GANGWAY_TEST_ARRAYTYPE", chosen)
        if (chosen /= "" .and. all(chosen /= MEMORY_NAMES)) error stop "bad GANGWAY_TEST_ARRAYTYPE"
        do each = GW_MEMORY_HOST, GW_MEMORY_POOL
            if (chosen /= "" .and. chosen /= MEMORY_NAMES(each)) cycle
            memory = each
            call run(name//" ("//trim(MEMORY_NAMES(each))//")", body)
        end do
        memory = GW_MEMORY_HOST
    end subroutine

    !> Memory of the kind under test, until the test ends.
    type(c_ptr) function bytes_of(bytes)
        integer, intent(in) :: bytes
        call gw_malloc(memory, bytes, bytes_of)
        block_count = block_count + 1
        blocks(block_count) = bytes_of
    end function

    !> A copy of `values` in the memory under test.
    function vector(values)
        integer, intent(in) :: values(:)
        integer, pointer, contiguous :: vector(:)
        call c_f_pointer(bytes_of(4*size(values)), vector, [size(values)])
        call gw_copy(vector, [values])
    end function

    function matrix(values, rows)
        integer, intent(in) :: values(:), rows
        integer, pointer, contiguous :: matrix(:, :), flat(:)
        flat => vector(values)
        matrix(1:rows, 1:size(values)/rows) => flat
    end function

    !> Checks what a contiguous array, in any memory, holds.
    subroutine check_holds(array, expected)
        integer, intent(in) :: array(*), expected(:)
        integer :: found(size(expected))
        call gw_copy(found, array, count=size(expected))
        call check(all(found == expected))
        if (any(found /= expected)) write (error_unit, "(a, *(1x, i0))") "# found", found
    end subroutine

    !> What `owner` holds in the tests: 1 to `n`, plus 1000 for each rank.
    pure function values_of(owner, n)
        integer, intent(in) :: owner, n
        integer :: values_of(n), i
        values_of = [(1000*owner + i, i=1, n)]
    end function

    !> `n` elements that a transfer has not written.
    pure function blank(n)
        integer, intent(in) :: n
        integer :: blank(n)
        blank = -1
    end function

    !> Sends to the right and receives from the left.
    subroutine shift(send, recv)
        type(gw_view), intent(in) :: send, recv
        call gw_sendrecv(send, right, 0, recv, left, 0, WORLD)
    end subroutine
end module
