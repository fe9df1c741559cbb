"""Rewrite what lies between the markers of the two pages of figures, and the plot."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Iterable

from . import machine, model, plot
from .figures import figure, is_missed
from .report import duration, target_text
from .rows import BLOCKS, COUNTED_CALLS, DUEL_COUNTS, DUELS, OPERATIONS, ROWS, Row, spelt
from .workers import Run, runs_on

# The page for maintainers, from the folder of the main one.
DETAILS = Path("internals", "benchmark.md")

# Rows that go to that page, because they repeat another's story or concern few users.
MINOR = re.compile(
    r"^(crowd|start-up|c/(buffers|requests)|julia/closure)|/(dup|persistent|start-wait)$"
    r"|small-min|small-requests/4K|halo-update(?!/32)|^julia/halo-update|step/500(/|$)"
    r"|contiguous/(256K|4M|16M|64M)|transpose/.*/recv|gather-scatter/(16|64/3|128)"
)


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def rows_of(name: str) -> list[Row]:
    return [row for row in ROWS if row.table == name]


def cell(row: Row, run: Run, with_time: bool = True) -> str:
    result = figure(row, run.samples[row.name])
    if result is None:
        return "not installed"
    value = f"{result.value:g}" if row.is_count else f"{result.value:.2f}"
    if is_missed(row, result):
        rounds_to_target = row.target is not None and row.target.holds(float(value))
        value = f"**{result.value:.3f}**" if rounds_to_target else f"**{value}**"
    if row.is_count or row.table == "protocols":
        return value
    value += f" ({result.low:.2f}-{result.high:.2f})"
    if row.table == "guards":
        return f"{value}, {(result.seconds - result.baseline_seconds) * 1e9:+.0f} ns"
    return f"{value}, {duration(result.seconds)}" if with_time else value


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

    minor = [
        r for r in rows_of("step") + rows_of("times") if MINOR.search(r.name) and not r.speedup
    ]

    def cells(row: Row) -> list[str]:
        return [cell(row, run, with_time=row not in minor) for run in runs]

    def main_rows(name: str, speedup: bool) -> list[Row]:
        return [row for row in rows_of(name) if row.speedup == speedup and row not in minor]

    def ratios(rows: list[Row]) -> str:
        lines = ([r.work, r.baseline, target_text(r), *cells(r)] for r in rows)
        return table(["Work", "Baseline", "Target", *titles], lines)

    def protocols(operation: str, run: Run) -> list[str]:
        rows = [by_name[f"c/protocol/{operation}/{size}"] for size in BLOCKS]
        return [operation, run.title, *(cell(row, run) for row in rows)]

    def modelled(seconds: float | None) -> str:
        return "" if seconds is None else f"{float(f'{seconds * 1e3:.2g}'):g}"

    return {
        "conditions": conditions(runs),
        "step": ratios(main_rows("step", speedup=False)),
        "costs": ratios(main_rows("times", speedup=False)),
        "gains": ratios(main_rows("times", speedup=True)),
        "minor": ratios(minor),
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


def fill(pages: list[Path], name: str, content: str) -> None:
    """Put `content` between the markers of that name, on whichever page has them."""
    begin, end = f"<!-- bench: {name} -->", "<!-- end -->"
    for page in pages:
        text = page.read_text(encoding="utf-8")
        found = re.search(f"{begin}.*?{end}", text, re.DOTALL)
        if found:
            text = f"{text[: found.start()]}{begin}\n\n{content}\n\n{end}{text[found.end() :]}"
            page.write_text(text, encoding="utf-8")
            return
    raise LookupError(f"{' and '.join(map(str, pages))} lack the marker {begin}, or its {end}")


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

    for name, content in sections.items():
        fill([page, page.parent / DETAILS], name, content)
    if timed:
        picture = plot.draw(rows_of("step") + rows_of("times"), timed)
        page.with_suffix(".svg").write_text(picture, encoding="utf-8")
