"""The calls that take their place on a stream like a kernel. Their request may be dropped."""

from __future__ import annotations

from typing import Sequence

from . import _signatures as sig
from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG
from ._library import library
from ._modes import enqueued
from ._ops import SUM, Op
from ._requests import Request
from ._specs import BufSpec
from ._streams import Stream

lib = library()


class EnqueuedCalls(Communicator):
    __slots__ = ()

    def Send_enqueue(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_send_enqueue, sig.send, self, stream, buf, dest, tag)

    def Recv_enqueue(
        self,
        buf: BufSpec,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        *,
        stream: Stream | None = None,
    ) -> Request:
        return enqueued(lib.gw_recv_enqueue, sig.recv, self, stream, buf, source, tag)

    def Sendrecv_enqueue(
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
        return enqueued(lib.gw_sendrecv_enqueue, sig.sendrecv, self, stream, *given)

    def Sendrecv_replace_enqueue(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        *,
        stream: Stream | None = None,
    ) -> Request:
        return self.Sendrecv_enqueue(buf, dest, sendtag, buf, source, recvtag, stream=stream)

    def Barrier_enqueue(self, *, stream: Stream | None = None) -> Request:
        return enqueued(lib.gw_barrier_enqueue, sig.barrier, self, stream)

    def Bcast_enqueue(
        self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_bcast_enqueue, sig.bcast, self, stream, buf, root)

    def Gather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_gather_enqueue, sig.gather, self, stream, sendbuf, recvbuf, root)

    def Gatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_gatherv_enqueue, sig.gatherv, self, stream, sendbuf, recvbuf, root)

    def Scatter_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_scatter_enqueue, sig.scatter, self, stream, sendbuf, recvbuf, root)

    def Scatterv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_scatterv_enqueue, sig.scatterv, self, stream, sendbuf, recvbuf, root)

    def Allgather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_allgather_enqueue, sig.allgather, self, stream, sendbuf, recvbuf)

    def Allgatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_allgatherv_enqueue, sig.allgatherv, self, stream, sendbuf, recvbuf)

    def Alltoall_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_alltoall_enqueue, sig.alltoall, self, stream, sendbuf, recvbuf)

    def Alltoallv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_alltoallv_enqueue, sig.alltoallv, self, stream, sendbuf, recvbuf)

    def Alltoallw_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_alltoallw_enqueue, sig.alltoallw, self, stream, sendbuf, recvbuf)

    def Reduce_enqueue(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        op: Op = SUM,
        root: int = 0,
        *,
        stream: Stream | None = None,
    ) -> Request:
        return enqueued(lib.gw_reduce_enqueue, sig.reduce, self, stream, sendbuf, recvbuf, op, root)

    def Allreduce_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_allreduce_enqueue, sig.allreduce, self, stream, sendbuf, recvbuf, op)

    def Reduce_scatter_block_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        given = sendbuf, recvbuf, op
        return enqueued(
            lib.gw_reduce_scatter_enqueue, sig.reduce_scatter_block, self, stream, *given
        )

    def Reduce_scatter_enqueue(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = SUM,
        *,
        stream: Stream | None = None,
    ) -> Request:
        given = sendbuf, recvbuf, recvcounts, op
        return enqueued(lib.gw_reduce_scatter_enqueue, sig.reduce_scatter, self, stream, *given)

    def Scan_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_scan_enqueue, sig.allreduce, self, stream, sendbuf, recvbuf, op)

    def Exscan_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_exscan_enqueue, sig.allreduce, self, stream, sendbuf, recvbuf, op)
