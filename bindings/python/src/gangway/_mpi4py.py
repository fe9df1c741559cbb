"""Recognising mpi4py's objects, without importing it."""

from __future__ import annotations

import sys


def is_mpi4py(value: object, kind: str) -> bool:
    """Whether `value` is an instance of the class `mpi4py.MPI.<kind>`."""
    theirs = sys.modules.get("mpi4py.MPI")
    return theirs is not None and isinstance(value, getattr(theirs, kind))


def is_their_in_place(value: object) -> bool:
    theirs = sys.modules.get("mpi4py.MPI")
    return theirs is not None and value is theirs.IN_PLACE
