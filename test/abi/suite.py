"""What the library exports and links, and what its header promises."""

import re

from abi.header import CODE, FUNCTIONS
from harness import BUILD, ROOT, Job
from harness.script import script_job

LIBRARY = BUILD / "lib/libgangway.so.1"
HEADER = BUILD / "include/gangway.h"
SYSTEM_LIBRARY = re.compile(r"(libc|libm|libffi|libdl|libpthread|librt|ld-linux[\w-]*)\.so\.\d+")


def exports_exactly_the_header(status, output):
    assert status == 0, output
    # Type A is a version node itself.
    symbols = re.findall(r"^\w+ [^A] (\S+)$", output, re.MULTILINE)
    unversioned = [name for name in symbols if not re.fullmatch(r"gw_\w+@@?GANGWAY_\d[\d.]*", name)]
    assert not unversioned, f"not versioned gw_ symbols: {unversioned}"
    exported = {name.split("@")[0] for name in symbols}
    declared = set(FUNCTIONS)
    assert "gw_init" in declared
    assert exported == declared, f"only exported or only declared: {sorted(exported ^ declared)}"


def links_neither_mpi_nor_hip(status, output):
    assert status == 0, output
    assert re.findall(r"SONAME\s+(\S+)", output) == ["libgangway.so.1"]
    needed = re.findall(r"NEEDED\s+(\S+)", output)
    assert needed and all(map(SYSTEM_LIBRARY.fullmatch, needed)), f"it links {needed}"


def pins_every_constant(status, output):
    assert status == 0, output
    pinned = set(re.findall(r"\bGW_\w+", (ROOT / "test/abi/layout.c").read_text()))
    unpinned = set(re.findall(r"\bGW_\w+", CODE)) - pinned
    assert not unpinned, f"test/abi/layout.c lacks {sorted(unpinned)}"
    assert "not ok" not in output and "ok constants_keep_their_values" in output


def compiles(status, output):
    assert status == 0, output


def jobs():
    layout = BUILD / "test/abi_layout"
    yield Job("abi/layout", [layout])
    yield Job("abi/every-constant-is-pinned", [layout, "constants"], check=pins_every_constant)
    yield Job(
        "abi/exports-exactly-the-header",
        ["nm", "--dynamic", "--defined-only", "--with-symbol-versions", LIBRARY],
        requires=["nm"],
        check=exports_exactly_the_header,
    )
    yield Job(
        "abi/links-neither-mpi-nor-hip",
        ["objdump", "--private-headers", LIBRARY],
        requires=["objdump"],
        check=links_neither_mpi_nor_hip,
    )
    yield script_job("abi/sources", "abi.sources")
    yield script_job("abi/generated", "abi.generated")
    stripped = LIBRARY.exists() and b".debug_info" not in LIBRARY.read_bytes()
    skip = "the library was built without -g" if stripped else None
    yield script_job("abi/abidiff", "abi.baseline", requires=["abidiff"], skip=skip)
    yield script_job("abi/julia", "abi.julia", requires=["julia"])
    yield script_job("abi/python", "abi.python")
    fortran = BUILD / "lib/libgangway_fortran.so"
    yield script_job("abi/fortran", "abi.fortran", requires=[fortran, "nm"])
    strict = ["-pedantic-errors", "-Wall", "-Wextra", "-Wpadded", "-Werror", "-fsyntax-only"]
    for compiler, language, standard in [("gcc", "c", "c99"), ("g++", "c++", "c++11")]:
        yield Job(
            f"abi/header-compiles-alone-as-{standard}",
            [compiler, f"-std={standard}", *strict, "-x", language, HEADER],
            requires=[compiler],
            check=compiles,
        )
