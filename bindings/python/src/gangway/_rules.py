"""What a call asks of its arrays taken together.

The extension asks only if some array is in Fortran order, or has elements that travel as bytes.
"""

from __future__ import annotations

from typing import Sequence

from ._core import View
from ._mpi4py import is_imported


def ambiguous_order(where: str) -> ValueError:
    return ValueError(
        f"an array in Fortran order can mean two things in {where}. Pass a.T to take its elements "
        "as they lie in memory, as mpi4py does, or MPI.COrder(a) to take them as in a.ravel()"
    )


def one_type(views: Sequence[View]) -> None:
    """The library knows records, dates and strings only by their size."""
    seen: dict[str, object] = {}
    for view in views:
        if view.datatype._meaning:
            notation, meaning = view.datatype._meaning
            if seen.setdefault(notation, meaning) != meaning:
                raise TypeError(
                    f"one array holds {seen[notation]} and another {meaning}, "
                    "but the call needs one type; convert one, or view it as the other"
                )


def in_blocks(views: Sequence[View]) -> None:
    """Which elements make up a block depends on the order."""
    one_type(views)
    if any(view.fortran_shape for view in views):
        raise ambiguous_order("a call that joins or divides arrays")


def elementwise(views: Sequence[View]) -> None:
    """Either order pairs up the same elements in arrays that are laid out alike."""
    one_type(views)
    if len({view.fortran_shape for view in views if view.fortran_shape or view.is_dense()}) > 1:
        raise ambiguous_order("a call whose other array has another shape or order")


def message(views: Sequence[View]) -> None:
    """A message doesn't say which package sent it."""
    if is_imported() and any(view.fortran_shape for view in views):
        raise ambiguous_order("a message that mpi4py may send or receive")
