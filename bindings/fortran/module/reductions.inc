! User operators, and the elements of GW_MINLOC and GW_MAXLOC.

! A call can't tell derived types apart, so it takes these with type=GW_F64_I32 and so on.
#define PAIR(NAME, VALUE, INDEX) type, bind(c) :: NAME; VALUE :: value; INDEX :: index; end type
PAIR(gw_pair_i32_i32, integer(4), integer(4))
PAIR(gw_pair_i64_i32, integer(8), integer(4))
PAIR(gw_pair_f32_i32, real(4), integer(4))
PAIR(gw_pair_f64_i32, real(8), integer(4))
PAIR(gw_pair_i32_i64, integer(4), integer(8))
PAIR(gw_pair_i64_i64, integer(8), integer(8))
PAIR(gw_pair_f32_i64, real(4), integer(8))
PAIR(gw_pair_f64_i64, real(8), integer(8))

! `combine` has no interface, because its arguments may be of any type. Only flang lets a bind(c)
! procedure take one like that; other compilers get the gw_op_create of gangway.F90.
interface
#ifdef __flang__
    subroutine gw_op_create(combine, mold, op, stat, errmsg, context, commutative, any_thread) &
        bind(c, name="gwf2_op_create")
        include "stat.inc"
        external :: combine
#else
    subroutine gwf2_op_create(combine, mold, op, stat, errmsg, context, commutative, any_thread) &
        bind(c)
        use, intrinsic :: iso_c_binding, only: c_funptr
        import
        type(c_funptr), value :: combine
        ANY_FORM, intent(inout), optional :: stat
        ANY_FORM, intent(inout), optional :: errmsg
#endif
        ANY_FORM, intent(in) :: mold
        type(gw_op), intent(out) :: op
        ANY_FORM, intent(in), optional :: context
        FLAG, intent(in), optional :: commutative, any_thread
    end subroutine
end interface
