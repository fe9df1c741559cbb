"""Requests, and the calls that start and complete them."""

from __future__ import annotations

from ctypes import Array, byref, c_int32, c_int64, c_uint64, sizeof
from typing import Any, Literal, Sequence

from . import _abi, _arguments, _owners, _specs
from ._arguments import NO_STREAM, VIEW_SIZE, int64, pointer
from ._constants import UNDEFINED
from ._library import check, failure, library, refuse
from ._loans import Loans, stream_after
from ._rules import one_type
from ._status import Status, envelope_of
from ._streams import Stream, stream_address
from ._unique import Unique
from ._views import View

lib = library()
_start, _wait, _run = lib.gw_start, lib.gw_wait, lib.gw_run
_ENVELOPE_SIZE = int64(sizeof(_abi.Envelope))


class Request(Unique):
    """A transfer in flight. Dropping it lets the transfer complete, with its arrays kept alive."""

    __slots__ = ("__weakref__", "_handle", "_slot")

    def __init__(self) -> None:
        # The library writes here itself, so that no interrupt can come between the two.
        self._handle = c_uint64()
        self._slot = byref(self._handle)

    def __del__(self, release: Any = lib.gw_release) -> None:
        if self._handle:
            release(self._handle)

    def __bool__(self) -> bool:
        return bool(self._handle)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Request) and self._handle.value == other._handle.value

    __hash__ = object.__hash__

    def Wait(self, status: Status | None = None) -> Literal[True]:
        _finish(_wait(self._slot, envelope_of(status)))
        return True

    def Test(self, status: Status | None = None) -> bool:
        done = c_int32()
        _finish(lib.gw_test(self._slot, byref(done), envelope_of(status)))
        return bool(done)

    def Cancel(self) -> None:
        """Withdraw a transfer that has not been matched. Complete the request as usual."""
        check(lib.gw_cancel(self._handle))

    def Free(self) -> None:
        """Release the request. A transfer in flight still completes."""
        handle, self._handle.value = self._handle.value, _abi.NULL
        _finish(lib.gw_release(_arguments.word(handle)))

    def free(self) -> None:
        self.Free()

    @classmethod
    def Waitany(cls, requests: Sequence[Request], status: Status | None = None) -> int:
        """The index of the request that completed, or UNDEFINED if none was active."""
        index = c_int64()
        _Batch(requests).complete(lib.gw_waitany, byref(index), envelope_of(status))
        return _index(index)

    @classmethod
    def Testany(cls, requests: Sequence[Request], status: Status | None = None) -> tuple[int, bool]:
        index, done = c_int64(), c_int32()
        _Batch(requests).complete(lib.gw_testany, byref(done), byref(index), envelope_of(status))
        return _index(index), bool(done)

    @classmethod
    def Waitall(
        cls, requests: Sequence[Request], statuses: list[Status] | None = None
    ) -> Literal[True]:
        batch = _Batch(requests, statuses)
        try:
            batch.complete(lib.gw_waitall, batch.envelopes, _ENVELOPE_SIZE)
        finally:
            batch.report(len(batch.handles))
        return True

    @classmethod
    def Testall(cls, requests: Sequence[Request], statuses: list[Status] | None = None) -> bool:
        batch, done = _Batch(requests, statuses), c_int32()
        try:
            batch.complete(lib.gw_testall, byref(done), batch.envelopes, _ENVELOPE_SIZE)
        finally:
            batch.report(len(batch.handles) if done else 0)
        return bool(done)

    @classmethod
    def Waitsome(
        cls, requests: Sequence[Request], statuses: list[Status] | None = None
    ) -> list[int] | None:
        """The indices of the requests that completed, or None if none was active."""
        return _Batch(requests, statuses).complete_some(lib.gw_waitsome)

    @classmethod
    def Testsome(
        cls, requests: Sequence[Request], statuses: list[Status] | None = None
    ) -> list[int] | None:
        return _Batch(requests, statuses).complete_some(lib.gw_testsome)


class Prequest(Request):
    """A persistent request, or a plan. Each run follows its arrays' streams as they are then."""

    __slots__ = ("_argument", "_cuts_arrays", "_on_gpu")

    def __init__(self) -> None:
        super().__init__()
        self._argument = _arguments.word(_abi.NULL)
        self._on_gpu: list[View] = []
        self._cuts_arrays = False  # as halos and boxes do, whose views are passed transposed

    def _settle(self, views: Sequence[View]) -> None:
        self._argument = _arguments.word(self._handle.value)
        self._on_gpu = [view for view in views if view.source is not None]

    def _after(self, stream: Stream | None) -> object:
        return pointer(stream_after(self._on_gpu)[0] if stream is None else stream_address(stream))

    def Start(self, *, stream: Stream | None = None) -> None:
        """Run it as a nonblocking call."""
        try:
            after = NO_STREAM if stream is None and not self._on_gpu else self._after(stream)
        except Exception as error:
            refuse(self._argument, False, error)
            raise
        code = _start(self._argument, after)
        if code:
            raise failure(code)

    def Wait(self, status: Status | None = None) -> Literal[True]:
        code = _wait(self._slot, None if status is None else envelope_of(status))
        if code:
            raise failure(code)
        return True

    def Run(self, status: Status | None = None, *, stream: Stream | None = None) -> None:
        """Run it as a blocking call. If it is collective, it matches only blocking calls."""
        try:
            after = NO_STREAM if stream is None and not self._on_gpu else self._after(stream)
            envelope = None if status is None else envelope_of(status)
        except Exception as error:
            refuse(self._argument, True, error)
            raise
        code = _run(self._argument, after, envelope)
        if code:
            raise failure(code)

    def Enqueue(self, *, stream: Stream | None = None) -> Request:
        """Run it as an enqueued call. It can be enqueued again, rebound or freed at once."""
        loans = Loans(None)
        loans.views += self._on_gpu
        with loans:
            try:
                loans.follow(stream)
                queue = loans.queue()
            except Exception as error:
                refuse(self._argument, False, error)
                raise
            return enqueue(queue, lib.gw_enqueue, self._argument)

    def Rebind(self, *swaps: Any) -> None:
        """For each `(old, new)`, use `new` in place of `old`. They need one type and layout.

        A plan also takes just new arrays: one for each that it was made with, in their order.
        """
        if swaps and not any(isinstance(swap, (tuple, list)) for swap in swaps):
            self._replace_all(swaps)
            return
        if not all(isinstance(swap, (tuple, list)) and len(swap) == 2 for swap in swaps):
            raise TypeError("Rebind takes pairs, as in Rebind((old, new)), or just new arrays")
        olds = [_specs.simple(old, False) for old, _ in swaps]
        # Only the library knows which arrays receive, so all must be writable.
        news = [_specs.simple(new, True) for _, new in swaps]
        for pair in zip(olds, news):
            one_type(pair)
        loans = Loans(_abi.STREAM_ALL)
        with loans:
            before, after = b"".join(map(loans.borrow, olds)), b"".join(map(loans.lend, news))
            check(lib.gw_rebind(self._argument, int64(len(swaps)), before, after, VIEW_SIZE))
        spans = [old.span() for old in olds]
        kept = [
            view
            for view in self._on_gpu
            if not any(low <= view.address < low + size for low, size in spans)
        ]
        self._settle(kept + [new for new in news if new.count])

    def _replace_all(self, arrays: Sequence[object]) -> None:
        news = [_specs.simple(array, True) for array in arrays]
        loans = Loans(_abi.STREAM_ALL)
        with loans:
            views = (new.transposed() if self._cuts_arrays else new for new in news)
            after = b"".join(map(loans.lend, views))
            check(lib.gw_rebind(self._argument, int64(len(news)), None, after, VIEW_SIZE))
        self._settle([new for new in news if new.count])

    def Free(self) -> None:
        super().Free()
        self._settle([])

    @classmethod
    def Startall(cls, requests: Sequence[Prequest], *, stream: Stream | None = None) -> None:
        remaining = iter(requests)
        try:
            for request in requests:
                if not isinstance(request, Prequest):
                    raise TypeError(f"Startall takes persistent requests, not {type(request)}")
            for request in remaining:
                request.Start(stream=stream)
        except Exception as error:
            for request in remaining:
                if isinstance(request, Prequest):
                    refuse(request._argument, False, error)
            raise


REQUEST_NULL = Request()


def enqueue(queue: tuple[int, bool], function: Any, *arguments: object) -> Request:
    """Make an enqueued call. The host waits for it if later kernels would not."""
    stream, followed = queue
    request = Request()
    check(function(*arguments, pointer(stream), request._slot))
    if not followed:
        request.Wait()
    return request


def _finish(code: int) -> None:
    try:
        check(code)
    finally:
        _owners.collect()


def _index(index: c_int64) -> int:
    return UNDEFINED if index.value == _abi.UNDEFINED else index.value


class _Batch:
    """Several requests as the library takes them."""

    def __init__(self, requests: Sequence[Request], statuses: list[Status] | None = None) -> None:
        self.requests = list(requests)
        for request in self.requests:
            if not isinstance(request, Request):
                raise TypeError(f"requests must all be gangway.MPI.Request, not {type(request)}")
        count = len(self.requests)
        self.handles = (c_uint64 * count)(*[request._handle.value for request in self.requests])
        self.statuses = statuses
        self.envelopes: Array[_abi.Envelope] | None = None
        if statuses is not None:
            for status in statuses:
                envelope_of(status)
            self.envelopes = (_abi.Envelope * count)()

    def complete(self, function: Any, *arguments: object) -> None:
        try:
            code = function(int64(len(self.handles)), self.handles, *arguments)
        finally:
            for request, handle in zip(self.requests, self.handles[:]):
                request._handle.value = handle
        _finish(code)

    def complete_some(self, function: Any) -> list[int] | None:
        completed, indices = c_int64(), (c_int64 * len(self.handles))()
        try:
            self.complete(function, byref(completed), indices, self.envelopes, _ENVELOPE_SIZE)
        finally:
            self.report(completed.value)
        return None if completed.value == _abi.UNDEFINED else indices[: completed.value]

    def report(self, count: int) -> None:
        """Fill in the first `count` statuses, and add those that the list lacks, as mpi4py does."""
        if self.statuses is None or self.envelopes is None:
            return
        self.statuses += [Status() for _ in range(count - len(self.statuses))]
        for status, envelope in zip(self.statuses, self.envelopes[: max(count, 0)]):
            status._envelope = _abi.Envelope.from_buffer_copy(envelope)
            status._envelope.size = sizeof(_abi.Envelope)
