"""From a user's array to its view: NumPy, the buffer protocol, DLPack, or a heap's own."""

from __future__ import annotations

import sys
from ctypes import addressof, c_char, c_size_t, sizeof
from typing import Any

from . import _abi, _arguments, _dlpack
from ._datatypes import of_dtype, of_format
from ._heap_array import HeapArray
from ._views import View

_word_at = c_size_t.from_address

# Python has no quick way to ask for an array's address, so these read it as the C macros
# PyArray_DATA and PyMemoryView_GET_BUFFER do.
_NUMPY_DATA = object.__basicsize__


def _find_memoryview_data() -> int:
    if sys.implementation.name == "cpython":
        probe = (c_char * 1)()
        view = memoryview(probe)
        for offset in range(0, memoryview.__basicsize__, sizeof(c_size_t)):
            if _word_at(id(view) + offset).value == addressof(probe):
                return offset
    raise ImportError("Gangway needs CPython")


_MEMORYVIEW_DATA = _find_memoryview_data()

# NumPy's array class and the codes of its plain dtypes, as they are met.
_ndarray: Any = None
_codes: dict[object, int] = {}


def numpy_address(array: object) -> int:
    return _word_at(id(array) + _NUMPY_DATA).value


def _has_gaps(record: Any) -> bool:
    """Whether a record has more room between its fields than their alignment explains."""
    end, widest = 0, 1
    for field, offset, *_ in sorted(record.fields.values(), key=lambda entry: entry[1]):
        if offset - end >= field.alignment:
            return True
        end, widest = max(end, offset + field.itemsize), max(widest, field.alignment)
    return bool(record.itemsize - end >= widest)


def _hides_fields(array: Any) -> bool:
    """Whether this is `records[["a", "c"]]`, whose elements span the fields that it leaves out."""
    names, whole = array.dtype.names, getattr(array.base, "dtype", None)
    if not names or whole is None:
        return False
    # The base is the array that owns the memory, so it lacks the names after a `.view(record)`.
    if not set(names) <= set(whole.names or ()):
        return _has_gaps(array.dtype)
    return bool(whole.itemsize == array.dtype.itemsize and len(names) < len(whole.names))


def _of_numpy(array: Any, receives: bool) -> View:
    global _ndarray
    dtype = array.dtype
    datatype = of_dtype(dtype)
    if receives and not array.flags.writeable:
        raise BufferError("the array is read-only, so it can't receive")
    if dtype.names is None:
        _ndarray, _codes[dtype] = sys.modules["numpy"].ndarray, datatype._code
    elif receives and _hides_fields(array):
        raise BufferError(
            "receiving into several fields of a record would overwrite the others; "
            "pass one field, or all"
        )
    return View(numpy_address(array), datatype, array.shape, array.strides, array)


def _of_buffer(array: Any, receives: bool) -> View:
    try:
        memory = memoryview(array)
    except TypeError:
        raise TypeError(
            f"expected an array, with the buffer protocol or DLPack, not {type(array).__name__}"
        ) from None
    if receives and memory.readonly:
        raise BufferError("the array is read-only, so it can't receive")
    if memory.suboffsets:
        raise BufferError("the array's rows don't lie at fixed strides")
    address = _word_at(id(memory) + _MEMORYVIEW_DATA).value
    datatype = of_format(memory.format, memory.itemsize)
    # As the owner, the memoryview also keeps a bytearray from being resized.
    return View(address, datatype, memory.shape or (), memory.strides or (), memory)


def view_of(array: object, receives: bool) -> View:
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(array, numpy.ndarray):
        return _of_numpy(array, receives)
    if isinstance(array, HeapArray):
        return array._view
    if hasattr(array, "__dlpack__"):
        return _dlpack.view_of(array, receives)
    return _of_buffer(array, receives)


_pack_flat = _arguments.FLAT_VIEW.pack
_SIZE, _HOST = _arguments.VIEW.size, _abi.MEMORY_HOST


def plain(array: Any) -> bytes | None:
    """The gw_view of a writable NumPy array without gaps, at a fraction of `view_of`'s cost.

    For anything else it is None, and so it is until `view_of` has met the dtype.
    """
    if type(array) is _ndarray and array.flags.carray:
        code = _codes.get(array.dtype)
        if code:
            address = _word_at(id(array) + _NUMPY_DATA).value
            return _pack_flat(
                _SIZE, 1, code, 0, address, array.nbytes, _HOST, 0, 0, array.size, array.itemsize
            )
    return None


def is_plain(array: Any) -> bool:
    """Whether `plain` would describe it."""
    return type(array) is _ndarray and array.flags.carray and array.dtype in _codes


def plain_in(buffer: int, array: Any) -> bytes:
    """The gw_view of a plain array, for which `buffer` is a handle."""
    return _pack_flat(
        _SIZE, 1, _codes[array.dtype], buffer, 0, 0, 0, 0, 0, array.size, array.itemsize
    )
