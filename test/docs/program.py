"""Usage: python -m docs.program PLACE

Build the program at a place such as c.md:5, and run it on two ranks.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BUILD, Job, locate

from .pages import blocks

SUFFIXES = {"c": ".c", "fortran": ".f90", "julia": ".jl", "python": ".py"}


def compiler(block):
    uses_mpi = re.search(r"#include <mpi\.h>|^ *use mpi", block.code, re.MULTILINE)
    if block.language == "c":
        name = locate("MPICC_OPENMPI") if uses_mpi else os.environ.get("CC", "cc")
        return [*shlex.split(name), "-Wall", "-Wextra", "-Werror"], ["-lgangway"]
    name = locate("MPIFC_OPENMPI") if uses_mpi else os.environ.get("FC", "gfortran")
    return shlex.split(name), ["-lgangway_fortran", "-lgangway"]


def command_for(block, source):
    if block.language == "julia":
        return ["julia", "--startup-file=no", "-O0", "--compile=min", source]
    if block.language == "python":
        return [locate("python"), source]
    command, libraries = compiler(block)
    program = source.with_suffix("")
    flags = [f"-I{BUILD}/include", source, f"-L{BUILD}/lib", *libraries, "-o", program]
    subprocess.run([*command, *flags], cwd=source.parent, check=True)
    return [program]


def main():
    (block,) = (block for block in blocks() if block.place == sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "example" + SUFFIXES[block.language])
        # So that a message gives the line of the page.
        source.write_text("\n" * block.line + block.code)
        job = Job(block.place, command_for(block, source), "openmpi", 2, device="any")
        status = subprocess.call([sys.executable, *job.launch_command()], cwd=folder)
    print("not ok" if status else "ok", block.place)
    print("1..1")
    return status


if __name__ == "__main__":
    sys.exit(main())
