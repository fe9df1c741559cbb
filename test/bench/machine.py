"""What the figures were measured on."""

from __future__ import annotations

import platform
import re
import time
from pathlib import Path

from harness.machine import cores, locate, missing, output_of


def is_busy() -> bool:
    """Whether other programs are using half a core or more."""

    def ticks() -> tuple[int, int]:
        counts = [int(n) for n in Path("/proc/stat").read_text().split()[1:9]]
        return sum(counts), counts[3] + counts[4]

    all_before, idle_before = ticks()
    time.sleep(0.2)
    all_after, idle_after = ticks()
    idle = (idle_after - idle_before) / max(all_after - all_before, 1)
    return (1 - idle) * len(re.findall(r"^cpu\d", Path("/proc/stat").read_text(), re.M)) >= 0.5


def hardware() -> str:
    info = Path("/proc/cpuinfo").read_text()

    def fact(name: str) -> str:
        found = re.search(rf"^{name}\s*: (.*)$", info, re.M)
        return found.group(1) if found else ""

    flags = fact("flags").split()
    caches = sorted(Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size"))
    details = [
        f"family {fact('cpu family')}, model {fact('model')}" if fact("cpu family") else "",
        "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else "",
        f"{int(caches[-1].read_text().strip()[:-1]) / 1024:g} MiB of cache" if caches else "",
    ]
    return (
        f"{'a virtual machine with ' if 'hypervisor' in flags else ''}{cores()} cores of "
        f"{fact('model name') or platform.machine()} ({'; '.join(filter(None, details))})"
    )


def software() -> str:
    versions = []
    for name, tool in (("GCC", "gcc"), ("Julia", "julia"), ("Python", "python")):
        if not missing(tool):
            said = output_of(tool if tool == "gcc" else str(locate(tool)), "--version")
            versions += [f"{name} {v}" for v in re.findall(r"\d+\.\d+\.\d+", said)[:1]]
    return ", ".join(versions)
