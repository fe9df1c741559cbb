"""Rewrite what lies between the markers of docs/performance.md, and its plot."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Iterable

from . import machine, model, plot
from .figures import figure, is_missed
from .report import duration, target_text
from .rows import BLOCKS, COUNTED_CALLS, DUEL_COUNTS, DUELS, OPERATIONS, ROWS, Row, spelt
from .workers import Run, runs_on


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def rows_of(name: str) -> list[Row]:
    return [row for row in ROWS if row.table == name]


def cell(row: Row, run: Run) -> str:
    result = figure(row, run.samples[row.name])
    if result is None:
        return "not installed"
    value = f"{result.value:g}" if row.is_count else f"{result.value:.2f}"
    if is_missed(row, result):
        rounds_to_target = row.target is not None and row.target.holds(float(value))
        value = f"**{result.value:.3f}**" if rounds_to_target else f"**{value}**"
    if row.is_count or row.table == "protocols":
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


def counts(runs: list[Run]) -> str:
    lines = ([r.work, target_text(r), *(cell(r, run) for run in runs)] for r in rows_of("counts"))
    return table(["Count", "Target", *(run.title for run in runs)], lines)


def expert(run: Run) -> str:
    by_name = {row.name: row for row in ROWS}

    def line(name: str, work: str, by_hand: str) -> list[str]:
        rows = [by_name[f"expert/{name}/{count}"] for count in DUEL_COUNTS]
        pairs = [f"{cell(r, run)} / {run.samples[r.name].counts['expert']}" for r in rows]
        copies = run.samples[f"expert/{name}/copies"].counts
        return [work, by_hand, *pairs, f"{copies['gangway:mpi']} / {copies['expert:mpi']}"]

    heading = ["Work", "The expert's code", "Copies", "Launches", "Host waits", "MPI's HIP copies"]
    return table(heading, (line(*duel[:3]) for duel in DUELS))


def instructions(run: Run) -> str:
    def both(call: str) -> list[str]:
        rows = [row for row in rows_of("instructions") if f"/{call}/" in row.name]
        return [f"{cell(row, run)}, {run.samples[row.name].note}" for row in rows]

    lines = ([work, *both(call)] for call, work in COUNTED_CALLS.items())
    return table(["Of 8 bytes", "Host array", "Device array"], lines)


def timed_sections(runs: list[Run]) -> dict[str, str]:
    titles = [run.title for run in runs]
    by_name = {row.name: row for row in ROWS}

    def cells(row: Row) -> list[str]:
        return [cell(row, run) for run in runs]

    def ratios(name: str, speedup: bool) -> str:
        rows = [row for row in rows_of(name) if row.speedup == speedup]
        lines = ([r.work, r.baseline, target_text(r), *cells(r)] for r in rows)
        return table(["Work", "Baseline", "Target", *titles], lines)

    def protocols(operation: str, run: Run) -> list[str]:
        rows = [by_name[f"c/protocol/{operation}/{size}"] for size in BLOCKS]
        return [operation, run.title, *(cell(row, run) for row in rows)]

    def modelled(seconds: float | None) -> str:
        return "" if seconds is None else f"{float(f'{seconds * 1e3:.2g}'):g}"

    return {
        "conditions": conditions(runs),
        "step": ratios("step", speedup=False),
        "costs": ratios("times", speedup=False),
        "gains": ratios("times", speedup=True),
        "guards": table(["Guard", *titles], ([r.work, *cells(r)] for r in rows_of("guards"))),
        "protocols": table(
            ["Operation", "MPI", *map(spelt, BLOCKS)],
            (protocols(operation, run) for operation in OPERATIONS for run in runs),
        ),
        "model": table(
            ["Modelled milliseconds", *(f"{n:,} GPUs" for n in model.GPUS)],
            ([name, *map(modelled, times)] for name, times in model.predictions()),
        ),
    }


def left_out(rows: list[Row]) -> list[Row]:
    """The other rows that must be measured for the figures of these to be rewritten."""

    def part(row: Row) -> str:
        return row.table if row.is_count else "times"

    parts = set(map(part, rows))
    return [row for row in ROWS if part(row) in parts and row not in rows]


def rewrite(page: Path, runs: list[Run], rows: list[Row]) -> None:
    """Each table of counts stands alone. The times share their conditions and their plot."""

    def runs_of(name: str) -> list[Run]:
        first = rows_of(name)[0]
        return [run for run in runs if first in rows and runs_on(first, run.mpi)]

    timed = runs_of("times")
    sections = timed_sections(timed) if timed else {}
    if runs_of("counts"):
        sections["counts"] = counts(runs_of("counts"))
    if runs_of("expert"):
        sections["expert"] = expert(*runs_of("expert"))
    if runs_of("instructions"):
        sections["instructions"] = instructions(*runs_of("instructions"))

    text = page.read_text(encoding="utf-8")
    for name, content in sections.items():
        begin, end = f"<!-- bench: {name} -->", "<!-- end -->"
        found = re.search(f"{begin}.*?{end}", text, re.DOTALL)
        if not found:
            raise LookupError(f"{page} lacks the marker {begin}, or its {end}")
        text = f"{text[: found.start()]}{begin}\n\n{content}\n\n{end}{text[found.end() :]}"
    page.write_text(text, encoding="utf-8")
    if timed:
        picture = plot.draw(rows_of("step") + rows_of("times"), timed)
        page.with_suffix(".svg").write_text(picture, encoding="utf-8")
