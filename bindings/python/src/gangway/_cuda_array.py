"""Arrays that show themselves through `__cuda_array_interface__`, such as Numba's."""

from __future__ import annotations

import ctypes
import errno
import os
from ctypes import byref, c_int32, c_size_t
from math import prod
from typing import Any

from . import _abi, _arguments
from ._core import View
from ._datatypes import of_typestr
from ._library import check, library
from ._views import dense_strides

_LEGACY_STREAM, _PER_THREAD_STREAM = 1, 2
_libc = ctypes.CDLL(None, use_errno=True)


class Producer:
    """The interface says where work has been queued, but not where later work will be."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def current_stream(self) -> None:
        return None

    def order(self, stream: int | None) -> int | None:
        interface = self.array.__cuda_array_interface__
        theirs = interface.get("stream")
        if theirs is None:  # which only from version 3 on says that the data is ready
            return stream if interface.get("version", 0) >= 3 else _abi.STREAM_ALL
        theirs = {_LEGACY_STREAM: 0, _PER_THREAD_STREAM: _abi.STREAM_ALL}.get(theirs, int(theirs))
        return theirs if stream in (None, theirs) else _abi.STREAM_ALL


def _host_can_read(address: int) -> bool:
    byte = ctypes.c_char()
    local, remote = (c_size_t * 2)(ctypes.addressof(byte), 1), (c_size_t * 2)(address, 1)
    vectors = local, c_size_t(1), remote, c_size_t(1), c_size_t(0)
    return _libc.process_vm_readv(os.getpid(), *vectors) == 1 or ctypes.get_errno() != errno.EFAULT


def view_of(array: Any, receives: bool) -> View:
    interface = array.__cuda_array_interface__
    (address, is_read_only), shape = interface["data"], tuple(interface["shape"])
    if interface.get("mask") is not None:
        raise BufferError("the array has a mask; pass its data")
    if receives and is_read_only:
        raise BufferError("the array is read-only, so it can't receive")
    if min(shape, default=0) < 0:
        raise BufferError(f"the array's shape is {shape}")
    datatype = of_typestr(interface["typestr"])
    strides = tuple(interface.get("strides") or dense_strides(shape, datatype.size))
    layout = address or 0, datatype, shape, strides, array
    if not prod(shape):
        return View(*layout)
    memory, device = c_int32(), c_int32()
    check(library().gw_memory_query(_arguments.pointer(layout[0]), byref(memory), byref(device)))
    if memory.value != _abi.MEMORY_HOST:
        return View(*layout, memory.value, device.value, Producer(array))
    if not _host_can_read(layout[0]):
        raise BufferError(
            "neither the host nor the GPU runtime that Gangway finds knows the array's address; "
            "`gangway info` says which runtime that is"
        )
    return View(*layout)
