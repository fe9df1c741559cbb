"""Tests of the scripts in test/ and ci/, used as a user would."""

import os
import re
import struct
import subprocess
import sys
import textwrap
import zlib
from pathlib import Path

from .machine import BUILD, ROOT
from .script import expect, run_tests


def call(tool, *arguments, cwd=ROOT, **env):
    done = subprocess.run(
        [ROOT / tool, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "CI": "", **{name: str(value) for name, value in env.items()}},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return done.returncode, done.stdout


def run_suite(folder, body, *arguments, **env):
    suite = folder / "suite.py"
    header = "from harness import Job\nsh = lambda script: ['sh', '-c', script]\ndef jobs():\n"
    suite.write_text(header + textwrap.indent(textwrap.dedent(body), "    "))
    return call("test/run", "--suite", suite, *arguments, **env)


def run_demo(folder, last_cell):
    """Run the demo on a stand-in example, whose 2 x 2 field ends with a given expression."""
    example = folder / "examples" / "heat2d"
    example.parent.mkdir()
    (folder / "sim" / "hip5").mkdir(parents=True)
    example.write_text(
        f"#!{sys.executable}\nimport struct, sys\n"
        f"data = struct.pack('=2q4d', 2, 2, 0, 1, 2, {last_cell})\n"
        "open(sys.argv[1] + '.f64', 'wb').write(data)\n"
    )
    example.chmod(0o755)
    return call("test/demo", "--only", "fortran", GANGWAY_BUILD=folder, MPIEXEC_ROCM_UCX="")


def test_launch_returns_the_status_of_a_command_run_in_the_callers_directory(folder):
    result = call("test/launch", "-n", 2, "sh", "-c", "pwd; exit 7", cwd=folder)
    expect(result, 7, str(folder.resolve()))


def test_launch_ends_every_process_of_a_job_that_times_out(folder):
    script = "trap '' TERM; setsid sleep 600 & echo $! $$ >> pids; wait"
    result = call("test/launch", "-n", 2, "--timeout", 5, "sh", "-c", script, cwd=folder)
    expect(result, 124, "timed out after 5 s")
    pids = (folder / "pids").read_text().split()
    assert len(pids) == 4 and not any(Path("/proc", pid).exists() for pid in pids), pids


def test_launch_names_what_is_wrong(folder):
    expect(call("test/launch", "-n", 0, "true"), 2, "at least 1")
    expect(call("test/launch", "--mpi", "lam", "true"), 2, "lam", "mpich")
    expect(call("test/launch", "./absent"), 125, "./absent: no such command")
    expect(call("test/launch", "--sim", "true", GANGWAY_BUILD=folder), 125, "run `make`")
    expect(call("test/launch", "--sim", "true", HIPSIM_VERSION=4), 125, "HIPSIM_VERSION is 4")
    expect(call("test/launch", "--mpi", "mpich", "--check", MPIEXEC_MPICH=""), 1, "make deps")


def test_locate_tells_wrappers_apart_by_their_header(folder):
    wrapper = folder / "mpicc"
    wrapper.write_text("#!/bin/sh\necho '#define MPICH_VERSION \"4\"'\n")
    wrapper.chmod(0o755)
    os.environ.pop("MPICC_MPICH", None)
    module = {"PATH": f"{folder}:{os.environ['PATH']}", "CRAYPE_VERSION": ""}
    expect(call("ci/locate", "MPICC_MPICH", **module), 0, str(wrapper))
    assert str(wrapper) not in call("ci/locate", "MPICC_OPENMPI", **module)[1]


def test_run_counts_each_line(folder):
    body = """
        yield Job("all", sh("echo ok a; echo not ok b; echo 'ok c # SKIP why'; echo okay; false"))
    """
    result = run_suite(folder, body)
    expect(result, 1, "FAILED all: b", "c: why")
    assert result[1].endswith("\n1 passed, 1 failed, 1 skipped\n"), result


def test_run_fails_a_job_that_crashes_or_hangs_or_tests_nothing(folder):
    body = """
        yield Job("crash", sh("echo ok a; echo last' 'words; kill -SEGV $$"))
        yield Job("hang", ["sleep", "600"], timeout=0.2, check=lambda status, output: None)
        yield Job("silent", ["true"])
    """
    reasons = ["crash: crashed with SIGSEGV", "hang: timed out", "silent: ran no test"]
    expect(run_suite(folder, body), 1, *reasons, "last words", "1 passed, 3 failed, 0 skipped")


def test_run_fails_a_job_whose_closing_line_is_missing_or_wrong(folder):
    body = """
        yield Job("whole", sh("echo ok a; echo 'ok b # SKIP why'; echo 1..2"))
        yield Job("half", sh("echo ok a; exit 0; echo ok b; echo 1..2"))
        yield Job("short", sh("echo ok a; echo 1..2"))
        yield Job("twice", sh("echo ok a; echo 1..1; echo 1..1"))
    """
    reasons = ['half: ended after "a"', "short: has 1 test lines", "twice: has 1 test lines"]
    expect(run_suite(folder, body), 1, *reasons, "4 passed, 3 failed, 1 skipped")


def test_run_fails_a_job_that_leaves_out_a_test_of_its_sources(folder):
    for name, text in {
        "a.py": "def test_it_runs(): ...\ndef test_in_python(): ...",
        "a.jl": 'test("it $verb") do\nSOME && test("optional") do\ninclude("b.jl")',
        "b.jl": '    test_arrays("$mode in Julia") do',
        "a.F90": 'call report("it runs")\n  call run(mode//" in Fortran", body)',
    }.items():
        (folder / name).write_text(text)
    body = """
        from pathlib import Path
        here = Path(__file__).parent
        command = [*sh("echo 'ok it runs (host)'; echo 1..1"), here / "a.py", here / "a.jl"]
        yield Job("early", command, sources=[here / "a.F90"])
    """
    lost = [f"never ran: {name}" for name in ("in python", "$mode in Julia", " in Fortran")]
    expect(run_suite(folder, body), 1, *lost, "1 passed, 3 failed, 0 skipped")


def test_run_fails_a_c_job_with_a_word_that_chooses_nothing(folder):
    body = f"""
        yield Job("unit", ["{BUILD}/test/abi_layout", "constants", "renamed"])
        matrix = ["{BUILD}/test/matrix", "--share=0", "bcast"]
        yield Job("name", [*matrix, "renamed"], mpi="openmpi", device="sim")
        yield Job("cases", [*matrix, "--only=renamed"], mpi="openmpi", device="sim")
    """
    reasons = ["FAILED unit: renamed", "FAILED name: renamed", "FAILED cases: bcast"]
    expect(run_suite(folder, body), 1, *reasons, "no case ran", "3 failed")


def test_run_lets_a_check_judge_a_job(folder):
    body = """
        yield Job("good", sh("exit $N"), env={"N": 3}, check=lambda s, _: None if s == 3 else "no")
        yield Job("bad", ["true"], check=lambda status, output: "printed nothing")
    """
    expect(run_suite(folder, body), 1, "bad: printed nothing", "1 passed, 1 failed, 0 skipped")


def test_run_skips_for_a_missing_dependency_except_in_ci(folder):
    body = 'yield Job("needy", ["true"], requires=["flang"])'
    expect(run_suite(folder, body, FLANG=""), 0, "set FLANG", "0 passed, 0 failed, 1 skipped")
    expect(run_suite(folder, body, FLANG="", CI="true"), 1, "0 passed, 1 failed, 0 skipped")


def test_run_picks_jobs_by_pattern(folder):
    body = 'yield Job("a/x", sh("echo ok 1; echo 1..1")); yield Job("b/x", ["false"])'
    expect(run_suite(folder, body, "a*x"), 0, "1 passed, 0 failed")
    expect(run_suite(folder, body, "c"), 1, "no job matches c")


def test_run_keeps_slow_jobs_apart_unless_a_pattern_names_them(folder):
    body = """
        yield Job("a/quick", ["true"])
        yield Job("a/slow", ["true"], slow=True)
        yield Job("b/slow", ["true"], slow=True)
    """
    assert run_suite(folder, body, "--list") == (0, "a/quick\n")
    assert run_suite(folder, body, "--list", "--slow") == (0, "a/slow\nb/slow\n")
    assert run_suite(folder, body, "--list", "a/") == (0, "a/quick\na/slow\n")
    assert run_suite(folder, body, "--list", "--slow", "a/") == (0, "a/slow\n")


def test_run_picks_the_jobs_that_would_use_a_gpu(folder):
    body = """
        yield Job("host", ["true"])
        yield Job("simulated", ["true"], device="sim")
        yield Job("quick", ["true"], device="any")
        yield Job("slow", ["true"], device="any", slow=True)
    """
    assert run_suite(folder, body, "--list", "--gpu") == (0, "quick\nslow\n")


def test_gpu_refuses_to_run_without_a_gpu(folder):
    result = call("test/gpu", GANGWAY_TEST_NO_GPU=1, GANGWAY_BUILD=folder)
    expect(result, 2, "no GPU", "REHEARSE=1")
    assert not list(folder.iterdir())


def test_build_rocm_mpi_builds_nothing_without_rocm_or_from_another_tarball(folder):
    settings = {"ROCM_PATH": folder, "TARBALLS": folder}
    expect(call("ci/build-rocm-mpi", folder / "mpi", **settings), 1, "hip_runtime.h", "ROCM_PATH")
    tarball = re.search(r'^ucx="(.*)"', (ROOT / "ci/build-rocm-mpi").read_text(), re.MULTILINE)[1]
    for name in ("include/hip/hip_runtime.h", "include/hsa/hsa.h", f"{tarball}.tar.gz"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    expect(call("ci/build-rocm-mpi", folder / "mpi", **settings), 1, "is not the release")


def test_compare_names_what_is_wrong_before_it_builds(folder):
    settings = {"GANGWAY_BUILD": folder, "LAUNCHER": "true"}
    expect(call("ci/compare", "HEAD", **settings), 2, "Usage: ci/compare OLD NEW")
    expect(call("ci/compare", ".", "no-such-branch", **settings), 2, "no-such-branch")
    expect(call("ci/compare", ".", ".", **settings, FAIL_ABOVE="10%"), 2, "such as 1.10")
    assert not list(folder.iterdir())


def test_run_fails_a_suite_that_does_not_load(folder):
    expect(run_suite(folder, 'yield Job("x", ["true"], mpi="lam")'), 1, "does not load", "'lam'")


def test_demo_draws_the_field_with_y_upwards(folder):
    expect(run_demo(folder, "3"), 0, "matches the one-rank run", "skipped: Open MPI over a UCX")
    png = (folder / "demo" / "heat2d-fortran.png").read_bytes()
    width, height = struct.unpack_from(">II", png, 16)
    pixels = zlib.decompressobj().decompress(png.partition(b"IDAT")[2])
    assert len(pixels) == (width + 1) * height
    assert [pixels[1], pixels[width], pixels[-width], pixels[-1]] == [170, 255, 0, 85]


def test_demo_fails_on_a_difference_in_the_last_bit(folder):
    result = run_demo(folder, "3 + 2**-51 * sys.argv[1].endswith('-4')")
    expect(result, 1, "1 of 4 cells differ")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
