! Opens the interface of every transfer.
include "stat.inc"
type(*), dimension(..), intent(in) :: comm
type(*), dimension(..), intent(in), optional :: stream
