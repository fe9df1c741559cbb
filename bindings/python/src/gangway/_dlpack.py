"""DLPack, in both directions: the tensors of other libraries, and ours for them."""

from __future__ import annotations

import ctypes
import sys
from ctypes import (
    POINTER,
    PYFUNCTYPE,
    Structure,
    addressof,
    byref,
    c_char_p,
    c_int,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    py_object,
)
from typing import Any, TypeVar

from . import _abi, _arguments
from ._core import View
from ._datatypes import BY_NAME, DLPACK_FAMILIES
from ._library import check, library
from ._streams import current_stream, own_stream

CPU, CUDA, CUDA_HOST, ROCM, ROCM_HOST, CUDA_MANAGED = 1, 2, 3, 10, 11, 13
_WITH_STREAMS = (CUDA, ROCM, CUDA_MANAGED)
_T = TypeVar("_T")


def _immortal(value: _T) -> _T:
    """Keep `value` through the interpreter's shutdown, after which C code may still use it."""
    ctypes.pythonapi.Py_IncRef(py_object(value))
    return value


_VERSIONED, _UNVERSIONED = _immortal((b"dltensor_versioned", b"dltensor"))


class Tensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class Unversioned(Structure):
    _fields_ = (("tensor", Tensor), ("context", c_void_p), ("deleter", c_void_p))


class Versioned(Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("context", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


# Prototypes of our own, because those of ctypes.pythonapi are shared with every other package.
_is_capsule = PYFUNCTYPE(c_int, py_object, c_char_p)(("PyCapsule_IsValid", ctypes.pythonapi))
_new_capsule = PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def _capsule(array: Any, **stream: int) -> object:
    try:
        return array.__dlpack__(**stream, max_version=(1, 0), copy=False)
    except TypeError:  # a producer from before version 1
        return array.__dlpack__(**stream)


def _no_stream(array: object, device: int) -> int:
    """The protocol's -1, except that JAX would take that for a stream's address."""
    jax_array = getattr(sys.modules.get("jax"), "Array", ())
    return own_stream(device) if isinstance(array, jax_array) else -1


class Producer:
    """The library behind a DLPack array that the GPU may be using."""

    def __init__(self, array: object, device_type: int, device: int) -> None:
        self.array = array
        self.device_type = device_type
        self.device = device

    def current_stream(self) -> int | None:
        return current_stream(self.array, self.device)

    def order(self, stream: int | None) -> int:
        if self.device_type not in _WITH_STREAMS:
            return _abi.STREAM_ALL
        if stream is None:
            stream = own_stream(self.device)
        # In the protocol, CUDA's null stream is 1.
        _capsule(self.array, stream=stream or int(self.device_type != ROCM))
        return stream


def _gpu_memory(address: int) -> int:
    """DLPack can't tell managed or pool memory from the rest on ROCm, so ask the runtime."""
    memory, device = c_int32(), c_int32()
    check(library().gw_memory_query(_arguments.pointer(address), byref(memory), byref(device)))
    if memory.value == _abi.MEMORY_HOST:
        raise BufferError(
            "the array is said to be on a GPU, but the GPU runtime that Gangway finds doesn't know "
            "its address; `gangway info` says which runtime that is"
        )
    # Pinned memory can serve as device memory, and the producer orders it as that.
    return _abi.MEMORY_DEVICE if memory.value == _abi.MEMORY_PINNED else memory.value


def capsule_of(array: Any) -> tuple[object, int, int]:
    """With the type and number of its device. It orders no stream."""
    device_type, device = array.__dlpack_device__()
    if device_type not in (CPU, CUDA_HOST, ROCM_HOST, *_WITH_STREAMS):
        raise BufferError(f"DLPack's device type {int(device_type)} is not the host, ROCm or CUDA")
    # PyTorch's export drops this bit without a word.
    if hasattr(array, "is_neg") and array.is_neg():
        raise BufferError("the tensor has its negative bit set; pass tensor.resolve_neg()")
    if device_type in _WITH_STREAMS:
        return _capsule(array, stream=_no_stream(array, device)), device_type, device
    return _capsule(array), device_type, device


def on_gpu(array: Any, view: View, device_type: int, device: int) -> View:
    """`view` with its kind of memory and its producer."""
    if device_type in (CUDA, ROCM):
        memory = _gpu_memory(view.address) if view.count else _abi.MEMORY_DEVICE
    else:
        memory = _abi.MEMORY_MANAGED if device_type == CUDA_MANAGED else _abi.MEMORY_PINNED
        device = _abi.DEVICE_AUTO
    # CuPy divides its strides by the element's size, rounding down.
    is_cupy = isinstance(array, getattr(sys.modules.get("cupy"), "ndarray", ()))
    strides = tuple(array.strides) if is_cupy else view.strides
    place = memory, device, Producer(array, device_type, device)
    return View(view.address, view.datatype, view.shape, strides, view.owner, *place)


# A deleter may be called with an exception pending, or after the interpreter has gone, so it can't
# be Python. time(3) serves: all it does is overwrite the first word of the struct, and `sweep`
# looks for that.
_DELETER = ctypes.cast(ctypes.CDLL(None).time, c_void_p)
_CODES = {
    datatype: code
    for code, family in DLPACK_FAMILIES.items()
    for name, datatype in BY_NAME.items()
    if name.rstrip("0123456789") == family
}


class _Export:
    def __init__(self, view: View, device: tuple[int, int], versioned: bool) -> None:
        size, axes = view.datatype.size, len(view.shape)
        self.view = view
        self.managed = Versioned(1, 0) if versioned else Unversioned()
        self.managed.deleter = _DELETER
        self.managed.tensor = Tensor(
            view.address,
            *device,
            axes,
            _CODES[view.datatype],
            8 * size,
            1,
            (c_int64 * axes)(*view.shape),
            (c_int64 * axes)(*(stride // size for stride in view.strides)),
        )
        self.first_word = bytes(self.managed)[:8]
        self.name = _VERSIONED if versioned else _UNVERSIONED
        self.capsule = _new_capsule(addressof(self.managed), self.name, None)
        self.references_when_dropped = sys.getrefcount(self.capsule)

    def is_over(self) -> bool:
        if _is_capsule(self.capsule, self.name):  # nobody has consumed it
            return sys.getrefcount(self.capsule) <= self.references_when_dropped
        return bytes(self.managed)[:8] != self.first_word


_exports: set[_Export] = _immortal(set())


def export(view: View, device: tuple[int, int], versioned: bool) -> object:
    """A capsule for `view`, which keeps the view's owner alive."""
    if view.datatype not in _CODES:
        raise BufferError(f"DLPack has no type for elements of {view.datatype.name}")
    sweep()
    made = _Export(view, device, versioned)
    capsule = made.capsule  # before another thread's sweep can see it
    _exports.add(made)
    return capsule


def sweep() -> None:
    """Let go of the views that their consumers have finished with."""
    _exports.difference_update([made for made in list(_exports) if made.is_over()])
