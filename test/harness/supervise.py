"""Run a command under a time limit, and leave none of its processes behind."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from pathlib import Path

TIMED_OUT = 124
PR_SET_CHILD_SUBREAPER = 36
GRACE_SECONDS = 2


def supervise(command: list[str], env: dict[str, str], seconds: float) -> int:
    """Return the command's exit status as a shell would, or TIMED_OUT."""
    # Launchers give each rank its own process group, so no one signal reaches them all. As a
    # subreaper we inherit each rank whose parent dies, and can end it by its id.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    job = subprocess.Popen(command, env=env)
    try:
        status = job.wait(seconds)
        return status if status >= 0 else 128 - status
    except subprocess.TimeoutExpired:
        print(f"test/launch: timed out after {seconds:g} s", file=sys.stderr)
        return TIMED_OUT
    finally:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        job.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            job.wait(GRACE_SECONDS)
        end_children()


def end_children() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in children():
                    os.kill(child, signal.SIGKILL)
                os.wait()


def children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parent = int(stat.read_bytes().rpartition(b")")[2].split()[1])
            if parent == os.getpid():
                found.append(int(stat.parent.name))
    return found
