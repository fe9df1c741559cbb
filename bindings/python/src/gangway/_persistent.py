"""The calls that settle a transfer once, for a request that runs any number of times."""

from __future__ import annotations

from typing import Sequence

from . import _signatures as sig
from ._communicator import Communicator, check_info
from ._constants import ANY_SOURCE, ANY_TAG
from ._library import library
from ._modes import persistent
from ._ops import SUM, Op
from ._requests import Prequest
from ._specs import BufSpec

lib = library()


class PersistentCalls(Communicator):
    __slots__ = ()

    def Send_init(self, buf: BufSpec, dest: int, tag: int = 0) -> Prequest:
        return persistent(lib.gw_send_init, sig.send, self, buf, dest, tag)

    def Recv_init(self, buf: BufSpec, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Prequest:
        return persistent(lib.gw_recv_init, sig.recv, self, buf, source, tag)

    def Sendrecv_init(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
    ) -> Prequest:
        given = sendbuf, dest, sendtag, recvbuf, source, recvtag
        return persistent(lib.gw_sendrecv_init, sig.sendrecv, self, *given)

    def Sendrecv_replace_init(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
    ) -> Prequest:
        return self.Sendrecv_init(buf, dest, sendtag, buf, source, recvtag)

    def Barrier_init(self, info: None = None) -> Prequest:
        check_info(info)
        return persistent(lib.gw_barrier_init, sig.barrier, self)

    def Bcast_init(self, buf: BufSpec, root: int = 0, info: None = None) -> Prequest:
        check_info(info)
        return persistent(lib.gw_bcast_init, sig.bcast, self, buf, root)

    def Gather_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_gather_init, sig.gather, self, sendbuf, recvbuf, root)

    def Gatherv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_gatherv_init, sig.gatherv, self, sendbuf, recvbuf, root)

    def Scatter_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_scatter_init, sig.scatter, self, sendbuf, recvbuf, root)

    def Scatterv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_scatterv_init, sig.scatterv, self, sendbuf, recvbuf, root)

    def Allgather_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        check_info(info)
        return persistent(lib.gw_allgather_init, sig.allgather, self, sendbuf, recvbuf)

    def Allgatherv_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        check_info(info)
        return persistent(lib.gw_allgatherv_init, sig.allgatherv, self, sendbuf, recvbuf)

    def Alltoall_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        check_info(info)
        return persistent(lib.gw_alltoall_init, sig.alltoall, self, sendbuf, recvbuf)

    def Alltoallv_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        check_info(info)
        return persistent(lib.gw_alltoallv_init, sig.alltoallv, self, sendbuf, recvbuf)

    def Alltoallw_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest:
        check_info(info)
        return persistent(lib.gw_alltoallw_init, sig.alltoallw, self, sendbuf, recvbuf)

    def Reduce_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, root: int = 0, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_reduce_init, sig.reduce, self, sendbuf, recvbuf, op, root)

    def Allreduce_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_allreduce_init, sig.allreduce, self, sendbuf, recvbuf, op)

    def Reduce_scatter_block_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        check_info(info)
        given = sendbuf, recvbuf, op
        return persistent(lib.gw_reduce_scatter_init, sig.reduce_scatter_block, self, *given)

    def Reduce_scatter_init(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = SUM,
        info: None = None,
    ) -> Prequest:
        check_info(info)
        given = sendbuf, recvbuf, recvcounts, op
        return persistent(lib.gw_reduce_scatter_init, sig.reduce_scatter, self, *given)

    def Scan_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_scan_init, sig.allreduce, self, sendbuf, recvbuf, op)

    def Exscan_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, info: None = None
    ) -> Prequest:
        check_info(info)
        return persistent(lib.gw_exscan_init, sig.allreduce, self, sendbuf, recvbuf, op)
