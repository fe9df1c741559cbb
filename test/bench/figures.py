"""From a row's samples to its figure."""

from __future__ import annotations

from dataclasses import dataclass, field
from statistics import median, quantiles

from .rows import Row


@dataclass
class Samples:
    """What the workers said about one row on one MPI."""

    seconds: dict[str, list[float]] = field(default_factory=dict)
    """For each side, its time in each round."""
    counts: dict[str, int] = field(default_factory=dict)
    """For each side, what it asks for itself. SIDE:mpi has what MPI adds."""
    note: str = ""
    skipped: str = ""


@dataclass(frozen=True)
class Figure:
    """A count, or the median and the quartiles of the rounds' ratios."""

    value: float
    low: float
    high: float
    seconds: float = 0
    baseline_seconds: float = 0
    baseline: str = ""
    expert: int | None = None
    """The count that this one may not exceed."""


def figure(row: Row, samples: Samples) -> Figure | None:
    if samples.counts:
        count = samples.counts[row.side]
        expert = samples.counts["expert"] if row.table == "expert" else None
        return Figure(count, count, count, expert=expert)
    sides = own_times(samples.seconds) if row.own_time else dict(samples.seconds)
    if not sides:
        return None
    ours = sides.pop(row.side)
    baseline = min(sides, key=lambda side: median(sides[side]))
    # Ratios within a round, since the machine's speed drifts more than the two sides differ.
    ratios = [b / a if row.speedup else a / b for a, b in zip(ours, sides[baseline])]
    low, middle, high = quantiles(ratios, method="inclusive")
    return Figure(middle, low, high, median(ours), median(sides[baseline]), baseline)


def own_times(sides: dict[str, list[float]]) -> dict[str, list[float]]:
    # Noise can exceed a small difference, and a ratio needs a positive one.
    return {
        side: [max(whole - mpi, 1e-12) for whole, mpi in zip(seconds, sides[f"{side}:mpi"])]
        for side, seconds in sides.items()
        if not side.endswith(":mpi")
    }


def is_missed(row: Row, result: Figure | None) -> bool:
    if result is None:
        return False
    if result.expert is not None and result.value > result.expert:
        return True
    return row.target is not None and not row.target.holds(result.value)


def is_close(row: Row, result: Figure) -> bool:
    """Whether the target lies between the quartiles."""
    return row.target is not None and row.target.holds(result.low) != row.target.holds(result.high)
