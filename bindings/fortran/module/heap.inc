! The symmetric heap. allocate.inc has gw_heap_allocate, which gives a pointer array.

! A signal. The glue needs only its address, which may be in GPU memory.
#define WORD integer(c_int64_t), target, asynchronous

!> What a kernel needs to reach its peers: see gangway_device.h. Pass it by value.
type, bind(c) :: gw_heap_context
    integer(c_int), private :: size
    integer(c_int) :: rank, ranks
    integer(c_int), private :: reserved
    type(c_ptr) :: base, peers
    type(c_ptr), private :: arrivals, barriers, scratch
    integer(c_int64_t), private :: scratch_bytes
end type

interface
    subroutine gw_heap_create(comm, memory, bytes, heap, stat, errmsg) &
        bind(c, name="gwf2_heap_create")
        include "stat.inc"
        ANY_FORM, intent(in) :: comm, bytes
        ANY_FORM, intent(in) :: memory
        type(gw_heap), intent(out) :: heap
    end subroutine

    !> gw_heap_allocate for elements of any other type. Free it with gw_free.
    subroutine gw_heap_malloc(heap, bytes, pointer, stat, errmsg) bind(c, name="gwf2_heap_malloc")
        include "stat.inc"
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in) :: bytes
        type(c_ptr), intent(out) :: pointer
    end subroutine

    !> Answers for the first element of `local`, or for what a c_ptr points to.
    subroutine gw_heap_address(heap, local, rank, address, stat, errmsg) &
        bind(c, name="gwf2_heap_address")
        include "stat.inc"
        type(gw_heap), intent(in) :: heap
        BUFFER, intent(in) :: local
        ANY_FORM, intent(in) :: rank
        type(c_ptr), intent(out) :: address
    end subroutine

    subroutine gw_heap_get_context(heap, context, stat, errmsg) &
        bind(c, name="gwf2_heap_get_context")
        include "stat.inc"
        type(gw_heap), intent(in) :: heap
        type(gw_heap_context), intent(out) :: context
    end subroutine

    subroutine gw_put(local, remote, rank, heap, stat, errmsg, stream, count) &
        bind(c, name="gwf2_put")
        include "stat.inc"
        BUFFER, intent(in) :: local
        BUFFER :: remote
        ANY_FORM, intent(in) :: rank
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_get(local, remote, rank, heap, stat, errmsg, stream, count) &
        bind(c, name="gwf2_get")
        include "stat.inc"
        BUFFER :: local
        BUFFER, intent(in) :: remote
        ANY_FORM, intent(in) :: rank
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    !> Without `local` and `remote`, it only signals.
    subroutine gw_put_signal(local, remote, word, value, rank, heap, stat, errmsg, stream, count) &
        bind(c, name="gwf2_put_signal")
        include "stat.inc"
        BUFFER, intent(in), optional :: local
        BUFFER, optional :: remote
        WORD :: word
        ANY_FORM, intent(in) :: value
        ANY_FORM, intent(in) :: rank
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    subroutine gw_atomic_add(word, value, rank, heap, stat, errmsg, stream) &
        bind(c, name="gwf2_atomic_add")
        include "stat.inc"
        WORD :: word
        ANY_FORM, intent(in) :: value
        ANY_FORM, intent(in) :: rank
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_signal_wait(word, value, heap, stat, errmsg, stream) &
        bind(c, name="gwf2_signal_wait")
        include "stat.inc"
        WORD :: word
        ANY_FORM, intent(in) :: value
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_heap_fence(heap, stat, errmsg, stream) bind(c, name="gwf2_heap_fence")
        include "stat.inc"
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_heap_barrier(heap, stat, errmsg, stream) bind(c, name="gwf2_heap_barrier")
        include "stat.inc"
        type(gw_heap), intent(in) :: heap
        ANY_FORM, intent(in), optional :: stream
    end subroutine
end interface
