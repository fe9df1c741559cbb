! Plans made from the boxes of a global array that each rank has and wants.

interface
    !> `have` and `want` are one box each, or vectors with a box for each field. `period` has a value
    !> for each dimension, which is 0 where there is none.
    subroutine gw_redistribute_init(have, want, tag, comm, plan, stat, errmsg, period, allow_holes) &
        bind(c, name="gwf2_redistribute_init")
        include "stat.inc"
        type(gw_box), intent(in) :: have(..), want(..)
        ANY_FORM, intent(in) :: tag
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: plan
        ANY_FORM, intent(in), optional :: period
        FLAG, intent(in), optional :: allow_holes
    end subroutine
end interface

interface gw_box
    !> `first` is the global index of the first element of `array`. There is no box if that is absent
    !> or not allocated, as there is none in a variable that was never given a value.
    type(gw_box) function gwf2_box(array, first, stat, errmsg) bind(c)
        include "stat.inc"
        BUFFER, optional :: array
        ANY_FORM, intent(in), optional :: first
    end function
end interface
