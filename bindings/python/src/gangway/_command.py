"""The `gangway` that pip puts on PATH. It becomes the real command, which lies by the library."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    package = Path(__file__).resolve().parent
    editable = package.parent.name == "src" and not (package / "_prefix").exists()
    command = (package.parents[3] / "build" if editable else package / "_prefix") / "bin/gangway"
    # Python ignores these, and a program under `gangway run` would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execv(command, [str(command), *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"gangway: can't run {command}: {error.strerror}; install the package again")
