"""Tests that are Python functions, each of which runs in a scratch folder that it is given."""

from __future__ import annotations

import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

from .job import Job
from .machine import ROOT


def script_job(name: str, module: str, *arguments: str, **options: Any) -> Job:
    """A job that runs a module under test/."""
    command = [sys.executable, "-m", module, *arguments]
    path = ":".join(filter(None, [str(ROOT / "test"), os.environ.get("PYTHONPATH")]))
    return Job(name, command, env={"PYTHONPATH": path}, **options)


def expect(result: tuple[int, str], status: int, *phrases: str) -> None:
    """Check a command's exit status, and that its output holds each phrase."""
    if result[0] != status or not all(phrase in result[1] for phrase in phrases):
        raise AssertionError(f"wanted status {status} and {phrases}, got {result[0]}:\n{result[1]}")


def attempt(title: str, test: Callable[..., None], *arguments: Any) -> bool:
    try:
        test(*arguments)
    except Exception:
        traceback.print_exc()
        print("not ok", title, flush=True)
        return False
    print("ok", title, flush=True)
    return True


def finish(passed: Sequence[bool]) -> int:
    """Print the closing line, and return the exit status."""
    print(f"1..{len(passed)}", flush=True)
    return int(not all(passed))


def run_tests(names: Mapping[str, Any]) -> int:
    """Run the functions called test_*, and return the exit status."""
    passed = []
    for name, test in names.items():
        if name.startswith("test_"):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                title = name[len("test_") :].replace("_", " ")
                passed.append(attempt(title, test, Path(folder).resolve()))
                os.chdir(ROOT)
    return finish(passed)
