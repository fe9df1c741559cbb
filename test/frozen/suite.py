"""Programs that were written for a release, and must run unchanged on every later one."""

import hashlib
import sys
from pathlib import Path

from harness import BUILD, ROOT, Job, locate

HERE = Path(__file__).parent
PARTS = ["basics", "messages", "collectives", "reductions", "modes", "plans", "heap"]


def ran_unchanged(source, parts):
    def check(status, output):
        sums = (HERE / "SHA256SUMS").read_text().splitlines()
        line = f"{hashlib.sha256(source.read_bytes()).hexdigest()}  {source.name}"
        assert line in sums, f"{source.name} has been edited; restore it, and fix the library"
        assert status == 0, f"the exit status is {status}"
        assert all(f"ok {part}" in output for part in parts), "a part did not run"

    return check


def client(language, suffix, command, parts=PARTS, **options):
    source = HERE / f"client_1_0.{suffix}"
    words = [source if word is ... else word for word in command]
    return Job(f"frozen/1.0/{language}", words, check=ran_unchanged(source, parts), **options)


def jobs():
    c, fortran = BUILD / "test/frozen/c_1_0", BUILD / "test/frozen/fortran_1_0"
    yield client("c", "c", [c], mpi="openmpi", ranks=3, device="any")
    yield client(
        "fortran", "f90", [fortran], mpi="mpich", ranks=3, device="any", requires=[fortran]
    )
    yield client("python", "py", [sys.executable, ...], mpi="mpich", ranks=3)
    julia = ["julia", "--startup-file=no", "-O0", "--compile=min", ...]
    yield client("julia", "jl", julia, mpi="openmpi", ranks=2, requires=["julia"])
    hiprtc = Path(locate("hip6") or "", "lib/libhiprtc.so.6")
    compiler = [sys.executable, ROOT / "bindings/c/test/compile_kernels.py", hiprtc, ...]
    yield client("kernel", "hip", compiler, ["ring compiles"], requires=["hip6"])
