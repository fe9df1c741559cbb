"""Recognising mpi4py's objects, without importing it."""

from __future__ import annotations

import importlib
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


def handle_in_mpi4py(name: str) -> int:
    """MPI's own handle for a predefined object. Gangway uses none for datatypes or operators."""
    try:
        return int(getattr(importlib.import_module("mpi4py.MPI"), name).handle)
    except (ImportError, AttributeError) as error:
        raise AttributeError(f"MPI's handle for {name} comes from mpi4py 4: {error}") from None


def left_to_mpi4py(what: str) -> str:
    return (
        f"Gangway has no {what}. For what it leaves to mpi4py, such as files, windows, groups and "
        "derived datatypes, import mpi4py beside it: comm.to_mpi4py() gives mpi4py's communicator"
    )


class _Left:
    def __init__(self, what: str) -> None:
        self.what = what

    def __get__(self, instance: object, owner: object = None) -> None:
        raise AttributeError(left_to_mpi4py(self.what))


def leave_to_mpi4py(kind: type, names: str) -> None:
    """Have these attributes say so. A `__getattr__` would slow down every call of a method."""
    for name in names.split():
        setattr(kind, name, _Left(f"{kind.__name__}.{name}"))
