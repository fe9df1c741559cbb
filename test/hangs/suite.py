"""GANGWAY_TIMEOUT, GANGWAY_CHECK and ROCTx ranges."""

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
    checked = {"ranks": 4, "device": "any", "env": {"GANGWAY_CHECK": 1, "GANGWAY_TIMEOUT": "2min"}}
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
