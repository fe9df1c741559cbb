"""Usage: compare.py A B PICTURE LIMIT text|json

What `gangway compare` runs once it has checked its arguments. This folder keeps to the standard
library of Python 3.6, which is the python3 of many clusters.
"""

import json
import os
import signal
import sys
from typing import Iterable, Iterator, Union

from benchmark import Benchmark, Unusable, load
from comparison import SIMULATED, Comparison, size_label
from heatmap import svg_lines

EXIT_FAULT, EXIT_USAGE = 1, 2
STDOUT, STDERR = 1, 2
COLUMNS = "{:10} {:10} {:7} {:8} {:>10} {:>10} {:>10} {:>7}"


class Refusal(Exception):
    """A wrong argument, or a file that can't be read or written."""


def microseconds(seconds: float) -> str:
    value = seconds * 1e6
    return f"{value:.{(value < 10) + (value < 100)}f}"


def text_lines(comparison: Comparison) -> Iterator[str]:
    for name, side in comparison.sides.items():
        yield f"{name}: {side.path}\n   {side.system}"
    yield ""
    yield COLUMNS.format("operation", "layout", "memory", "route", "size", "A us", "B us", "B/A")
    for pair in comparison.pairs:
        times = microseconds(pair.a.median), microseconds(pair.b.median)
        figures = size_label(pair.row.size), *times, f"{pair.ratio:.2f}"
        verdict = "" if not pair.clear else "  faster" if pair.ratio < 1 else "  slower"
        yield COLUMNS.format(*pair.row.series, *figures) + verdict
    faster = sum(pair.clear and pair.ratio < 1 for pair in comparison.pairs)
    yield (
        f"\nB takes {comparison.geometric_mean():.2f} times as long as A (geometric mean). "
        f"Of {len(comparison.pairs)} rows, it is faster in {faster} and slower in "
        f"{comparison.slower_than(1)};\nin the rest, the interquartile ranges overlap."
    )
    only_a, only_b = map(comparison.unmatched, comparison.sides)
    if only_a or only_b:
        yield f"Rows left out: {only_a} that only A has, and {only_b} that only B has."
    if comparison.sides["A"].system != comparison.sides["B"].system:
        yield "The two differ in hardware or software, as shown at the top."
    if comparison.simulated:
        yield SIMULATED


def rounded(value: float) -> float:
    return float(f"{value:.6g}")


def json_lines(comparison: Comparison) -> Iterator[str]:
    sides = {
        name.lower(): {
            "path": os.fsencode(side.path).decode(errors="replace"),
            "system": side.system,
            "unmatched": comparison.unmatched(name),
        }
        for name, side in comparison.sides.items()
    }
    results = [
        {
            **pair.row.series._asdict(),
            "bytes": pair.row.size,
            "a": rounded(pair.a.median),
            "b": rounded(pair.b.median),
            "ratio": rounded(pair.ratio),
            "clear": pair.clear,
        }
        for pair in comparison.pairs
    ]
    summary = {
        "format": "gangway-compare",
        "format_version": 1,
        **sides,
        "simulated": comparison.simulated,
        "geometric_mean": rounded(comparison.geometric_mean()),
    }
    # As in the other commands' JSON, each result has one line.
    rows = ",".join(f"\n    {json.dumps(result)}" for result in results)
    yield json.dumps(summary, indent=2)[: -len("\n}")] + f',\n  "results": [{rows}\n  ]\n}}'


def write(target: Union[str, int], lines: Iterable[str]) -> None:
    """In UTF-8 whatever the locale, and with paths as the bytes that were given."""
    is_path = isinstance(target, str)
    try:
        with open(target, "wb", closefd=is_path) as file:
            file.writelines(f"{line}\n".encode(errors="surrogateescape") for line in lines)
    except OSError as error:
        name = target if is_path else "the output"
        raise Refusal(f"can't write {name}: {error.strerror}") from None


def read(path: str) -> Benchmark:
    try:
        return load(path)
    except OSError as error:
        raise Refusal(f"can't read {path}: {error.strerror}") from None
    except Unusable as error:
        raise Refusal(f"{path} is no usable benchmark: {error}") from None


def compare(a: str, b: str, picture: str, limit: float, as_json: bool) -> int:
    comparison = Comparison(read(a), read(b))
    if not comparison.pairs:
        raise Refusal(f"{a} and {b} have no row in common; run both with the same options")
    write(STDOUT, json_lines(comparison) if as_json else text_lines(comparison))
    if os.path.exists(picture) and any(os.path.samefile(picture, path) for path in (a, b)):
        raise Refusal(f"the heatmap would overwrite the benchmark {picture}")
    write(picture, svg_lines(comparison))
    if not as_json:
        write(STDOUT, [f"The heatmap is in {picture}"])
    failing = comparison.slower_than(limit)
    if failing:
        rows = f"{failing} of {len(comparison.pairs)} rows"
        write(STDERR, [f"gangway: B takes more than {limit:g} times as long as A in {rows}"])
    return EXIT_FAULT if failing else 0


def main(a: str, b: str, picture: str, limit: str, form: str) -> int:
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    try:
        return compare(a, b, picture, float(limit), form == "json")
    except Refusal as refusal:
        write(STDERR, [f"gangway: {refusal}"])
        return EXIT_USAGE


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
