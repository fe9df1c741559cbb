"""The C examples: what they print, and their kernels with the real compiler."""

import math
import re
import sys
from pathlib import Path

from harness import BUILD, ROOT, Job, locate
from harness.machine import gpu_vendor

HERE = Path(__file__).parent


def tables_are_full(ranks):
    def check(status, output):
        table = " ".join(map(str, range(ranks)))
        assert status == 0
        assert sorted(output.splitlines()) == [f"rank {r} has {table}" for r in range(ranks)]

    return check


def errors_are_those_of_all_ranks(ranks):
    def check(status, output):
        assert status == 0
        squares = roots = [float(n + 1) for n in range(1000 * ranks)]
        printed = re.findall(r"^error after step \d+: (.*)$", output, re.MULTILINE)
        for text in printed:
            roots = [(root + square / root) / 2 for root, square in zip(roots, squares)]
            error = sum(abs(root * root / square - 1) for root, square in zip(roots, squares))
            assert math.isclose(float(text), error, rel_tol=1e-6, abs_tol=1e-11)
        assert float(printed[-1]) <= 1e-9 < float(printed[-2])
        for square in squares[999::1000]:
            assert f"the root of {square:.0f} is {math.sqrt(square):.12f}" in output

    return check


def pencils_come_back(_):
    def check(status, output):
        assert status == 0 and "there and back on 3 x 2 ranks: 0 wrong elements" in output

    return check


def sums_are_serial(_):
    def check(status, output):
        found = re.search(r"(\d+) values were summed across ranks; 0 differ", output)
        assert status == 0 and found and int(found[1]) > 1000

    return check


def jobs():
    for name, check, mpi, ranks, hip in [
        ("alltoall", tables_are_full, "openmpi", 4, 7),
        ("overlap", errors_are_those_of_all_ranks, "mpich", 3, 6),
        ("gather_scatter", sums_are_serial, "openmpi", 5, 7),
        ("pencils", pencils_come_back, "openmpi", 6, 6),
    ]:
        yield Job(
            f"c/examples/{name}",
            [BUILD / "examples/c" / name],
            mpi=mpi,
            ranks=ranks,
            device="sim" if gpu_vendor() == "NVIDIA" else "any",
            env={"HIPSIM_VERSION": hip, "HIPSIM_DEVICES": 2},
            check=check(ranks),
        )

    hiprtc = Path(locate("hip6") or "", "lib/libhiprtc.so.6")
    # The tests' kernels use the functions of gangway_device.h that the examples don't.
    for source in [*sorted(HERE.glob("examples/*.hip")), ROOT / "test/unit/heap/kernels.hip"]:
        yield Job(
            f"c/real-hiprtc/{source.stem}",
            [sys.executable, HERE / "test/compile_kernels.py", hiprtc, source],
            requires=["hip6"],
            slow=HERE not in source.parents,
        )
