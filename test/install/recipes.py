"""The Spack package and the conda recipe against the Makefile, without Spack or conda's tools."""

import os
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from harness.machine import ROOT
from harness.script import attempt, finish

PACKAGING = ROOT / "ci/packaging"


def spack_package(mpi, *variants):
    """Spack's directives do nothing here, so this tests only what the package asks of make."""

    class Spec(dict):
        def satisfies(self, variant):
            return variant in variants

    base = SimpleNamespace(MakefilePackage=object)
    modules = {"spack.package": mock.Mock(), "spack_repo.builtin.build_systems.makefile": base}
    with mock.patch.dict(sys.modules, modules):
        names = runpy.run_path(str(PACKAGING / "spack_repo/gangway/packages/gangway/package.py"))
    package = names["Gangway"]()
    python = SimpleNamespace(command=SimpleNamespace(path="no-python"))
    package.spec = Spec(mpi=SimpleNamespace(name=mpi, mpicc="/spack/mpicc"), python=python)
    package.prefix = "/spack/prefix"
    return package


def plan(targets):
    with tempfile.TemporaryDirectory() as build:
        command = ["make", "-nC", ROOT, f"BUILD={build}", f"DEPS={build}", *targets]
        return subprocess.check_output(command, text=True, env={"PATH": os.environ["PATH"]})


def spack_builds_for(mpi, family):
    package = spack_package(mpi, "~fortran")
    assert package.git == Path(ROOT).as_uri()
    commands = plan(package.install_targets)
    assert set(re.findall(r"libgangway_mpi_(\w+)\.so", commands)) == {family}
    assert "/spack/mpicc " in commands and "ci/packaging/install" in commands
    assert "libgangway_fortran" not in commands


def conda_has_the_version():
    with open(ROOT / "include/gangway.h") as header:
        version = subprocess.check_output([PACKAGING / "version"], stdin=header, text=True)
    assert f"\n  version: {version}" in (PACKAGING / "conda/recipe.yaml").read_text()


def main():
    passed = [
        attempt("Spack with Open MPI", spack_builds_for, "openmpi", "openmpi"),
        attempt("Spack with Cray MPICH", spack_builds_for, "cray-mpich", "mpich"),
        attempt("the conda recipe has the header's version", conda_has_the_version),
    ]
    return finish(passed)


if __name__ == "__main__":
    sys.exit(main())
