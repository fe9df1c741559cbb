"""Rewrite what lies between the markers of docs/performance.md, and its plot."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Iterable

from . import machine, model, plot
from .figures import figure, is_missed
from .report import duration, target_text
from .rows import BLOCKS, OPERATIONS, ROWS, Row, spelt
from .workers import Run


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def rows_of(name: str) -> list[Row]:
    return [row for row in ROWS if row.table == name]


def cell(row: Row, run: Run) -> str:
    result = figure(row, run.samples[row.name])
    if result is None:
        return "not installed"
    value = f"{result.value:g}" if row.table == "counts" else f"{result.value:.2f}"
    if is_missed(row, result):
        rounds_to_target = row.target is not None and row.target.holds(float(value))
        value = f"**{result.value:.3f}**" if rounds_to_target else f"**{value}**"
    if row.table in ("counts", "protocols"):
        return value
    if row.table == "guards":
        value += f" ({result.low:.2f}-{result.high:.2f})"
        return f"{value}, {(result.seconds - result.baseline_seconds) * 1e9:+.0f} ns"
    return f"{value} ({result.low:.2f}-{result.high:.2f}), {duration(result.seconds)}"


def conditions(runs: list[Run]) -> str:
    notes = {run.samples[row.name].note for run in runs for row in ROWS}
    packages = sorted(note for note in notes if note.startswith(("MPI.jl ", "mpi4py ")))
    software = ", ".join([machine.software(), *packages])
    busy = "\n**Other programs were running, so these times are mostly noise.**"
    return f"Measured on {machine.hardware()},\nwith {software}." + (
        busy if any(run.disturbed for run in runs) else ""
    )


def sections(runs: list[Run]) -> dict[str, str]:
    titles = [run.title for run in runs]
    by_name = {row.name: row for row in ROWS}

    def cells(row: Row) -> list[str]:
        return [cell(row, run) for run in runs]

    def ratios(speedup: bool) -> str:
        rows = [row for row in rows_of("times") if row.speedup == speedup]
        lines = ([r.work, r.baseline, target_text(r), *cells(r)] for r in rows)
        return table(["Work", "Baseline", "Target", *titles], lines)

    def protocols(operation: str, run: Run) -> list[str]:
        rows = [by_name[f"c/protocol/{operation}/{size}"] for size in BLOCKS]
        return [operation, run.title, *(cell(row, run) for row in rows)]

    def modelled(seconds: float | None) -> str:
        return "" if seconds is None else f"{float(f'{seconds * 1e3:.2g}'):g}"

    return {
        "conditions": conditions(runs),
        "costs": ratios(speedup=False),
        "gains": ratios(speedup=True),
        "guards": table(["Guard", *titles], ([r.work, *cells(r)] for r in rows_of("guards"))),
        "counts": table(
            ["Count", "Target", *titles],
            ([r.work, target_text(r), *cells(r)] for r in rows_of("counts")),
        ),
        "protocols": table(
            ["Operation", "MPI", *map(spelt, BLOCKS)],
            (protocols(operation, run) for operation in OPERATIONS for run in runs),
        ),
        "model": table(
            ["Modelled milliseconds", *(f"{n:,} GPUs" for n in model.GPUS)],
            ([name, *map(modelled, times)] for name, times in model.predictions()),
        ),
    }


def rewrite(page: Path, runs: list[Run]) -> None:
    text = page.read_text(encoding="utf-8")
    for name, content in sections(runs).items():
        begin, end = f"<!-- bench: {name} -->", "<!-- end -->"
        found = re.search(f"{begin}.*?{end}", text, re.DOTALL)
        if not found:
            raise LookupError(f"{page} lacks the marker {begin}, or its {end}")
        text = f"{text[: found.start()]}{begin}\n\n{content}\n\n{end}{text[found.end() :]}"
    page.write_text(text, encoding="utf-8")
    page.with_suffix(".svg").write_text(plot.draw(rows_of("times"), runs), encoding="utf-8")
