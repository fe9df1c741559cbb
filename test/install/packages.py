"""Usage: python -m install.packages pip|julia

Let a package manager build the library, remove the sources, and run with no variable set. Each
build takes a while, so it is unoptimised and for one MPI.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from harness.machine import BUILD, ROOT, locate
from harness.script import attempt, expect, finish

from .scratch import clone, publish
from .user import PROGRAMS, User

NO_MPI = ["env", "MPICC_OPENMPI=", "MPICC_MPICH=", "MPICC_ABI="]
WHAT_TO_INSTALL = ("needs an MPI", "load your MPI's module", "apt install libopenmpi-dev")


def pip(*arguments, python=None):
    options = ["--disable-pip-version-check", "--no-cache-dir"]
    options += ["--python", python] if python else []
    return [locate("python"), "-m", "pip", *options, arguments[0], "--no-index", *arguments[1:]]


def new_environment(user, name):
    user.must(locate("python"), "-m", "venv", "--without-pip", name)
    return user.home / name / "bin/python"


def runs_command(user, command):
    expect(user.call(*user.launcher, command, "check"), 0, "PASSED", "2 ranks")
    saved = ROOT / "test/tool/bench-version-1.json"
    expect(user.call(command, "compare", saved, saved), 0, "B takes 1.00 times as long")
    expect(user.call(command, "chekc"), 2)
    user.must(locate("MPICC_OPENMPI"), PROGRAMS / "plain.c", "-ldl", "-o", "plain")
    user.sums(command, "run", "./plain", showing=["libgangway_pmpi_openmpi.so"])


def runs_from(user, python):
    (package,) = python.parents[1].glob("lib/python3.*/site-packages/gangway")
    showing = [f"package: {package.resolve()}/", f"library: {package.resolve()}/_prefix/lib/"]
    user.sums(python, shutil.copy(PROGRAMS / "sum.py", user.home), showing=showing)
    runs_command(user, python.with_name("gangway"))


def brings_what_make_does(python):
    """Whatever libraries the Makefile comes to build for an MPI."""
    (folder,) = python.parents[1].glob("lib/python3.*/site-packages/gangway/_prefix/lib")
    wanted = {path.name for path in BUILD.glob("lib/libgangway_*_openmpi.so")}
    assert wanted and {path.name for path in folder.glob("libgangway_*")} == wanted


def links_c(user, python):
    flags = user.must(python, "-m", "gangway", "--cflags", "--libs").split()
    source = "#include <gangway.h>\nint main(void) { return gw_version() < 10100; }\n"
    (user.home / "version.c").write_text(source)
    user.must("cc", "version.c", *flags[:-1], "-lgangway", "-o", "version")
    user.must("./version")


def make_sdist(user, url):
    source = clone(user, url)
    (source / "stray").write_text("not committed")
    hook = "import sys, gangway_backend; print(gangway_backend.build_sdist(sys.argv[1]))"
    backend = source / "bindings/python/backend"
    name = user.must(locate("python"), "-c", hook, user.home, PYTHONPATH=backend).strip()
    shutil.rmtree(source)
    assert "stray" not in user.must("tar", "-tf", name)
    return user.home / name


def with_pip(user):
    url = publish(user)
    sdist = make_sdist(user, url)
    first, second = new_environment(user, "first"), new_environment(user, "second")

    def says_what_is_missing():
        expect(user.call(*NO_MPI, *pip("install", sdist, python=first)), 1, *WHAT_TO_INSTALL)
        no_compiler = user.call("env", "CC=no-cc", *pip("install", f"git+{url}", python=first))
        expect(no_compiler, 1, "needs a C compiler (no-cc)")

    def from_git():
        user.must(*pip("install", f"git+{url}#subdirectory=bindings/python", python=first))
        shutil.rmtree(user.home / "origin.git")
        runs_from(user, first)

    def from_sdist_and_wheel():
        user.must(*pip("wheel", sdist))
        sdist.unlink()
        (wheel,) = user.home.glob("gangway-*-cp311-abi3-linux_*.whl")
        user.must(*NO_MPI, *pip("install", wheel, python=second))
        runs_from(user, second)

    def into_a_folder():
        target = user.home / "a target"
        user.must(*pip("install", "--target", target, *user.home.glob("*.whl")))
        user.runs_python(target / "gangway/_prefix", target, PYTHONPATH=target)

    def uninstalls():
        user.must(locate("python"), "-m", "pip", "--python", first, "uninstall", "-y", "gangway")
        assert not list(first.parents[1].rglob("*gangway*"))

    yield "what is missing is named", says_what_is_missing
    yield "from a git URL", from_git
    yield "it brings every library", brings_what_make_does, first
    yield "C links to it", links_c, user, first
    yield "from an sdist, through a wheel", from_sdist_and_wheel
    yield "into a folder", into_a_folder
    yield "uninstall leaves nothing", uninstalls


def documented_line(url):
    page = (ROOT / "docs/install.md").read_text()
    (line,) = re.findall(r"^julia -e '(using Pkg; Pkg.add\(url = \"URL\".*)'$", page, re.MULTILINE)
    return line.replace("URL", url)


def move_on(user, url):
    """A later commit, whose package differs and whose library can't be built."""
    source = clone(user, url)
    (source / "ci/packaging/bundle").write_text("echo this is the wrong commit; exit 1\n")
    (source / "bindings/julia/later").touch()
    user.must("git", "-C", source, "add", "--all")
    user.must("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=", "commit", "-qm.")
    user.must("git", "-C", source, "push", "-q")
    shutil.rmtree(source)


def with_julia(user):
    url = publish(user)
    packages = user.home / ".julia/packages/Gangway"
    # With no registry at all, Pkg would download one.
    registry = user.home / ".julia/registries/Empty/Registry.toml"
    registry.parent.mkdir(parents=True)
    registry.write_text(
        'name = "Empty"\nuuid = "00000000-0000-4000-8000-000000000000"\n[packages]\n'
    )
    user.env.update(JULIA_PKG_OFFLINE="true", JULIA_PKG_SERVER="", JULIA_PKG_PRECOMPILE_AUTO="0")
    julia = [locate("julia"), "-O0", "-e"]

    def adds():
        expect(user.call(*julia, documented_line(url)), 0, "Hello from rank 0 of 1")

    def runs():
        (package,) = packages.iterdir()
        user.runs_julia(package / "deps/usr", package)
        runs_command(user, package / "deps/usr/bin/gangway")

    def rebuilds_its_own_commit():
        move_on(user, url)
        rebuilt = user.call(*NO_MPI, *julia, 'using Pkg; Pkg.build("Gangway")')
        expect(rebuilt, 1, *WHAT_TO_INSTALL)

    def uses_an_installation():
        (package,) = packages.iterdir()
        prefix = (package / "deps/usr").rename(user.home / "elsewhere")
        lost = user.call(*julia, "import Gangway; Gangway.Init()")
        expect(lost, 1, 'Pkg.build("Gangway")', "make install", "GANGWAY_LIBRARY")
        user.runs_julia(prefix, package, PATH=prefix / "bin")

    yield "the documented line builds and runs", adds
    yield "two ranks, and the command", runs
    yield "with no MPI it says what to install, from its own commit", rebuilds_its_own_commit
    yield "an installation serves as well", uses_an_installation


def main():
    scenario = {"pip": with_pip, "julia": with_julia}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as home:
        user = User(Path(home).resolve())
        user.env.update(CFLAGS="-O0", MPICC_MPICH="", MPICC_ABI="")
        user.env["MPICC_OPENMPI"] = locate("MPICC_OPENMPI")
        passed = [attempt(*test) for test in scenario(user)]
    return finish(passed)


if __name__ == "__main__":
    sys.exit(main())
