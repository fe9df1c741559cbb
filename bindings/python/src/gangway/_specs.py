"""mpi4py's buffer specifications, such as `[array, count, datatype]`, as views."""

from __future__ import annotations

from ctypes import Array, c_int64
from typing import Any, Sequence

from . import _arrays
from ._arguments import int64s, integer
from ._datatypes import BYTE, as_datatype, is_datatype
from ._mpi4py import is_their_in_place
from ._views import View

# An array, or a list or tuple that starts with one. Types can't say "has the buffer protocol" for
# NumPy before Python 3.12.
BufSpec = Any


class InPlace:
    def __repr__(self) -> str:
        return "IN_PLACE"


IN_PLACE = InPlace()


class COrder:
    """Says that an array in Fortran order is meant to travel in C order, as all others do."""

    __slots__ = ("array",)

    def __init__(self, array: Any) -> None:
        self.array = array


def is_in_place(spec: object) -> bool:
    return spec is IN_PLACE or spec is None or is_their_in_place(spec)


def _view(array: object, datatype: object, receives: bool) -> View:
    if array is None:
        view = View(0, BYTE, (0,), (1,), None)
    elif array is IN_PLACE or is_their_in_place(array):
        raise ValueError("IN_PLACE can't stand for this buffer of this call, on this rank")
    elif type(array) is COrder:
        view = _arrays.view_of(array.array, receives)
    else:
        view = _arrays.view_of(array, receives)
        if len(view.shape) > 1:
            view.fortran_shape = view.shape_in_fortran_order()
    return view if datatype is None else view.as_type(as_datatype(datatype))


def _parts(
    spec: Sequence[Any], pair: type | tuple[type, ...], receives: bool
) -> tuple[View, Any, Any]:
    """The view, count and displacement. A count that is a `pair` holds both of those."""
    if not 2 <= len(spec) <= 4 or isinstance(spec[0], (int, float, complex)):
        raise TypeError(
            "a list or tuple as a buffer must be [array, datatype], [array, count], "
            "[array, count, datatype] or [array, count, displacement, datatype]"
        )
    count = displacement = datatype = None
    if len(spec) == 4:
        _, count, displacement, datatype = spec
    elif len(spec) == 2 and is_datatype(spec[1]):
        datatype = spec[1]
    else:
        count, datatype = spec[1], spec[2] if len(spec) == 3 else None
        if isinstance(count, pair):
            parts: Any = count
            if len(parts) != 2:
                raise ValueError(f"expected (count, displacement), not {len(parts)} values")
            count, displacement = parts
    return _view(spec[0], datatype, receives), count, displacement


def simple(spec: BufSpec, receives: bool, blocks: int = 1) -> View:
    """A count in `spec` is that of one of the view's `blocks`."""
    if not isinstance(spec, (list, tuple)):
        return _view(spec, None, receives)
    view, count, displacement = _parts(spec, (list, tuple), receives)
    first = 0 if displacement is None else integer(displacement, "the displacement")
    total = view.count - first if count is None else integer(count, "the count") * blocks
    return view.window(first, total)


def per_rank(values: Any, ranks: int, name: str, whose: str = "ranks") -> Array[c_int64]:
    numbers = int64s(values, name)
    if len(numbers) != ranks:
        raise ValueError(f"there are {len(numbers)} {name} for {ranks} {whose}")
    return numbers


def _is_scalar(value: object) -> bool:
    return not hasattr(value, "__len__") or getattr(value, "ndim", None) == 0


def varied(
    spec: BufSpec, receives: bool, ranks: int, whose: str = "ranks"
) -> tuple[View, Array[c_int64], Array[c_int64] | None]:
    """The view, counts and starts of a v-form's buffer for all ranks, or all neighbours."""
    if isinstance(spec, (list, tuple)):
        view, counts, starts = _parts(spec, tuple, receives)
    else:
        view, counts, starts = _view(spec, None, receives), None, None
    if counts is None:
        counts = [view.count // ranks + (rank < view.count % ranks) for rank in range(ranks)]
    elif _is_scalar(counts):
        counts = [counts] * ranks
    if starts is not None:
        if _is_scalar(starts):
            step = integer(starts, "the displacement")
            starts = [step * rank for rank in range(ranks)]
        starts = per_rank(starts, ranks, "displacements", whose)
    return view, per_rank(counts, ranks, "counts", whose), starts


def _holds_datatypes(value: object) -> bool:
    return isinstance(value, (list, tuple)) and all(map(is_datatype, value))


def listed(spec: BufSpec, receives: bool, ranks: int) -> list[View]:
    """Alltoallw's view for each rank: from a list of arrays, or from mpi4py's form."""
    if not isinstance(spec, (list, tuple)):
        raise TypeError(f"Alltoallw takes a list with an array for each rank, not {type(spec)}")
    if len(spec) in (3, 4) and _holds_datatypes(spec[-1]):
        counts, offsets = spec[1:3] if len(spec) == 4 else spec[1]
        whole = _view(spec[0], BYTE, receives)
        views = [
            whole.window(offset, count * datatype.size).as_type(datatype)
            for count, offset, datatype in zip(
                per_rank(counts, ranks, "counts"),
                per_rank(offsets, ranks, "displacements"),
                map(as_datatype, spec[-1]),
            )
        ]
    else:
        views = [simple(item, receives) for item in spec]
    if len(views) != ranks:
        raise ValueError(f"there are {len(views)} buffers for {ranks} ranks")
    return views
