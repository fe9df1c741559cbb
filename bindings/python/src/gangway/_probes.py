"""Looking for a message before receiving it."""

from __future__ import annotations

from ctypes import byref, c_int32, c_uint64
from typing import Any, Literal

from . import _abi
from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG, peer, wanted_tag
from ._library import check, library
from ._loans import Loans
from ._requests import Request
from ._rules import message as check_message
from ._specs import BufSpec, simple
from ._status import Status, envelope_of
from ._streams import Stream
from ._unique import Unique

lib = library()


class Message(Unique):
    """A message that a probe has taken, so that no other receive can. `Message()` is null."""

    __slots__ = ("_handle",)

    def __init__(self) -> None:
        self._handle = c_uint64()

    def __del__(self, release: Any = lib.gw_release) -> None:
        release(self._handle)

    def __bool__(self) -> bool:
        return self._handle.value != _abi.NULL

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self._handle.value == other._handle.value

    __hash__ = object.__hash__

    @classmethod
    def Probe(
        cls,
        comm: Probes,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Message:
        return _ours(comm).Mprobe(source, tag, status)

    @classmethod
    def Iprobe(
        cls,
        comm: Probes,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Message | None:
        return _ours(comm).Improbe(source, tag, status)

    def Recv(
        self, buf: BufSpec, status: Status | None = None, *, stream: Stream | None = None
    ) -> None:
        """If `buf` is too short, the message stays to be received."""
        loans = Loans(stream)
        view = loans.borrow(simple(buf, True))
        check_message(loans.views)
        check(lib.gw_mrecv(view, byref(self._handle), loans.after(), envelope_of(status)))

    def Irecv(self, buf: BufSpec, *, stream: Stream | None = None) -> Request:
        loans, request = Loans(stream), Request()
        with loans:
            view = loans.lend(simple(buf, True))
            check_message(loans.views)
            check(lib.gw_imrecv(view, byref(self._handle), loans.after(), request._slot))
        return request


MESSAGE_NULL = Message()


def _ours(comm: Probes) -> Probes:
    if not isinstance(comm, Probes):
        raise TypeError(f"comm must be a gangway.MPI.Comm, not {type(comm)}; MPI.Comm converts it")
    return comm


class Probes(Communicator):
    __slots__ = ()

    def _pattern(self, source: int, tag: int) -> tuple[object, ...]:
        return peer(source, "source"), wanted_tag(tag, "tag"), self._argument

    def Probe(
        self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None
    ) -> Literal[True]:
        check(lib.gw_probe(*self._pattern(source, tag), envelope_of(status)))
        return True

    def Iprobe(
        self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None
    ) -> bool:
        found = c_int32()
        check(lib.gw_iprobe(*self._pattern(source, tag), byref(found), envelope_of(status)))
        return bool(found)

    def Mprobe(
        self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None
    ) -> Message:
        message = Message()
        outputs = byref(message._handle), envelope_of(status)
        check(lib.gw_mprobe(*self._pattern(source, tag), *outputs))
        return message

    def Improbe(
        self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None
    ) -> Message | None:
        message, found = Message(), c_int32()
        outputs = byref(found), byref(message._handle), envelope_of(status)
        check(lib.gw_improbe(*self._pattern(source, tag), *outputs))
        return message if found else None
