"""Draw each timed row's speed against its baseline's, as SVG."""

from __future__ import annotations

from math import ceil, floor, log2
from xml.sax.saxutils import escape

from .figures import figure
from .rows import Row
from .workers import Run

WIDTH, LEFT, RIGHT, TOP, ROW = 900, 430, 870, 78, 22
# Colour-blind readers can tell these apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
INK, FAINT = "#222", "#666"


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK) -> str:
    place = f'x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return f'<path d="M{x1:.1f} {y1:g}L{x2:.1f} {y2:g}" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:g}" r="3.2" fill="{colour}"/>'


def speeds(row: Row, run: Run) -> list[float]:
    """The quartiles and the median, in rising order; nothing if the row was not measured."""
    result = figure(row, run.samples[row.name])
    ratios = [result.low, result.value, result.high] if result else []
    return sorted(r if row.speedup else 1 / r for r in ratios)


def legend(runs: list[Run]) -> list[str]:
    parts, x = [], 20
    for run, colour in zip(runs, COLOURS):
        parts += [dot(x, 20, colour), text(x + 9, 20, run.title)]
        x += 34 + 7 * len(run.title)
    parts += [line(x, 11, x, 29, INK, 2), text(x + 9, 20, "target")]
    return [*parts, text(RIGHT, 20, "medians, with their quartiles", "end", FAINT)]


def draw(rows: list[Row], runs: list[Run]) -> str:
    medians = [s for row in rows for run in runs for s in speeds(row, run)[1:2]]
    least = max(floor(log2(min([0.7, *medians]))), -6)
    most = min(ceil(log2(max([3.5, *medians]))), 6)
    bottom = TOP + ROW * len(rows)

    def x_of(speed: float) -> float:
        return LEFT + (RIGHT - LEFT) * min(max((log2(speed) - least) / (most - least), 0), 1)

    parts = [f'<rect width="{WIDTH}" height="{bottom + 30}" fill="white"/>', *legend(runs)]
    parts += [text(12, TOP - 12, "Work"), text(LEFT - 24, TOP - 12, "Baseline", "end", FAINT)]
    title = "Gangway's speed over the baseline's; further right is faster"
    parts.append(text((LEFT + RIGHT) / 2, TOP - 32, title, "middle"))
    for y in range(TOP, bottom, 2 * ROW):
        parts.append(f'<rect x="6" y="{y}" width="{WIDTH - 12}" height="{ROW}" fill="#f3f3f3"/>')
    for power in range(least, most + 1):
        x, label = x_of(2**power), f"{2**power}x" if power >= 0 else f"1/{2**-power}"
        parts.append(line(x, TOP, x, bottom, "#888" if power == 0 else "#ddd"))
        parts += [text(x, y, label, "middle", FAINT) for y in (TOP - 12, bottom + 12)]

    for index, row in enumerate(rows):
        middle = TOP + ROW * (index + 0.5)
        parts += [text(12, middle, row.work), text(LEFT - 24, middle, row.baseline, "end", FAINT)]
        if row.target:
            x = x_of(row.target.bound if row.speedup else 1 / row.target.bound)
            parts.append(line(x, middle - 9, x, middle + 9, INK, 2))
        for place, (run, colour) in enumerate(zip(runs, COLOURS)):
            level = middle + 5 * (place - (len(runs) - 1) / 2)
            xs = [x_of(speed) for speed in speeds(row, run)]
            if xs:
                parts += [line(xs[0], level, xs[2], level, colour, 1.5), dot(xs[1], level, colour)]

    size = f'width="{WIDTH}" height="{bottom + 30}" viewBox="0 0 {WIDTH} {bottom + 30}"'
    font = 'font-family="Helvetica, Arial, sans-serif" font-size="12"'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', *parts, "</svg>\n"]
    )
