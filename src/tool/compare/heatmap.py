"""A comparison as an SVG picture: a row for each series, and a column for each size."""

import html
import math
from typing import Iterator, Sequence

from benchmark import Series, printable
from comparison import SIMULATED, Comparison, size_label

MARGIN, HEADER, FOOTER, LABELS = 20, 136, 92, 340
CELL_WIDTH, CELL_HEIGHT, LETTER_WIDTH = 76, 22, 7
FULL_COLOUR_RATIO = 4
# Those who confuse red and green can tell these apart.
BLUE, NEUTRAL, ORANGE = (33, 102, 172), 245, (179, 88, 6)
BOLD, GREY, CENTRED = 'font-weight="bold"', 'fill="#555"', 'text-anchor="middle"'


def text(x: int, y: int, words: str, attributes: str = "") -> str:
    escaped = html.escape(printable(words), quote=False)
    return f'<text x="{x}" y="{y}" {attributes}>{escaped}</text>'


def cell(x: int, y: int, ratio: float, clear: bool) -> Iterator[str]:
    strength = min(abs(math.log(ratio)) / math.log(FULL_COLOUR_RATIO), 1) if clear else 0
    end = ORANGE if ratio > 1 else BLUE
    fill = bytes(int(NEUTRAL + strength * (part - NEUTRAL)) for part in end).hex()
    ink = "#777" if not clear else "#fff" if strength > 0.75 else "#000"
    figure = f"{ratio:.2f}" if 0.01 <= ratio < 1000 else f"{ratio:.2g}"
    box = f'x="{x}" y="{y}" width="{CELL_WIDTH - 2}" height="{CELL_HEIGHT - 2}"'
    yield f'<rect {box} fill="#{fill}"/>'
    yield text(x + CELL_WIDTH // 2 - 1, y + 14, figure, f'{CENTRED} fill="{ink}"')


def labels(y: int, words: Sequence[str], attributes: str = "") -> Iterator[str]:
    for x, word in zip((0, 90, 185, 260), words):
        yield text(MARGIN + x, y, word, attributes)


def heading(comparison: Comparison) -> Iterator[str]:
    yield text(MARGIN, 30, "Time of B / time of A", f'font-size="16" {BOLD}')
    for y, (name, side) in zip((52, 84), comparison.sides.items()):
        yield text(MARGIN, y, f"{name}: {side.path}")
        yield text(MARGIN + 16, y + 14, side.system, GREY)


def legend(y: int, simulated: bool) -> Iterator[str]:
    ratios = [FULL_COLOUR_RATIO**power for power in (-1, -0.5, 0, 0.5, 1)]
    yield text(MARGIN, y + 14, "B is faster")
    for step, ratio in enumerate(ratios):
        yield from cell(MARGIN + 76 + step * CELL_WIDTH, y, ratio, True)
    yield text(MARGIN + 84 + len(ratios) * CELL_WIDTH, y + 14, "B is slower")
    noise = "Grey figures: the interquartile ranges overlap, so the difference may be noise."
    yield text(MARGIN, y + 40, noise, GREY)
    if simulated:
        yield text(MARGIN, y + 58, SIMULATED, BOLD)


def svg_lines(comparison: Comparison) -> Iterator[str]:
    sizes = sorted({pair.row.size for pair in comparison.pairs})
    columns = {size: MARGIN + LABELS + n * CELL_WIDTH for n, size in enumerate(sizes)}
    rows = len({pair.row.series for pair in comparison.pairs})
    letters = max(max(80, len(side.path), len(side.system)) for side in comparison.sides.values())
    width = 2 * MARGIN + max(LABELS + len(sizes) * CELL_WIDTH, letters * LETTER_WIDTH)
    height = HEADER + rows * CELL_HEIGHT + FOOTER

    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">'
    )
    yield '<rect width="100%" height="100%" fill="#fff"/>'
    yield from heading(comparison)
    yield from labels(HEADER - 8, Series._fields, BOLD)
    for size, x in columns.items():
        yield text(x + CELL_WIDTH // 2, HEADER - 8, size_label(size), f"{CENTRED} {BOLD}")
    y, series = HEADER - CELL_HEIGHT, None
    for pair in comparison.pairs:
        if pair.row.series != series:
            y, series = y + CELL_HEIGHT, pair.row.series
            yield from labels(y + 14, series)
        yield from cell(columns[pair.row.size], y, pair.ratio, pair.clear)
    yield from legend(y + CELL_HEIGHT + 16, comparison.simulated)
    yield "</svg>"
