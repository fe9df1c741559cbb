"""Results as lines for a terminal."""

from __future__ import annotations

from .figures import Figure, Samples, figure, is_close, is_missed
from .rows import Row

HEADING = f"{'row':<33}{'time':>10}{'baseline':>10}  {'median (quartiles)':<28}{'target':<8}met"


def duration(seconds: float) -> str:
    unit, scale = next(
        (pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if abs(seconds) >= pair[1]),
        ("ns", 1e-9),
    )
    value = seconds / scale
    return f"{value:.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f} {unit}"


def target_text(row: Row) -> str:
    if row.target is None:
        return ""
    return f"{'≥' if row.speedup else '≤'} {row.target.bound:g}"


def verdict(row: Row, result: Figure) -> str:
    if not row.is_judged:
        return ""
    word = "NO" if is_missed(row, result) else "yes"
    return f"{word}, in doubt" if is_close(row, result) else word


def line(row: Row, samples: Samples) -> str:
    result = figure(row, samples)
    if result is None:
        return f"{row.name:<33}not measured: {samples.skipped}"
    remarks = [f"against {result.baseline}" if len(samples.seconds) == 3 else "", samples.note]
    if not row.is_count:
        times = f"{duration(result.seconds):>10}{duration(result.baseline_seconds):>10}"
        sense = "faster" if row.speedup else "time"
        value = f"{result.value:.2f}x {sense} ({result.low:.2f}-{result.high:.2f})"
    else:
        times, value = "", f"{result.value:g}"
        value += "" if result.expert is None else f"; the expert's {result.expert}"
        in_mpi = samples.counts.get(f"{row.side}:mpi")
        remarks.append(f"MPI itself adds {in_mpi}" if in_mpi else "")
    return (
        f"{row.name:<33}{times:<20}  {value:<28}{target_text(row):<8}{verdict(row, result):<15}"
        + "; ".join(filter(None, remarks))
    ).rstrip()
