"""The Python package's constants and structs, and each operation's methods."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple, Sequence

from .header import Header, Variable
from .model import BLOCKING, MODES, NONBLOCKING, PERSISTENT, RECV, SEND, Argument, Mode, Operation
from .text import NOTICE, bracket, file_of, fill

DOCSTRINGS = {
    "gw_heap_context": "The `gw_heap_context` that a kernel takes by value. "
    "`bytes(context)` gives its bytes."
}


def class_name(name: str) -> str:
    return name[len("gw_") :].title().replace("_", "")


def type_of(header: Header, variable: Variable) -> str:
    plain = header.plain(variable.base)
    if variable.stars or "*" in plain:
        return "c_void_p"
    kind = "None" if plain == "void" else "c_" + re.sub("_t$", "", plain)
    return f"{kind} * {variable.length[len('GW_') :]}" if variable.length else kind


def declarations(header: Header) -> str:
    lines = [f"{name[len('GW_') :]} = {each.literal}" for name, each in header.constants.items()]
    lines = [re.sub(r"(?<=0x)\w+", lambda digits: digits[0].upper(), line) for line in lines]
    texts = [f'"{name}"' for name, each in header.functions.items() if each.result.base == "char"]
    lines += ["", "# These return a string. The other functions return an int32_t."]
    lines += [bracket("RETURN_TEXT = [", texts, "]")]
    for name, fields in header.structs.items():
        lines += ["", "", f"class {class_name(name)}(Structure):"]
        if name in DOCSTRINGS:
            lines += [f'    """{DOCSTRINGS[name]}"""', ""]
        lines.append("    _fields_ = (")
        lines += [f'        ("{each.name}", {type_of(header, each)}),' for each in fields]
        lines.append("    )")
    used = ", ".join(sorted(set(re.findall(r"\bc_\w+", "\n".join(lines)))))
    start = [f'"""The constants and types of gangway.h. {NOTICE}"""', ""]
    return file_of([*start, f"from ctypes import Structure, {used}", "", *lines])


class Parameter(NamedTuple):
    name: str
    annotation: str
    default: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation}" + f" = {self.default}" * bool(self.default)


class Method(NamedTuple):
    name: str
    operation: Operation  # the library's
    form: Operation
    mode: Mode
    parameters: list[Parameter]


NOTES = {
    "Ssend": "It completes only once the receive that takes it has begun.",
    "Recv": "A short message leaves the rest of `buf` untouched. A long one raises ERR_TRUNCATE.",
    "Alltoallw": "Each buffer is a list with one array for each rank, all of one type.",
    "Neighbor_allgather": "A block of `recvbuf` from each of `inedges`, but for PROC_NULL.",
    "Neighbor_alltoall": "Like `Neighbor_allgather`, with a block for each of `outedges`.",
    "Reduce_scatter": "Without `recvcounts`, the ranks first tell each other their lengths.",
    "Exscan": "Rank 0's `recvbuf` is left untouched.",
}


def parameters_of(operation: Operation, form: Operation, replaces: bool) -> Iterator[Parameter]:
    """With mpi4py's names and defaults. Counts are a part of their buffer's specification."""
    views = [each for each in operation.arguments if each.role == "view"]
    for each in operation.arguments:
        receives = each.sides == (RECV,)
        if each.role == "view" and (len(views) == 1 or replaces):
            yield from [Parameter("buf", "BufSpec")] * (each == views[0])
        elif each.role == "view":
            default = "None" * (receives and not form.is_collective)
            yield Parameter("recvbuf" if receives else "sendbuf", "BufSpec", default)
        elif each.role == "peer":
            yield Parameter(each.name, "int", "..." * receives)
        elif each.role in ("tag", "root"):
            yield Parameter(each.name.replace("_", ""), "int", "..." if receives else "0")
        elif each.role == "op":
            yield Parameter("op", "Op", "...")
        elif each.role == "counts" and form.without_counts not in ("", form.name):
            yield Parameter("recvcounts", "Sequence[int] | None", "None")


def methods_of(operation: Operation) -> Iterator[Method]:
    forms = [(form.name, form) for form in operation.forms()]
    if operation.gives_envelope and SEND in operation.arguments[0].sides:
        forms.append((f"{operation.name}_replace", operation))
    for name, form in forms:
        for mode in MODES:
            parameters = list(parameters_of(operation, form, replaces=name != form.name))
            if mode == BLOCKING and form.gives_envelope:
                parameters.append(Parameter("status", "Status | None", "None"))
            if mode == PERSISTENT and form.is_collective:
                parameters.append(Parameter("info", "None", "None"))
            yield Method(mode.of(name).capitalize(), operation, form, mode, parameters)


def member(argument: Argument) -> str:
    """Where the extension's `struct call` has it."""
    if argument.role == "view_size":
        return "sizeof(gw_view)"
    side = f"{argument.sides[0].lower()}." if argument.sides else ""
    return f"call->{side}{argument.role}"


def operation_row(form: Operation) -> str:
    rule = "in_blocks"
    if not form.is_collective:
        rule = "message"
    elif form.send.shape == "LIST":
        rule = "one_type"
    elif form.call_class == "REDUCE" or form.recv.where == "OFF_ROOT":
        rule = "elementwise"
    sides = [f"{{{side.shape}, {side.where}}}" for side in form.sides.values()]
    items = [form.name, form.call_class, *sides, str(form.neighbours).lower(), f"HOOK_{rule}"]
    return fill("OPERATION(", items, ")")


def method_row(method: Method) -> Iterator[str]:
    name, operation, form, mode, parameters = method
    has_stream = mode != PERSISTENT
    arguments = [*map(member, operation.arguments), "call->subject->handle"]
    arguments += ["call->stream"] * has_stream + ["call->request"] * (mode != BLOCKING)
    arguments += ["call->envelope"] * (mode == BLOCKING and operation.gives_envelope)
    only_receives = mode == BLOCKING and form.gives_envelope and not operation.of_side(SEND)
    instead = f"&method_{NONBLOCKING.of(form.name).capitalize()}" if only_receives else "NULL"
    required = sum(not each.default for each in parameters)
    names = ", ".join(f"P_{each.name}" for each in parameters) or "0"
    shown = [each.name + f"={each.default}" * bool(each.default) for each in parameters]
    shown = ["$self", *shown, *["*", "stream=None"] * has_stream]
    head = name, f"gw_{mode.of(operation.name)}", form.name, mode.name.upper(), instead
    yield f"METHOD({', '.join(head)},"
    yield fill("       (", arguments, "),")
    yield f"       ({required}, {len(parameters)}, {str(has_stream).lower()}, {{{names}}}),"
    yield f'       "({", ".join(shown)})\\n--\\n\\n{NOTES.get(name, "")}")'


def rows(operations: Sequence[Operation]) -> str:
    """The table that the extension makes a communicator's methods from."""
    lines = [f"/* Each operation, and its method in each mode. {NOTICE} */"]
    lines += ["#ifndef OPERATION", "#define OPERATION(...)", "#endif"]
    for operation in operations:
        lines += ["", *map(operation_row, operation.forms())]
        lines += [line for method in methods_of(operation) for line in method_row(method)]
    return file_of([*lines, "", "#undef OPERATION", "#undef METHOD"])


STUB_START = """
from typing import Sequence

from ._core import Prequest, Request
from ._ops import Op
from ._specs import BufSpec
from ._status import Status
from ._streams import Stream

class Methods:"""


def stub(operations: Sequence[Operation]) -> str:
    lines = [
        f"# The extension's methods for each operation, for type checkers. {NOTICE}",
        STUB_START,
    ]
    for method in (method for operation in operations for method in methods_of(operation)):
        parameters = ["self", *map(str, method.parameters)]
        parameters += ["*", "stream: Stream | None = None"] * (method.mode != PERSISTENT)
        result = {BLOCKING: "None", PERSISTENT: "Prequest"}.get(method.mode, "Request")
        lines.append(bracket(f"    def {method.name}(", parameters, f") -> {result}: ..."))
    return file_of(lines)
