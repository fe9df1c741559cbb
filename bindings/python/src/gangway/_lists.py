"""A link's side that is an array and a list of indices."""

from __future__ import annotations

from ctypes import addressof, c_void_p, cast, sizeof
from dataclasses import dataclass
from typing import Any

from . import _abi
from ._arguments import int64s, integer, word
from ._core import View, simple
from ._datatypes import BYTE
from ._ops import Op, handle_of
from ._specs import READS, BufSpec
from ._streams import stream_after


@dataclass(frozen=True, eq=False)
class Indexed:
    """The elements of `numpy.take(array, indices, axis)`, in place. No index may be negative.

    `indices` is a sequence, or an array of integers on the host or the device. A plan copies it.
    With `axis=None` it counts through all elements, in the order of `array.ravel()`.
    """

    array: BufSpec
    indices: Any
    axis: int | None = 0


class Side:
    """The view of a link's side, and its gw_indices, whose memory lasts as long as this does."""

    def __init__(self, given: BufSpec, receives: bool) -> None:
        self.view: View | None = None
        self.indices: int | None = None
        if isinstance(given, Indexed):
            self.view = simple(given.array, receives)
            self._select(given, len(self.view.shape))
        elif given is not None:
            self.view = simple(given, receives)

    def _select(self, given: Indexed, axes: int) -> None:
        if axes > _abi.MAX_AXES:
            raise ValueError(f"an indexed array has {axes} axes; the most is {_abi.MAX_AXES}")
        first, count = 0, 0
        if given.axis is not None:
            axis = integer(given.axis, "axis")
            if not -axes <= axis < axes:
                raise ValueError(f"axis is {axis}, but the array has {axes} axes")
            first, count = axes - 1 - axis % axes, 1  # the library counts from the other end
        indices = given.indices
        if isinstance(indices, (list, tuple, range)):
            if any(isinstance(index, bool) for index in indices):
                raise TypeError("indices holds booleans; for a mask, pass numpy.flatnonzero(mask)")
            indices = int64s(indices, "indices")
        self._list = simple(indices, READS)
        self._packed = self._list.pack(False, False)[0]
        address = cast(self._packed, c_void_p)  # type: ignore[arg-type]
        stream = stream_after([self._list])[0]
        self._struct = _abi.Indices(sizeof(_abi.Indices), first, count, 0, address, stream)
        self.indices = addressof(self._struct)


def builtin_handle(op: object) -> object:
    if isinstance(op, Op) and not op.is_predefined:
        raise ValueError("a plan combines only with a built-in operator, such as MPI.SUM")
    return word(handle_of(op, BYTE))
