"""Laying out lines as the formatters would, so that generating needs none of them."""

from __future__ import annotations

from typing import Iterable, Sequence

WIDTH = 100
NOTICE = "Written by ci/generate: don't edit."


def fill(start: str, items: Sequence[str], end: str, indent: int = 0, carry: str = "") -> str:
    """As many items on each line as fit. Later lines are indented, or else aligned with the first.

    `carry` ends each line that is continued.
    """
    words = [*(f"{item}," for item in items[:-1]), "".join(items[-1:]) + end]
    lines = [start + words[0]]
    for word in words[1:]:
        if len(f"{lines[-1]} {word}{carry}") <= WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(" " * (indent or len(start)) + word)
    return f"{carry}\n".join(lines)


def bracket(start: str, items: Sequence[str], end: str) -> str:
    """Python's way: all on one line, or the items on a line of their own, or each on its own."""
    margin = " " * (len(start) - len(start.lstrip()))
    joined = ", ".join(items)
    if len(start + joined + end) <= WIDTH:
        return start + joined + end
    inner = [joined] if len(margin + joined) + 4 <= WIDTH else [f"{item}," for item in items]
    return "\n".join([start, *(f"{margin}    {line}" for line in inner), margin + end])


def file_of(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"
