"""The package against gangway.h, and how it finds the library. It needs no NumPy, and no MPI."""

import ctypes
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import gangway
from gangway import _abi, _library
from support import PROTOTYPES, tests_in

PACKAGE = Path(gangway.__file__).parent
CC = os.environ.get("CC", "cc")
STRUCTS = {
    "gw_init_options": _abi.InitOptions,
    "gw_envelope": _abi.Envelope,
    "gw_view": _abi.View,
    "gw_link": _abi.Link,
    "gw_field": _abi.Field,
    "gw_heap_context": _abi.HeapContext,
}


def run_c(statements):
    """Built with the package's own flags."""
    source = "#include <gangway.h>\n#include <assert.h>\n#include <stddef.h>\n#include <stdio.h>\n"
    source += "int main(void) {\n" + "\n".join(statements) + "\n}\n"
    flags = shlex.split(python("-m", "gangway", "--cflags", "--libs").stdout)
    with tempfile.TemporaryDirectory() as folder:
        command = [CC, "-o", f"{folder}/program", "-x", "c", "-", *flags]
        subprocess.run(command, input=source.encode(), check=True)
        return subprocess.check_output([f"{folder}/program"], env={})


def python(*arguments, **variables):
    env = {"PYTHONPATH": str(PACKAGE.parent), **(variables or os.environ)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def test_structs_match_the_header():
    facts = ["gw_version() >= 100", "GW_THREAD_MULTIPLE - GW_THREAD_SINGLE == 3"]
    for name, struct in STRUCTS.items():
        facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, kind in struct._fields_:
            facts.append(f"offsetof({name}, {field}) == {getattr(struct, field).offset}")
            facts.append(f"sizeof((({name} *)0)->{field}) == {ctypes.sizeof(kind)}")
    run_c(f"assert({fact});" for fact in facts)


def test_every_function_that_is_called_is_declared():
    sources = "".join(path.read_text() for path in PACKAGE.glob("*.py"))
    called = set(re.findall(r"\.(gw_\w+)", sources))
    assert len(called) > 50 and called <= set(PROTOTYPES), called - set(PROTOTYPES)
    assert (Path(gangway.get_include()) / "gangway_device.h").is_file()


def test_the_library_is_found_or_the_remedy_is_given():
    where = "-c", "from gangway._library import location; print(location())"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        (root / "prefix/lib").mkdir(parents=True)
        library = shutil.copy(_library.location(), root / "prefix/lib" / _library.SONAME)
        away, installed = root / "away", root / "prefix/lib/python3/site-packages"
        for place in (away, installed):
            shutil.copytree(PACKAGE, place / "gangway")
        for variables in (
            {"PYTHONPATH": installed},
            {"PYTHONPATH": away, "GANGWAY_LIBRARY": library},
            {"PYTHONPATH": away, "GANGWAY_BUILD": root / "prefix"},
            {"PYTHONPATH": away, "LD_LIBRARY_PATH": root / "prefix/lib"},
        ):
            assert python(*where, **variables).stdout.strip() == str(library), variables
        lost = {"PYTHONPATH": installed, "GANGWAY_LIBRARY": root / "none"}
        assert python("-c", "import gangway", **lost).returncode == 0
        message = python("-c", "from gangway import MPI", **lost).stderr
        assert "ImportError" in message and f"{root}/none" in message and "make install" in message


tests = tests_in(globals())
for label, test in tests.items():
    test()
    print("ok", label)
print(f"1..{len(tests)}")
