! Opens the interface of every call that can fail.
import
implicit none
integer(c_int), intent(out), optional :: stat
character(len=*, kind=c_char), intent(inout), optional :: errmsg
