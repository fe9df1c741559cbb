"""Recognising mpi4py's objects, without importing it."""

from __future__ import annotations

import sys
from typing import Callable


def is_imported() -> bool:
    return "mpi4py.MPI" in sys.modules


class _Lookout:
    """A finder that finds nothing, but sees each import."""

    def __init__(self, notify: Callable[[], None]) -> None:
        self.notify = notify

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "mpi4py.MPI":
            self.notify()


def when_imported(notify: Callable[[], None]) -> None:
    """Call `notify` now, or else before mpi4py can first call MPI."""
    if is_imported():
        notify()
    else:
        sys.meta_path.insert(0, _Lookout(notify))


def is_mpi4py(value: object, kind: str) -> bool:
    """Whether `value` is an instance of the class `mpi4py.MPI.<kind>`."""
    theirs = sys.modules.get("mpi4py.MPI")
    return theirs is not None and isinstance(value, getattr(theirs, kind))


def is_their_in_place(value: object) -> bool:
    theirs = sys.modules.get("mpi4py.MPI")
    return theirs is not None and value is theirs.IN_PLACE
