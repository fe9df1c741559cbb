"""The transfers that are written by hand, which ci/generate leaves out of _transfers.py.

Those that small messages use most first try a short path for NumPy arrays without gaps, which makes
the same call to the library. The `replace` forms are no operations of their own.
"""

from __future__ import annotations

from . import _signatures as sig
from ._arguments import NO_STREAM, int32
from ._arrays import is_plain, plain
from ._constants import ANY_SOURCE, ANY_TAG, peer, wanted_tag
from ._library import check, library
from ._loans import Loans
from ._modes import blocking, nonblocking, nonblocking_plain
from ._ops import SUM, Op
from ._requests import Prequest, Request
from ._specs import IN_PLACE, BufSpec
from ._status import Status, envelope_of
from ._streams import Stream
from ._transfers import Transfers

lib = library()
_send, _recv, _sendrecv = lib.gw_send, lib.gw_recv, lib.gw_sendrecv
_bcast, _allreduce = lib.gw_bcast, lib.gw_allreduce


class Calls(Transfers):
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

    def Barrier(self, *, stream: Stream | None = None) -> None:
        after: object = NO_STREAM
        if stream is not None:
            with self._refusing():
                after = Loans(stream).after()
        check(lib.gw_barrier(self._argument, after))

    def Bcast(self, buf: BufSpec, root: int = 0, *, stream: Stream | None = None) -> None:
        view = plain(buf)
        if view and stream is None and type(root) is int and 0 <= root < 0x3FFFFFFF:
            check(_bcast(view, root, self._argument, NO_STREAM))
            return
        blocking(lib.gw_bcast, sig.bcast, self, stream, buf, root)

    def Allreduce(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> None:
        recv = plain(recvbuf)
        send = recv if sendbuf is IN_PLACE else plain(sendbuf)
        if send and recv and stream is None and type(op) is Op and op._builtin:
            check(_allreduce(send, recv, op._builtin, self._argument, NO_STREAM))
            return
        blocking(lib.gw_allreduce, sig.allreduce, self, stream, sendbuf, recvbuf, op)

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

    def Iallreduce(
        self, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, *, stream: Stream | None = None
    ) -> Request:
        send = recvbuf if sendbuf is IN_PLACE else sendbuf
        builtin = op._builtin if type(op) is Op else None
        if stream is None and builtin and is_plain(recvbuf) and is_plain(send):
            return nonblocking_plain(lib.gw_iallreduce, (send, recvbuf), builtin, self._argument)
        return nonblocking(lib.gw_iallreduce, sig.allreduce, self, stream, sendbuf, recvbuf, op)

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

    def Sendrecv_replace_init(
        self,
        buf: BufSpec,
        dest: int,
        sendtag: int = 0,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
    ) -> Prequest:
        return self.Sendrecv_init(buf, dest, sendtag, buf, source, recvtag)
