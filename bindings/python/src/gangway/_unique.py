"""Objects that stand for something outside Python, and so have no copies."""

from __future__ import annotations

from typing import TypeVar

_T = TypeVar("_T")


class Unique:
    """`copy` and `deepcopy` give the object itself: a copy would release the handle of both."""

    __slots__ = ()

    def __copy__(self: _T) -> _T:
        return self

    def __deepcopy__(self: _T, memo: object) -> _T:
        return self
