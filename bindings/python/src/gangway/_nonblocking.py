"""The calls that return a request at once, without waiting for their stream."""

from __future__ import annotations

from typing import Sequence

from . import _signatures as sig
from ._abi import int32
from ._arrays import is_plain
from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG, peer, wanted_tag
from ._library import library
from ._modes import nonblocking, nonblocking_plain
from ._ops import SUM, Op
from ._requests import Request
from ._specs import IN_PLACE, BufSpec
from ._streams import Stream

lib = library()


class NonblockingCalls(Communicator):
    __slots__ = ()

    def Isend(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request:
        if stream is None and is_plain(buf):
            rest = peer(dest, "dest"), int32(tag, "tag"), self._argument
            return nonblocking_plain(lib.gw_isend, (buf,), *rest)
        return nonblocking(lib.gw_isend, sig.send, self, stream, buf, dest, tag)

    def Irecv(
        self,
        buf: BufSpec,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        *,
        stream: Stream | None = None,
    ) -> Request:
        if stream is None and is_plain(buf):
            rest = peer(source, "source"), wanted_tag(tag, "tag"), self._argument
            return nonblocking_plain(lib.gw_irecv, (buf,), *rest)
        return nonblocking(lib.gw_irecv, sig.recv, self, stream, buf, source, tag)

    def Isendrecv(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        *,
        stream: Stream | None = None,
    ) -> Request:
        given = sendbuf, dest, sendtag, recvbuf, source, recvtag
        return nonblocking(lib.gw_isendrecv, sig.sendrecv, self, stream, *given)

    def Isendrecv_replace(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        *,
        stream: Stream | None = None,
    ) -> Request:
        return self.Isendrecv(buf, dest, sendtag, buf, source, recvtag, stream=stream)

    def Ibarrier(self, *, stream: Stream | None = None) -> Request:
        return nonblocking(lib.gw_ibarrier, sig.barrier, self, stream)

    def Ibcast(self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None) -> Request:
        return nonblocking(lib.gw_ibcast, sig.bcast, self, stream, buf, root)

    def Igather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_igather, sig.gather, self, stream, sendbuf, recvbuf, root)

    def Igatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_igatherv, sig.gatherv, self, stream, sendbuf, recvbuf, root)

    def Iscatter(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iscatter, sig.scatter, self, stream, sendbuf, recvbuf, root)

    def Iscatterv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iscatterv, sig.scatterv, self, stream, sendbuf, recvbuf, root)

    def Iallgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iallgather, sig.allgather, self, stream, sendbuf, recvbuf)

    def Iallgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iallgatherv, sig.allgatherv, self, stream, sendbuf, recvbuf)

    def Ialltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_ialltoall, sig.alltoall, self, stream, sendbuf, recvbuf)

    def Ialltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_ialltoallv, sig.alltoallv, self, stream, sendbuf, recvbuf)

    def Ialltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_ialltoallw, sig.alltoallw, self, stream, sendbuf, recvbuf)

    def Ireduce(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        op: Op = SUM,
        root: int = 0,
        *,
        stream: Stream | None = None,
    ) -> Request:
        return nonblocking(lib.gw_ireduce, sig.reduce, self, stream, sendbuf, recvbuf, op, root)

    def Iallreduce(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        send = recvbuf if sendbuf is IN_PLACE else sendbuf
        builtin = op._builtin if type(op) is Op else None
        if stream is None and builtin and is_plain(recvbuf) and is_plain(send):
            return nonblocking_plain(lib.gw_iallreduce, (send, recvbuf), builtin, self._argument)
        return nonblocking(lib.gw_iallreduce, sig.allreduce, self, stream, sendbuf, recvbuf, op)

    def Ireduce_scatter_block(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        given = sendbuf, recvbuf, op
        return nonblocking(lib.gw_ireduce_scatter, sig.reduce_scatter_block, self, stream, *given)

    def Ireduce_scatter(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = SUM,
        *,
        stream: Stream | None = None,
    ) -> Request:
        given = sendbuf, recvbuf, recvcounts, op
        return nonblocking(lib.gw_ireduce_scatter, sig.reduce_scatter, self, stream, *given)

    def Iscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iscan, sig.allreduce, self, stream, sendbuf, recvbuf, op)

    def Iexscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iexscan, sig.allreduce, self, stream, sendbuf, recvbuf, op)
