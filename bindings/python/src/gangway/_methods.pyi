# The extension's methods for each operation, for type checkers. Written by ci/generate: don't edit.

from typing import Sequence

from ._core import Prequest, Request
from ._ops import Op
from ._specs import BufSpec
from ._status import Status
from ._streams import Stream

class Methods:
    def Send(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> None: ...
    def Isend(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Send_enqueue(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Send_init(self, buf: BufSpec, dest: int, tag: int = 0) -> Prequest: ...
    def Ssend(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> None: ...
    def Issend(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Ssend_enqueue(
        self, buf: BufSpec, dest: int, tag: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Ssend_init(self, buf: BufSpec, dest: int, tag: int = 0) -> Prequest: ...
    def Recv(
        self,
        buf: BufSpec,
        source: int = ...,
        tag: int = ...,
        status: Status | None = None,
        *,
        stream: Stream | None = None,
    ) -> None: ...
    def Irecv(
        self, buf: BufSpec, source: int = ..., tag: int = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Recv_enqueue(
        self, buf: BufSpec, source: int = ..., tag: int = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Recv_init(self, buf: BufSpec, source: int = ..., tag: int = ...) -> Prequest: ...
    def Sendrecv(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ...,
        recvtag: int = ...,
        status: Status | None = None,
        *,
        stream: Stream | None = None,
    ) -> None: ...
    def Isendrecv(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ...,
        recvtag: int = ...,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Sendrecv_enqueue(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ...,
        recvtag: int = ...,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Sendrecv_init(
        self,
        sendbuf: BufSpec,
        dest: int,
        sendtag: int = 0,
        recvbuf: BufSpec = None,
        source: int = ...,
        recvtag: int = ...,
    ) -> Prequest: ...
    def Sendrecv_replace(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ...,
        recvtag: int = ...,
        status: Status | None = None,
        *,
        stream: Stream | None = None,
    ) -> None: ...
    def Isendrecv_replace(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ...,
        recvtag: int = ...,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Sendrecv_replace_enqueue(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ...,
        recvtag: int = ...,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Sendrecv_replace_init(
        self, buf: BufSpec, dest: int, sendtag: int = 0, source: int = ..., recvtag: int = ...
    ) -> Prequest: ...
    def Barrier(self, *, stream: Stream | None = None) -> None: ...
    def Ibarrier(self, *, stream: Stream | None = None) -> Request: ...
    def Barrier_enqueue(self, *, stream: Stream | None = None) -> Request: ...
    def Barrier_init(self, info: None = None) -> Prequest: ...
    def Bcast(self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None) -> None: ...
    def Ibcast(self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None) -> Request: ...
    def Bcast_enqueue(
        self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Bcast_init(self, buf: BufSpec, root: int = 0, info: None = None) -> Prequest: ...
    def Gather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None: ...
    def Igather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Gather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Gather_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest: ...
    def Gatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None: ...
    def Igatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Gatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Gatherv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest: ...
    def Scatter(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None: ...
    def Iscatter(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Scatter_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Scatter_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest: ...
    def Scatterv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> None: ...
    def Iscatterv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Scatterv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, *, stream: Stream | None = None
    ) -> Request: ...
    def Scatterv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0, info: None = None
    ) -> Prequest: ...
    def Allgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Iallgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Allgather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Allgather_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest: ...
    def Allgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Iallgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Allgatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Allgatherv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest: ...
    def Alltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Ialltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Alltoall_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Alltoall_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest: ...
    def Alltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Ialltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Alltoallv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Alltoallv_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest: ...
    def Alltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Ialltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Alltoallw_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Alltoallw_init(self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None) -> Prequest: ...
    def Neighbor_alltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Ineighbor_alltoallv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_alltoallv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_alltoallv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest: ...
    def Neighbor_alltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Ineighbor_alltoall(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_alltoall_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_alltoall_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest: ...
    def Neighbor_allgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Ineighbor_allgather(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_allgather_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_allgather_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest: ...
    def Neighbor_allgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None: ...
    def Ineighbor_allgatherv(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_allgatherv_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request: ...
    def Neighbor_allgatherv_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest: ...
    def Reduce(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        op: Op = ...,
        root: int = 0,
        *,
        stream: Stream | None = None,
    ) -> None: ...
    def Ireduce(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        op: Op = ...,
        root: int = 0,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Reduce_enqueue(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        op: Op = ...,
        root: int = 0,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Reduce_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., root: int = 0, info: None = None
    ) -> Prequest: ...
    def Allreduce(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> None: ...
    def Iallreduce(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Allreduce_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Allreduce_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., info: None = None
    ) -> Prequest: ...
    def Reduce_scatter_block(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> None: ...
    def Ireduce_scatter_block(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Reduce_scatter_block_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Reduce_scatter_block_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., info: None = None
    ) -> Prequest: ...
    def Reduce_scatter(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = ...,
        *,
        stream: Stream | None = None,
    ) -> None: ...
    def Ireduce_scatter(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = ...,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Reduce_scatter_enqueue(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = ...,
        *,
        stream: Stream | None = None,
    ) -> Request: ...
    def Reduce_scatter_init(
        self,
        sendbuf: BufSpec,
        recvbuf: BufSpec,
        recvcounts: Sequence[int] | None = None,
        op: Op = ...,
        info: None = None,
    ) -> Prequest: ...
    def Scan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> None: ...
    def Iscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Scan_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Scan_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., info: None = None
    ) -> Prequest: ...
    def Exscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> None: ...
    def Iexscan(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Exscan_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., *, stream: Stream | None = None
    ) -> Request: ...
    def Exscan_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = ..., info: None = None
    ) -> Prequest: ...
