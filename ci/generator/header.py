"""gangway.h as data. It is the one place that declares what is not an operation."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple

from .model import FIRST_VERSION, DescriptionError


class Variable(NamedTuple):
    type: str  # as it is written, such as `const gw_view *`
    name: str
    length: str = ""  # of an array

    @property
    def base(self) -> str:
        return re.sub(r"\bconst\b|\*", "", self.type).strip()

    @property
    def stars(self) -> int:
        return self.type.count("*")

    def __str__(self) -> str:
        return self.type + ("" if self.type.endswith("*") else " ") + self.name


class Function(NamedTuple):
    result: Variable
    parameters: list[Variable]
    since: str = FIRST_VERSION


class Constant(NamedTuple):
    type: str
    value: int

    @property
    def literal(self) -> str:
        return f"0x{self.value:016x}" if self.type == "gw_handle" else str(self.value)


def without_comments(text: str) -> str:
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def variables(declaration: str) -> list[Variable]:
    """Those of `int32_t rank, ranks` or `int64_t stride[GW_MAX_AXES]`."""
    parts = re.fullmatch(r"([^,]*[ *])(\w+(?:, \w+)*)(?:\[(\w+)\])?", " ".join(declaration.split()))
    if not parts:
        raise DescriptionError(f"can't read the declaration `{declaration.strip()}` in gangway.h")
    return [Variable(parts[1].strip(), name, parts[3] or "") for name in parts[2].split(", ")]


def fields(body: str) -> list[Variable]:
    return [field for declaration in body.split(";")[:-1] for field in variables(declaration)]


def function(result: str, parameters: str, since: str = FIRST_VERSION) -> Function:
    each = [] if parameters == "void" else parameters.split(",")
    return Function(variables(result)[0], [variables(text)[0] for text in each], since)


def functions(text: str) -> Iterator[Function]:
    """A comment with `Since 1.1` in it dates the prototypes between it and the next blank line."""
    since = FIRST_VERSION
    pattern = r"/\*.*?\*/|\n\n|^(\w[\w ]*[ *]gw_\w+)\(([^()]*)\);"
    for found in re.finditer(pattern, text, re.M | re.S):
        if found[1]:
            yield function(found[1], found[2], since)
        else:
            date = re.search(r"\bSince[\s*]+(\d+\.\d+)", found[0])
            since = date[1] if date else FIRST_VERSION


def constants(code: str) -> Iterator[tuple[str, Constant]]:
    macros = {
        "int32_t": r"\(?(-?\d+)\)?",
        "gw_handle": r"UINT64_C\((\w+)\)",
        "gw_stream": r"\(\(gw_stream\)\(intptr_t\)(-\d+)\)",
    }
    # An enum has the width of the typedef on the line before it.
    pattern = r"^#define (GW_\w+) +(\S+) *$|^(?:typedef (\w+) \w+;\n)?enum \{(.*?)\}"
    for macro, text, width, members in re.findall(pattern, code, re.M | re.S):
        for kind, form in macros.items():
            if number := re.fullmatch(form, text):
                yield macro, Constant(kind, int(number[1], 0))
        for name, value in re.findall(r"(GW_\w+) = (-?\d+)\s*(?:,|$)", members):
            yield name, Constant(width or "int32_t", int(value))


class Header:
    def __init__(self, text: str) -> None:
        code = without_comments(text)
        self.constants = dict(constants(code))
        self.functions = {each.result.name: each for each in functions(text)}
        self.typedefs = {
            name: kind.strip() for kind, name in re.findall(r"^typedef (\w+ \**)(\w+);", code, re.M)
        }
        self.callbacks = {
            name: function(f"{result} {name}", parameters)
            for result, name, parameters in re.findall(
                r"^typedef (\w+) \(\*(\w+)\)\(([^()]*)\);", code, re.M
            )
        }
        self.structs = {
            name: fields(body)
            for name, body in re.findall(r"^typedef struct (\w+) \{(.*?)\}", code, re.M | re.S)
        }
        known = {*self.constants, *self.functions, *self.typedefs, *self.callbacks, *self.structs}
        known.update(re.findall(r"^#define (GW_\w+)\(", code, re.M))
        if unread := set(re.findall(r"\b(?:GW|gw)_\w+", code)) - known:
            raise DescriptionError(f"can't read {', '.join(sorted(unread))} in gangway.h")

    def plain(self, kind: str) -> str:
        """What a typedef stands for in the end. A callback is a `void *`."""
        if kind in self.callbacks:
            return "void *"
        return self.plain(self.typedefs[kind]) if kind in self.typedefs else kind
