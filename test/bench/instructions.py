"""Gangway's own instructions, from what callgrind counts in device/instructions.c."""

from __future__ import annotations

from pathlib import Path

OURS = ("libgangway.so", "libgangway_mpi_")
HELPERS = ("libc.so", "ld-linux")


def under_callgrind(folder: Path) -> list[str]:
    """What goes before the program. Rank R writes its Nth row to the file R.N."""
    return [
        "valgrind",
        "--quiet",
        "--tool=callgrind",
        "--toggle-collect=counted_calls",
        "--dump-after=counted_calls",
        "--compress-strings=no",
        "--compress-pos=no",
        f"--callgrind-out-file={folder}/%q{{OMPI_COMM_WORLD_RANK}}",
    ]


def own_instructions(profile: str) -> int:
    """Those in our libraries, and in what they call in the C library, such as a lock."""
    total, caller, callee, is_call = 0, "", "", False
    for line in profile.splitlines():
        key, _, value = line.partition("=")
        if key == "ob":
            caller = Path(value).name
        elif key == "cob":
            callee = Path(value).name
        elif key == "calls":
            is_call = True
        elif line[:1].isdigit():
            if caller.startswith(OURS) and (not is_call or callee.startswith(HELPERS)):
                total += sum(map(int, line.split()[1:]))
            callee, is_call = "", False
    return total
