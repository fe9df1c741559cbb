"""ci/generate: its files are up to date, it reads gangway.h as C does, and additions are dated."""

import re
import shutil
import subprocess
import sys

from harness import ROOT
from harness.script import expect, run_tests

from .header import HEADER, assert_in_c

# isort: split
from generator import files
from generator.model import NONE, ONE, DescriptionError, Operation
from generator.operations import OPERATIONS

PROTOTYPE = "gw_status gw_progress(void);\n"


def generate(root, *arguments):
    command = [sys.executable, root / "ci/generate", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def copy_sources(folder):
    for part in ("ci", "include", "src", "bindings"):
        shutil.copytree(ROOT / part, folder / part)


def add(path, text, after):
    path.write_text(path.read_text().replace(after, after + text))


def test_no_file_is_stale(_):
    expect(generate(ROOT, "--check"), 0)


def test_a_stale_file_is_named_and_then_rewritten(folder):
    copy_sources(folder)
    add(folder / files.HEADER, "\n#define GW_NEW 7\n", after=PROTOTYPE)
    expect(generate(folder, "--check"), 1, "abi.jl is stale", "_abi.py is", "constants.inc is")
    expect(generate(folder), 0)
    expect(generate(folder, "--check"), 0)
    assert "\nNEW = 7\n" in (folder / files.PACKAGE / "_abi.py").read_text()


def test_what_it_cannot_read_is_refused(folder):
    copy_sources(folder)
    add(folder / files.HEADER, "\n#define GW_NEW (1 << 3)\n", after=PROTOTYPE)
    expect(generate(folder), 1, "can't read GW_NEW")


def test_the_constants_have_the_values_that_c_gives_them(_):
    assert_in_c(f"(int64_t){name} == {each.value}" for name, each in HEADER.constants.items())


def test_an_addition_gets_the_version_node_of_its_release(folder):
    copy_sources(folder)
    added = [*OPERATIONS, Operation("post", "P2P", ONE, NONE, "send dest tag", since="1.99")]
    try:
        files.generate(folder, added)
        raise AssertionError("an operation needs no comment in the header")
    except DescriptionError as error:
        assert "gw_status gw_post();" in str(error)
    declared = "\ngw_status gw_post();\n\n/** Since 1.100. */\ngw_status gw_idle(void);\n"
    add(folder / files.HEADER, declared, after=PROTOTYPE)
    texts = files.generate(folder, added)
    script = next(text for path, text in texts.items() if path.endswith(".map"))
    assert re.search(
        r"\nGANGWAY_1\.99 \{ global: gw_ipost; gw_post; gw_post_enqueue; gw_post_init; \} "
        r"GANGWAY_1[.\d]*;\nGANGWAY_1\.100 \{ global: gw_idle; \} GANGWAY_1\.99;\n$",
        re.sub(r"\n(?!GANGWAY|$) *", " ", script),
    ), script
    assert "gw_post(const gw_view *send, int32_t dest, int32_t tag, gw_comm" in texts[files.HEADER]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
