"""Reduce_local, which the library has as a plan on one rank."""

from __future__ import annotations

from ctypes import byref, c_void_p, cast, sizeof
from typing import Any, Callable

from . import _abi
from ._arguments import int64, pointer, word
from ._core import View, simple
from ._library import check, library
from ._loans import Loans
from ._streams import Stream
from ._waiting import new_handle

lib = library()


def combine(given: View, result: View, op: int, stream: Stream | None) -> None:
    """With a built-in operator, where the arrays are."""
    loans, size = Loans(stream), sizeof(_abi.Link)
    with loans:
        views: list[Any] = [loans.lend(given), loans.lend(result)]
        link = _abi.Link(size, 0, *(cast(view, c_void_p) for view in views))
        links = int64(1), byref(link), int64(size)
        after = pointer(loans.queue()[0])
        plan = new_handle(lib.gw_combine_init, *links, word(op), _abi.ANY_TAG, word(_abi.COMM_SELF))
        try:
            check(lib.gw_run(word(plan), after, None))
        finally:
            lib.gw_release(word(plan))


def apply(
    function: Callable[..., object], given: View, result: View, stream: Stream | None
) -> None:
    """With a user's operator, on copies in host memory."""
    copies = [bytearray(result.count * result.datatype.size) for _ in range(2)]
    hosts = [simple([copy, result.datatype], True) for copy in copies]
    _copy(given, hosts[0], stream)
    _copy(result, hosts[1], stream)
    function(memoryview(copies[0]).toreadonly(), memoryview(copies[1]), result.datatype)
    _copy(hosts[1], result, stream)


def _copy(origin: View, target: View, stream: Stream | None) -> None:
    loans = Loans(stream)
    views = loans.borrow(origin), loans.borrow(target)
    check(lib.gw_allgather(*views, word(_abi.COMM_SELF), pointer(loans.queue()[0])))
