"""An allocation in a symmetric heap, or a view of one, as other libraries see it."""

from __future__ import annotations

import sys
from ctypes import c_char
from typing import Any

from . import _abi, _arguments, _dlpack
from ._core import View
from ._datatypes import Datatype
from ._library import library
from ._runtime import query

_FORMATS = dict(
    zip(
        ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", "b1"),
        "bhiqBHIQfd?",
    )
)


class Allocation:
    """Holds the buffer handle that keeps an allocation, and its heap's memory, alive."""

    def __init__(self, handle: int) -> None:
        self.handle = _arguments.word(handle)
        self.release = library().gw_release

    def __del__(self) -> None:
        self.release(self.handle)


class AnyKernel:
    """The source of an array on the GPU that no library has a current stream for."""

    def current_stream(self) -> None:
        return None

    def order(self, stream: int | None) -> int:
        return _abi.STREAM_ALL


class HeapArray:
    """From `Heap.Allocate`. It can be sliced and passed to any call, but does no arithmetic.

    For that, `numpy.asarray`, `torch.from_dlpack` or `cupy.from_dlpack` give an array over the same
    memory. The memory lasts as long as any of them does.
    """

    __slots__ = ("__weakref__", "_view")

    def __init__(self, view: View) -> None:
        self._view = view

    @property
    def shape(self) -> tuple[int, ...]:
        return self._view.shape

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes."""
        return self._view.strides

    @property
    def datatype(self) -> Datatype:
        return self._view.datatype

    @property
    def address(self) -> int:
        """Of the first element, for a kernel."""
        return self._view.address

    def __repr__(self) -> str:
        where = "host" if self._on_host() else f"device {self._view.device}"
        return f"<HeapArray of {self.datatype.name}, shape {self.shape}, on {where}>"

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array without axes has no length")
        return self.shape[0]

    def __getitem__(self, key: Any) -> HeapArray:
        """A view, by integers, slices and `...`. One element is a view without axes."""
        keys = list(key) if isinstance(key, tuple) else [key]
        at = next((i for i, item in enumerate(keys) if item is Ellipsis), len(keys))
        given = keys[:at] + keys[at + 1 :]
        if len(given) > len(self.shape):
            raise IndexError(f"there are {len(given)} indices for {len(self.shape)} axes")
        given[at:at] = [slice(None)] * (len(self.shape) - len(given))
        address, shape, strides = self.address, [], []
        for item, extent, stride in zip(given, self.shape, self.strides):
            if isinstance(item, slice):
                chosen = range(extent)[item]
                address += chosen.start * stride if chosen else 0
                shape.append(len(chosen))
                strides.append(stride * (chosen.step if len(chosen) > 1 else 1))
            else:
                index = _arguments.integer(item, "an index that is not a slice")
                if not -extent <= index < extent:
                    raise IndexError(f"index {index} is outside an axis of extent {extent}")
                address += index % extent * stride
        whole = self._view
        rest = whole.owner, whole.memory, whole.device, whole.source
        return HeapArray(View(address, self.datatype, tuple(shape), tuple(strides), *rest))

    def _on_host(self) -> bool:
        return self._view.memory == _abi.MEMORY_HOST

    def _require_host(self) -> None:
        if not self._on_host():
            raise BufferError("the array is on the GPU; use from_dlpack, or copy it with Heap.Get")

    def __dlpack_device__(self) -> tuple[int, int]:
        if self._on_host():
            return _dlpack.CPU, 0
        is_cuda = query("device.runtime").startswith("CUDA")
        return _dlpack.CUDA if is_cuda else _dlpack.ROCM, self._view.device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The array has no stream of its own, so `stream` is made to wait for nothing."""
        device = self.__dlpack_device__()
        if copy or (dl_device is not None and tuple(dl_device) != device):
            raise BufferError("a heap's array is exported only where it is, and never as a copy")
        consumer = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
        if consumer == "torch" and any(stride < 0 for stride in self.strides):  # it would abort
            raise BufferError("PyTorch has no negative strides; give it the array, not a reversal")
        return _dlpack.export(self._view, device, max_version is not None and max_version[0] >= 1)

    @property
    def __array_interface__(self) -> dict[str, object]:
        self._require_host()
        return {
            "version": 3,
            "data": (self.address, False),
            "typestr": self.datatype.typestr,
            "shape": self.shape,
            "strides": self.strides,
        }

    @property
    def data(self) -> memoryview:
        """The memory of a host array without gaps. From Python 3.12, `memoryview(array)` too."""
        self._require_host()
        view = self._view
        if not view.is_dense():
            raise BufferError("the array has gaps; use numpy.asarray")
        memory: Any = (c_char * (view.count * view.datatype.size)).from_address(view.address)
        memory.owner = view.owner
        raw: Any = memoryview(memory).cast("B")
        code = _FORMATS.get(view.datatype.typestr[1:])
        if code is None or view.count == 0:
            raise BufferError(
                f"a memoryview can't hold {view.count} of {view.datatype.name}; use numpy.asarray"
            )
        typed: memoryview = raw.cast(code, view.shape)
        return typed

    def __buffer__(self, flags: int) -> memoryview:
        return self.data
