! Views, devices, memory and streams.

interface gw_view
    !> The elements of an array or a section, such as one peer's part for gw_alltoallw.
    type(gw_view) function gwf2_view_array(array, stat, errmsg, count, type) bind(c)
        include "stat.inc"
        BUFFER :: array
        ANY_FORM, intent(in), optional :: count
        integer(c_int64_t), intent(in), optional :: type
    end function

    !> The array of `shape` at `pointer`, or its section first:last:step. Indices start at 1.
    !> Only the type of `shape` tells these two from the one above.
    type(gw_view) function gwf2_view_pointer_i32(pointer, type, shape, stat, errmsg, first, last, &
                                                 step) bind(c)
        include "stat.inc"
        type(c_ptr), value :: pointer
        integer(c_int64_t), value :: type
        integer(c_int), intent(in) :: shape(..)
        ANY_FORM, intent(in), optional :: first, last, step
    end function

    type(gw_view) function gwf2_view_pointer_i64(pointer, type, shape, stat, errmsg, first, last, &
                                                 step) bind(c)
        include "stat.inc"
        type(c_ptr), value :: pointer
        integer(c_int64_t), value :: type
        integer(c_int64_t), intent(in) :: shape(..)
        ANY_FORM, intent(in), optional :: first, last, step
    end function
end interface

interface
    subroutine gw_device_count(count, stat, errmsg) bind(c, name="gwf2_device_count")
        include "stat.inc"
        ANY_FORM, intent(inout) :: count
    end subroutine

    subroutine gw_device_select(device, stat, errmsg) bind(c, name="gwf2_device_select")
        include "stat.inc"
        ANY_FORM, intent(in) :: device
    end subroutine

    subroutine gw_device_current(device, stat, errmsg) bind(c, name="gwf2_device_current")
        include "stat.inc"
        ANY_FORM, intent(inout) :: device
    end subroutine

    subroutine gw_local_rank(rank, stat, errmsg) bind(c, name="gwf2_local_rank")
        include "stat.inc"
        ANY_FORM, intent(inout) :: rank
    end subroutine

    subroutine gw_malloc(memory, bytes, pointer, stat, errmsg) bind(c, name="gwf2_malloc")
        include "stat.inc"
        ANY_FORM, intent(in) :: memory
        ANY_FORM, intent(in) :: bytes
        type(c_ptr), intent(out) :: pointer
    end subroutine

    subroutine gw_free(memory, pointer, stat, errmsg) bind(c, name="gwf2_free")
        include "stat.inc"
        ANY_FORM, intent(in) :: memory
        type(c_ptr), value :: pointer
    end subroutine

    !> Both buffers must be contiguous, and hold the same type and number of elements.
    subroutine gw_copy(to, from, stat, errmsg, stream, count) bind(c, name="gwf2_copy")
        include "stat.inc"
        BUFFER :: to
        BUFFER, intent(in) :: from
        ANY_FORM, intent(in), optional :: stream, count
    end subroutine

    !> For a c_ptr, answers for the memory that it points to.
    subroutine gw_memory_query(buffer, memory, device, stat, errmsg) &
        bind(c, name="gwf2_memory_query")
        include "stat.inc"
        BUFFER, intent(in) :: buffer
        ANY_FORM, intent(inout) :: memory, device
    end subroutine

    subroutine gw_stream_create(stream, stat, errmsg) bind(c, name="gwf2_stream_create")
        include "stat.inc"
        ANY_FORM, intent(inout) :: stream
    end subroutine

    subroutine gw_stream_destroy(stream, stat, errmsg) bind(c, name="gwf2_stream_destroy")
        include "stat.inc"
        ANY_FORM, intent(in) :: stream
    end subroutine

    subroutine gw_stream_synchronize(stream, stat, errmsg) bind(c, name="gwf2_stream_synchronize")
        include "stat.inc"
        ANY_FORM, intent(in) :: stream
    end subroutine
end interface

#define ELEMENT integer(1)
#define ALLOCATOR gwf2_allocate_i8
#define HEAP_ALLOCATOR gwf2_heap_allocate_i8
#define DEALLOCATOR gwf2_deallocate_i8
#include "allocate.inc"

#define ELEMENT integer(2)
#define ALLOCATOR gwf2_allocate_i16
#define HEAP_ALLOCATOR gwf2_heap_allocate_i16
#define DEALLOCATOR gwf2_deallocate_i16
#include "allocate.inc"

#define ELEMENT integer(4)
#define ALLOCATOR gwf2_allocate_i32
#define HEAP_ALLOCATOR gwf2_heap_allocate_i32
#define DEALLOCATOR gwf2_deallocate_i32
#include "allocate.inc"

#define ELEMENT integer(8)
#define ALLOCATOR gwf2_allocate_i64
#define HEAP_ALLOCATOR gwf2_heap_allocate_i64
#define DEALLOCATOR gwf2_deallocate_i64
#include "allocate.inc"

#define ELEMENT real(4)
#define ALLOCATOR gwf2_allocate_f32
#define HEAP_ALLOCATOR gwf2_heap_allocate_f32
#define DEALLOCATOR gwf2_deallocate_f32
#include "allocate.inc"

#define ELEMENT real(8)
#define ALLOCATOR gwf2_allocate_f64
#define HEAP_ALLOCATOR gwf2_heap_allocate_f64
#define DEALLOCATOR gwf2_deallocate_f64
#include "allocate.inc"

#define ELEMENT complex(4)
#define ALLOCATOR gwf2_allocate_c32
#define HEAP_ALLOCATOR gwf2_heap_allocate_c32
#define DEALLOCATOR gwf2_deallocate_c32
#include "allocate.inc"

#define ELEMENT complex(8)
#define ALLOCATOR gwf2_allocate_c64
#define HEAP_ALLOCATOR gwf2_heap_allocate_c64
#define DEALLOCATOR gwf2_deallocate_c64
#include "allocate.inc"

#define ELEMENT logical(c_bool)
#define ALLOCATOR gwf2_allocate_logical
#define HEAP_ALLOCATOR gwf2_heap_allocate_logical
#define DEALLOCATOR gwf2_deallocate_logical
#include "allocate.inc"
