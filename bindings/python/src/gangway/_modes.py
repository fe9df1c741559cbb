"""The four ways to make a call. Each takes a function of the library and its signature."""

from __future__ import annotations

from typing import Any, Callable, Tuple

from ._abi import STREAM_ALL
from ._arguments import NO_STREAM
from ._communicator import Communicator, check_info
from ._library import check
from ._loans import Loans
from ._requests import Prequest, Request, enqueue
from ._rules import rule_of
from ._streams import Stream
from ._views import View

# Turns a view into the argument that stands for it.
Pass = Callable[[View], bytes]

# From the communicator, a `Pass` and the user's arguments to the library's, up to the stream.
Signature = Callable[..., Tuple[object, ...]]


def _arguments(
    signature: Signature, comm: Communicator, loans: Loans, use: Pass, given: tuple[object, ...]
) -> tuple[object, ...]:
    arguments = signature(comm, use, *given)
    if loans.needs_rule:
        rule_of(signature).check(loans.views)
    return arguments


def _refuse(
    signature: Signature,
    comm: Communicator,
    blocks: bool,
    given: tuple[object, ...],
    error: Exception,
) -> None:
    rule = rule_of(signature)
    if rule.is_collective:
        comm._refuse(blocks or rule.blocks(*given), error)


def blocking(
    function: Any,
    signature: Signature,
    comm: Communicator,
    stream: Stream | None,
    *given: object,
    outputs: tuple[object, ...] = (),
) -> None:
    try:
        loans = Loans(stream)
        arguments, after = _arguments(signature, comm, loans, loans.borrow, given), loans.after()
    except Exception as error:
        _refuse(signature, comm, True, given, error)
        raise
    check(function(*arguments, after, *outputs))


def nonblocking(
    function: Any, signature: Signature, comm: Communicator, stream: Stream | None, *given: object
) -> Request:
    loans, request = Loans(None), Request()
    with loans:
        try:
            loans.follow(stream)
            arguments, after = _arguments(signature, comm, loans, loans.lend, given), loans.after()
        except Exception as error:
            _refuse(signature, comm, False, given, error)
            raise
        check(function(*arguments, after, request._slot))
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
    loans = Loans(None)
    with loans:
        try:
            loans.follow(stream)
            arguments, queue = _arguments(signature, comm, loans, loans.lend, given), loans.queue()
        except Exception as error:
            _refuse(signature, comm, False, given, error)
            raise
        return enqueue(queue, function, *arguments)


def persistent(
    function: Any,
    signature: Signature,
    comm: Communicator,
    *given: object,
    info: None = None,
    cuts_arrays: bool = False,
) -> Prequest:
    loans, request = Loans(STREAM_ALL), Prequest()  # which any of its starts may be given
    request._cuts_arrays = cuts_arrays
    with loans:
        try:
            check_info(info)
            arguments = _arguments(signature, comm, loans, loans.lend, given)
        except Exception as error:
            _refuse(signature, comm, False, given, error)
            raise
        check(function(*arguments, request._slot))
    request._settle(loans.views)
    return request
