"""The rarer parts of mpi4py's buffer specifications. The extension reads the rest."""

from __future__ import annotations

from typing import Any, Sequence

from ._arguments import int64s
from ._core import View, simple
from ._datatypes import BYTE, Datatype, as_datatype, is_datatype

# An array, or a list or tuple that starts with one. Types can't say "has the buffer protocol" for
# NumPy before Python 3.12.
BufSpec = Any


READS, WRITES = False, True


class Marker:
    """What stands where a buffer would."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name


IN_PLACE = Marker("IN_PLACE")
BOTTOM = Marker("BOTTOM")


class COrder:
    """Says that an array in Fortran order is meant to travel in C order, as all others do."""

    __slots__ = ("array",)

    def __init__(self, array: Any) -> None:
        self.array = array


def _per_rank(values: Any, ranks: int, name: str) -> list[int]:
    numbers = list(int64s(values, name))
    if len(numbers) != ranks:
        raise ValueError(f"there are {len(numbers)} {name} for {ranks} ranks")
    return numbers


def _has_datatypes(spec: Sequence[Any]) -> bool:
    last = spec[-1] if 2 <= len(spec) <= 4 else None
    return isinstance(last, (list, tuple)) and all(map(is_datatype, last))


def _typed_blocks(spec: Sequence[Any], ranks: int) -> tuple[list[int], list[int], list[Datatype]]:
    """The lengths and offsets in bytes, and the types, of mpi4py's form for the w-collectives."""
    if not isinstance(spec, (list, tuple)) or not _has_datatypes(spec):
        raise TypeError("expected [array, counts, displacements, datatypes]")
    given = (
        spec[1:3] if len(spec) == 4 else spec[1] if len(spec) == 3 else ([1] * ranks, [0] * ranks)
    )
    counts, offsets = given
    datatypes = list(map(as_datatype, spec[-1]))
    if len(datatypes) != ranks:
        raise ValueError(f"there are {len(datatypes)} datatypes for {ranks} ranks")
    lengths = [n * each.size for n, each in zip(_per_rank(counts, ranks, "counts"), datatypes)]
    return lengths, _per_rank(offsets, ranks, "displacements"), datatypes


def as_bytes(spec: BufSpec, ranks: int) -> BufSpec:
    """That form, as one for the v-collectives."""
    lengths, offsets, _ = _typed_blocks(spec, ranks)
    return spec[0], lengths, offsets, BYTE


def listed(spec: BufSpec, receives: bool, ranks: int) -> list[View]:
    """Alltoallw's view for each rank: from a list of arrays, or from mpi4py's form."""
    if not isinstance(spec, (list, tuple)):
        raise TypeError(f"Alltoallw takes a list with an array for each rank, not {type(spec)}")
    if _has_datatypes(spec):
        whole = simple([spec[0], BYTE], receives)
        blocks = zip(*_typed_blocks(spec, ranks))
        return [whole.part(offset, length, datatype) for length, offset, datatype in blocks]
    if len(spec) != ranks:
        raise ValueError(f"there are {len(spec)} buffers for {ranks} ranks")
    return [simple(item, receives) for item in spec]
