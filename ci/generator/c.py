"""The library's part: prototypes, entry points, the table of operations and the version map."""

from __future__ import annotations

import re
import textwrap
from typing import Iterator, Sequence

from .header import Header, Variable
from .model import (
    BLOCKING,
    FIRST_VERSION,
    MODES,
    PERSISTENT,
    SIDES,
    DescriptionError,
    Mode,
    Operation,
)
from .text import NOTICE, WIDTH, file_of, fill

TYPES = {
    "view": "const gw_view *",
    "counts": "const int64_t *",
    "starts": "const int64_t *",
    "peer": "int32_t",
    "tag": "int32_t",
    "view_size": "int64_t",
    "op": "gw_op",
    "root": "int32_t",
}
TRAITS = ("synchronous", "neighbours")


def signature(operation: Operation, mode: Mode, end: str, indent: int = 0) -> str:
    parameters = [str(Variable(TYPES[each.role], each.name)) for each in operation.arguments]
    parameters.append("gw_comm comm")
    if mode != PERSISTENT:
        parameters.append("gw_stream stream")
    if mode != BLOCKING:
        parameters.append("gw_request *request")
    elif operation.gives_envelope:
        parameters.append("gw_envelope *envelope")
    return fill(f"gw_status gw_{mode.of(operation.name)}(", parameters, ")" + end, indent)


def version_key(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def prototypes(operations: Sequence[Operation], mode: Mode) -> Iterator[str]:
    for since in sorted({each.since for each in operations}, key=version_key):
        if since != FIRST_VERSION:
            yield f"/* Since {since}. */"
        yield from (signature(each, mode, ";") for each in operations if each.since == since)


def with_prototypes(header: str, operations: Sequence[Operation]) -> str:
    """A blocking prototype stays below its comment. The others are a list for each mode."""
    for operation in operations:
        name = f"gw_status gw_{operation.name}"
        header, found = re.subn(
            rf"^{name}\([^()]*\);", signature(operation, BLOCKING, ";"), header, flags=re.M
        )
        if not found:
            raise DescriptionError(f"gangway.h needs a comment, and below it `{name}();`")
    for mode in MODES[1:]:
        mark = f"/* The {mode.name} forms, which ci/generate writes. */\n"
        before, marked, rest = header.partition(mark)
        if not marked:
            raise DescriptionError(f"gangway.h has lost the line {mark.strip()}")
        header = before + mark + "\n".join(prototypes(operations, mode)) + rest[rest.find("\n\n") :]
    return header


def initialiser(operation: Operation) -> list[str]:
    row = f"&operation_{operation.name}"
    if operation.without_counts:
        row = f"counts ? {row} : &operation_{operation.without_counts}"
    items = [f".operation = {row}"]
    items += [f".{each.role} = {each.name}" for each in operation.arguments if not each.sides]
    for side in SIDES:
        if fields := [f".{role} = {name}" for role, name in operation.of_side(side).items()]:
            items.append(f".sides[{side}] = {{{', '.join(fields)}}}")
    return items


def entry_points(operations: Sequence[Operation]) -> str:
    lines = [f"/* Each operation's entry points. {NOTICE} */", '#include "api/drive.h"']
    lines.append("/* clang-format off */")
    for operation in operations:
        macro = f"{operation.name.upper()}_ARGUMENTS"
        lines += ["", f"#define {macro} &(struct arguments){{.comm = comm, \\"]
        lines.append(fill("    ", initialiser(operation), "}", carry=" \\"))
        for mode in MODES:
            if mode == BLOCKING:
                envelope = "envelope" if operation.gives_envelope else "NULL"
                driver, rest = "drive_blocking", [macro, "stream", envelope]
            else:
                stream = "GW_STREAM_NONE" if mode == PERSISTENT else "stream"
                driver, rest = "drive_request", [f"MODE_{mode.name.upper()}", macro, stream]
                rest.append("request")
            lines.append(signature(operation, mode, "", indent=4))
            lines.append(fill(f"{{ return {driver}(", ["__func__", *rest], "); }", indent=4))
    return file_of(lines)


def rows(operations: Sequence[Operation]) -> str:
    lines = [f"/* Define ROW(name, initialiser...) before including this. {NOTICE} */"]
    lines.append("/* clang-format off */")
    forms = [form for operation in operations for form in operation.forms()]
    # The first row of a kind names it, and a row without a kind has the first one's number.
    for form in sorted(forms, key=lambda form: not form.is_collective):
        items = [f".class = CLASS_{form.call_class}"]
        if form.is_collective:
            items.append(f".kind = {kind(form)}")
        items += [f".{trait} = true" for trait in TRAITS if getattr(form, trait)]
        sides = [f"{{SHAPE_{side.shape}, {side.where}}}" for side in form.sides.values()]
        items.append(f".sides = {{{', '.join(sides)}}}")
        lines.append(fill(f"ROW({form.name}, {{", items, "})", indent=4))
    return file_of([*lines, "#undef ROW"])


def kind(form: Operation) -> str:
    return f"COLLECTIVE_{(form.travels_as or form.name).upper()}"


def kinds(operations: Sequence[Operation]) -> str:
    forms = [form for each in operations if each.is_collective for form in each.forms()]
    names = list(dict.fromkeys(map(kind, forms)))
    return file_of(
        [
            f"/* The collectives that an MPI module carries out. {NOTICE} */",
            "#ifndef GW_MPI_COLLECTIVE_H\n#define GW_MPI_COLLECTIVE_H\n\nenum collective {",
            ",\n".join(f"    {name}" for name in names),
            f"}};\n#define COLLECTIVE_KINDS ({names[-1]} + 1)\n\n#endif",
        ]
    )


def version_map(header: Header, operations: Sequence[Operation]) -> str:
    dates = {name: function.since for name, function in header.functions.items()}
    dates.update((f"gw_{mode.of(each.name)}", each.since) for each in operations for mode in MODES)
    lines, parent = [f"/* The release that added each function. {NOTICE} */"], ""
    for version in sorted(set(dates.values()), key=version_key):
        node = "GANGWAY_" + re.sub(r"\.0$", "", version)
        names = " ".join(f"{name};" for name in sorted(dates) if dates[name] == version)
        lines += [f"{node} {{", "    global:"]
        lines += textwrap.wrap(names, WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 8)
        lines += [f"}} {parent};"] if parent else ["    local:", "        *;", "};"]
        parent = node
    return file_of(lines)
