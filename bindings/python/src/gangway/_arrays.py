"""What the extension asks about an array that it can't describe alone."""

from __future__ import annotations

from typing import Any

from . import _cuda_array
from ._core import View
from ._datatypes import Datatype, of_dtype
from ._heap_array import HeapArray
from ._mpi4py import left_to_mpi4py
from ._specs import BOTTOM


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


def numpy_datatype(array: Any, receives: bool) -> tuple[Datatype, bool]:
    """And whether it is a record, about which the extension must ask each time."""
    datatype = of_dtype(array.dtype)
    if receives and _hides_fields(array):
        raise BufferError(
            "receiving into several fields of a record would overwrite the others; "
            "pass one field, or all"
        )
    return datatype, array.dtype.names is not None


def view_of_other(array: object, receives: bool) -> View:
    if isinstance(array, HeapArray):
        return array._view
    if array is BOTTOM:
        raise TypeError(left_to_mpi4py("buffers at absolute addresses"))
    if hasattr(array, "__cuda_array_interface__"):
        return _cuda_array.view_of(array, receives)
    raise TypeError(
        "expected an array, with the buffer protocol, DLPack or __cuda_array_interface__, "
        f"not {type(array).__name__}"
    )
