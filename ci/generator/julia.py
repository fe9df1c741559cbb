"""The Julia package's constants, and the types with which it calls each function."""

from __future__ import annotations

from .header import Header, Variable
from .model import DescriptionError
from .text import NOTICE, file_of, fill

# The package's own names. Its structs have methods and public fields, so they are written by hand.
TYPES = {
    "void": "Cvoid",
    "char": "UInt8",
    "int32_t": "Int32",
    "int64_t": "Int64",
    "uint64_t": "UInt64",
    "gw_handle": "Handle",
    "gw_stream": "Stream",
    "gw_view": "View",
    "gw_envelope": "Status",
    "gw_init_options": "InitOptions",
    "gw_indices": "RawIndices",
    "gw_link": "RawLink",
    "gw_field": "RawField",
    "gw_box": "RawBox",
    "gw_heap_context": "HeapContext",
    "gw_side": "Cvoid",
    "gw_wires": "Cvoid",
}
# Where the whole type decides. `Comm` and `Heap` are objects that are passed as their handles.
EXACT_TYPES = {"const char *": "Cstring", "gw_comm": "Comm", "gw_heap": "Heap"}
# Those of Julia's that C allows as names.
KEYWORDS = "begin catch end export finally function global import let local macro module quote try"


def name_of(variable: Variable) -> str:
    return f'var"{variable.name}"' if variable.name in KEYWORDS.split() else variable.name


def type_of(header: Header, variable: Variable) -> str:
    if variable.type in EXACT_TYPES:
        return EXACT_TYPES[variable.type]
    base = variable.base
    while base not in TYPES and base in header.typedefs:
        base = header.typedefs[base]
    if base not in TYPES and base not in header.callbacks:
        raise DescriptionError(f"Julia's name for {base} is not in TYPES")
    return "Ptr{" * variable.stars + TYPES.get(base, "Ptr{Cvoid}") + "}" * variable.stars


def declarations(header: Header) -> str:
    lines = [f"# The constants and functions of gangway.h. {NOTICE}", ""]
    lines += ["const Handle = UInt64", "const Stream = Ptr{Cvoid}", ""]
    for name, constant in header.constants.items():
        lines.append(f"const {name} = {TYPES[constant.type]}({constant.literal})")
    lines += ["", "const PROTOTYPES = quote"]
    for name, function in header.functions.items():
        parameters = [f"{name_of(each)}::{type_of(header, each)}" for each in function.parameters]
        result = type_of(header, function.result)
        lines.append(fill(f"    {name}(", parameters, f")::{result}", indent=8))
    return file_of([*lines, "end"])
