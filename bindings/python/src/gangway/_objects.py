"""Sending Python objects by pickling them, for the settings and results around a computation."""

from __future__ import annotations

import pickle
from array import array
from itertools import accumulate
from typing import Any, Sequence

from ._calls import Calls
from ._constants import ANY_SOURCE, ANY_TAG
from ._probes import Probes
from ._status import Status


def _dumps(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def _load_each(data: bytearray, counts: Sequence[int]) -> list[Any]:
    ends = accumulate(counts)
    return [pickle.loads(memoryview(data)[end - count : end]) for count, end in zip(counts, ends)]


class ObjectCalls(Calls, Probes):
    __slots__ = ()

    def send(self, obj: Any, dest: int, tag: int = 0) -> None:
        self.Send(_dumps(obj), dest, tag)

    def ssend(self, obj: Any, dest: int, tag: int = 0) -> None:
        self.Ssend(_dumps(obj), dest, tag)

    def recv(
        self,
        buf: object = None,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Any:
        """`buf` is there for mpi4py's order of arguments, and is not used."""
        status = Status() if status is None else status
        message = self.Mprobe(source, tag, status)
        data = bytearray(status.count)
        message.Recv(data, status)
        return pickle.loads(data) if data else None

    def barrier(self) -> None:
        self.Barrier()

    def _room(self, count: int) -> bytearray:
        """For the next collective to receive into."""
        with self._refusing():
            return bytearray(count)

    def bcast(self, obj: Any, root: int = 0) -> Any:
        with self._refusing():
            data = _dumps(obj) if self.rank == root else b""
        count = array("q", [len(data)])
        self.Bcast(count, root)
        received = data or self._room(count[0])
        self.Bcast(received, root)
        return pickle.loads(received)

    def gather(self, sendobj: Any, root: int = 0) -> list[Any] | None:
        with self._refusing():
            data, counts = _dumps(sendobj), array("q", [0] * self.size)
        self.Gather(array("q", [len(data)]), counts, root)
        received = self._room(sum(counts))
        self.Gatherv(data, [received, counts], root)
        return _load_each(received, counts) if self.rank == root else None

    def allgather(self, sendobj: Any) -> list[Any]:
        with self._refusing():
            data, counts = _dumps(sendobj), array("q", [0] * self.size)
        self.Allgather(array("q", [len(data)]), counts)
        received = self._room(sum(counts))
        self.Allgatherv(data, [received, counts])
        return _load_each(received, counts)

    def scatter(self, sendobj: Sequence[Any] | None, root: int = 0) -> Any:
        with self._refusing():
            parts = []
            if self.rank == root:
                parts = [] if sendobj is None else [_dumps(item) for item in sendobj]
                if len(parts) != self.size:
                    raise ValueError(f"there are {len(parts)} objects for {self.size} ranks")
            data, counts, count = b"".join(parts), array("q", map(len, parts)), array("q", [0])
        self.Scatter(counts, count, root)
        received = self._room(count[0])
        self.Scatterv([data, counts], received, root)
        return pickle.loads(received)
