"""Exchange plans and halos, from lists of links and of fields."""

from __future__ import annotations

from ctypes import c_void_p, cast, sizeof
from dataclasses import dataclass
from typing import Any, Iterable, NamedTuple, Sequence, Union

from . import _abi
from ._arguments import int32, int64, integer
from ._communicator import Communicator
from ._constants import peer, wanted_tag
from ._modes import Pass
from ._rules import rule, unchecked
from ._signatures import READS, WRITES, Arguments
from ._specs import BufSpec, simple

# One number for all axes of the grid, or one for each.
PerAxis = Union[int, Sequence[int]]


class Link(NamedTuple):
    """What to send to one peer and receive from it; either may be None.

    Between two ranks, sends meet receives in the order of their tags, and then of the list.
    """

    peer: int
    sendbuf: BufSpec = None
    recvbuf: BufSpec = None
    sendtag: int = 0
    recvtag: int = 0


@dataclass(frozen=True, eq=False)
class HaloField:
    """An array with settings of its own. Those that are None come from `Halo_init`."""

    array: BufSpec
    width: PerAxis | None = None
    overlap: PerAxis | None = None
    stagger: PerAxis | None = None
    first_axis: int | None = None


class Pointers:
    """An array of structs, which keeps alive the views that they point to."""

    def __init__(self, struct: Any, count: int) -> None:
        self._as_parameter_ = self.structs = (struct * count)()
        self.views: list[bytes] = []

    def to(self, view: bytes) -> c_void_p:
        self.views.append(view)
        return cast(view, c_void_p)  # type: ignore[arg-type]


@rule(unchecked, is_collective=False)
def exchange(comm: Communicator, use: Pass, links: Iterable[Sequence[Any]], tag: int) -> Arguments:
    given = [Link(*link) for link in links]
    table, size = Pointers(_abi.Link, len(given)), sizeof(_abi.Link)
    for i, link in enumerate(given):
        send = None if link.sendbuf is None else table.to(use(simple(link.sendbuf, READS)))
        recv = None if link.recvbuf is None else table.to(use(simple(link.recvbuf, WRITES)))
        tags = int32(link.sendtag, "sendtag"), wanted_tag(link.recvtag, "recvtag")
        table.structs[i] = _abi.Link(size, peer(link.peer, "peer"), send, recv, *tags)
    return int64(len(given)), table, int64(size), wanted_tag(tag, "tag"), comm._argument


def _per_axis(own: Any, usual: Any, axes: int, name: str) -> list[int]:
    value = usual if own is None else own
    values = list(value) if hasattr(value, "__len__") else [value] * axes
    if len(values) != axes:
        raise ValueError(f"{name} has {len(values)} values, but the grid has {axes} axes")
    return [integer(value, name, 62) for value in values]


def _field(field: HaloField, usual: HaloField, axes: int, view: c_void_p) -> _abi.Field:
    first_axis: Any = usual.first_axis if field.first_axis is None else field.first_axis
    widths = _per_axis(field.width, usual.width, axes, "width")
    twice = [2 * width for width in widths] if usual.overlap is None else usual.overlap
    overlaps = _per_axis(field.overlap, twice, axes, "overlap")
    staggers = _per_axis(field.stagger, usual.stagger, axes, "stagger")
    made = _abi.Field(sizeof(_abi.Field), int32(first_axis, "first_axis"), view)
    for axis, (width, overlap, stagger) in enumerate(zip(widths, overlaps, staggers)):
        if width > 0 and overlap + stagger == 0:  # which the library would take for the default
            raise ValueError(f"the overlap along axis {axis} is 0; it must be twice the width")
        if axis < _abi.HALO_AXES:
            made.width[axis], made.overlap[axis] = width, overlap + stagger
    return made


@rule(unchecked, blocks=lambda *_: True)
def halo(
    comm: Communicator,
    use: Pass,
    grid_axes: int,
    fields: BufSpec,
    usual: HaloField,
    axes: Iterable[int] | None,
    corners: bool,
    tag: int,
) -> Arguments:
    given = fields if isinstance(fields, (list, tuple)) else [fields]
    table = Pointers(_abi.Field, len(given))
    for i, item in enumerate(given):
        field = item if isinstance(item, HaloField) else HaloField(item)
        view = simple(field.array, WRITES)
        if len(view.shape) > _abi.MAX_AXES:
            raise ValueError(f"a field has {len(view.shape)} axes; the most is {_abi.MAX_AXES}")
        # The library counts a view's axes from the other end.
        table.structs[i] = _field(field, usual, grid_axes, table.to(use(view.transposed())))
    flags = 0
    for axis in range(grid_axes) if axes is None else axes:
        if not 0 <= integer(axis, "each of axes") < grid_axes:
            raise ValueError(f"axes holds {axis}, but the grid has {grid_axes} axes")
        flags |= 1 << int(axis) if axis < _abi.HALO_AXES else 0
    if flags:
        flags |= _abi.HALO_ROW_MAJOR | (_abi.HALO_CORNERS if corners else 0)
    size = int64(sizeof(_abi.Field))
    return int64(len(given)), table, size, flags, wanted_tag(tag, "tag"), comm._argument
