"""The tests that a binding's source declares, which its job must then report.

These programs find their tests as they go, so one that returns early would count fewer and still
agree with itself. Only a statement that starts its line counts: `condition && test(...)` doesn't.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Iterable, Iterator

DECLARATIONS = {
    ".py": r"^def test_(\w+)",
    ".jl": r'^ *test\w*\("([^"\\]*)"',
    ".f90": r'^ *call (?:run\w*|report)\((?:\S*//)?"([^"]*)"',
}
JULIA_INCLUDE = r'^include\("(.*)"\)'


def declared(source: Path) -> Iterator[str]:
    pattern = DECLARATIONS.get(source.suffix.lower())
    if not pattern or not source.is_file():
        return
    text = source.read_text(encoding="utf-8")
    for name in re.findall(pattern, text, re.MULTILINE):
        yield name.replace("_", " ") if source.suffix == ".py" else name
    for name in re.findall(JULIA_INCLUDE, text, re.MULTILINE):
        yield from declared(source.parent / name)


def unreported(sources: Iterable[Path], reported: list[str]) -> Iterator[str]:
    """A reported name may have more words round it, and anything in place of Julia's $word."""
    for source in sources:
        for name in declared(source):
            pattern = ".*".join(map(re.escape, re.split(r"\$\w+", name)))
            if not any(re.search(pattern, other) for other in reported):
                yield name
