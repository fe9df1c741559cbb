"""Exchange plans and halos, from lists of links and of fields."""

from __future__ import annotations

from contextlib import contextmanager, suppress
from ctypes import c_void_p, cast, sizeof
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Iterable, Iterator, NamedTuple, Sequence, Union

from . import _abi
from ._arguments import int32, int64, integer, word
from ._communicator import Communicator
from ._core import Prequest, peer, simple, wanted_tag
from ._library import library
from ._lists import Side, builtin_handle
from ._loans import Arguments, Pass, make_plan
from ._ops import Op
from ._specs import READS, WRITES, BufSpec
from ._waiting import new_handle

lib = library()

# One number for all axes of the grid, or one for each.
PerAxis = Union[int, Sequence[int]]

_FIELD_SIZE = int64(sizeof(_abi.Field))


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
    """An array with settings of its own. Those that are None come from the call."""

    array: BufSpec
    width: PerAxis | None = None
    overlap: PerAxis | None = None
    stagger: PerAxis | None = None
    first_axis: int | None = None
    array_axes: Sequence[int | None] | None = None
    layers: PerAxis | None = None
    grid_size: PerAxis | None = None


class Pointers:
    """An array of structs, which keeps alive what they point to."""

    def __init__(self, struct: Any, count: int) -> None:
        self._as_parameter_ = self.structs = (struct * count)()
        self.kept: list[object] = []

    def to(self, view: bytes) -> c_void_p:
        self.kept.append(view)
        return cast(view, c_void_p)  # type: ignore[arg-type]


def _exchange(
    comm: Communicator, use: Pass, given: Sequence[Sequence[Any]], op: Op | None, tag: int
) -> Arguments:
    table, size = Pointers(_abi.Link, len(given)), sizeof(_abi.Link)
    for i, link in enumerate(Link(*each) for each in given):
        both = Side(link.sendbuf, READS), Side(link.recvbuf, WRITES)
        table.kept.append(both)
        views = [None if side.view is None else table.to(use(side.view)) for side in both]
        tags = int32(link.sendtag, "sendtag"), wanted_tag(link.recvtag, "recvtag")
        indices = [side.indices for side in both]
        table.structs[i] = _abi.Link(size, peer(link.peer, "peer"), *views, *tags, *indices)
    operator = () if op is None else (builtin_handle(op),)
    return int64(len(given)), table, int64(size), *operator, wanted_tag(tag, "tag"), comm._argument


@contextmanager
def _telling_peers(comm: Communicator, given: Sequence[Sequence[Any]], tag: int) -> Iterator[None]:
    """After a fault, fail the peers' plans by one that the library refuses for having no op."""
    try:
        yield
    except Exception:
        size = sizeof(_abi.Link)
        table = (_abi.Link * len(given))(*[_abi.Link(size, _abi.PROC_NULL)] * len(given))
        for struct, link in zip(table, given):
            with suppress(Exception):
                struct.peer = peer(link[0], "peer")
        with suppress(Exception):
            links = int64(len(given)), table, int64(size)
            rest = word(_abi.NULL), wanted_tag(tag, "tag"), comm._argument
            new_handle(lib.gw_combine_init, *links, *rest)
        raise


def exchange_init(
    comm: Communicator, given: Iterable[Sequence[Any]], op: Op | None, tag: int
) -> Prequest:
    links = list(given)
    function = lib.gw_exchange_init if op is None else lib.gw_combine_init
    guard = _telling_peers(comm, links, tag)
    return make_plan(function, _exchange, comm, links, op, tag, guard=guard)


class _Settings(NamedTuple):
    """A field's, with tuples for all sequences, so that the usual ones are converted only once."""

    width: Any
    overlap: Any
    stagger: Any
    first_axis: Any
    array_axes: Any
    layers: Any
    grid_size: Any


def _frozen(value: Any) -> Any:
    if value is None or type(value) is int:
        return value
    if hasattr(value, "__len__"):
        return tuple(item if item is None else integer(item, "a setting", 62) for item in value)
    return integer(value, "a setting", 62)


def _overridden(usual: _Settings, field: HaloField) -> _Settings:
    if field.first_axis is not None or field.array_axes is not None:
        usual = usual._replace(first_axis=0, array_axes=None)
    own = (getattr(field, name) for name in _Settings._fields)
    return _Settings._make(a if b is None else _frozen(b) for a, b in zip(usual, own))


def _per_axis(value: Any, axes: int, name: str) -> list[int]:
    values = list(value) if isinstance(value, tuple) else [value] * axes
    if len(values) != axes:
        raise ValueError(f"{name} has {len(values)} values, but the grid has {axes} axes")
    return [integer(value, name, 62) for value in values]


def _mapping(array_axes: Any, axes: int, dimensions: int) -> list[int]:
    given = array_axes if isinstance(array_axes, tuple) else (array_axes,)
    if any(axis is not None and not -dimensions <= axis < dimensions for axis in given):
        raise ValueError(f"array_axes is {array_axes}, but the array has {dimensions} axes")
    known = tuple(_abi.UNDEFINED if axis is None else axis % dimensions for axis in given)
    return _per_axis(known, axes, "array_axes")


@lru_cache(maxsize=256)
def _field(own: _Settings, axes: int, dimensions: int) -> _abi.Field:
    """Without its view. The library takes 0 for its defaults, so none may get through."""
    widths = _per_axis(own.width, axes, "width")
    twice = tuple(2 * width for width in widths)
    overlaps = _per_axis(twice if own.overlap is None else own.overlap, axes, "overlap")
    staggers = _per_axis(own.stagger, axes, "stagger")
    layers = widths if own.layers is None else _per_axis(own.layers, axes, "layers")
    sizes = _per_axis(own.grid_size or 0, axes, "grid_size")
    made = _abi.Field(sizeof(_abi.Field), int32(own.first_axis, "first_axis"))
    made.mapped = own.array_axes is not None
    mapping = _mapping(own.array_axes, axes, dimensions) if made.mapped else [0] * axes
    for axis in range(min(axes, _abi.HALO_AXES)):
        made.width[axis] = widths[axis] if layers[axis] else 0
        made.overlap[axis] = overlaps[axis] + staggers[axis]
        made.layers[axis], made.grid_size[axis] = layers[axis], sizes[axis]
        made.axis[axis] = mapping[axis]
        if made.width[axis] > 0 and made.overlap[axis] == 0:
            raise ValueError(f"the overlap along axis {axis} is 0; it must be twice the width")
    return made


def _flags(grid_axes: int, axes: Iterable[int] | None, corners: bool) -> int:
    flags = (1 << min(grid_axes, _abi.HALO_AXES)) - 1 if axes is None else 0
    for axis in () if axes is None else axes:
        if not 0 <= integer(axis, "each of axes") < grid_axes:
            raise ValueError(f"axes holds {axis}, but the grid has {grid_axes} axes")
        flags |= 1 << int(axis) if axis < _abi.HALO_AXES else 0
    return flags and flags | _abi.HALO_ROW_MAJOR | (_abi.HALO_CORNERS if corners else 0)


def _fields(
    use: Pass,
    grid_axes: int,
    fields: BufSpec,
    keywords: Sequence[object],
    axes: Iterable[int] | None,
    corners: bool,
) -> Arguments:
    given = fields if isinstance(fields, (list, tuple)) else [fields]
    table, usual = Pointers(_abi.Field, len(given)), _Settings._make(map(_frozen, keywords))
    for i, item in enumerate(given):
        has_own = isinstance(item, HaloField)
        view = simple(item.array if has_own else item, WRITES)
        if len(view.shape) > _abi.MAX_AXES:
            raise ValueError(f"a field has {len(view.shape)} axes; the most is {_abi.MAX_AXES}")
        own = _overridden(usual, item) if has_own else usual
        table.structs[i] = _field(own, grid_axes, len(view.shape))
        # The library counts a view's axes from the other end.
        table.structs[i].view = table.to(use(view.transposed()))
    return int64(len(given)), table, _FIELD_SIZE, _flags(grid_axes, axes, corners)


def halo(comm: Communicator, use: Pass, tag: int, *fields: Any) -> Arguments:
    return *_fields(use, *fields), wanted_tag(tag, "tag"), comm._argument


def halo_update(comm: Communicator, use: Pass, *fields: Any) -> Arguments:
    return *_fields(use, *fields), comm._argument
