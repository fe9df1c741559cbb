"""The calls that return when their arrays are complete.

The five that small messages use most first try a short path for NumPy arrays without gaps, which
makes the same call to the library.
"""

from __future__ import annotations

from typing import Sequence

from . import _signatures as sig
from ._abi import NO_STREAM, int32
from ._arrays import plain
from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG, peer, wanted_tag
from ._library import check, library
from ._loans import Loans
from ._modes import blocking
from ._ops import SUM, Op
from ._specs import IN_PLACE, BufSpec
from ._status import Status, envelope_of
from ._streams import Stream

lib = library()
_send, _recv, _sendrecv = lib.gw_send, lib.gw_recv, lib.gw_sendrecv
_bcast, _allreduce = lib.gw_bcast, lib.gw_allreduce


class BlockingCalls(Communicator):
    __slots__ = ()

    def Send(self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None) -> None:
        view = plain(buf)
        if view and stream is None:
            check(_send(view, peer(dest, "dest"), int32(tag, "tag"), self._argument, NO_STREAM))
            return
        blocking(lib.gw_send, sig.send, self, stream, buf, dest, tag)

    def Recv(
        self,
        buf: BufSpec,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        status: Status | None = None,
        *,
        stream: Stream | None = None,
    ) -> None:
        """A short message leaves the rest of `buf` untouched. A long one raises ERR_TRUNCATE."""
        view, envelope = plain(buf), envelope_of(status)
        if view and stream is None:
            source, tag = peer(source, "source"), wanted_tag(tag, "tag")
            check(_recv(view, source, tag, self._argument, NO_STREAM, envelope))
            return
        blocking(lib.gw_recv, sig.recv, self, stream, buf, source, tag, outputs=(envelope,))

    def Sendrecv(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        status: Status | None = None,
        *,
        stream: Stream | None = None,
    ) -> None:
        send, recv, envelope = plain(sendbuf), plain(recvbuf), envelope_of(status)
        if send and recv and stream is None:
            dest, sendtag = peer(dest, "dest"), int32(sendtag, "sendtag")
            source, recvtag = peer(source, "source"), wanted_tag(recvtag, "recvtag")
            comm = self._argument
            check(_sendrecv(send, dest, sendtag, recv, source, recvtag, comm, NO_STREAM, envelope))
            return
        given = sendbuf, dest, sendtag, recvbuf, source, recvtag
        blocking(lib.gw_sendrecv, sig.sendrecv, self, stream, *given, outputs=(envelope,))

    def Sendrecv_replace(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        status: Status | None = None,
        *,
        stream: Stream | None = None,
    ) -> None:
        self.Sendrecv(buf, dest, sendtag, buf, source, recvtag, status, stream=stream)

    def Barrier(self, *, stream: Stream | None = None) -> None:
        after = NO_STREAM if stream is None else Loans(stream).after()
        check(lib.gw_barrier(self._argument, after))

    def Bcast(self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None) -> None:
        view = plain(buf)
        if view and stream is None:
            check(_bcast(view, int32(root, "root"), self._argument, NO_STREAM))
            return
        blocking(lib.gw_bcast, sig.bcast, self, stream, buf, root)

    def Gather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_gather, sig.gather, self, stream, sendbuf, recvbuf, root)

    def Gatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_gatherv, sig.gatherv, self, stream, sendbuf, recvbuf, root)

    def Scatter(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_scatter, sig.scatter, self, stream, sendbuf, recvbuf, root)

    def Scatterv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_scatterv, sig.scatterv, self, stream, sendbuf, recvbuf, root)

    def Allgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_allgather, sig.allgather, self, stream, sendbuf, recvbuf)

    def Allgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_allgatherv, sig.allgatherv, self, stream, sendbuf, recvbuf)

    def Alltoall(self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None) -> None:
        blocking(lib.gw_alltoall, sig.alltoall, self, stream, sendbuf, recvbuf)

    def Alltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_alltoallv, sig.alltoallv, self, stream, sendbuf, recvbuf)

    def Alltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        """Each buffer is a list with one array for each rank, all of one type."""
        blocking(lib.gw_alltoallw, sig.alltoallw, self, stream, sendbuf, recvbuf)

    def Reduce(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        op: Op = SUM,
        root: int = 0,
        *,
        stream: Stream | None = None,
    ) -> None:
        blocking(lib.gw_reduce, sig.reduce, self, stream, sendbuf, recvbuf, op, root)

    def Allreduce(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        recv = plain(recvbuf)
        send = recv if sendbuf is IN_PLACE else plain(sendbuf)
        if send and recv and stream is None and type(op) is Op and op._builtin:
            check(_allreduce(send, recv, op._builtin, self._argument, NO_STREAM))
            return
        blocking(lib.gw_allreduce, sig.allreduce, self, stream, sendbuf, recvbuf, op)

    def Reduce_scatter_block(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        given = sendbuf, recvbuf, op
        blocking(lib.gw_reduce_scatter, sig.reduce_scatter_block, self, stream, *given)

    def Reduce_scatter(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = SUM,
        *,
        stream: Stream | None = None,
    ) -> None:
        """Without `recvcounts`, the ranks first tell each other how long their `recvbuf` is."""
        given = sendbuf, recvbuf, recvcounts, op
        blocking(lib.gw_reduce_scatter, sig.reduce_scatter, self, stream, *given)

    def Scan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_scan, sig.allreduce, self, stream, sendbuf, recvbuf, op)

    def Exscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        """Rank 0's `recvbuf` is left untouched."""
        blocking(lib.gw_exscan, sig.allreduce, self, stream, sendbuf, recvbuf, op)
