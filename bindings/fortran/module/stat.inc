! Opens the interface of every call that can fail.
import
implicit none
type(*), dimension(..), intent(inout), optional :: stat
character(len=*, kind=c_char), intent(inout), optional :: errmsg
