"""Sending Python objects by pickling them, for the settings and results around a computation."""

from __future__ import annotations

import threading
import warnings
from array import array
from functools import wraps
from itertools import accumulate
from numbers import Integral
from typing import Any, Callable, Iterable, Sequence, TypeVar, cast

from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG
from ._core import Request, Transfers
from ._datatypes import BYTE
from ._pickling import pickle, unpickled
from ._status import Status

_IRECV_BYTES = 1 << 15  # as in mpi4py


_F = TypeVar("_F", bound=Callable[..., Any])


def one_at_a_time(method: _F) -> _F:
    """Each takes several collectives, which two threads that call it must not interleave."""

    @wraps(method)
    def locked(self: Communicator, *arguments: Any, **keywords: Any) -> Any:
        with self._locks.setdefault(method.__name__, threading.Lock()):
            return method(self, *arguments, **keywords)

    return cast(_F, locked)


def lock_table(comm: Communicator) -> dict[str, Any]:
    return comm._locks


def _load_each(data: bytearray, counts: Sequence[int]) -> list[Any]:
    ends = accumulate(counts)
    return [unpickled(memoryview(data)[end - count : end]) for count, end in zip(counts, ends)]


def _dump_each(objects: Iterable[Any] | None, ranks: int) -> tuple[bytes, array[int]]:
    parts = [pickle.dumps(item) for item in ([None] * ranks if objects is None else objects)]
    if len(parts) != ranks:
        raise ValueError(f"there are {len(parts)} objects for {ranks} ranks")
    return b"".join(parts), array("q", map(len, parts))


def _zeros(count: int) -> array[int]:
    return array("q", [0]) * count


class ObjectCalls(Communicator):
    __slots__ = ()

    probe, iprobe = Transfers.Probe, Transfers.Iprobe
    mprobe, improbe = Transfers.Mprobe, Transfers.Improbe

    def send(self, obj: Any, dest: int, tag: int = 0) -> None:
        self.Send(pickle.dumps(obj), dest, tag)

    def ssend(self, obj: Any, dest: int, tag: int = 0) -> None:
        self.Ssend(pickle.dumps(obj), dest, tag)

    def isend(self, obj: Any, dest: int, tag: int = 0) -> Request:
        return self.Isend(pickle.dumps(obj), dest, tag)

    def issend(self, obj: Any, dest: int, tag: int = 0) -> Request:
        return self.Issend(pickle.dumps(obj), dest, tag)

    def recv(
        self,
        buf: object = None,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Any:
        """`buf` is there for mpi4py's order of arguments, and is not used."""
        if buf is not None:
            warnings.warn("recv needs no buf, and does not use it", stacklevel=2)
        return self.Mprobe(source, tag, status).recv(status)

    def irecv(self, buf: Any = None, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Request:
        """The pickle must fit in `buf`, a buffer or a number of bytes: 32 KiB by default."""
        if buf is None or isinstance(buf, Integral):
            buf = bytearray(_IRECV_BYTES if buf is None else int(buf))
        request = self.Irecv([memoryview(buf).cast("B"), BYTE], source, tag)
        request._payload = buf
        return request

    def sendrecv(
        self,
        sendobj: Any,
        dest: int,
        sendtag: int = 0,
        recvbuf: object = None,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Any:
        request = self.isend(sendobj, dest, sendtag)
        received = self.recv(recvbuf, source, recvtag, status)
        request.Wait()
        return received

    def barrier(self) -> None:
        self.Barrier()

    def _room(self, count: int) -> bytearray:
        """For the next collective to receive into."""
        with self._refusing():
            return bytearray(count)

    @one_at_a_time
    def bcast(self, obj: Any, root: int = 0) -> Any:
        with self._refusing():
            data = pickle.dumps(obj) if self.rank == root else b""
        return unpickled(self._share(data, root))

    def _share(self, data: bytes, root: int) -> bytes | bytearray:
        count = array("q", [len(data)])
        self.Bcast(count, root)
        received = data or self._room(count[0])
        self.Bcast(received, root)
        return received

    @one_at_a_time
    def gather(self, sendobj: Any, root: int = 0) -> list[Any] | None:
        with self._refusing():
            data, counts = pickle.dumps(sendobj), _zeros(self.size)
        self.Gather(array("q", [len(data)]), counts, root)
        received = self._room(sum(counts))
        self.Gatherv(data, [received, counts], root)
        return _load_each(received, counts) if self.rank == root else None

    @one_at_a_time
    def allgather(self, sendobj: Any) -> list[Any]:
        with self._refusing():
            data, counts = pickle.dumps(sendobj), _zeros(self.size)
        self.Allgather(array("q", [len(data)]), counts)
        received = self._room(sum(counts))
        self.Allgatherv(data, [received, counts])
        return _load_each(received, counts)

    @one_at_a_time
    def scatter(self, sendobj: Iterable[Any] | None, root: int = 0) -> Any:
        with self._refusing():
            data, counts = _dump_each(sendobj, self.size) if self.rank == root else (b"", _zeros(0))
        self.Scatter(counts, count := _zeros(1), root)
        received = self._room(count[0])
        self.Scatterv([data, counts], received, root)
        return unpickled(received)

    @one_at_a_time
    def alltoall(self, sendobj: Iterable[Any] | None) -> list[Any]:
        with self._refusing():
            (data, sent), counts = _dump_each(sendobj, self.size), _zeros(self.size)
        self.Alltoall(sent, counts)
        received = self._room(sum(counts))
        self.Alltoallv([data, sent], [received, counts])
        return _load_each(received, counts)

    @one_at_a_time
    def neighbor_allgather(self, sendobj: Any) -> list[Any]:
        """An object from each of `inedges`, and None for PROC_NULL."""
        with self._refusing():
            data, counts = pickle.dumps(sendobj), _zeros(self._graph_shape()[0])
        self.Neighbor_allgather(array("q", [len(data)]), counts)
        received = self._room(sum(counts))
        self.Neighbor_allgatherv(data, [received, counts])
        return _load_each(received, counts)

    @one_at_a_time
    def neighbor_alltoall(self, sendobj: Iterable[Any] | None) -> list[Any]:
        with self._refusing():
            sources, destinations, _ = self._graph_shape()
            (data, sent), counts = _dump_each(sendobj, destinations), _zeros(sources)
        self.Neighbor_alltoall(sent, counts)
        received = self._room(sum(counts))
        self.Neighbor_alltoallv([data, sent], [received, counts])
        return _load_each(received, counts)
