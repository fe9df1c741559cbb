"""Streams as users name them, and the current streams of the libraries that have one."""

from __future__ import annotations

import sys
from ctypes import byref, c_void_p
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol, Sequence, Union

from . import _abi
from ._library import check, library, output

if TYPE_CHECKING:
    from ._core import View


class _TorchStream(Protocol):
    @property
    def cuda_stream(self) -> int: ...


class _CupyStream(Protocol):
    @property
    def ptr(self) -> int: ...


class _ProtocolStream(Protocol):
    def __cuda_stream__(self) -> tuple[int, int]: ...


Stream = Union[int, c_void_p, _TorchStream, _CupyStream, _ProtocolStream]


def stream_address(stream: Any) -> int:
    """The hipStream_t of `stream`, or STREAM_NONE or STREAM_ALL."""
    if isinstance(stream, c_void_p):
        return stream.value or 0
    if hasattr(stream, "cuda_stream"):
        return int(stream.cuda_stream)
    if hasattr(stream, "ptr"):
        return int(stream.ptr)
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    if type(stream) is not int:
        raise TypeError(
            "stream must be a PyTorch or CuPy stream, the address of one, MPI.STREAM_NONE or "
            f"MPI.STREAM_ALL, not {type(stream).__name__}"
        )
    if not _abi.STREAM_ALL <= stream < 1 << 63:
        raise ValueError(f"stream is {stream}, which is not the address of a stream")
    return stream


def current_stream(array: object, device: int) -> int | None:
    """The stream on which the library of `array` is queueing work, if it can be asked."""
    where = None if device == _abi.DEVICE_AUTO else device
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        return stream_address(torch.cuda.current_stream(where))
    if cupy and isinstance(array, cupy.ndarray):
        with array.device:
            return stream_address(cupy.cuda.get_current_stream())
    return None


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


def own_stream(device: int) -> int:
    """The stream that a DLPack producer is asked to order after its own."""
    current = output(library().gw_device_current)
    return _stream_on(current if device == _abi.DEVICE_AUTO else device)


@lru_cache(maxsize=None)
def _stream_on(device: int) -> int:
    lib, stream = library(), c_void_p()
    previous = output(lib.gw_device_current)
    check(lib.gw_device_select(device))
    try:
        check(lib.gw_stream_create(byref(stream)))
    finally:
        lib.gw_device_select(previous)
    return stream.value or 0
