"""The methods of requests that are written in Python.

They are added to the extension's classes, because a subclass's objects would be slower to make.
"""

from __future__ import annotations

from ctypes import sizeof
from typing import Any, Sequence

from . import _abi
from ._arguments import int64, word
from ._constants import UNDEFINED
from ._core import Prequest, Request, View, simple
from ._library import check, library, refuse
from ._loans import Loans, on_gpu
from ._mpi4py import leave_to_mpi4py
from ._pickling import not_predefined, unpickled
from ._rules import one_type
from ._status import Status
from ._streams import Stream

lib = library()


def _received(request: Request, status: Status) -> Any:
    """The object that a request of `irecv` has completed with, and otherwise None."""
    if request._is_persistent or request._payload is None:
        return None
    data, request._payload = request._payload, None
    return unpickled(memoryview(data).cast("B")[: status.count])


def _some(
    requests: Sequence[Request], indices: list[int] | None, statuses: list[Status]
) -> tuple[list[int] | None, list[Any] | None]:
    if indices is None:
        return None, None
    return indices, [_received(requests[i], status) for i, status in zip(indices, statuses)]


class RequestRest:
    def __eq__(self: Any, other: object) -> bool:
        return isinstance(other, Request) and self._handle == other._handle

    __hash__ = object.__hash__

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: object) -> Any:
        return self

    def __reduce__(self) -> str | tuple[object, ...]:
        if self:
            raise not_predefined(self)
        return "REQUEST_NULL" if self is REQUEST_NULL else (type(self), ())

    @property
    def handle(self: Any) -> int:
        """The `gw_request`. MPI has none for a request of Gangway's."""
        return int(self._handle)

    def tohandle(self: Any) -> int:
        return int(self._handle)

    @classmethod
    def fromhandle(cls: Any, handle: int) -> Any:
        """A request that stays its maker's to release."""
        request = cls()
        request._handle, request._origin = handle, handle
        request._is_persistent = issubclass(cls, Prequest)
        return request

    def py2f(self) -> int:
        """-1, as in mpi4py where there is no such handle."""
        return -1

    toint = py2f

    def free(self: Any) -> None:
        self.Free()

    def cancel(self: Any) -> None:
        self.Cancel()

    def get_status(self: Any, status: Status | None = None) -> bool:
        return bool(self.Get_status(status))

    def wait(self: Any, status: Status | None = None) -> Any:
        """Wait, and return the object that `irecv` has received."""
        status = Status() if status is None else status
        self.Wait(status)
        return _received(self, status)

    def test(self: Any, status: Status | None = None) -> tuple[bool, Any]:
        status = Status() if status is None else status
        return (True, _received(self, status)) if self.Test(status) else (False, None)

    @classmethod
    def waitany(cls, requests: Sequence[Request], status: Status | None = None) -> tuple[int, Any]:
        status = Status() if status is None else status
        index = Request.Waitany(requests, status)
        return index, None if index == UNDEFINED else _received(requests[index], status)

    @classmethod
    def testany(
        cls, requests: Sequence[Request], status: Status | None = None
    ) -> tuple[int, bool, Any]:
        status = Status() if status is None else status
        index, done = Request.Testany(requests, status)
        return index, done, None if index == UNDEFINED else _received(requests[index], status)

    @classmethod
    def waitall(
        cls, requests: Sequence[Request], statuses: list[Status] | None = None
    ) -> list[Any]:
        requests, statuses = list(requests), [] if statuses is None else statuses
        Request.Waitall(requests, statuses)
        return list(map(_received, requests, statuses))

    @classmethod
    def testall(
        cls, requests: Sequence[Request], statuses: list[Status] | None = None
    ) -> tuple[bool, list[Any] | None]:
        requests, statuses = list(requests), [] if statuses is None else statuses
        done = Request.Testall(requests, statuses)
        return done, list(map(_received, requests, statuses)) if done else None

    @classmethod
    def waitsome(
        cls, requests: Sequence[Request], statuses: list[Status] | None = None
    ) -> tuple[list[int] | None, list[Any] | None]:
        statuses = [] if statuses is None else statuses
        return _some(requests, Request.Waitsome(requests, statuses), statuses)

    @classmethod
    def testsome(
        cls, requests: Sequence[Request], statuses: list[Status] | None = None
    ) -> tuple[list[int] | None, list[Any] | None]:
        statuses = [] if statuses is None else statuses
        return _some(requests, Request.Testsome(requests, statuses), statuses)


def _rebind(request: Prequest, olds: list[View] | None, news: list[View]) -> None:
    loans = Loans(_abi.STREAM_ALL)
    with loans:
        before = None if olds is None else b"".join(map(loans.borrow, olds))
        views = before, b"".join(map(loans.lend, news)), int64(sizeof(_abi.View))
        check(lib.gw_rebind(word(request._handle), int64(len(news)), *views))
    spans = [old.span() for old in olds or ()]
    kept = [
        view
        for view in (olds and request._payload) or ()
        if not any(low <= view.address < low + size for low, size in spans)
    ]
    request._payload = on_gpu(kept + [new for new in news if new.count])


class PrequestRest:
    def Rebind(self: Any, *swaps: Any) -> None:
        """For each `(old, new)`, use `new` in place of `old`. They need one type and layout.

        A plan also takes just new arrays: one for each that it was made with, in their order.
        """
        # Only the library knows which arrays receive, so all must be writable.
        if swaps and not any(isinstance(swap, (tuple, list)) for swap in swaps):
            news = [simple(array, True) for array in swaps]
            _rebind(self, None, [new.transposed() if self._cuts_arrays else new for new in news])
            return
        if not all(isinstance(swap, (tuple, list)) and len(swap) == 2 for swap in swaps):
            raise TypeError("Rebind takes pairs, as in Rebind((old, new)), or just new arrays")
        olds = [simple(old, False) for old, _ in swaps]
        news = [simple(new, True) for _, new in swaps]
        for pair in zip(olds, news):
            one_type(pair)
        if swaps:
            _rebind(self, olds, news)

    @classmethod
    def Startall(cls, requests: Sequence[Prequest], *, stream: Stream | None = None) -> None:
        remaining = iter(requests := list(requests))
        try:
            for request in requests:
                if not isinstance(request, Prequest):
                    raise TypeError(f"Startall takes persistent requests, not {type(request)}")
            for request in remaining:
                request.Start(stream=stream)
        except Exception as error:
            for request in remaining:
                if isinstance(request, Prequest):
                    refuse(request._handle, False, error)
            raise


for _kind, _rest in (Request, RequestRest), (Prequest, PrequestRest):
    for _name, _member in vars(_rest).items():
        if callable(_member) or isinstance(_member, (classmethod, property)):
            setattr(_kind, _name, _member)


class Grequest(Request):
    """Only ever null: generalised requests are left to mpi4py."""

    __slots__ = ()

    def __init__(self, request: Request | None = None) -> None:
        if request:
            raise TypeError("the request is not a generalised one")


leave_to_mpi4py(Grequest, "Complete Start complete")

REQUEST_NULL = Request()
