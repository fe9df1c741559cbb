"""Print the flags that build a kernel or an extension against Gangway."""

import argparse
import shlex
import sys

from . import __version__, compile_flags, link_flags


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m gangway", description=__doc__)
    parser.add_argument("--cflags", action="store_true", help="for gangway.h and gangway_device.h")
    parser.add_argument("--libs", action="store_true", help="for host code that calls the library")
    parser.add_argument("--version", action="version", version=__version__)
    asked = parser.parse_args()
    if not (asked.cflags or asked.libs):
        parser.error("give --cflags, --libs or both")
    try:
        flags = (compile_flags() if asked.cflags else []) + (link_flags() if asked.libs else [])
    except (ImportError, FileNotFoundError) as error:
        sys.exit(str(error))
    print(shlex.join(flags))


if __name__ == "__main__":
    main()
