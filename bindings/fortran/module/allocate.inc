! Adds pointer arrays of type ELEMENT to the three calls below. Each type needs procedures with names
! of their own; glue/allocate.c defines them all alike.

interface gw_allocate
    subroutine ALLOCATOR(array, shape, stat, errmsg, lower, memory) bind(c)
        include "stat.inc"
        ELEMENT, pointer, intent(out) :: array(..)
        ANY_FORM, intent(in) :: shape
        ANY_FORM, intent(in), optional :: lower
        ANY_FORM, intent(in), optional :: memory
    end subroutine
end interface

interface gw_heap_allocate
    subroutine HEAP_ALLOCATOR(heap, array, shape, stat, errmsg, lower) bind(c)
        include "stat.inc"
        type(gw_heap), intent(in) :: heap
        ELEMENT, pointer, intent(out) :: array(..)
        ANY_FORM, intent(in) :: shape
        ANY_FORM, intent(in), optional :: lower
    end subroutine
end interface

interface gw_deallocate
    subroutine DEALLOCATOR(array, stat, errmsg, memory) bind(c)
        include "stat.inc"
        ELEMENT, pointer, intent(inout) :: array(..)
        ANY_FORM, intent(in), optional :: memory
    end subroutine
end interface

#undef ELEMENT
#undef ALLOCATOR
#undef HEAP_ALLOCATOR
#undef DEALLOCATOR
