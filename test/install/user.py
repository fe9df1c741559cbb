"""Somebody with a home folder, an MPI and compilers, who knows nothing of the checkout."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness.environment import launcher
from harness.machine import ROOT, locate
from harness.script import expect
from harness.stacks import STACKS

PROGRAMS = Path(__file__).with_name("programs")
RESULT = "result: 2 2 6 4"
# What test/launch and an outer make have added is left out. The rest may come from a module.
OURS = ("GANGWAY_", "HIPSIM_", "JULIA_", "PYTHON", "MAKE", "MFLAGS", "XDG_", "GIT_", "PIP_")
OUR_MAKE_SETTINGS = ("BUILD", "DEPS", "PREFIX", "DESTDIR", "TESTS", "WERROR")


def contents(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


class User:
    def __init__(self, home, mpi="openmpi"):
        self.home = home
        self.launcher = launcher(mpi, 2)
        self.env = {
            name: value
            for name, value in {**STACKS[mpi].settings, **os.environ, "HOME": str(home)}.items()
            if not name.startswith(OURS) and name not in OUR_MAKE_SETTINGS
        }
        # Else ccache writes in the home folder, whose contents the tests compare.
        self.env.setdefault("CCACHE_DIR", str(Path.home() / ".cache/ccache"))
        libraries = self.env.get("LD_LIBRARY_PATH", "").split(":")
        self.env["LD_LIBRARY_PATH"] = ":".join(
            folder for folder in libraries if not list(Path(folder).glob("libgangway*"))
        )
        self.env["PATH"] = ":".join(
            folder for folder in self.env["PATH"].split(":") if not Path(folder, "gangway").exists()
        )

    def call(self, *command, **paths):
        """The status and output of a command. Each keyword goes at the front of that variable."""
        env = dict(self.env)
        for name, value in paths.items():
            env[name] = f"{value}:{env[name]}" if env.get(name) else str(value)
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.home,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        return done.returncode, done.stdout

    def must(self, *command, **paths):
        result = self.call(*command, **paths)
        expect(result, 0)
        return result[1]

    def sums(self, *command, showing=(), **paths):
        """Run one of the programs on two ranks."""
        output = self.must(*self.launcher, *command, **paths)
        assert all(output.count(line) == 2 for line in (RESULT, *showing)), output

    def compiler(self, variable, default):
        return shlex.split(self.env.get(variable) or default)

    def flags(self, prefix, *arguments):
        """What pkg-config says, as words."""
        output = self.must("pkg-config", *arguments, PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
        return shlex.split(output)

    def sums_on_the_simulated_device(self, prefix, program, **options):
        (sim,) = self.flags(prefix, "--variable=simdir", "gangway")
        self.sums(program, LD_LIBRARY_PATH=f"{prefix}/lib:{sim}/hip6", **options)

    def runs_c(self, prefix):
        flags = self.flags(prefix, "--cflags", "--libs", "gangway")
        self.must(*self.compiler("CC", "cc"), PROGRAMS / "sum.c", *flags, "-o", "sum_c")
        self.sums_on_the_simulated_device(prefix, "./sum_c", showing=["kernels: hiprtc"])

    def runs_fortran(self, prefix):
        flags = self.flags(prefix, "--cflags", "--libs", "gangway-fortran")
        self.must(*self.compiler("FC", "gfortran"), PROGRAMS / "sum.f90", *flags, "-o", "sum_f")
        self.sums_on_the_simulated_device(prefix, "./sum_f")

    def runs_julia(self, prefix, package, **paths):
        # Compiling the package would take several times as long as the rest.
        julia = [locate("julia"), "--compiled-modules=no", "-O0", "--compile=min"]
        self.runs_script(julia, "sum.jl", prefix, package, paths)

    def runs_python(self, prefix, package, **paths):
        self.runs_script([locate("python")], "sum.py", prefix, package, paths)

    def runs_script(self, interpreter, script, prefix, package, paths):
        showing = [f"package: {package}/", f"library: {prefix}/lib/libgangway.so.1"]
        self.sums(*interpreter, shutil.copy(PROGRAMS / script, self.home), showing=showing, **paths)

    def runs_installed_julia(self, prefix):
        package = prefix / "share/gangway/julia"
        self.runs_julia(prefix, package, JULIA_LOAD_PATH=f"{package}:")

    def runs_installed_python(self, prefix):
        package = prefix / "share/gangway/python"
        self.runs_python(prefix, package, PYTHONPATH=package / "src")

    def runs_command(self, prefix):
        version = self.flags(prefix, "--modversion", "gangway")[0]
        expect(self.call(prefix / "bin/gangway", "--version"), 0, version)
        self.must(*self.launcher, prefix / "bin/gangway", "info")
        saved = ROOT / "test/tool/bench-version-1.json"
        compared = self.call(prefix / "bin/gangway", "compare", saved, saved)
        expect(compared, 0, "B takes 1.00 times as long")
