"""GANGWAY_WARN_AFTER, GANGWAY_TIMEOUT, GANGWAY_CHECK and ROCTx ranges."""

import os
import re

from harness import BUILD, Job

PROGRAM = BUILD / "test/hangs"

# Each stuck job, its MPI, and what ranks 0 and 1 must report.
STUCK = [
    (
        "receives_that_wait_for_each_other",
        "openmpi",
        "gw_recv as rank 0 of 2, from rank 1 with tag 7 has been waiting in MPI",
        "gw_recv as rank 1 of 2, from rank 0 with tag 8 has been waiting in MPI",
    ),
    (
        "collective_against_a_wait",
        "mpich",
        "gw_bcast as rank 0 of 2, with root 1, of 8 bytes has been waiting for the other ranks",
        "gw_wait for gw_irecv as rank 1 of 2, from rank 0 with tag 9 has been waiting in MPI",
    ),
    (
        "plans_that_wait_for_each_other",
        "openmpi",
        "gw_run as rank 0 of 2, from rank 1 with tag",
        "gw_wait for gw_exchange_init as rank 1 of 2, from rank 0 with tag",
    ),
    (
        "loop_of_tests_against_a_signal",
        "rocm",
        "gw_signal_wait has been waiting for a signal",
        "gw_test for gw_irecv as rank 1 of 2, from rank 0 with tag 9 has been waiting in MPI",
    ),
    (
        "streams_that_never_move",
        "mpich",
        "gw_send as rank 0 of 2, to rank 1 with tag 3 has been waiting for its stream",
        "gw_recv_enqueue as rank 1 of 2, from rank 0 with tag 4 has been holding its stream",
    ),
]

# All that rank 0 must say in late.c, in order. The last needs the progress thread.
FROM_PEER = "as rank 0 of 2, from rank 1 with tag"
LATE = [
    f"gw_recv {FROM_PEER} 1 has been waiting in MPI",
    "gw_bcast as rank 0 of 2, with root 1, of 8 bytes has been waiting for the other ranks",
    f"gw_waitall for gw_irecv {FROM_PEER} 3 has been waiting in MPI",
    f"gw_waitany for gw_irecv {FROM_PEER} 4 has been waiting in MPI",
    f"gw_test for gw_irecv {FROM_PEER} 5 has been waiting in MPI",
    f"gw_iprobe {FROM_PEER} 6 has been waiting for a message",
    f"gw_recv {FROM_PEER} 7 has been waiting in MPI",
    f"gw_recv_enqueue {FROM_PEER} 8 has been holding its stream and waiting in MPI",
]


def warns(lines):
    def check(status, output):
        assert status == 0, "the job failed"
        said = re.findall(r"gangway\[0\]: warning: (.*) for [\d.]+ s", output)
        assert said == lines, f"rank 0 said {said}"

    return check


def reports(*lines):
    def check(status, output):
        assert status != 0, "the job succeeded"
        for rank, line in enumerate(lines):
            pattern = rf"gangway\[{rank}\]: GANGWAY_TIMEOUT: {re.escape(line)}.* for [\d.]+ s"
            assert re.search(pattern, output), f"rank {rank} did not report: {line}"

    return check


def jobs():
    threads = {"GANGWAY_TEST_THREADS": "multiple"}
    for test, mpi, *lines in STUCK:
        options = {"mpi": mpi, "ranks": 2, "device": "sim", "env": threads, "timeout": 60}
        yield Job(f"hangs/timeout/{test}", [PROGRAM, test], check=reports(*lines), **options)
    for mpi, env, lines in [("openmpi", {}, LATE[:-1]), ("mpich", threads, LATE)]:
        options = {"mpi": mpi, "ranks": 2, "device": "sim", "env": env, "timeout": 60}
        options["slow"] = mpi == "openmpi"
        yield Job(f"hangs/warning/{mpi}", [PROGRAM, "late/"], check=warns(lines), **options)
    yield Job(
        "hangs/no-timeout",
        [PROGRAM, "left_alone", "times_are_read", "without_the_library"],
        mpi="openmpi",
        ranks=2,
        device="any",
    )
    path = [str(BUILD / "test/roctx"), os.environ.get("LD_LIBRARY_PATH")]
    yield Job(
        "hangs/roctx",
        [PROGRAM, "are_ranges"],
        mpi="mpich",
        ranks=2,
        device="sim",
        env={"LD_LIBRARY_PATH": ":".join(filter(None, path))},
    )
    checked = {"ranks": 4, "device": "any", "env": {"GANGWAY_TIMEOUT": "2min"}}
    for mpi in ("openmpi", "mpich"):
        yield Job(f"hangs/check/{mpi}", [PROGRAM, "compare/"], mpi=mpi, **checked)
    # No right call may be refused. On a GPU, one rank alone would repeat a call on another route.
    checked["env"] = {**checked["env"], "GANGWAY_TEST_ARRAYTYPE": "host"}
    yield Job(
        "hangs/check/matrix",
        [BUILD / "test/matrix", "--share=0", "--seed=9"],
        mpi="openmpi",
        timeout=400,
        **checked,
    )
