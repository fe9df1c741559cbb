"""The lists in public/, which may only grow.

A line is `NAME ORDERED... | UNORDERED...`. The ordered words are arguments by position, with `?`
after an optional one: more may follow, if they are optional. The others may be joined by any.
"""

from pathlib import Path

from .header import report

FOLDER = Path(__file__).with_name("public")


def parse(lines):
    entries = {}
    for line in lines:
        ordered, _, unordered = line.partition("|")
        name, *words = ordered.split()
        entries[name] = words, set(unordered.split())
    return entries


def text_of(entries):
    lines = []
    for name, (ordered, unordered) in sorted(entries.items()):
        lines.append(" ".join([name, *ordered, *(["|", *sorted(unordered)] if unordered else [])]))
    return "\n".join(lines) + "\n"


def breaks(old, new):
    for name, (ordered, unordered) in old.items():
        if name not in new:
            yield f"{name} has gone"
            continue
        now, now_unordered = new[name]
        kept = len(now) >= len(ordered) and all(b in (a, f"{a}?") for a, b in zip(ordered, now))
        if not kept or not all(word.endswith("?") for word in now[len(ordered) :]):
            yield f"{name} took ({' '.join(ordered)}), but now takes ({' '.join(now)})"
        if not unordered <= now_unordered:
            yield f"{name} has lost {' '.join(sorted(unordered - now_unordered))}"


def pinned(language):
    return parse((FOLDER / f"{language}.txt").read_text().splitlines())


def assert_pinned(language, current):
    old = pinned(language)
    report(list(breaks(old, current)))
    added = [name for name in current if current[name] != old.get(name)]
    assert not added, f"new or extended: {' '.join(added)}; run test/abi/pin to promise that"


def pin(language, current):
    report(list(breaks(pinned(language), current)))
    (FOLDER / f"{language}.txt").write_text(text_of(current))
