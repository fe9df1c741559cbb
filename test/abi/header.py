"""gangway.h as data, and C's types reduced to what a caller in another language must match."""

import os
import subprocess
import sys

from harness import ROOT

sys.path.insert(0, str(ROOT / "ci"))

from generator.header import Header, fields, variables, without_comments

CC = os.environ.get("CC", "cc").split()
INCLUDE = ROOT / "include"
HEADER = Header((INCLUDE / "gangway.h").read_text())


def code_of(path):
    return without_comments(path.read_text())


def shape(variable):
    """A type without const, typedefs or spaces: `const gw_request *` gives `uint64_t*`."""
    return HEADER.plain(variable.base).replace(" ", "") + "*" * variable.stars


def parameter_shapes(parameters):
    if parameters.strip() == "void":
        return []
    return [shape(variables(text)[0]) for text in parameters.split(",")]


def field_shapes(declared):
    """The name and the shape of each field. An array has the shape of its elements."""
    return [(field.name, shape(field)) for field in declared]


def struct_fields(body):
    return field_shapes(fields(body))


CODE = code_of(INCLUDE / "gangway.h")
TYPEDEFS = [*HEADER.typedefs, *HEADER.callbacks]
FUNCTIONS = HEADER.functions
STRUCTS = {name: field_shapes(declared) for name, declared in HEADER.structs.items()}


def report(problems):
    assert not problems, "\n" + "\n".join(problems)


def assert_in_c(facts):
    """Have the C compiler judge expressions about the header."""
    lines = ["#include <gangway.h>", "#include <stddef.h>"]
    lines += [f'_Static_assert({fact}, "{fact}");' for fact in facts]
    command = [*CC, "-std=gnu11", f"-I{INCLUDE}", "-fsyntax-only", "-x", "c", "-"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)


def field_facts(struct, field, offset, size):
    return [
        f"offsetof({struct}, {field}) == {offset}",
        f"sizeof((({struct} *)0)->{field}) == {size}",
    ]


def assert_reaches_the_header(called, left_out):
    """A binding calls every function, but for those that it has a reason to leave out."""
    unreached = set(FUNCTIONS) - set(called)
    excused = {name for names in left_out.values() for name in names.split()}
    report(
        [f"{name} is never called" for name in sorted(unreached - excused)]
        + [f"{name} needs no excuse" for name in sorted(excused - unreached)]
    )
