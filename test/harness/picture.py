"""Read the field that an example wrote, and draw it as a PNG."""

from __future__ import annotations

import math
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

HEADER = struct.Struct("=qq")
MINIMUM_PIXELS = 512

# Black through purple and orange to pale yellow. Lightness only rises, so it reads in grey too.
COLOURS = [
    (0, 0, 4),
    (32, 12, 72),
    (86, 16, 110),
    (138, 34, 106),
    (188, 55, 84),
    (228, 90, 50),
    (249, 142, 10),
    (249, 203, 52),
    (252, 255, 164),
]


@dataclass
class Field:
    nx: int
    ny: int
    values: tuple[float, ...]  # x runs fastest


def read_field(path: Path) -> Field:
    """Two 64-bit integers, nx and ny, then nx * ny finite doubles in column-major order."""
    data = path.read_bytes()
    nx, ny = HEADER.unpack_from(data) if len(data) >= HEADER.size else (0, 0)
    if nx < 1 or ny < 1 or len(data) != HEADER.size + 8 * nx * ny:
        raise ValueError(f"{path.name} has {len(data)} bytes, which is no {nx} x {ny} field")
    values = struct.unpack_from(f"={nx * ny}d", data, HEADER.size)
    if not all(map(math.isfinite, values)):
        raise ValueError(f"{path.name} holds values that are not finite")
    return Field(nx, ny, values)


def colour(fraction: float) -> bytes:
    position = fraction * (len(COLOURS) - 1)
    index = min(int(position), len(COLOURS) - 2)
    channels = zip(COLOURS[index], COLOURS[index + 1])
    return bytes(round(low + (high - low) * (position - index)) for low, high in channels)


def write_png(field: Field, path: Path) -> None:
    """Draw x to the right and y upwards, with the colours stretched over the field's range."""
    low, high = min(field.values), max(field.values)
    levels = [round(255 * (value - low) / (high - low or 1)) for value in field.values]
    zoom = math.ceil(MINIMUM_PIXELS / max(field.nx, field.ny))
    rows = []
    for y in reversed(range(field.ny)):
        row = levels[y * field.nx : (y + 1) * field.nx]
        rows += [b"\0" + bytes(level for level in row for _ in range(zoom))] * zoom
    indexed_8_bit = (8, 3, 0, 0, 0)
    chunks = {
        b"IHDR": struct.pack(">II5B", field.nx * zoom, field.ny * zoom, *indexed_8_bit),
        b"PLTE": b"".join(colour(level / 255) for level in range(256)),
        b"IDAT": zlib.compress(b"".join(rows)),
        b"IEND": b"",
    }
    with path.open("wb") as png:
        png.write(b"\x89PNG\r\n\x1a\n")
        for kind, body in chunks.items():
            png.write(struct.pack(">I", len(body)) + kind + body)
            png.write(struct.pack(">I", zlib.crc32(kind + body)))
