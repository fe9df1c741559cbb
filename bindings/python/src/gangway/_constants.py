"""The special ranks, and the other constants whose values depend on the MPI.

They have the values that mpi4py has over the same MPI, so that a rank from either package can go to
the other. MPICH's PROC_NULL is Open MPI's ANY_SOURCE, and the reverse.
"""

from __future__ import annotations

from . import _abi, _core

ANY_TAG = _abi.ANY_TAG  # the default of a `tag` argument, and a wildcard on every MPI
UNDEFINED = -32766

_FAMILIES = {
    "openmpi": {"ANY_SOURCE": -1, "PROC_NULL": -2, "ANY_TAG": -1, "COMM_TYPE_SHARED": 0},
    "mpich": {"ANY_SOURCE": -2, "PROC_NULL": -1, "ANY_TAG": -1, "COMM_TYPE_SHARED": 1},
    "abi": {"ANY_SOURCE": -1, "PROC_NULL": -3, "ANY_TAG": -2, "COMM_TYPE_SHARED": 221},
}
values = dict(_FAMILIES["openmpi"])


class _AnySource(int):
    """The default of a `source` argument, which is fixed before the MPI is known."""

    def __repr__(self) -> str:
        return "ANY_SOURCE"


ANY_SOURCE: int = _AnySource(_abi.ANY_SOURCE)


def adopt(family: str) -> None:
    values.update(_FAMILIES[family])
    _core.adopt_constants(values["PROC_NULL"], values["ANY_TAG"])


def user_tag(tag: int) -> int:
    """A tag that the library gave, as users see it."""
    return values["ANY_TAG"] if tag == _abi.ANY_TAG else tag
