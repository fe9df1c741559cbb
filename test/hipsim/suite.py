"""The simulated device: each way in which it is harsh, and its likeness to the real HIP."""

import re
import sys
from pathlib import Path

from harness import BUILD, ROOT, Job, locate


def symbol_versions_are_real(status, output):
    assert status == 0, output
    real, simulated = (
        set(re.findall(r" T (hip(?!sim|rtc)\w+)@@(\S+)", listing))
        for listing in output.split("sim/hip6/libamdhip64.so.6:\n")
    )
    assert len(simulated) > 50
    assert simulated <= real, f"the real library lacks {sorted(simulated - real)}"


def jobs():
    for version in (5, 6, 7):
        common = {"device": "sim", "env": {"HIPSIM_VERSION": str(version)}}
        program = BUILD / f"test/hipsim{version}"
        yield Job(f"hipsim/hip{version}", [program], requires=[program], **common)
        headers = f"hip{version}-headers"
        yield Job(
            f"hipsim/{headers}",
            [sys.executable, ROOT / "test/hipsim/headers.py", str(version), locate(headers) or ""],
            requires=[headers, "c++"],
            **common,
        )
    libraries = [Path(locate("hip6") or "", "lib"), BUILD / "sim/hip6"]
    yield Job(
        "hipsim/symbol-versions-are-real",
        ["nm", "-D", "--with-symbol-versions", *(path / "libamdhip64.so.6" for path in libraries)],
        requires=["hip6", "nm"],
        check=symbol_versions_are_real,
    )
