"""Reading a saved benchmark. Fields and words that are not known here are passed over."""

import json
import re
from typing import Any, Dict, NamedTuple

FORMAT, NEWEST_VERSION = "gangway-bench", 1
LARGEST_FILE = 64 << 20
LONGEST_WORD = 64
# Wide enough for any clock, and narrow enough that no ratio overflows.
LEAST_SECONDS, MOST_SECONDS = 1e-15, 1e9
FACTS = ("gangway.version", "mpi.library", "mpi.transport", "host.cpu", "device.name")
REMEDY = "`gangway bench --output FILE` writes what is needed"


class Unusable(Exception):
    """Its text says what is wrong with the file."""


class Series(NamedTuple):
    operation: str
    layout: str
    memory: str
    route: str


class Row(NamedTuple):
    series: Series
    size: int


class Timing(NamedTuple):
    q1: float
    median: float
    q3: float


class Benchmark(NamedTuple):
    path: str
    system: str
    simulated: bool
    times: Dict[Row, Timing]


def printable(text: str) -> str:
    """Without the characters that terminals or XML take badly."""
    text = re.sub("[\b\f\n\r\t]", " ", text)
    return re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def parse(data: bytes) -> Any:
    try:
        return json.loads(data, parse_int=float)
    except json.JSONDecodeError as error:
        found = error.doc[error.pos :].partition("\n")[0].strip()
        if not error.doc.strip():
            problem = "it is empty"
        elif "\n" not in error.doc[error.pos :] and (not found or "Unterminated" in error.msg):
            problem = f"line {error.lineno}: it ends too early; it may have been cut off"
        else:
            problem = f"line {error.lineno}: found `{printable(found[:40])}`: {error.msg}"
    except UnicodeDecodeError as error:
        problem = (
            f"byte {error.start + 1} is not {error.encoding.upper()} text; save the file as UTF-8, "
            "or if it is compressed unpack it with gunzip"
        )
    except RecursionError:
        problem = "it is nested too deeply"
    raise Unusable(f"{problem} (`gangway bench --output FILE` writes clean JSON)")


def member(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def required(fields: Dict[str, Any], key: str) -> Any:
    if key not in fields:
        raise Unusable(f'"{key}" is missing')
    return fields[key]


def word(fields: Dict[str, Any], key: str) -> str:
    value = required(fields, key)
    if not isinstance(value, str) or not 0 < len(value) <= LONGEST_WORD:
        raise Unusable(f'"{key}" must be a short text')
    return printable(value)


def number(fields: Dict[str, Any], key: str, least: float, most: float) -> float:
    value = required(fields, key)
    if not isinstance(value, float) or not least <= value <= most:
        raise Unusable(f'"{key}" must be a number from {least:g} to {most:g}')
    return value


def whole(fields: Dict[str, Any], key: str) -> int:
    value = number(fields, key, 1, 1e15)
    if not value.is_integer():
        raise Unusable(f'"{key}" must be a whole number')
    return int(value)


def check_format(document: Any) -> None:
    if not isinstance(member(document, "format"), str):
        raise Unusable(f'it is JSON, but has no "format"; {REMEDY}')
    if word(document, "format") != FORMAT:
        raise Unusable(f'its format is "{word(document, "format")}", not "{FORMAT}"; {REMEDY}')
    version = whole(document, "format_version")
    if version > NEWEST_VERSION:
        raise Unusable(
            f"its format version is {version}, and this Gangway reads up to {NEWEST_VERSION}; "
            "use a newer one"
        )


def timing_of(result: Any) -> Timing:
    fields = member(result, "gangway")
    if not isinstance(fields, dict):
        raise Unusable('it must be an object, with its times in "gangway"')
    median = number(fields, "median", LEAST_SECONDS, MOST_SECONDS)
    q1, q3 = number(fields, "q1", 0, median), number(fields, "q3", median, MOST_SECONDS)
    return Timing(q1, median, q3)


def times_of(results: Any) -> Dict[Row, Timing]:
    if not isinstance(results, list) or not results:
        raise Unusable('it has no "results"')
    times: Dict[Row, Timing] = {}
    for position, result in enumerate(results, 1):
        try:
            timing = timing_of(result)
            series = Series(*(word(result, key) for key in Series._fields))
            row = Row(series, whole(result, "bytes"))
        except Unusable as error:
            raise Unusable(f"result {position}: {error}") from None
        if row in times:
            raise Unusable(f"it has two results for {', '.join(series)} at {row.size} bytes")
        times[row] = timing
    return times


def in_a_line(system: Any) -> str:
    parts = []
    for key in FACTS:
        fact = member(member(system, "facts"), key)
        if isinstance(fact, str):
            parts.append(f"Gangway {fact}" if key == "gangway.version" else fact)
    for key in ("ranks", "nodes"):
        count = member(system, key)
        if isinstance(count, float):
            parts.append(f"{count:g} {key[:-1] if count == 1 else key}")
    return printable(", ".join(parts))


def load(path: str) -> Benchmark:
    with open(path, "rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise Unusable("it is larger than 64 MiB")
    document = parse(data)
    check_format(document)
    system = document.get("system")
    simulated = bool(member(system, "simulated"))
    return Benchmark(path, in_a_line(system), simulated, times_of(document.get("results")))
