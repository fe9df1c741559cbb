"""From made-up samples to figures, verdicts and the page."""

from __future__ import annotations

import re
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
count device/transfer/copies gangway 2
count device/transfer/copies gangway 1
count expert/halo/launches gangway 3
count expert/halo/launches expert 2
count expert/halo/waits gangway 2
count expert/halo/waits gangway:mpi 5
count expert/halo/waits expert 2
count expert/sendrecv/copies gangway 1
count expert/sendrecv/copies expert 1
"""


def judged(run: Run, name: str) -> tuple[float, float, float, bool] | None:
    row = next(row for row in ROWS if row.name == name)
    result = figure(row, run.samples[name])
    return result and (result.low, result.value, result.high, is_missed(row, result))


def copy_pages(folder: str) -> Path:
    return Path(shutil.copytree(ROOT / "docs", Path(folder, "docs"))) / "performance.md"


def both_pages(main: Path) -> str:
    return "".join(p.read_text(encoding="utf-8") for p in (main, main.parent / page.DETAILS))


def page_is_rewritten(run: Run) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        copy = copy_pages(folder)
        page.rewrite(copy, [run], list(ROWS))
        once = both_pages(copy)
        page.rewrite(copy, [run], list(ROWS))
        dots = ElementTree.parse(copy.with_suffix(".svg")).findall("{*}circle")
        return (
            once == both_pages(copy)
            and "| Target | Some MPI 1.2 |" in once
            and "| ≤ 1.02 | **1.50** (1.50-1.50), 4.50 s |" in once
            and "| ≥ 1 | **0.998** " in once  # which would round to its target
            and once.count("| a tenth as many |") == sum("a tenth" in r.baseline for r in ROWS)
            and len(dots) == 1 + 4  # the legend's, and the timed rows'
        )


def counts_are_rewritten_alone(run: Run) -> bool:
    def without_counts(text: str) -> str:
        return re.sub("<!-- bench: counts -->.*?<!-- end -->", "", text, flags=re.DOTALL)

    rows = page.rows_of("counts")
    with tempfile.TemporaryDirectory() as folder:
        copy = copy_pages(folder)
        copy.with_suffix(".svg").unlink()
        before = both_pages(copy)
        page.rewrite(copy, [run], rows)
        after = both_pages(copy)
        return (
            "copies | ≤ 1 | **2** |" in after
            and without_counts(after) == without_counts(before)
            and not copy.with_suffix(".svg").exists()
            and (page.left_out(rows), page.left_out(rows[1:])) == ([], rows[:1])
        )


def main() -> None:
    run = Run("some")
    run.read(OUTPUT)
    tests = {
        "the faster baseline counts": judged(run, "c/halo/64") == (1.5, 2, 3, False),
        "a slower call misses": judged(run, "c/contiguous/1M") == (1.5, 1.5, 1.5, True),
        "own time leaves MPI's out": judged(run, "c/requests/10000") == (3, 3, 3, True),
        "the largest count counts": judged(run, "device/transfer/copies") == (2, 2, 2, True),
        "more than the expert misses": judged(run, "expert/halo/launches") == (3, 3, 3, True),
        "what MPI adds is not ours": judged(run, "expert/halo/waits") == (2, 2, 2, False),
        "a bound holds beside the expert": judged(run, "expert/sendrecv/copies") == (1, 1, 1, True),
        "counts are rewritten alone": counts_are_rewritten_alone(run),
        "a row without samples has no figure": judged(run, "c/face/x") is None,
        "the page is rewritten in place": page_is_rewritten(run),
    }
    for name, passed in tests.items():
        print("ok" if passed else "not ok", name)
    print(f"1..{len(tests)}")


main()
