"""Tests of test/launch, test/run, test/demo and ci/locate, used as a user would."""

import os
import struct
import subprocess
import sys
import tempfile
import textwrap
import traceback
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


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


def expect(result, status, *phrases):
    assert result[0] == status and all(phrase in result[1] for phrase in phrases), result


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
    return call("test/demo", "--only", "fortran", GANGWAY_BUILD=folder, MPIEXEC_ROCM="")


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
    expect(call("test/launch", "--sim", "true", HIPSIM_VERSION=4), 125, "5, 6 or 7")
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
    body = 'yield Job("a/x", ["echo", "ok 1"]); yield Job("b/x", ["false"])'
    expect(run_suite(folder, body, "a*x"), 0, "1 passed, 0 failed")
    expect(run_suite(folder, body, "c"), 1, "no job matches c")


def test_run_fails_a_suite_that_does_not_load(folder):
    expect(run_suite(folder, 'yield Job("x", ["true"], mpi="lam")'), 1, "does not load", "'lam'")


def test_demo_draws_the_field_with_y_upwards(folder):
    expect(run_demo(folder, "3"), 0, "matches the one-rank run", "skipped: the ROCm-aware")
    png = (folder / "demo" / "heat2d-fortran.png").read_bytes()
    width, height = struct.unpack_from(">II", png, 16)
    pixels = zlib.decompressobj().decompress(png.partition(b"IDAT")[2])
    assert len(pixels) == (width + 1) * height
    assert [pixels[1], pixels[width], pixels[-width], pixels[-1]] == [170, 255, 0, 85]


def test_demo_fails_on_a_difference_in_the_last_bit(folder):
    result = run_demo(folder, "3 + 2**-51 * sys.argv[1].endswith('-4')")
    expect(result, 1, "1 of 4 cells differ")


def main():
    failed = False
    for name, test in globals().items():
        if not name.startswith("test_"):
            continue
        title = name[len("test_") :].replace("_", " ")
        try:
            with tempfile.TemporaryDirectory() as folder:
                test(Path(folder))
            print("ok", title, flush=True)
        except Exception:
            traceback.print_exc()
            print("not ok", title, flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
