"""Each operation in each mode, from _signatures.py. Written by ci/generate: don't edit."""

from __future__ import annotations

from typing import Sequence

from . import _signatures as sig
from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG
from ._library import library
from ._modes import blocking, enqueued, nonblocking, persistent
from ._ops import SUM, Op
from ._requests import Prequest, Request
from ._specs import BufSpec
from ._streams import Stream

lib = library()


class Transfers(Communicator):
    __slots__ = ()

    def Send_enqueue(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_send_enqueue, sig.send, self, stream, buf, dest, tag)

    def Send_init(self, buf: BufSpec, dest: int, tag: int = 0) -> Prequest:
        return persistent(lib.gw_send_init, sig.send, self, buf, dest, tag)

    def Ssend(self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None) -> None:
        """It completes only once the receive that takes it has begun."""
        blocking(lib.gw_ssend, sig.ssend, self, stream, buf, dest, tag)

    def Issend(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_issend, sig.ssend, self, stream, buf, dest, tag)

    def Ssend_enqueue(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_ssend_enqueue, sig.ssend, self, stream, buf, dest, tag)

    def Ssend_init(self, buf: BufSpec, dest: int, tag: int = 0) -> Prequest:
        return persistent(lib.gw_ssend_init, sig.ssend, self, buf, dest, tag)

    def Recv_enqueue(
        self,
        buf: BufSpec,
        source: int = ANY_SOURCE,
        tag: int = ANY_TAG,
        *,
        stream: Stream | None = None,
    ) -> Request:
        return enqueued(lib.gw_recv_enqueue, sig.recv, self, stream, buf, source, tag)

    def Recv_init(self, buf: BufSpec, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Prequest:
        return persistent(lib.gw_recv_init, sig.recv, self, buf, source, tag)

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
        return nonblocking(
            lib.gw_isendrecv,
            sig.sendrecv,
            self,
            stream,
            sendbuf,
            dest,
            sendtag,
            recvbuf,
            source,
            recvtag,
        )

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
        return enqueued(
            lib.gw_sendrecv_enqueue,
            sig.sendrecv,
            self,
            stream,
            sendbuf,
            dest,
            sendtag,
            recvbuf,
            source,
            recvtag,
        )

    def Sendrecv_init(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
    ) -> Prequest:
        return persistent(
            lib.gw_sendrecv_init,
            sig.sendrecv,
            self,
            sendbuf,
            dest,
            sendtag,
            recvbuf,
            source,
            recvtag,
        )

    def Ibarrier(self, *, stream: Stream | None = None) -> Request:
        return nonblocking(lib.gw_ibarrier, sig.barrier, self, stream)

    def Barrier_enqueue(self, *, stream: Stream | None = None) -> Request:
        return enqueued(lib.gw_barrier_enqueue, sig.barrier, self, stream)

    def Barrier_init(self, info: None = None) -> Prequest:
        return persistent(lib.gw_barrier_init, sig.barrier, self, info=info)

    def Ibcast(self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None) -> Request:
        return nonblocking(lib.gw_ibcast, sig.bcast, self, stream, buf, root)

    def Bcast_enqueue(
        self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_bcast_enqueue, sig.bcast, self, stream, buf, root)

    def Bcast_init(self, buf: BufSpec, root: int = 0, info: None = None) -> Prequest:
        return persistent(lib.gw_bcast_init, sig.bcast, self, buf, root, info=info)

    def Gather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_gather, sig.gather, self, stream, sendbuf, recvbuf, root)

    def Igather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_igather, sig.gather, self, stream, sendbuf, recvbuf, root)

    def Gather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_gather_enqueue, sig.gather, self, stream, sendbuf, recvbuf, root)

    def Gather_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        return persistent(lib.gw_gather_init, sig.gather, self, sendbuf, recvbuf, root, info=info)

    def Gatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_gatherv, sig.gatherv, self, stream, sendbuf, recvbuf, root)

    def Igatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_igatherv, sig.gatherv, self, stream, sendbuf, recvbuf, root)

    def Gatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_gatherv_enqueue, sig.gatherv, self, stream, sendbuf, recvbuf, root)

    def Gatherv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        return persistent(lib.gw_gatherv_init, sig.gatherv, self, sendbuf, recvbuf, root, info=info)

    def Scatter(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_scatter, sig.scatter, self, stream, sendbuf, recvbuf, root)

    def Iscatter(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iscatter, sig.scatter, self, stream, sendbuf, recvbuf, root)

    def Scatter_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_scatter_enqueue, sig.scatter, self, stream, sendbuf, recvbuf, root)

    def Scatter_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        return persistent(lib.gw_scatter_init, sig.scatter, self, sendbuf, recvbuf, root, info=info)

    def Scatterv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_scatterv, sig.scatterv, self, stream, sendbuf, recvbuf, root)

    def Iscatterv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iscatterv, sig.scatterv, self, stream, sendbuf, recvbuf, root)

    def Scatterv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_scatterv_enqueue, sig.scatterv, self, stream, sendbuf, recvbuf, root)

    def Scatterv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_scatterv_init, sig.scatterv, self, sendbuf, recvbuf, root, info=info
        )

    def Allgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_allgather, sig.allgather, self, stream, sendbuf, recvbuf)

    def Iallgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iallgather, sig.allgather, self, stream, sendbuf, recvbuf)

    def Allgather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_allgather_enqueue, sig.allgather, self, stream, sendbuf, recvbuf)

    def Allgather_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        return persistent(lib.gw_allgather_init, sig.allgather, self, sendbuf, recvbuf, info=info)

    def Allgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_allgatherv, sig.allgatherv, self, stream, sendbuf, recvbuf)

    def Iallgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iallgatherv, sig.allgatherv, self, stream, sendbuf, recvbuf)

    def Allgatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_allgatherv_enqueue, sig.allgatherv, self, stream, sendbuf, recvbuf)

    def Allgatherv_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        return persistent(lib.gw_allgatherv_init, sig.allgatherv, self, sendbuf, recvbuf, info=info)

    def Alltoall(self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None) -> None:
        blocking(lib.gw_alltoall, sig.alltoall, self, stream, sendbuf, recvbuf)

    def Ialltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_ialltoall, sig.alltoall, self, stream, sendbuf, recvbuf)

    def Alltoall_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_alltoall_enqueue, sig.alltoall, self, stream, sendbuf, recvbuf)

    def Alltoall_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        return persistent(lib.gw_alltoall_init, sig.alltoall, self, sendbuf, recvbuf, info=info)

    def Alltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_alltoallv, sig.alltoallv, self, stream, sendbuf, recvbuf)

    def Ialltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_ialltoallv, sig.alltoallv, self, stream, sendbuf, recvbuf)

    def Alltoallv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_alltoallv_enqueue, sig.alltoallv, self, stream, sendbuf, recvbuf)

    def Alltoallv_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        return persistent(lib.gw_alltoallv_init, sig.alltoallv, self, sendbuf, recvbuf, info=info)

    def Alltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        """Each buffer is a list with one array for each rank, all of one type."""
        blocking(lib.gw_alltoallw, sig.alltoallw, self, stream, sendbuf, recvbuf)

    def Ialltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_ialltoallw, sig.alltoallw, self, stream, sendbuf, recvbuf)

    def Alltoallw_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_alltoallw_enqueue, sig.alltoallw, self, stream, sendbuf, recvbuf)

    def Alltoallw_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        return persistent(lib.gw_alltoallw_init, sig.alltoallw, self, sendbuf, recvbuf, info=info)

    def Neighbor_alltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_neighbor_alltoallv, sig.neighbor_alltoallv, self, stream, sendbuf, recvbuf)

    def Ineighbor_alltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(
            lib.gw_ineighbor_alltoallv, sig.neighbor_alltoallv, self, stream, sendbuf, recvbuf
        )

    def Neighbor_alltoallv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(
            lib.gw_neighbor_alltoallv_enqueue,
            sig.neighbor_alltoallv,
            self,
            stream,
            sendbuf,
            recvbuf,
        )

    def Neighbor_alltoallv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_neighbor_alltoallv_init,
            sig.neighbor_alltoallv,
            self,
            sendbuf,
            recvbuf,
            info=info,
        )

    def Neighbor_alltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        """Like `Neighbor_allgather`, with a block of `sendbuf` for each of `outedges`."""
        blocking(lib.gw_neighbor_alltoall, sig.neighbor_alltoall, self, stream, sendbuf, recvbuf)

    def Ineighbor_alltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(
            lib.gw_ineighbor_alltoall, sig.neighbor_alltoall, self, stream, sendbuf, recvbuf
        )

    def Neighbor_alltoall_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(
            lib.gw_neighbor_alltoall_enqueue, sig.neighbor_alltoall, self, stream, sendbuf, recvbuf
        )

    def Neighbor_alltoall_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_neighbor_alltoall_init, sig.neighbor_alltoall, self, sendbuf, recvbuf, info=info
        )

    def Neighbor_allgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        """On a grid or a graph: a block of `recvbuf` from each of `inedges`, but for PROC_NULL."""
        blocking(lib.gw_neighbor_allgather, sig.neighbor_allgather, self, stream, sendbuf, recvbuf)

    def Ineighbor_allgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(
            lib.gw_ineighbor_allgather, sig.neighbor_allgather, self, stream, sendbuf, recvbuf
        )

    def Neighbor_allgather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(
            lib.gw_neighbor_allgather_enqueue,
            sig.neighbor_allgather,
            self,
            stream,
            sendbuf,
            recvbuf,
        )

    def Neighbor_allgather_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_neighbor_allgather_init,
            sig.neighbor_allgather,
            self,
            sendbuf,
            recvbuf,
            info=info,
        )

    def Neighbor_allgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        blocking(
            lib.gw_neighbor_allgatherv, sig.neighbor_allgatherv, self, stream, sendbuf, recvbuf
        )

    def Ineighbor_allgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(
            lib.gw_ineighbor_allgatherv, sig.neighbor_allgatherv, self, stream, sendbuf, recvbuf
        )

    def Neighbor_allgatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(
            lib.gw_neighbor_allgatherv_enqueue,
            sig.neighbor_allgatherv,
            self,
            stream,
            sendbuf,
            recvbuf,
        )

    def Neighbor_allgatherv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_neighbor_allgatherv_init,
            sig.neighbor_allgatherv,
            self,
            sendbuf,
            recvbuf,
            info=info,
        )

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

    def Reduce_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, root: int = 0, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_reduce_init, sig.reduce, self, sendbuf, recvbuf, op, root, info=info
        )

    def Allreduce_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_allreduce_enqueue, sig.allreduce, self, stream, sendbuf, recvbuf, op)

    def Allreduce_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_allreduce_init, sig.allreduce, self, sendbuf, recvbuf, op, info=info
        )

    def Reduce_scatter_block(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        blocking(
            lib.gw_reduce_scatter, sig.reduce_scatter_block, self, stream, sendbuf, recvbuf, op
        )

    def Ireduce_scatter_block(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(
            lib.gw_ireduce_scatter, sig.reduce_scatter_block, self, stream, sendbuf, recvbuf, op
        )

    def Reduce_scatter_block_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(
            lib.gw_reduce_scatter_enqueue,
            sig.reduce_scatter_block,
            self,
            stream,
            sendbuf,
            recvbuf,
            op,
        )

    def Reduce_scatter_block_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        return persistent(
            lib.gw_reduce_scatter_init,
            sig.reduce_scatter_block,
            self,
            sendbuf,
            recvbuf,
            op,
            info=info,
        )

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
        blocking(
            lib.gw_reduce_scatter,
            sig.reduce_scatter,
            self,
            stream,
            sendbuf,
            recvbuf,
            recvcounts,
            op,
        )

    def Ireduce_scatter(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = SUM,
        *,
        stream: Stream | None = None,
    ) -> Request:
        return nonblocking(
            lib.gw_ireduce_scatter,
            sig.reduce_scatter,
            self,
            stream,
            sendbuf,
            recvbuf,
            recvcounts,
            op,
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
        return enqueued(
            lib.gw_reduce_scatter_enqueue,
            sig.reduce_scatter,
            self,
            stream,
            sendbuf,
            recvbuf,
            recvcounts,
            op,
        )

    def Reduce_scatter_init(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = SUM,
        info: None = None,
    ) -> Prequest:
        return persistent(
            lib.gw_reduce_scatter_init,
            sig.reduce_scatter,
            self,
            sendbuf,
            recvbuf,
            recvcounts,
            op,
            info=info,
        )

    def Scan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        blocking(lib.gw_scan, sig.scan, self, stream, sendbuf, recvbuf, op)

    def Iscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iscan, sig.scan, self, stream, sendbuf, recvbuf, op)

    def Scan_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_scan_enqueue, sig.scan, self, stream, sendbuf, recvbuf, op)

    def Scan_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        return persistent(lib.gw_scan_init, sig.scan, self, sendbuf, recvbuf, op, info=info)

    def Exscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        """Rank 0's `recvbuf` is left untouched."""
        blocking(lib.gw_exscan, sig.exscan, self, stream, sendbuf, recvbuf, op)

    def Iexscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return nonblocking(lib.gw_iexscan, sig.exscan, self, stream, sendbuf, recvbuf, op)

    def Exscan_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        return enqueued(lib.gw_exscan_enqueue, sig.exscan, self, stream, sendbuf, recvbuf, op)

    def Exscan_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        return persistent(lib.gw_exscan_init, sig.exscan, self, sendbuf, recvbuf, op, info=info)
