"""What goes with the extension's views."""

from __future__ import annotations

from math import prod
from typing import Protocol


class Source(Protocol):
    """Whatever may have queued GPU work on an array."""

    def current_stream(self) -> int | None:
        """The stream of that work, and of the work to come, if it is known."""

    def order(self, stream: int | None) -> int | None:
        """A stream that follows that work, if any: `stream` if it is given and can be made to."""


def dense_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(size * prod(shape[axis + 1 :]) for axis in range(len(shape)))
