"""gangway.h as data, and C's types reduced to what a caller in another language must match."""

import os
import re
import subprocess

from harness import ROOT

CC = os.environ.get("CC", "cc").split()
INCLUDE = ROOT / "include"


def code_of(path):
    return re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


CODE = code_of(INCLUDE / "gangway.h")
TYPEDEFS = {name: kind for kind, name in re.findall(r"^typedef (\w+ \**)(\w+);", CODE, re.M)}
TYPEDEFS.update(dict.fromkeys(re.findall(r"^typedef \w+ \(\*(\w+)\)", CODE, re.M), "void *"))


def shape(kind, typedefs=TYPEDEFS):
    """A type without const, typedefs or spaces: `const gw_request *` gives `uint64_t*`."""
    base = re.sub(r"\bconst\b|\*", " ", kind).strip()
    return (shape(typedefs[base], typedefs) if base in typedefs else base) + "*" * kind.count("*")


def parameter_shapes(parameters, typedefs=TYPEDEFS):
    if parameters.strip() == "void":
        return []
    return [shape(re.sub(r"\w+\s*$", "", text), typedefs) for text in parameters.split(",")]


def struct_fields(body):
    """The name and the shape of each field. An array has the shape of its elements."""
    fields = []
    for kind, names in re.findall(r"\s*([^;,]*[ *])(\w+(?:, \w+)*)(?:\[\w+\])?;", body):
        fields += [(name, shape(kind)) for name in names.split(", ")]
    return fields


# The result's shape, and then those of the parameters.
FUNCTIONS = {
    name: [shape(result), *parameter_shapes(parameters)]
    for result, name, parameters in re.findall(
        r"^(\w[\w ]*[ *])(gw_\w+)\((.*?)\);", CODE, re.M | re.S
    )
}
STRUCTS = {
    name: struct_fields(body)
    for name, body in re.findall(r"^typedef struct (\w+) \{(.*?)\}", CODE, re.M | re.S)
}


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
