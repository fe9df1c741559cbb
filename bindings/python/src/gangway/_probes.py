"""Messages that a probe has taken."""

from __future__ import annotations

from typing import Any

from . import _abi
from ._arguments import word
from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG, values
from ._core import Matched, Request, Transfers
from ._library import library
from ._pickling import not_predefined, unpickled
from ._specs import BufSpec
from ._status import Status
from ._streams import Stream
from ._unique import Unique

lib = library()

_SELF = Transfers()
_SELF._handle = _abi.COMM_SELF


class Message(Matched, Unique):
    """A message that a probe has taken, so that no other receive can. `Message()` is null."""

    __slots__ = ("_from_nobody", "_origin")

    def __init__(self, message: Message | None = None) -> None:
        self._origin, self._from_nobody = message, False
        if message is not None and not isinstance(message, Message):
            raise TypeError(f"message must be a gangway.MPI.Message, not {type(message)}")
        if message is not None:
            self._from_nobody = message._from_nobody
            self._handle, self._bytes = message._handle, message._bytes

    def __del__(self, release: Any = lib.gw_release, word: Any = word) -> None:
        if self._handle and self._origin is None:
            release(word(self._handle))

    def __bool__(self) -> bool:
        return self._from_nobody or self._handle != _abi.NULL

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.handle, bool(self)) == (
            other.handle,
            bool(other),
        )

    __hash__ = object.__hash__

    def __reduce__(self) -> str | tuple[object, ...]:
        if self._handle:
            raise not_predefined(self)
        name = "MESSAGE_NO_PROC" if self else "MESSAGE_NULL"
        return name if self is globals()[name] else (type(self), (globals()[name],))

    @property
    def handle(self) -> int:
        """The `gw_message`."""
        return self._handle

    def tohandle(self) -> int:
        return self.handle

    @classmethod
    def Probe(
        cls,
        comm: Communicator,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Message:
        return _ours(comm).Mprobe(source, tag, status)

    @classmethod
    def Iprobe(
        cls,
        comm: Communicator,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Message | None:
        return _ours(comm).Improbe(source, tag, status)

    probe, iprobe = Probe, Iprobe

    def Recv(
        self, buf: BufSpec, status: Status | None = None, *, stream: Stream | None = None
    ) -> None:
        """If `buf` is too short, the message stays to be received."""
        if self._from_nobody:
            self.Irecv(buf, stream=stream).Wait(status)
        else:
            self._recv(buf, status, stream=stream)

    def Irecv(self, buf: BufSpec, *, stream: Stream | None = None) -> Request:
        if not self._from_nobody:
            return self._irecv(buf, stream=stream)
        request = _SELF.Irecv(buf, values["PROC_NULL"], stream=stream)
        self._from_nobody = self is MESSAGE_NO_PROC
        return request

    def recv(self, status: Status | None = None) -> Any:
        self.Recv(data := bytearray(self._bytes), status)
        return unpickled(data)

    def irecv(self) -> Request:
        request = self.Irecv(data := bytearray(self._bytes))
        request._payload = data
        return request


MESSAGE_NULL = Message()
MESSAGE_NO_PROC = Message()
MESSAGE_NO_PROC._from_nobody = True


def _ours(comm: Communicator) -> Communicator:
    if not isinstance(comm, Communicator):
        raise TypeError(f"comm must be a gangway.MPI.Comm, not {type(comm)}; MPI.Comm converts it")
    return comm
