"""A communicator's handle, and what can be asked of it locally."""

from __future__ import annotations

from array import array
from contextlib import contextmanager
from ctypes import byref, c_int32
from typing import Any, Iterator

from . import _abi, _arguments
from ._core import Transfers
from ._library import Error, check, library, output, refuse
from ._unique import Unique

lib = library()


class Communicator(Transfers, Unique):
    __slots__ = ("__weakref__", "_exported", "_host", "_locks", "_private")

    _exported: bool
    _host: object  # the communicator that this one shares or copies, of either package
    _locks: dict[str, Any]  # see `one_at_a_time`
    _private: Any  # a duplicate for the messages of reductions of objects, or None

    def _become(self, handle: int) -> None:
        self._handle, self._exported, self._locks = handle, False, {}
        self._host = self._private = None

    @property
    def _argument(self) -> object:
        return _arguments.word(self._handle)

    def __del__(self, release: Any = lib.gw_release, word: Any = _arguments.word) -> None:
        # Whoever has the Fortran handle may outlive this object.
        if not self._exported:
            release(word(self._handle))

    def Free(self) -> None:
        """Release the communicator. It is local, and transfers in flight still complete."""
        if self._handle in (_abi.COMM_WORLD, _abi.COMM_SELF):
            raise ValueError("COMM_WORLD and COMM_SELF can't be freed")
        argument = self._argument
        self._become(_abi.NULL)
        check(lib.gw_release(argument))

    def free(self) -> None:
        """The same, but it passes over the predefined communicators."""
        if self._handle not in (_abi.COMM_WORLD, _abi.COMM_SELF):
            self.Free()

    def __bool__(self) -> bool:
        return self._handle != _abi.NULL

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Communicator) and self._handle == other._handle

    __hash__ = object.__hash__

    def Get_rank(self) -> int:
        return self.rank

    def Get_size(self) -> int:
        return self.size

    def Is_inter(self) -> bool:
        return False

    def Is_intra(self) -> bool:
        return True

    is_inter, is_intra = property(Is_inter), property(Is_intra)

    def _graph_shape(self) -> tuple[int, int, bool]:
        indegree, outdegree, weighted = answers = c_int32(), c_int32(), c_int32()
        check(lib.gw_dist_graph_neighbors_count(self._argument, *map(byref, answers)))
        return indegree.value, outdegree.value, bool(weighted.value)

    @contextmanager
    def _refusing(self, blocking: bool = True) -> Iterator[None]:
        """Round what prepares a collective."""
        try:
            yield
        except Exception as error:
            refuse(self._handle, blocking, error)
            raise

    def py2f(self) -> int:
        """The Fortran handle. From now on only `Free` releases the communicator."""
        self._exported = True
        if isinstance(self._host, Communicator):
            self._host.py2f()
        return output(lib.gw_comm_to_fortran, self._argument)


def counts_of_all(comm: Communicator, count: int) -> list[int]:
    """For a Reduce_scatter without counts."""
    counts = array("q", [0] * comm.size)
    try:
        comm.Allgather(array("q", [count]), counts)
    except Error as error:
        error._is_shared = True
        raise
    return list(counts)


def check_info(info: object) -> None:
    """mpi4py's `info` arguments are there so that those after them keep their places."""
    if info:
        raise ValueError("Gangway takes no hints; leave info out, or pass INFO_NULL")
