"""Jobs choose C tests by words of their names. That must leave no test out of them all."""

import re
import runpy
import sys
from collections import defaultdict
from pathlib import Path

from .machine import BUILD, ROOT, suites
from .script import run_tests


def choices():
    """For each test program, the arguments that each of its jobs gives it."""
    found = defaultdict(list)
    for job in (job for suite in suites() for job in runpy.run_path(str(suite))["jobs"]()):
        for place, word in enumerate(job.command):
            if isinstance(word, Path) and word.parent == BUILD / "test" and word.is_file():
                found[word].append(list(map(str, job.command[place + 1 :])))
    return found


def test_some_job_chooses_each_unit_test(_):
    programs = [(program.read_bytes(), runs) for program, runs in choices().items()]
    tests, orphans = [], []
    for source in sorted(ROOT.glob("test/**/*.c")):
        names = re.findall(r"^UNIT\((\w+)\)", source.read_text(), re.MULTILINE)
        # UNIT leaves the source's path in each program that has the test.
        path = bytes(source.relative_to(ROOT)) + b"\0"
        runs = [run for image, own in programs if names and path in image for run in own]
        for name in (f"{source.stem}/{name}" for name in names):
            tests.append(name)
            if not any(not words or any(word in name for word in words) for words in runs):
                orphans.append(name)
    assert tests and not orphans, f"no job of any suite.py runs {', '.join(orphans)}"


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
