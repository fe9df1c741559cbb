! Adds pointer arrays of type ELEMENT to gw_allocate and gw_deallocate. Each type needs procedures
! with names of their own, ALLOCATOR and DEALLOCATOR; glue/memory.c defines them all alike.

interface gw_allocate
    subroutine ALLOCATOR(array, shape, stat, errmsg, lower, memory) bind(c)
        include "stat.inc"
        ELEMENT, pointer, intent(out) :: array(..)
        ANY_FORM, intent(in) :: shape
        ANY_FORM, intent(in), optional :: lower
        integer(c_int), intent(in), optional :: memory
    end subroutine
end interface

interface gw_deallocate
    subroutine DEALLOCATOR(array, stat, errmsg, memory) bind(c)
        include "stat.inc"
        ELEMENT, pointer, intent(inout) :: array(..)
        integer(c_int), intent(in), optional :: memory
    end subroutine
end interface

#undef ELEMENT
#undef ALLOCATOR
#undef DEALLOCATOR
