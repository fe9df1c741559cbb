"""The arrays of one call: lending them to the library, and the stream that the call follows."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Sequence

from . import _abi, _arguments, _owners
from ._arrays import numpy_address, plain_in
from ._library import library
from ._streams import Stream, stream_address
from ._views import View

lib = library()


def stream_after(views: Sequence[View]) -> tuple[int, bool]:
    """A stream that follows the work queued on `views`, and whether later work will follow it."""
    stream, current = None, False
    for view in views:
        if view.source is None:
            continue
        theirs = view.source.current_stream()
        if theirs is not None and stream in (None, theirs):
            stream, current = theirs, current or stream is None
            continue
        stream, current = view.source.order(stream), False
        if stream == _abi.STREAM_ALL:
            break
    return _abi.STREAM_NONE if stream is None else stream, current


class Loans:
    """Use it in a `with` statement around the call."""

    __slots__ = ("handles", "needs_rule", "stream", "views")

    def __init__(self, stream: Stream | None) -> None:
        self.stream = None if stream is None else stream_address(stream)
        self.views: list[View] = []
        self.handles: list[int] = []
        self.needs_rule = False

    def follow(self, stream: Stream | None) -> None:
        self.stream = None if stream is None else stream_address(stream)

    def __enter__(self) -> None:
        _owners.collect()

    def __exit__(self, *exception: object) -> None:
        for handle in self.handles:
            lib.gw_release(_arguments.word(handle))

    def _note(self, view: View) -> View:
        # STREAM_ALL passes over ordinary host memory, and a buffer may be pinned or managed.
        if self.stream == _abi.STREAM_ALL and view.memory == _abi.MEMORY_HOST:
            view = replace(view, memory=_abi.MEMORY_AUTO)
        if view.fortran_shape or view.datatype._meaning:
            self.needs_rule = True
        self.views.append(view)
        return view

    def borrow(self, view: View) -> bytes:
        """A gw_view for a call that has finished with the memory when it returns."""
        return self._note(view).packed()

    def lend(self, view: View) -> bytes:
        """A gw_view with a buffer handle, which keeps the memory alive while it is in use."""
        view = self._note(view)
        return view.packed(self._wrap(view.owner, *view.span(), view.memory, view.device))

    def lend_plain(self, array: Any) -> bytes:
        """The same for an array that `is_plain`, in a call that follows no stream."""
        low, size = numpy_address(array), array.nbytes
        return plain_in(self._wrap(array, low, size, _abi.MEMORY_HOST, _abi.DEVICE_AUTO), array)

    def _wrap(self, owner: object, low: int, size: int, memory: int, device: int) -> int:
        region = _arguments.pointer(low), _arguments.int64(size), memory, device
        handle = _owners.own(owner, next(_owners.tokens), lib.gw_buffer_wrap, *region)
        self.handles.append(handle)
        return handle

    def after(self) -> object:
        """The stream of a call that the host waits for."""
        stream = stream_after(self.views)[0] if self.stream is None else self.stream
        return _arguments.NO_STREAM if stream == _abi.STREAM_NONE else _arguments.pointer(stream)

    def queue(self) -> tuple[int, bool]:
        """The stream of a call that later kernels should wait for, and whether they will."""
        if self.stream is None:
            return stream_after(self.views)
        return self.stream, self.stream >= 0
