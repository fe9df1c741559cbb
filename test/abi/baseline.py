"""The library against libgangway.abi, which is what libabigail saw of it at the last release."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from harness import BUILD
from harness.script import run_tests

from .header import FUNCTIONS, STRUCTS, report

BASELINE = Path(__file__).with_name("libgangway.abi")
LIBRARY = BUILD / "lib/libgangway.so.1"

# Whatever depends on the machine, the folder or a line's number is left out.
ABIDW = """abidw --exported-interfaces-only --drop-undefined-syms --no-architecture --no-corpus-path
    --no-comp-dir-path --no-elf-needed --no-show-locs --no-parameter-names --type-id-style hash"""


def describe():
    text = subprocess.check_output([*ABIDW.split(), LIBRARY], text=True)
    assert "<function-decl" in text, "the library has no debug information; build it with -g"
    return text


def assert_unchanged(text, folder, suppressions=""):
    """Nothing has changed or gone. An added function is no change."""
    now, suppressed = Path(folder, "now.abi"), Path(folder, "suppressions")
    now.write_text(text)
    suppressed.write_text(suppressions)
    options = ["--no-default-suppression", "--no-added-syms", "--suppressions", suppressed]
    done = subprocess.run(
        ["abidiff", *options, BASELINE, now], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


def nodes(text):
    symbols = ElementTree.fromstring(text).iter("elf-symbol")
    return {(symbol.get("name"), symbol.get("version")) for symbol in symbols}


def assert_released_nodes_are_closed(text):
    old = nodes(BASELINE.read_text())
    released = {node for _, node in old}
    added = sorted(nodes(text) - old)
    report([f"{name} was added to {node}" for name, node in added if node in released])


def pin():
    """Structs may have grown: it is layout.c that holds their older fields in place."""
    text = describe()
    with tempfile.TemporaryDirectory() as folder:
        assert_unchanged(text, folder, "[suppress_type]\ntype_kind = struct\nname_regexp = ^gw_\n")
    assert_released_nodes_are_closed(text)
    BASELINE.write_text(text)


def test_nothing_has_changed_or_gone(folder):
    assert_unchanged(describe(), folder)


def test_new_functions_are_in_a_new_version_node(_):
    assert_released_nodes_are_closed(describe())


def test_the_baseline_has_the_public_types_alone(_):
    text = BASELINE.read_text()
    root = ElementTree.fromstring(text)
    described = {function.get("name") for function in root.iter("function-decl")}
    assert described == {name for name, _ in nodes(text)} <= set(FUNCTIONS)
    assert {struct.get("name") for struct in root.iter("class-decl")} <= set(STRUCTS)
    assert not re.search(r"='/", text), "it holds an absolute path"


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
