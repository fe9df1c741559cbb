"""The Fortran module's constants, and each operation's interfaces and the C behind them."""

from __future__ import annotations

from itertools import groupby
from typing import Iterator, Sequence

from .header import Header
from .model import (
    BLOCKING,
    ENQUEUED,
    LIST,
    MODES,
    NONBLOCKING,
    NONE,
    ONE,
    PERSISTENT,
    RECV,
    SEND,
    SIDES,
    VARIED,
    DescriptionError,
    Mode,
    Operation,
    Side,
)
from .text import NOTICE, file_of, fill

# How Fortran declares each argument, and how C gets it. stat.inc declares `stat` and `errmsg`.
DESCRIPTOR = "const Descriptor *"
DECLARATIONS = {
    name: (fortran, c)
    for names, fortran, c in [
        ("send", "BUFFER, intent(in)", DESCRIPTOR),
        ("recv buffer", "BUFFER", DESCRIPTOR),
        ("sends recvs", "type(gw_view), dimension(:), intent(in)", DESCRIPTOR),
        ("comm stream count recv_count counts starts", "ANY_FORM, intent(in)", DESCRIPTOR),
        ("send_counts send_starts recv_counts recv_starts", "ANY_FORM, intent(in)", DESCRIPTOR),
        ("dest source root tag send_tag recv_tag op", "ANY_FORM, intent(in)", DESCRIPTOR),
        ("type", "integer(c_int64_t), intent(in)", "const gw_type *"),
        ("envelope", "type(gw_envelope), intent(out)", "gw_envelope *"),
        ("request", "type(gw_request), intent(out)", "gw_request *"),
        ("stat errmsg", "", DESCRIPTOR),
    ]
    for name in names.split()
}

# What follows `comm`. Here and below, `?` marks what is optional.
MODE_WORDS = {
    BLOCKING: "stat errmsg stream?",
    NONBLOCKING: "request stat errmsg stream?",
    ENQUEUED: "stream request? stat errmsg",
    PERSISTENT: "request stat errmsg",
}

# How C reads each scalar argument.
READERS = {"peer": "call_peer", "tag": "call_tag", "root": "call_int"}

# Where Fortran's values are not C's, because a program may pass MPI's constants instead. The MPIs
# disagree on the first two, so these are none of theirs. The others are as in Open MPI and MPICH.
# glue/constants.h has them too.
OWN_VALUES = {
    "GW_ANY_SOURCE": -32001,
    "GW_PROC_NULL": -32002,
    "GW_UNDEFINED": -32766,
    "GW_THREAD_DEFAULT": -1,
    "GW_THREAD_SINGLE": 0,
    "GW_THREAD_FUNNELED": 1,
    "GW_THREAD_SERIALIZED": 2,
    "GW_THREAD_MULTIPLE": 3,
}

# A handle's top byte is its kind.
HANDLE_TYPES = {0x01: "gw_comm", 0x04: "gw_op"}
KINDS = {"int32_t": "c_int", "int64_t": "c_int64_t", "gw_stream": "c_intptr_t"}


def constants(header: Header) -> str:
    lines = [f"! The constants of gangway.h. {NOTICE}"]
    for name, constant in header.constants.items():
        if constant.type != "gw_handle":
            number = OWN_VALUES.get(name, constant.value)
            lines.append(f"integer({KINDS[constant.type]}), parameter :: {name} = {number}")
        elif constant.value:  # each type of handle has a null of its own
            if not (kind := HANDLE_TYPES.get(constant.value >> 56)):
                raise DescriptionError(f"the kind of the handle {name} is not in HANDLE_TYPES")
            value = f"{kind}(int(z'{constant.value:016x}', c_int64_t))"
            lines.append(f"type({kind}), parameter :: {name} = {value}")
    return file_of(lines)


def own_words(operation: Operation) -> list[str]:
    return [
        ("buffer" if each.name == "view" else each.name) + "?" * each.optional
        for each in operation.arguments
        if each.role != "view_size"
    ]


def has_two_lengths(operation: Operation) -> bool:
    return operation.send == operation.recv == (VARIED if operation.is_collective else ONE)


def last_words(operation: Operation) -> list[str]:
    counted = operation.takes("view") and operation.send != LIST
    wanted = {"count?": counted, "recv_count?": has_two_lengths(operation)}
    wanted["type?"] = operation.takes("op")
    return [word for word in wanted if wanted[word]]


def words(operation: Operation, mode: Mode) -> list[str]:
    """Where there is a request, its wait gives the envelope."""
    envelope = ["envelope?"] * (operation.gives_envelope and mode == BLOCKING)
    middle = ["comm", *envelope, *MODE_WORDS[mode].split()]
    return own_words(operation) + middle + last_words(operation)


def names_of(marked: Sequence[str]) -> list[str]:
    return [word.rstrip("?") for word in marked]


def attributes(word: str) -> str:
    return DECLARATIONS[word.rstrip("?")][0] + ", optional" * word.endswith("?")


def interfaces(operations: Sequence[Operation]) -> str:
    lines = [f"! Each operation in each mode. {NOTICE}", "interface"]
    for operation in operations:
        for mode in MODES:
            name, marked = mode.of(operation.name), words(operation, mode)
            start = f"    subroutine gw_{name}("
            lines += ["", fill(start, names_of(marked), ")", carry=" &") + " &"]
            lines += [f'        bind(c, name="gwf2_{name}")', '        include "stat.inc"']
            for declared, group in groupby(filter(attributes, marked), attributes):
                lines.append(f"        {declared} :: {', '.join(names_of(list(group)))}")
            lines.append("    end subroutine")
    return file_of([*lines, "end interface"])


def holds(side: Side) -> str:
    held = "OWN_BLOCK" if side.shape == "ONE" else "ALL_BLOCKS"
    return f"{held} | AT_ROOT" if side.where == "AT_ROOT" else held


def side_of(operation: Operation, side: str) -> str:
    given, count = operation.of_side(side), "count"
    if side == RECV and has_two_lengths(operation):
        count = "recv_count ? recv_count : count"
    even = f"EVEN({given['view']}, {count})"
    if "counts" not in given:
        return even
    varying = f"VARYING({given['view']}, {count}, {given['counts']}, {given.get('starts', 'NULL')})"
    return f"counts ? {varying} : {even}" if operation.without_counts else varying


def reading(operation: Operation) -> Iterator[str]:
    """The statements that fill in `x`, by the function of operands.h that suits the shapes."""
    views = [each for each in operation.arguments if each.role == "view"]
    sides = [side_of(operation, side) for side in SIDES if operation.of_side(side)]
    if operation.takes("op"):
        sides = [f"reduced({side}, c_op, type)" for side in sides]
    if len(views) == 1:
        name = "buffer" if views[0].name == "view" else views[0].name
        reader, given = "one", [f'"{name}"', f"EVEN({name}, count)", views[0].sides[0]]
    elif operation.send == LIST:
        reader, given = "lists", [each.name for each in views]
    elif not operation.is_collective:
        reader, given = "pair", sides
    elif operation.neighbours:
        reader, given = "neighbours", [*map(holds, operation.sides.values()), *sides]
    elif has_two_lengths(operation):
        reader, given = "varying", sides
    else:
        blocks = ", ".join(map(holds, operation.sides.values()))
        in_place = SEND if operation.send.where == "AT_ROOT" else RECV
        yield f"    static const Shape shape = {{{{{blocks}}}, {in_place}}};"
        root = "c_root" if operation.takes("root") else "NO_ROOT"
        reader, given = "collective", ["&shape", *sides, root]
    yield fill(f"    read_{reader}(", ["call", *given, "&x"], ");")
    if operation.takes("op"):
        yield "    fit_operator(call, &x, c_op, type);"


def scalars(operation: Operation) -> Iterator[str]:
    for each in operation.arguments:
        if each.role == "op":
            yield "    const gw_op c_op = call_op(call, op);"
        elif reader := READERS.get(each.role):
            yield f'    const int32_t c_{each.name} = {reader}(call, "{each.name}", {each.name});'


def driving(operation: Operation) -> str:
    values = {"view_size": "sizeof(gw_view)"}
    given = [
        f"x.{each.role}[{each.sides[0]}]"
        if each.role in ("view", "counts", "starts")
        else values.get(each.name, f"c_{each.name}")
        for each in operation.arguments
    ]
    macro = "DRIVE_COLLECTIVE" if operation.is_collective else "DRIVE"
    macro, envelope = ("DRIVE_RECEIVING", ["envelope"]) if operation.gives_envelope else (macro, [])
    return fill(f"    {macro}(", ["call", operation.name, *envelope, *given, "call->comm"], ");")


def parameters(names: Sequence[str]) -> list[str]:
    return [DECLARATIONS[name][1] + name for name in names]


def entry_point(operation: Operation, mode: Mode, passed: Sequence[str]) -> Iterator[str]:
    name, names = mode.of(operation.name), names_of(words(operation, mode))

    def or_null(argument: str) -> str:
        return argument if argument in names else "NULL"

    flat = "FLAT_ENTRY " * (mode == BLOCKING)
    yield fill(f"{flat}void gwf2_{name}(", parameters(names), ")")
    yield "{\n    Call call;"
    yield f'    call_begin(&call, "gw_{name}", comm, {or_null("stream")});'
    if mode != BLOCKING:
        yield f"    call_set_mode(&call, MODE_{mode.name.upper()}, request);"
    yield fill(f"    transfer_{operation.name}(", ["&call", *map(or_null, passed)], ");")
    yield "    call_end(&call, stat, errmsg);\n}"


def glue(operations: Sequence[Operation]) -> str:
    lines = [f"/* The C behind module/transfers.inc. {NOTICE} */"]
    lines += ['#include "operands.h"', '#include "transfer.h"', "/* clang-format off */"]
    for operation in operations:
        envelope = ["envelope"] * operation.gives_envelope
        passed = names_of(own_words(operation) + envelope + last_words(operation))
        start = f"static void transfer_{operation.name}("
        lines += ["", fill(start, ["Call *call", *parameters(passed)], ")"), "{"]
        lines += scalars(operation)
        if (operation.send, operation.recv) != (NONE, NONE):
            lines += ["    Operands x;", *reading(operation)]
        lines += [driving(operation), "}"]
        for mode in MODES:
            lines += ["", *entry_point(operation, mode, passed)]
    return file_of(lines)
