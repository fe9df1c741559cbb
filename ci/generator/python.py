"""The Python package's constants and structs, and each operation's methods."""

from __future__ import annotations

import ast
import re
from typing import Iterator, NamedTuple, Sequence

from .header import Header, Variable
from .model import BLOCKING, MODES, PERSISTENT, DescriptionError, Mode, Operation
from .text import NOTICE, bracket, file_of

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
    lines += [bracket("RETURN_TEXT = [", texts, "]"), ""]
    for name, callback in header.callbacks.items():
        types = [type_of(header, each) for each in (callback.result, *callback.parameters)]
        lines.append(bracket(f"{class_name(name)} = CFUNCTYPE(", types, ")"))
    for name, fields in header.structs.items():
        lines += ["", "", f"class {class_name(name)}(Structure):"]
        if name in DOCSTRINGS:
            lines += [f'    """{DOCSTRINGS[name]}"""', ""]
        lines.append("    _fields_ = (")
        lines += [f'        ("{each.name}", {type_of(header, each)}),' for each in fields]
        lines.append("    )")
    used = ", ".join(sorted(set(re.findall(r"\bc_\w+", "\n".join(lines)))))
    start = [f'"""The constants and types of gangway.h. {NOTICE}"""', ""]
    return file_of([*start, f"from ctypes import CFUNCTYPE, Structure, {used}", "", *lines])


class Signature(NamedTuple):
    """What a function in _signatures.py says of the methods that are named after it."""

    parameters: dict[str, str]  # the text of each, by its name
    docstring: str | None


def parameters_of(source: str, function: ast.FunctionDef) -> Iterator[tuple[str, str]]:
    """Those after the communicator and the `Pass`."""
    given = function.args.args[2:]
    defaults = [None] * (len(given) - len(function.args.defaults)) + [*function.args.defaults]
    for parameter, default in zip(given, defaults):
        parts = [ast.get_source_segment(source, node) for node in (parameter, default) if node]
        yield parameter.arg, " = ".join(filter(None, parts))


def signatures(source: str) -> dict[str, Signature]:
    """Its functions, and each `name = function`, which may have a docstring on the next line."""
    found: dict[str, Signature] = {}
    body = ast.parse(source).body
    for at, node in enumerate(body):
        if isinstance(node, ast.FunctionDef):
            found[node.name] = Signature(dict(parameters_of(source, node)), ast.get_docstring(node))
        alias = re.fullmatch(r"(\w+) = (\w+)", ast.get_source_segment(source, node) or "")
        if alias and alias[2] in found:
            docstring = ast.get_docstring(ast.Module(body[at + 1 :], []))
            found[alias[1]] = found[alias[2]]._replace(docstring=docstring)
    return found


def method(operation: Operation, form: str, mode: Mode, signature: Signature) -> Iterator[str]:
    parameters = ["self", *signature.parameters.values()]
    arguments = [f"lib.gw_{mode.of(operation.name)}", f"sig.{form}", "self"]
    arguments += ["stream"] * (mode != PERSISTENT) + [*signature.parameters]
    body = []
    if mode == BLOCKING and signature.docstring:
        body.append('        """' + re.sub(r"\n(?=.)", "\n        ", signature.docstring) + '"""')
    if mode == BLOCKING and operation.gives_envelope:
        parameters.append("status: Status | None = None")
        arguments.append("outputs=(envelope_of(status),)")
    if mode != PERSISTENT:
        parameters += ["*", "stream: Stream | None = None"]
    elif operation.is_collective:
        parameters.append("info: None = None")
        arguments.append("info=info")
    result = {BLOCKING: "None", PERSISTENT: "Prequest"}.get(mode, "Request")
    yield bracket(f"    def {mode.of(form).capitalize()}(", parameters, f") -> {result}:")
    yield from body
    yield bracket(f"        {'return ' * (mode != BLOCKING)}{mode.name}(", arguments, ")")


IMPORTS = {
    "_communicator": "Communicator",
    "_constants": "ANY_SOURCE ANY_TAG",
    "_library": "library",
    "_modes": "blocking enqueued nonblocking persistent",
    "_ops": "SUM Op",
    "_requests": "Prequest Request",
    "_specs": "BufSpec",
    "_status": "Status envelope_of",
    "_streams": "Stream",
}


def methods(operations: Sequence[Operation], signatures_py: str, calls_py: str) -> str:
    """All but those that `calls_py` has, because it gives them a short path."""
    known = signatures(signatures_py)
    lines = ["lib = library()", "", "", "class Transfers(Communicator):", "    __slots__ = ()"]
    for operation in operations:
        for form in (each.name for each in operation.forms()):
            if form not in known:
                raise DescriptionError(f"Python's _signatures.py needs a function {form}")
            for mode in MODES:
                if f" def {mode.of(form).capitalize()}(" not in calls_py:
                    lines += ["", *method(operation, form, mode, known[form])]
    used = set(re.findall(r"\w+", "\n".join(lines)))
    start = [f'"""Each operation in each mode, from _signatures.py. {NOTICE}"""', ""]
    start += ["from __future__ import annotations", "", "from typing import Sequence", ""]
    start.append("from . import _signatures as sig")
    for module, offered in IMPORTS.items():
        if names := [name for name in offered.split() if name in used]:
            start.append(f"from .{module} import {', '.join(names)}")
    return file_of([*start, "", *lines])
