! Gangway for Fortran. gangway.h says what each call does, and docs/fortran.md what differs here.
!
! The calls are bind(c) interfaces to the C files in glue/, which read each argument's descriptor.
! A Fortran wrapper in between would not do: gfortran 12 copies q%x and z%re for it, and flang 19
! can't compile one with an assumed-rank argument.
!
! Every interface is written out, those of transfers.inc by a generator, because gfortran 12 loses
! one that is given by procedure(other) after the first call in a file, and then passes no
! descriptors.
!
! Names that start with gwf2_ are internal. gfortran warns if a bind(c) procedure is private. But
! compiled programs call them, so a procedure that gains an argument needs a new binding label, and
! they all need a new number if a constant changes its value.

! Any array, section, scalar or gw_view. `target` tells the optimiser that the address is kept.
#define BUFFER type(*), dimension(..), target, asynchronous
! An argument with several forms, told apart at run time: a communicator, an operator, a stream, or
! integers of any kind. Generic interfaces would need one procedure for each combination.
#define ANY_FORM type(*), dimension(..)
! A vector of integers of any kind.
#define INTEGERS type(*), dimension(:), contiguous
! Logicals of any kind. Declaring them as default logicals would break programs built with -std=.
#define FLAG ANY_FORM

module gangway
    use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_int, c_int8_t, c_int64_t, c_intptr_t, &
                                           c_ptr
    implicit none
    private :: c_bool, c_char, c_int, c_int8_t, c_int64_t, c_intptr_t, c_ptr

    type, bind(c) :: gw_comm
        integer(c_int64_t) :: handle = 0
    end type

    type, bind(c) :: gw_request
        integer(c_int64_t) :: handle = 0
    end type

    type, bind(c) :: gw_message
        integer(c_int64_t) :: handle = 0
    end type

    type, bind(c) :: gw_op
        integer(c_int64_t) :: handle = 0
    end type

    type, bind(c) :: gw_heap
        integer(c_int64_t) :: handle = 0
    end type

    !> What MPI calls a status.
    type, bind(c) :: gw_envelope
        integer(c_int), private :: size
        integer(c_int) :: status, source, tag
        integer(c_int64_t) :: bytes
        logical(4) :: cancelled
        integer(c_int), private :: reserved
        integer(c_int64_t), private :: room(4) ! for later versions' fields
    end type

    !> Describes elements in memory, and stands for them wherever a buffer is expected.
    !> glue/array.c knows the type by its odd size and its mark.
    type, bind(c) :: gw_view
        private
        character(kind=c_char) :: mark(8) = transfer("gw:unset", c_char_"a", 8)
        integer(c_int8_t) :: contents(243) = 0_c_int8_t
    end type

    !> What a plan sends to one peer and receives from it. It is a Record of glue/plans.c.
    type, bind(c) :: gw_link
        integer(c_int64_t), private :: words(64) = 0
    end type

    !> An array with a halo, and a Record too.
    type, bind(c) :: gw_field
        integer(c_int64_t), private :: words(64) = 0
    end type

    !> An array as a part of a global one. It is a Box of glue/boxes.c.
    type, bind(c) :: gw_box
        integer(c_int64_t), private :: words(64) = 0
    end type

    include "constants.inc"
    type(gw_comm), parameter :: GW_COMM_NULL = gw_comm(0)
    type(gw_request), parameter :: GW_REQUEST_NULL = gw_request(0)
    type(gw_message), parameter :: GW_MESSAGE_NULL = gw_message(0)
    type(gw_op), parameter :: GW_OP_NULL = gw_op(0)
    type(gw_heap), parameter :: GW_HEAP_NULL = gw_heap(0)
    ! As a parameter, it would be built afresh for each call.
    type(gw_view), protected :: GW_IN_PLACE = &
        gw_view(mark=transfer("gw:place", c_char_"a", 8), contents=spread(0_c_int8_t, 1, 243))

    interface operator(==)
        module procedure same_comm, same_request, same_message, same_op, same_heap
    end interface
    interface operator(/=)
        module procedure other_comm, other_request, other_message, other_op, other_heap
    end interface
    private :: clamped, same_comm, same_request, same_message, same_op, same_heap
    private :: other_comm, other_request, other_message, other_op, other_heap

    ! Generic, so that each takes integers of both default kinds, or has a label that can change.
    interface gw_opaque
        module procedure gwf2_opaque_i32, gwf2_opaque_i64
    end interface
    interface gw_query
        module procedure gwf2_query_text
    end interface
    interface gw_enqueue_blocks
        module procedure gwf2_enqueue_blocks
    end interface
    interface gw_status_name
        module procedure gwf2_status_name_i32, gwf2_status_name_i64
    end interface
    interface gw_route_name
        module procedure gwf2_route_name_i32, gwf2_route_name_i64
    end interface
#ifndef __flang__
    interface gw_op_create
        module procedure gwf2_op_create_external
    end interface
#endif

#include "runtime.inc"
#include "memory.inc"
#include "communicators.inc"
#include "transfers.inc"
#include "reductions.inc"
#include "requests.inc"
#include "plans.inc"
#include "boxes.inc"
#include "heap.inc"

contains

    !> The element type for items of `bytes` bytes that have no built-in operator.
    elemental integer(c_int64_t) function gwf2_opaque_i32(bytes)
        integer(c_int), intent(in) :: bytes
        gwf2_opaque_i32 = -int(bytes, c_int64_t)
    end function

    elemental integer(c_int64_t) function gwf2_opaque_i64(bytes)
        integer(c_int64_t), intent(in) :: bytes
        gwf2_opaque_i64 = -bytes
    end function

    !> A fact or a setting, such as "mpi.library"; empty after a failure.
    function gwf2_query_text(key, stat, errmsg) result(text)
        character(len=*), intent(in) :: key
        class(*), intent(inout), optional :: stat ! flang 19 can't compile ANY_FORM here
        character(len=*), intent(inout), optional :: errmsg
        character(len=:), allocatable :: text
        character(len=TEXT_LENGTH) :: padded
        integer(c_int) :: status
        if (present(stat)) then
            ! gfortran 12 crashes on an optional string that is passed on to a bind(c) procedure.
            call gwf2_query(key, padded, status)
            if (status /= GW_OK .and. present(errmsg)) errmsg = gw_error_message()
            select type (stat)
            type is (integer(c_int))
                stat = status
            type is (integer(c_int64_t))
                stat = status
            class default
                error stop "gw_query: stat must be an integer of 4 or 8 bytes"
            end select
        else
            call gwf2_query(key, padded)
        end if
        text = trim(padded)
    end function

#ifndef __flang__
    !> Makes an operator for elements like `mold` from combine(in, inout, [failed, context]).
    subroutine gwf2_op_create_external(combine, mold, op, stat, errmsg, context, commutative, &
                                       any_thread)
        use, intrinsic :: iso_c_binding, only: c_funloc
        external :: combine
        ANY_FORM, intent(in) :: mold
        type(gw_op), intent(out) :: op
        ANY_FORM, intent(inout), optional :: stat
        ! As a string, it would get the length of a string `mold` from gfortran 12.
        ANY_FORM, intent(inout), optional :: errmsg
        ANY_FORM, intent(in), optional :: context
        FLAG, intent(in), optional :: commutative, any_thread
        call gwf2_op_create(c_funloc(combine), mold, op, stat, errmsg, context, commutative, &
                            any_thread)
    end subroutine
#endif

    !> Whether enqueued calls make the host wait. They give the same results either way.
    logical function gwf2_enqueue_blocks(stat)
        class(*), intent(inout), optional :: stat
        gwf2_enqueue_blocks = gw_query("enqueue.blocks", stat) /= "no"
    end function

    !> The message of this thread's latest failure.
    function gw_error_message() result(text)
        character(len=:), allocatable :: text
        character(len=TEXT_LENGTH) :: padded
        call gwf2_error_message(padded)
        text = trim(padded)
    end function

    function gwf2_status_name_i32(status) result(text)
        integer(c_int), intent(in) :: status
        character(len=:), allocatable :: text
        character(len=TEXT_LENGTH) :: padded
        call gwf2_status_name(status, padded)
        text = trim(padded)
    end function

    function gwf2_status_name_i64(status) result(text)
        integer(c_int64_t), intent(in) :: status
        character(len=:), allocatable :: text
        text = gwf2_status_name_i32(clamped(status))
    end function

    function gwf2_route_name_i32(route) result(text)
        integer(c_int), intent(in) :: route
        character(len=:), allocatable :: text
        character(len=TEXT_LENGTH) :: padded
        call gwf2_route_name(route, padded)
        text = trim(padded)
    end function

    function gwf2_route_name_i64(route) result(text)
        integer(c_int64_t), intent(in) :: route
        character(len=:), allocatable :: text
        text = gwf2_route_name_i32(clamped(route))
    end function

    integer(c_int) function clamped(value)
        integer(c_int64_t), intent(in) :: value
        clamped = int(max(-1_c_int64_t, min(value, int(huge(0_c_int), c_int64_t))), c_int)
    end function

    !> Lets the glue see how this compiler describes a c_ptr.
    subroutine gwf2_show_c_ptr() bind(c)
        use, intrinsic :: iso_c_binding, only: c_null_ptr
        call gwf2_note_c_ptr(c_null_ptr)
    end subroutine

    elemental logical function same_comm(a, b)
        type(gw_comm), intent(in) :: a, b
        same_comm = a%handle == b%handle
    end function

    elemental logical function other_comm(a, b)
        type(gw_comm), intent(in) :: a, b
        other_comm = a%handle /= b%handle
    end function

    elemental logical function same_request(a, b)
        type(gw_request), intent(in) :: a, b
        same_request = a%handle == b%handle
    end function

    elemental logical function other_request(a, b)
        type(gw_request), intent(in) :: a, b
        other_request = a%handle /= b%handle
    end function

    elemental logical function same_message(a, b)
        type(gw_message), intent(in) :: a, b
        same_message = a%handle == b%handle
    end function

    elemental logical function other_message(a, b)
        type(gw_message), intent(in) :: a, b
        other_message = a%handle /= b%handle
    end function

    elemental logical function same_op(a, b)
        type(gw_op), intent(in) :: a, b
        same_op = a%handle == b%handle
    end function

    elemental logical function other_op(a, b)
        type(gw_op), intent(in) :: a, b
        other_op = a%handle /= b%handle
    end function

    elemental logical function same_heap(a, b)
        type(gw_heap), intent(in) :: a, b
        same_heap = a%handle == b%handle
    end function

    elemental logical function other_heap(a, b)
        type(gw_heap), intent(in) :: a, b
        other_heap = a%handle /= b%handle
    end function
end module
