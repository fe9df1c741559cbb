"""A communicator's handle, and what can be asked of it locally."""

from __future__ import annotations

from contextlib import contextmanager
from ctypes import byref, c_int32
from typing import Any, Iterator

from . import _abi, _arguments
from ._library import check, library, output, refuse
from ._unique import Unique

lib = library()


class Communicator(Unique):
    __slots__ = ("__weakref__", "_argument", "_exported", "_handle", "_host", "_rank", "_size")

    _handle: int
    _argument: object
    _rank: int | None
    _size: int | None
    _exported: bool
    _host: object  # the mpi4py communicator that this one shares

    def _become(self, handle: int) -> None:
        self._handle, self._argument = handle, _arguments.word(handle)
        self._rank = self._size = self._host = None
        self._exported = False

    def __del__(self, release: Any = lib.gw_release) -> None:
        # Whoever has the Fortran handle may outlive this object.
        if not self._exported:
            release(self._argument)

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

    @property
    def rank(self) -> int:
        if self._rank is None:
            self._rank = output(lib.gw_comm_rank, self._argument)
        return self._rank

    @property
    def size(self) -> int:
        if self._size is None:
            self._size = output(lib.gw_comm_size, self._argument)
        return self._size

    def Get_rank(self) -> int:
        return self.rank

    def Get_size(self) -> int:
        return self.size

    def Is_inter(self) -> bool:
        return False

    def Is_intra(self) -> bool:
        return True

    def _graph_shape(self) -> tuple[int, int, bool]:
        indegree, outdegree, weighted = answers = c_int32(), c_int32(), c_int32()
        check(lib.gw_dist_graph_neighbors_count(self._argument, *map(byref, answers)))
        return indegree.value, outdegree.value, bool(weighted.value)

    def _refuse(self, blocking: bool, error: Exception) -> None:
        refuse(self._argument, blocking, error)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """Round what prepares a blocking collective."""
        try:
            yield
        except Exception as error:
            self._refuse(True, error)
            raise

    def py2f(self) -> int:
        """The Fortran handle. From now on only `Free` releases the communicator."""
        self._exported = True
        return output(lib.gw_comm_to_fortran, self._argument)


def check_info(info: object) -> None:
    """mpi4py's `info` arguments are there so that those after them keep their places."""
    if info:
        raise ValueError("Gangway takes no hints; leave info out, or pass INFO_NULL")
