"""The Fortran module against its C glue and gangway.h, and against its pinned names.

The C compiler holds the glue to gangway.h, and the constants are generated from it. What is left is
the interfaces and the types that the module declares by hand.
"""

import ctypes
import re
import subprocess
import sys
from functools import lru_cache

from harness import BUILD, ROOT
from harness.script import run_tests

from . import header, names
from .header import assert_in_c, assert_reaches_the_header, field_facts, report

MODULE = ROOT / "bindings/fortran/module"
GLUE = ROOT / "bindings/fortran/glue"
LEFT_OUT = {
    "there is no garbage collector": "gw_owners_collect",
    "it serves to print a request": "gw_request_state",
    "they serve layers under MPI": """gw_plain_begin gw_plain_init gw_plain_start
        gw_plain_wanted gw_plain_end gw_plain_usage gw_wire_datatype gw_pack gw_unpack""",
}
SHAPES = {
    "integer(c_int)": "int32_t",
    "integer(c_int64_t)": "int64_t",
    "real(8)": "double",
    "type(c_ptr)": "void*",
    "type(c_funptr)": "Subroutine",
    "type(gw_view)": "Wrapper",
    "type(gw_link)": "Record",
    "type(gw_field)": "Record",
    "type(gw_box)": "Box",
    "type(gw_envelope)": "gw_envelope",
    "type(gw_heap_context)": "gw_heap_context",
    **{f"type(gw_{kind})": "int64_t" for kind in ("comm", "request", "message", "op", "heap")},
}
COMPONENTS = {
    **dict.fromkeys(["integer(c_int)", "integer(4)", "logical(4)", "real(4)"], ctypes.c_int32),
    **dict.fromkeys(["integer(c_int64_t)", "integer(8)", "real(8)", "type(c_ptr)"], ctypes.c_int64),
    **dict.fromkeys(["integer(c_int8_t)", "character(kind=c_char)"], ctypes.c_int8),
}
TYPE = r"(?:integer|logical|real|complex|character|type)(?:\([^()]*\))?"


def preprocess(*arguments):
    folders = [header.INCLUDE, MODULE, GLUE, BUILD / "obj/fortran/include"]
    command = [*header.CC, "-E", "-P", *(f"-I{folder}" for folder in folders), *arguments]
    return subprocess.check_output(command, text=True)


@lru_cache(maxsize=None)
def module():
    """As gfortran sees it, with one statement on each line."""
    text = preprocess("-traditional-cpp", "-nostdinc", "-x", "c", MODULE / "gangway.F90")
    for file in (MODULE / "stat.inc", MODULE / "constants.inc"):
        text = text.replace(f'include "{file.name}"', file.read_text())
    text = re.sub(r"&\s*", "", re.sub(r"!.*", "", text)).replace(";", "\n")
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


@lru_cache(maxsize=None)
def glue():
    return preprocess(*sorted(GLUE.glob("*.c")))


def declarations(body):
    """The type, the attributes and the dimensions of each name that is declared."""
    found = {}
    for kind, attributes, entities in re.findall(rf"^({TYPE})(.*?) :: (.*)$", body, re.M):
        for name, dimensions in re.findall(r"(\w+)(\([^()]*\))?", entities.partition("=")[0]):
            found[name] = kind, attributes, dimensions
    return found


def procedures():
    """Each one's name, binding label, result type, arguments and their declarations."""
    start = rf"^(?:elemental )?({TYPE})? ?(?:subroutine|function) (\w+)\(([^()]*)\)(.*?)$"
    pattern = start + r"(.*?)^end (?:subroutine|function)"
    for result, name, arguments, suffix, body in re.findall(pattern, module(), re.M | re.S):
        binding = re.search(r'bind\(c(?:, name="(\w+)")?\)', suffix)
        label = binding and (binding[1] or name)
        yield name, label, result, re.findall(r"\w+", arguments), declarations(body)


def passed_as(kind, attributes, dimensions):
    if dimensions or "dimension" in attributes or kind.startswith("character"):
        return "Descriptor*"
    return SHAPES[kind] + ("" if "value" in attributes else "*")


def interfaces():
    return {
        label: [SHAPES[result] if result else "void", *(passed_as(*declared[a]) for a in arguments)]
        for _, label, result, arguments, declared in procedures()
        if label
    }


def definitions():
    """The glue's functions. Fortran has no unsigned integers."""
    pattern = r"(\w+) (\w+)\(([^(){};]*)\)\s*\{"
    texts = {name: (result, parameters) for result, name, parameters in re.findall(pattern, glue())}
    aliases = re.findall(r'(gwf2_\w+) __attribute__\(\(alias\("(\w+)"', glue())
    texts.update((alias, texts[name]) for alias, name in aliases)
    return {
        name: [s.replace("uint", "int") for s in (result, *header.parameter_shapes(parameters))]
        for name, (result, parameters) in texts.items()
        if name.startswith("gwf2_")
    }


def types():
    """The layout of each derived type, and the names of its public components."""
    for name, body in re.findall(
        r"^type, bind\(c\) :: (\w+)$(.*?)^end type", module(), re.M | re.S
    ):
        declared = declarations(body)
        fields = [
            (component, COMPONENTS[kind] * int(dimensions.strip("()") or 1))
            for component, (kind, _, dimensions) in declared.items()
        ]
        hidden = "\nprivate\n" in body
        shown = [
            c for c, (_, words, _) in declared.items() if not hidden and "private" not in words
        ]
        yield name, type(name, (ctypes.Structure,), {"_fields_": fields}), shown


def public():
    """With what a compiled program depends on: the types' sizes, and each label's arguments."""
    outside = re.sub(
        r"^(interface|type,|contains).*?^end (\1|type|module)", "", module(), flags=re.M | re.S
    )
    entries = {name: ([], set()) for name in declarations(outside) if name.startswith("GW_")}
    generics = re.findall(r"^interface (gw_\w+)$(.*?)^end interface", module(), re.M | re.S)
    generic_of = {specific: g for g, body in generics for specific in re.findall(r"gwf2_\w+", body)}
    for name, _, _, arguments, declared in procedures():
        words = [a + "?" * (a in declared and "optional" in declared[a][1]) for a in arguments]
        if name in generic_of:
            entries[f"{generic_of[name]}/{name}"] = words, set()
        elif name.startswith("gw_"):
            entries[name] = words, set()
    for label, (result, *arguments) in interfaces().items():
        entries[f"symbol/{label}"] = [], {f"{result}({','.join(arguments)})"}
    for name, layout, shown in types():
        places = {f"{component}@{getattr(layout, component).offset}" for component in shown}
        if name != "gw_heap_context":  # which grows with C's, because kernels take it by value
            places.add(f"{ctypes.sizeof(layout)}-bytes")
        entries[f"type/{name}"] = [], places
    return entries


def test_interfaces_match_the_glue(_):
    declared, defined = (
        interfaces(),
        {**definitions(), "gw_version": [header.shape(header.FUNCTIONS["gw_version"].result)]},
    )
    del declared["gwf2_show_c_ptr"]  # the one that is written in Fortran
    report(
        [
            f"{label} is declared as {declared.get(label)}, but defined as {defined.get(label)}"
            for label in sorted({*declared, *defined})
            if declared.get(label) != defined.get(label)
        ]
    )


def test_every_function_is_reachable(_):
    library = BUILD / "lib/libgangway_fortran.so"
    imports = subprocess.check_output(["nm", "--dynamic", "--undefined-only", library], text=True)
    assert_reaches_the_header([*re.findall(r"\bgw_\w+", imports), *interfaces()], LEFT_OUT)


def test_types_match_the_header(_):
    layouts = {name: layout for name, layout, _ in types()}
    claims = [f"sizeof(gw_heap_context) == {ctypes.sizeof(layouts['gw_heap_context'])}"]
    for struct in ("gw_envelope", "gw_heap_context"):
        for field, _ in header.STRUCTS[struct]:
            place = getattr(layouts[struct], field)
            claims += field_facts(struct, field, place.offset, place.size)
    assert_in_c(claims)
    in_the_glue = {
        "gw_envelope": re.search(r"sizeof\(gw_envelope\) <= (\d+)", glue())[1],
        "gw_view": 8 + int(re.search(r"char mark\[8\];\s*char contents\[(\d+)\]", glue())[1]),
        "gw_box": 8 * int(re.search(r"_t words\[(\d+)\];\s*} Box;", glue())[1]),
        **dict.fromkeys(
            ["gw_link", "gw_field"], 8 * int(re.search(r"field;\s*int64_t words\[(\d+)", glue())[1])
        ),
    }
    for name, size in in_the_glue.items():
        assert ctypes.sizeof(layouts[name]) == int(size), f"{name} has {size} bytes in the glue"


def test_a_program_built_for_1_0_is_refused(_):
    """Its constants and its `stat` would be misread, so none of those calls may be found."""
    library = BUILD / "lib/libgangway_fortran.so"
    exports = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    report(re.findall(r"\bgwf_\w+|\w+_MOD_gw_(?:query|enqueue_blocks|op_create)", exports))


def test_public_names_are_pinned(_):
    names.assert_pinned("fortran", public())


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
