"""Which files are generated, and from what."""

from __future__ import annotations

from pathlib import Path
from typing import Sequence

from . import c, fortran, julia, python
from .header import Header
from .model import Operation

HEADER = "include/gangway.h"
PACKAGE = "bindings/python/src/gangway"


def generate(root: Path, operations: Sequence[Operation]) -> dict[str, str]:
    """The text of each file, by its path from `root`."""
    header_text = c.with_prototypes((root / HEADER).read_text(), operations)
    header = Header(header_text)
    return {
        HEADER: header_text,
        "src/api/operations.c": c.entry_points(operations),
        "src/call/operations.def": c.rows(operations),
        "src/mpi/collective.h": c.kinds(operations),
        "src/libgangway.map": c.version_map(header, operations),
        "bindings/fortran/module/constants.inc": fortran.constants(header),
        "bindings/fortran/module/transfers.inc": fortran.interfaces(operations),
        "bindings/fortran/glue/transfers.c": fortran.glue(operations),
        "bindings/julia/src/abi.jl": julia.declarations(header),
        f"{PACKAGE}/_abi.py": python.declarations(header),
        f"{PACKAGE}/_methods.pyi": python.stub(operations),
        "bindings/python/extension/methods.def": python.rows(operations),
    }


def stale(root: Path, operations: Sequence[Operation]) -> dict[str, str]:
    """Likewise, for the files that are missing or hold something else."""
    return {
        path: text
        for path, text in generate(root, operations).items()
        if not (root / path).exists() or (root / path).read_text() != text
    }
