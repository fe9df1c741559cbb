"""From made-up samples to figures, verdicts and the page."""

from __future__ import annotations

import shutil
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench import page
from bench.figures import figure, is_missed
from bench.rows import ROWS
from bench.workers import Run
from harness import ROOT

OUTPUT = """
library Some MPI v1.2
time c/halo/64 gangway 1 2 4
time c/halo/64 slower 9 9 9
time c/halo/64 faster 4 4 4
time c/contiguous/1M gangway 3 6
time c/contiguous/1M mpi 2 4
time c/face/z gangway 1000 1000
time c/face/z subarray 998 998
time c/requests/10000 many 5 5
time c/requests/10000 many:mpi 2 2
time c/requests/10000 few 4 4
time c/requests/10000 few:mpi 3 3
count device/transfer/copies 2
count device/transfer/copies 1
"""


def judged(run: Run, name: str) -> tuple[float, float, float, bool] | None:
    row = next(row for row in ROWS if row.name == name)
    result = figure(row, run.samples[name])
    return result and (result.low, result.value, result.high, is_missed(row, result))


def page_is_rewritten(run: Run) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(ROOT / "docs" / "performance.md", folder))
        page.rewrite(copy, [run])
        once = copy.read_text(encoding="utf-8")
        page.rewrite(copy, [run])
        dots = ElementTree.parse(copy.with_suffix(".svg")).findall("{*}circle")
        return (
            once == copy.read_text(encoding="utf-8")
            and "| Target | Some MPI 1.2 |" in once
            and "| ≤ 1.02 | **1.50** (1.50-1.50), 4.50 s |" in once
            and "| ≥ 1 | **0.998** " in once  # which would round to its target
            and len(dots) == 1 + 4  # the legend's, and the timed rows'
        )


def main() -> None:
    run = Run("some")
    run.read(OUTPUT)
    tests = {
        "the faster baseline counts": judged(run, "c/halo/64") == (1.5, 2, 3, False),
        "a slower call misses": judged(run, "c/contiguous/1M") == (1.5, 1.5, 1.5, True),
        "own time leaves MPI's out": judged(run, "c/requests/10000") == (3, 3, 3, True),
        "the largest count counts": judged(run, "device/transfer/copies") == (2, 2, 2, True),
        "a row without samples has no figure": judged(run, "c/face/x") is None,
        "the page is rewritten in place": page_is_rewritten(run),
    }
    for name, passed in tests.items():
        print("ok" if passed else "not ok", name)


main()
