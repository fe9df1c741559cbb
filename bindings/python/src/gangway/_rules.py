"""What a call asks of its arrays taken together, and how the other ranks learn of its refusal."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple, Sequence, TypeVar

from ._mpi4py import is_imported
from ._views import View, ambiguous_order

_F = TypeVar("_F", bound=Callable[..., Any])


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


def unchecked(views: Sequence[View]) -> None:
    pass


class Rule(NamedTuple):
    # Called only if some array is in Fortran order, or has elements that travel as bytes.
    check: Callable[[Sequence[View]], None] = in_blocks
    is_collective: bool = True
    # From the user's arguments: whether the other ranks begin with a blocking call in every mode.
    blocks: Callable[..., bool] = lambda *_: False


_RULES: dict[object, Rule] = {}


def rule(check: Callable[[Sequence[View]], None], **rest: Any) -> Callable[[_F], _F]:
    """Decorates a signature that is not that of a collective with blocks."""

    def register(signature: _F) -> _F:
        _RULES[signature] = Rule(check, **rest)
        return signature

    return register


def rule_of(signature: object) -> Rule:
    return _RULES.get(signature) or Rule()
