"""Plans made from the boxes of a global array that each rank has and wants."""

from __future__ import annotations

from ctypes import sizeof
from dataclasses import dataclass
from typing import Any, Optional, Sequence, Union

from . import _abi
from ._arguments import int64, int64s
from ._communicator import Communicator
from ._core import View, simple, wanted_tag
from ._loans import Arguments, Pass
from ._plans import Pointers
from ._rules import one_type
from ._specs import READS, WRITES, BufSpec


@dataclass(frozen=True, eq=False)
class Box:
    """An array as a part of a global one. `first` is the global index of its first element."""

    array: BufSpec
    first: int | Sequence[int]


Boxes = Union[Box, None, Sequence[Optional[Box]]]


def _indices(given: Any, name: str) -> list[int]:
    values = list(int64s(given if hasattr(given, "__len__") else [given], name))
    if len(values) > _abi.MAX_AXES:
        raise ValueError(f"{name} has {len(values)} values; a box has at most {_abi.MAX_AXES} axes")
    return values


def _listed(given: Any, name: str) -> list[Box | None]:
    boxes = list(given) if isinstance(given, (list, tuple)) else [] if given is None else [given]
    for box in boxes:
        if box is not None and not isinstance(box, Box):
            raise TypeError(f"{name} must be a Box, None, or a list of those, not {type(box)}")
    return boxes


def _enter(table: Pointers, field: int, box: Box, use: Pass, receives: bool) -> View:
    view, first = simple(box.array, receives), _indices(box.first, "a box's first index")
    if len(first) != len(view.shape):
        raise ValueError(
            f"a box's array has {len(view.shape)} axes, but its first index is {first}"
        )
    # The library counts a view's axes from the other end.
    pointer = table.to(use(view.transposed()))
    table.structs[field] = _abi.Box(sizeof(_abi.Box), len(first), pointer, tuple(first))
    return view


def redistribute(
    comm: Communicator,
    use: Pass,
    have: Boxes,
    want: Boxes,
    period: int | Sequence[int],
    allow_holes: bool,
    tag: int,
) -> Arguments:
    haves, wants = _listed(have, "have"), _listed(want, "want")
    if have is not None and want is not None and len(haves) != len(wants):
        raise ValueError(f"have holds {len(haves)} boxes, but want holds {len(wants)}")
    count = max(len(haves), len(wants))
    tables = Pointers(_abi.Box, count), Pointers(_abi.Box, count)
    for field in range(count):
        views = []
        for table, boxes, receives in zip(tables, (haves, wants), (READS, WRITES)):
            box = boxes[field] if boxes else None
            if box is not None:
                views.append(_enter(table, field, box, use, receives))
        one_type(views)
    periods = _indices(period, "period")
    flags = _abi.BOXES_ALLOW_HOLES if allow_holes else 0
    lists = int64(count), *tables, int64(sizeof(_abi.Box))
    rest = len(periods), int64s(periods, "period"), flags, wanted_tag(tag, "tag"), comm._argument
    return *lists, *rest
