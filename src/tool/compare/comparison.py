"""Two benchmarks, side by side."""

import math
from typing import List, NamedTuple

from benchmark import Benchmark, Row, Timing

SIMULATED = "A simulated device was used: times of its memory say nothing about a GPU."


class Pair(NamedTuple):
    row: Row
    a: Timing
    b: Timing

    @property
    def ratio(self) -> float:
        return self.b.median / self.a.median

    @property
    def clear(self) -> bool:
        """Whether the interquartile ranges don't overlap."""
        return self.b.q1 > self.a.q3 or self.b.q3 < self.a.q1


class Comparison:
    def __init__(self, a: Benchmark, b: Benchmark) -> None:
        self.sides = {"A": a, "B": b}
        self.simulated = a.simulated or b.simulated
        # Each series comes where the first file first has it.
        order = {row.series: place for place, row in reversed(list(enumerate(a.times)))}
        rows = sorted(a.times.keys() & b.times, key=lambda row: (order[row.series], row.size))
        self.pairs: List[Pair] = [Pair(row, a.times[row], b.times[row]) for row in rows]

    def unmatched(self, side: str) -> int:
        return len(self.sides[side].times) - len(self.pairs)

    def geometric_mean(self) -> float:
        return math.exp(sum(math.log(pair.ratio) for pair in self.pairs) / len(self.pairs))

    def slower_than(self, ratio: float) -> int:
        return sum(pair.clear and pair.ratio > ratio for pair in self.pairs)


def size_label(size: int) -> str:
    power = max(power for power in range(4) if size % 1024**power == 0)
    return f"{size // 1024**power} {('B', 'KiB', 'MiB', 'GiB')[power]}"
