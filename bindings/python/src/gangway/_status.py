"""What a receive or a probe found."""

from __future__ import annotations

from ._constants import UNDEFINED, user_tag
from ._core import Envelope, user_rank
from ._datatypes import BYTE, Datatype, as_datatype

_FIELDS = "_status", "_source", "_tag", "_bytes", "_cancelled"


class Status(Envelope):
    __slots__ = ()

    def __init__(self, status: Status | None = None) -> None:
        if status is not None and not isinstance(status, Status):
            raise TypeError(f"status must be a gangway.MPI.Status or None, not {type(status)}")
        if status is not None:
            self.__setstate__(status.__getstate__())

    def __getstate__(self) -> tuple[int, ...]:
        return tuple(getattr(self, name) for name in _FIELDS)

    def __setstate__(self, state: tuple[int, ...]) -> None:
        for name, value in zip(_FIELDS, state):
            setattr(self, name, value)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (), self.__getstate__()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Status) and self.__getstate__() == other.__getstate__()

    __hash__ = object.__hash__

    def Get_source(self) -> int:
        return user_rank(self._source)

    def Get_tag(self) -> int:
        return user_tag(self._tag)

    def Get_error(self) -> int:
        """How this transfer ended, for the calls that complete several."""
        return self._status

    def Get_count(self, datatype: Datatype = BYTE) -> int:
        """The length of the message, or UNDEFINED if that is not a whole number of elements."""
        count, rest = divmod(self._bytes, as_datatype(datatype).size)
        return UNDEFINED if rest else count

    Get_elements = Get_count

    def Is_cancelled(self) -> bool:
        return bool(self._cancelled)

    @property
    def source(self) -> int:
        return self.Get_source()

    @property
    def tag(self) -> int:
        return self.Get_tag()

    @property
    def error(self) -> int:
        return self.Get_error()

    @property
    def count(self) -> int:
        """In bytes."""
        return self.Get_count()

    @property
    def cancelled(self) -> bool:
        return self.Is_cancelled()

    def __repr__(self) -> str:
        return f"<Status source={self.source} tag={self.tag} count={self.count}>"
