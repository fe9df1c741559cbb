"""The Fortran module, with gfortran and with flang."""

import re
import struct
import sys
import tempfile
from array import array
from pathlib import Path

from harness import BUILD, ROOT, Job, locate

HERE = Path(__file__).parent
FOLDERS = {"gfortran": BUILD, "flang": BUILD / "flang"}
GW_ERR_RANK_SHOWN = ["gw_send: ", "99", "(GW_ERR_RANK)"]


def sources(*stems):
    found = [path for stem in stems for path in sorted(HERE.glob(f"test/{stem}.[fF]90"))]
    assert len(found) >= len(stems), f"a source is missing among {stems}"
    return found


def job(compiler, program, mpi, ranks, *arguments, name=None, **options):
    path = FOLDERS[compiler] / program
    name = f"fortran/{compiler}/{name or path.name}/{mpi or 'alone'}"
    options.setdefault("device", "any")
    return Job(name, [path, *arguments], mpi=mpi, ranks=ranks, requires=[path], **options)


def stops_with(words, code=None):
    def check(status, output):
        assert status != 0, "the job ended normally"
        assert code in (None, status), f"the exit status is {status}, not {code}"
        assert "still running" not in output, "a rank carried on"
        for word in words:
            assert word in output, f"{word!r} was not shown"

    return check


def stopping(compiler, mpi, scenario, check):
    ranks = 2 if mpi else 1
    name = f"stops-{scenario}"
    return job(compiler, "test/fortran/stopping", mpi, ranks, scenario, name=name, check=check)


def heat2d(compiler, mpi, ranks, routes):
    """The example must take `routes`, and give the field of a one-rank run bit for bit."""
    program = FOLDERS[compiler] / "examples/heat2d"
    prefix = program.with_name(f"heat2d-{mpi}-{ranks}")

    def check(status, output):
        assert status == 0, f"the exit status is {status}"
        for what, route in routes.items():
            assert f"route of the {what}: {route}" in output, f"the {what} was not {route}"
        written = prefix.with_suffix(".f64").read_bytes()
        prefix.with_suffix(".f64").unlink()
        nx, ny = struct.unpack_from("qq", written)
        field = array("d", written[16:])
        assert len(field) == nx * ny
        assert 0 <= min(field) < 1 and 20 < max(field) < 98, "the heat has not spread"
        assert f"peak temperature: {max(field):.6f}" in output
        with tempfile.TemporaryDirectory() as folder:
            alone = Job("alone", [program, Path(folder, "one")], mpi=mpi, device="any")
            assert alone.execute()[0] == 0, "the one-rank run failed"
            assert written == Path(folder, "one.f64").read_bytes(), "one rank gives another field"

    return job(compiler, "examples/heat2d", mpi, ranks, prefix, check=check)


def diffusion3d(compiler, mpi, ranks):
    """The example must follow the exact solution, and have the checksum of a one-rank run."""

    def value(label, output):
        return re.search(f"^{label}: (.*)$", output, re.MULTILINE)[1]

    def check(status, output):
        assert status == 0, f"the exit status is {status}"
        assert float(value("largest error", output)) < 1e-13, "the wave fades at the wrong rate"
        program = FOLDERS[compiler] / "examples/diffusion3d"
        status, alone = Job("alone", [program], mpi=mpi, device="any").execute()[:2]
        assert status == 0, "the one-rank run failed"
        assert value("checksum", output) == value("checksum", alone), "one rank gives another field"

    return job(compiler, "examples/diffusion3d", mpi, ranks, check=check)


def alltoall(compiler, mpi, ranks):
    def check(status, output):
        assert status == 0, f"the exit status is {status}"
        for rank in range(ranks):
            assert f"rank {rank} holds {' '.join(map(str, range(ranks)))}\n" in output

    return job(compiler, "examples/alltoall", mpi, ranks, check=check)


def jobs():
    for compiler, mpi, ranks, threads in [
        ("gfortran", "openmpi", 3, "exclusive"),
        ("gfortran", "ucx", 2, "shared"),
        ("gfortran", "mpich", 2, "shared"),
        ("gfortran", "rocm", 2, "exclusive"),
        ("flang", "mpich", 3, "exclusive"),
        ("flang", "rocm", 2, "shared"),
    ]:
        yield job(compiler, "test/fortran/all", mpi, ranks, threads, sources=sources("test_*"))

    for compiler, mpi in [("gfortran", "openmpi"), ("flang", "mpich")]:
        some = {"name": "reductions", "sources": sources("test_reductions", "test_operators")}
        yield job(compiler, "test/fortran/all", mpi, 4, "shared", "reductions", **some)
        yield job(compiler, "test/fortran/optimised", mpi, 1, sources=sources("optimised"))
        checked = {"sources": sources("refusals")}
        yield job(compiler, "test/fortran/refusals", mpi, 3, **checked)
        yield job(compiler, "test/fortran/wide_integers", mpi, 3)
        yield stopping(compiler, mpi, "not-stat", stops_with(["stat must be an integer"]))
        yield stopping(compiler, mpi, "no-stat", stops_with(GW_ERR_RANK_SHOWN))
        yield stopping(compiler, mpi, "error-stop", stops_with(["the solver diverged"]))
    yield stopping("gfortran", "mpich", "abort", stops_with([], code=7))
    yield stopping("gfortran", None, "early", stops_with(["gw_barrier: ", "gw_init"]))

    yield job("gfortran", "test/fortran/directives", "openmpi", 2, sources=sources("directives"))
    for module in ("mpi", "mpi_f08"):
        for mpi in ("openmpi", "mpich"):
            program = f"test/fortran/with_{module}-{mpi}"
            yield job(
                "gfortran", program, mpi, 3, name=f"with_{module}", sources=sources("with_mpi")
            )
            for mistake, words in {"ierror": GW_ERR_RANK_SHOWN, "no-init": ["gw_init"]}.items():
                name = f"with_{module}-stops-{mistake}"
                yield job("gfortran", program, mpi, 1, mistake, name=name, check=stops_with(words))

    yield heat2d("gfortran", "rocm", 4, {"row halo (strided)": "packed", "column halo": "direct"})
    yield heat2d("flang", "mpich", 3, {"row halo (strided)": "staged", "allreduce": "staged"})
    yield diffusion3d("gfortran", "rocm", 4)
    yield diffusion3d("flang", "mpich", 3)
    yield alltoall("gfortran", "mpich", 3)
    yield alltoall("flang", "openmpi", 2)
    hiprtc = Path(locate("hip6") or "", "lib/libhiprtc.so.6")
    compile_kernels = ROOT / "bindings/c/test/compile_kernels.py"
    yield Job(
        "fortran/kernels-with-real-hiprtc",
        [sys.executable, compile_kernels, hiprtc, HERE / "examples/kernels.hip"],
        requires=["hip6"],
    )
