"""Usage: python -m install.scratch tarball|conda

Build and install from the sources as a user would, remove them, move the prefix, and use it.
"""

import os
import re
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from harness.machine import ROOT, cores, locate
from harness.script import attempt, expect, finish
from harness.stacks import STACKS

from .user import PROGRAMS, User, contents

UNOPTIMISED = ["CFLAGS=-O0", "FFLAGS=-O0"]


def publish(user):
    """A repository whose one commit is the working tree, so that uncommitted changes are tested."""
    origin = user.home / "origin.git"
    user.must("git", "init", "--quiet", "--bare", origin)
    git = ["git", f"--git-dir={origin}", f"--work-tree={ROOT}", "-C", ROOT]
    user.must(*git, "add", "--all")
    user.must(*git, "-c", "user.name=Test", "-c", "user.email=", "commit", "-qm", "Test")
    return origin.as_uri()


def clone(user, url):
    user.must("git", "clone", "--quiet", url, "source")
    return user.home / "source"


def install(user, source, *settings, **paths):
    first, prefix = user.home / "first", user.home / "moved"
    user.must(
        "make", "-sC", source, f"-j{cores()}", "install", f"PREFIX={first}", *settings, **paths
    )
    shutil.rmtree(source)
    return first.rename(prefix)


def uninstalls(user, prefix):
    user.must("make", "-C", ROOT, "uninstall", f"PREFIX={prefix}")
    assert contents(prefix) == [], contents(prefix)


def pip_install(user, requirement):
    target = Path(tempfile.mkdtemp(dir=user.home))
    offline = ["--no-index", "--disable-pip-version-check"]
    user.must(locate("python"), "-m", "pip", "install", *offline, "--target", target, requirement)
    return target


def runs_cmake(user, prefix):
    source = shutil.copytree(PROGRAMS, user.home / "project")
    user.must("cmake", "-S", source, "-B", "cmake", f"-DCMAKE_PREFIX_PATH={prefix}")
    user.must("cmake", "--build", "cmake")
    for program in ("cmake/sum_c", "cmake/sum_fortran"):
        user.sums(program, LD_LIBRARY_PATH=prefix / "lib/gangway/sim/hip6")


def cmake_judges_requests(user, prefix):
    version = user.flags(prefix, "--modversion", "gangway")[0]
    major, minor, patch = map(int, version.split("."))
    earlier_series = f"{major - 1}.0" if major else f"0.{minor - 1}"
    requests = {
        f"{major}.{minor}": 1,
        f"{version} EXACT": 1,
        f"{major}.{minor}.{patch + 1}": 0,
        f"{major + 1}": 0,
        earlier_series: 0,
        f"{earlier_series}...{version}": 1,
        f"{earlier_series}...<{version}": 0,
        "COMPONENTS Cobol": 0,
        "OPTIONAL_COMPONENTS Cobol": 1,
    }
    project = user.home / "requests"
    project.mkdir()
    lines = ["cmake_minimum_required(VERSION 3.19)", "project(requests C)"]
    for request in requests:
        lines += [f"find_package(Gangway {request} QUIET)", 'message("found ${Gangway_FOUND}")']
    (project / "CMakeLists.txt").write_text("\n".join(lines))
    output = user.must("cmake", "-S", project, "-B", project, f"-DCMAKE_PREFIX_PATH={prefix}")
    found = [
        int(word in ("1", "TRUE")) for word in re.findall(r"^found (.*)", output, re.MULTILINE)
    ]
    assert dict(zip(requests, found)) == requests, output


def builds_fortran_with_flang(user, prefix):
    """The commands of docs/install.md."""
    source, flang = prefix / "share/gangway/fortran", locate("flang")
    descriptors = Path(shutil.which(flang)).resolve().parents[1] / "include/flang"
    user.must("cc", "-c", f"-I{prefix}/include", f"-I{descriptors}", *source.glob("*.c"))
    user.must(flang, "-c", source / "gangway.F90")
    objects = user.home.glob("*.o")
    user.must(flang, PROGRAMS / "sum.f90", *objects, f"-L{prefix}/lib", "-lgangway", "-o", "sum_f")
    user.sums_on_the_simulated_device(prefix, "./sum_f")


def make_tarball(user, url):
    """Two checkouts, made and packed under different settings, must give the same bytes."""
    tarballs = []
    for mask in ("022", "077"):
        before = os.umask(int(mask, 8))
        source = clone(user, url)
        user.must("git", "-C", source, "config", "tar.umask", mask)
        (source / "stray").write_text(mask)
        user.must("make", "-C", source, "dist", f"BUILD={user.home / mask}")
        os.umask(before)
        shutil.rmtree(source)
        tarballs += (user.home / mask).iterdir()
    assert len(tarballs) == 2 and tarballs[0].read_bytes() == tarballs[1].read_bytes()
    with tarfile.open(tarballs[0]) as archive:
        (top,) = {name.split("/")[0] for name in archive.getnames()}
    assert tarballs[0].name == f"{top}.tar.gz"
    user.must("tar", "-xf", tarballs[0])
    return user.home / top


def from_tarball(user):
    source = make_tarball(user, publish(user))
    expect(user.call("make", "-C", source, "dist"), 2, "needs git")
    git = user.home / "no-git/git"
    git.parent.mkdir()
    git.write_text('#!/bin/sh\ntouch "$HOME/git-was-called"; exit 127\n')
    git.chmod(0o755)
    prefix = install(user, source, *UNOPTIMISED, PATH=git.parent)
    assert not (user.home / "git-was-called").exists()
    assert source.name == f"gangway-{user.flags(prefix, '--modversion', 'gangway')[0]}"

    def pip():
        target = pip_install(user, prefix / "share/gangway/python")
        user.runs_python(prefix, target, PYTHONPATH=target, LD_LIBRARY_PATH=prefix / "lib")

    yield "the command", user.runs_command, prefix
    yield "C", user.runs_c, prefix
    yield "Fortran", user.runs_fortran, prefix
    yield "Fortran from the installed source", builds_fortran_with_flang, user, prefix
    yield "CMake", runs_cmake, user, prefix
    yield "CMake's versions and components", cmake_judges_requests, user, prefix
    yield "Julia", user.runs_installed_julia, prefix
    yield "Python", user.runs_installed_python, prefix
    yield "Python through pip", pip
    yield "uninstall leaves nothing", uninstalls, user, prefix


def activate(user, environment):
    """What `conda activate` does, without needing the tool that made the environment."""
    user.env = {name: user.env[name] for name in ("HOME", "PATH", "TMPDIR")}
    script = (
        'for s in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$s" >/dev/null; done; env -0'
    )
    output = user.must("bash", "-c", script, CONDA_PREFIX=environment, PATH=environment / "bin")
    user.env = dict(entry.split("=", 1) for entry in output.split("\0") if entry)
    user.env.update(STACKS["mpich"].settings, FI_PROVIDER="shm")
    user.launcher = [environment / "bin/mpiexec", "-n", "2"]


def uses_only(user, prefix, environment):
    """The machine's own MPIs and libffi must not have crept in."""
    modules = sorted(path.name for path in prefix.glob("lib/*_mpi_*"))
    assert modules == ["libgangway_mpi_abi.so", "libgangway_mpi_mpich.so"]
    for library, needed in (
        ("libgangway.so.1", "libffi"),
        ("libgangway_link_mpich.so", "libmpi"),
        ("libgangway_link_abi.so", "libmpi_abi"),
    ):
        expect(user.call("ldd", prefix / "lib" / library), 0, f"=> {environment}/lib/{needed}.so")


def in_conda(user):
    source = clone(user, publish(user))
    environment = Path(locate("conda-toolchain"))
    activate(user, environment)
    prefix = install(user, source, *UNOPTIMISED)
    yield "conda's MPI and libffi are the ones used", uses_only, user, prefix, environment
    yield "the command", user.runs_command, prefix
    yield "C", user.runs_c, prefix
    yield "Fortran", user.runs_fortran, prefix
    yield "Julia", user.runs_installed_julia, prefix
    yield "Python", user.runs_installed_python, prefix
    yield "uninstall leaves nothing", uninstalls, user, prefix


def main():
    scenario = {"tarball": from_tarball, "conda": in_conda}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as home:
        passed = [attempt(*test) for test in scenario(User(Path(home).resolve()))]
    return finish(passed)


if __name__ == "__main__":
    sys.exit(main())
