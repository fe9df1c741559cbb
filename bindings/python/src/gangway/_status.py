"""What a receive or a probe found."""

from __future__ import annotations

from ctypes import byref, sizeof

from . import _abi
from ._constants import UNDEFINED, user_rank, user_tag
from ._datatypes import BYTE, Datatype, as_datatype


class Status:
    __slots__ = ("_envelope",)

    def __init__(self) -> None:
        self._envelope = _abi.Envelope(sizeof(_abi.Envelope), 0, _abi.ANY_SOURCE, _abi.ANY_TAG)

    def Get_source(self) -> int:
        return user_rank(self._envelope.source)

    def Get_tag(self) -> int:
        return user_tag(self._envelope.tag)

    def Get_error(self) -> int:
        """How this transfer ended, for the calls that complete several."""
        return int(self._envelope.status)

    def Get_count(self, datatype: Datatype = BYTE) -> int:
        """The length of the message, or UNDEFINED if that is not a whole number of elements."""
        count, rest = divmod(int(self._envelope.bytes), as_datatype(datatype).size)
        return UNDEFINED if rest else count

    Get_elements = Get_count

    def Is_cancelled(self) -> bool:
        return bool(self._envelope.cancelled)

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


def envelope_of(status: Status | None) -> object:
    """The argument through which the library fills in `status`."""
    if status is None:
        return None
    if not isinstance(status, Status):
        raise TypeError(f"status must be a gangway.MPI.Status or None, not {type(status)}")
    return byref(status._envelope)
