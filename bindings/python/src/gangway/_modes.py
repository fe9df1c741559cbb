"""The four ways to make a call. Each takes a function of the library and its signature."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Tuple

from ._abi import STREAM_ALL
from ._arguments import NO_STREAM
from ._library import check
from ._loans import Loans
from ._requests import Prequest, Request, enqueue
from ._streams import Stream
from ._views import View

if TYPE_CHECKING:
    from ._communicator import Communicator

# Turns a view into the argument that stands for it.
Pass = Callable[[View], bytes]

# From the communicator, a `Pass` and the user's arguments to the library's, up to the stream.
Signature = Callable[..., Tuple[object, ...]]


def blocking(
    function: Any,
    signature: Signature,
    comm: Communicator,
    stream: Stream | None,
    *given: object,
    outputs: tuple[object, ...] = (),
) -> None:
    loans = Loans(stream)
    check(function(*signature(comm, loans.borrow, *given), loans.after(), *outputs))


def nonblocking(
    function: Any, signature: Signature, comm: Communicator, stream: Stream | None, *given: object
) -> Request:
    loans, request = Loans(stream), Request()
    with loans:
        check(function(*signature(comm, loans.lend, *given), loans.after(), request._slot))
    return request


def nonblocking_plain(function: Any, arrays: tuple[object, ...], *rest: object) -> Request:
    """The short path, for a function whose first arguments are arrays that are all `is_plain`."""
    loans, request = Loans(None), Request()
    with loans:
        check(function(*map(loans.lend_plain, arrays), *rest, NO_STREAM, request._slot))
    return request


def enqueued(
    function: Any, signature: Signature, comm: Communicator, stream: Stream | None, *given: object
) -> Request:
    loans = Loans(stream)
    with loans:
        return enqueue(loans, function, *signature(comm, loans.lend, *given))


def persistent(function: Any, signature: Signature, comm: Communicator, *given: object) -> Prequest:
    loans, request = Loans(STREAM_ALL), Prequest()  # which any of its starts may be given
    with loans:
        check(function(*signature(comm, loans.lend, *given), request._slot))
    request._settle(loans.views)
    return request
