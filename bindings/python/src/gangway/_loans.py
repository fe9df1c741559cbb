"""The arrays of a plan's or a heap's call, which lie in structs that the package fills in."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, ContextManager, Tuple

from . import _abi, _arguments
from ._core import Prequest, View, collect
from ._library import check, library
from ._streams import Stream, stream_address, stream_after
from ._waiting import new_handle

if TYPE_CHECKING:
    from ._communicator import Communicator

lib = library()

Arguments = Tuple[object, ...]

# Turns a view into the gw_view that stands for it.
Pass = Callable[[View], bytes]


class Loans:
    """If it lends, use it in a `with` statement around the call."""

    __slots__ = ("handles", "stream", "views")

    def __init__(self, stream: Stream | None) -> None:
        self.stream = None if stream is None else stream_address(stream)
        self.views: list[View] = []
        self.handles: list[int] = []

    def __enter__(self) -> None:
        collect()

    def __exit__(self, *exception: object) -> None:
        for handle in self.handles:
            check(lib.gw_release(_arguments.word(handle)))

    def borrow(self, view: View) -> bytes:
        """A gw_view for a call that has finished with the memory when it returns."""
        self.views.append(view)
        return view.pack(self.stream == _abi.STREAM_ALL, False)[0]

    def lend(self, view: View) -> bytes:
        """A gw_view with a buffer handle, which keeps the memory alive while it is in use."""
        self.views.append(view)
        packed, handle = view.pack(self.stream == _abi.STREAM_ALL, True)
        self.handles.append(handle)
        return packed

    def queue(self) -> tuple[int, bool]:
        """The call's stream, and whether later kernels will wait for it."""
        if self.stream is None:
            return stream_after(self.views)
        return self.stream, self.stream >= 0


def on_gpu(views: list[View]) -> list[View] | None:
    """What a persistent request keeps, to follow its arrays' streams in each run."""
    return [view for view in views if view.source is not None] or None


def make_plan(
    function: Any,
    describe: Callable[..., Arguments],
    comm: Communicator,
    *given: object,
    of_grid: bool = False,
    guard: ContextManager[None] | None = None,
) -> Prequest:
    """One `of_grid`, for halos or boxes, is made collectively and has its views transposed.

    Any other needs a `guard`, to tell its peers if it can't be described.
    """
    loans, plan = Loans(_abi.STREAM_ALL), Prequest()  # which any of its starts may be given
    with loans:
        with guard or comm._refusing():
            arguments = describe(comm, loans.lend, *given)
        plan._handle = new_handle(function, *arguments)
    plan._is_persistent, plan._cuts_arrays, plan._payload = True, of_grid, on_gpu(loans.views)
    return plan
