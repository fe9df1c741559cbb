"""The Python package's constants against mpi.h, on two ranks. The argument is mpicc_abi."""

import subprocess
import sys
from array import array

import gangway
from support import raises, run

NAMES = ["ANY_SOURCE", "ANY_TAG", "PROC_NULL", "UNDEFINED", "COMM_TYPE_SHARED"]


def from_header(name):
    source = subprocess.check_output(
        [sys.argv[1], "-E", "-P", "-x", "c", "-"], input="#include <mpi.h>", text=True
    )
    return int(source.split(f" MPI_{name} ")[1].replace(",", " ").split()[1])


gangway.rc(initialize=False)
from gangway import MPI  # noqa: E402

assert MPI.Init_thread(from_header("THREAD_FUNNELED")) == MPI.THREAD_FUNNELED
comm = MPI.COMM_WORLD
other = 1 - comm.rank


def test_they_have_the_standards_values():
    for name in NAMES:
        assert getattr(MPI, name) == from_header(name), name
    assert comm.Split_type(MPI.COMM_TYPE_SHARED).size == 2


def test_special_ranks_go_in_and_come_out():
    status, target = MPI.Status(), array("i", [7])
    comm.Sendrecv(target, MPI.PROC_NULL, 0, target, MPI.PROC_NULL, status=status)
    assert (status.source, target[0]) == (MPI.PROC_NULL, 7)
    comm.Sendrecv(array("i", [comm.rank]), other, 0, target, MPI.ANY_SOURCE, status=status)
    assert status.source == target[0] == other
    assert comm.Create_cart([2]).Shift(0, 1)[comm.rank] == MPI.PROC_NULL
    with raises(MPI.Exception, "GW_ERR_RANK"):
        comm.Send(target, -2)  # PROC_NULL in the library and in Open MPI, but no rank here


def test_any_tag_goes_in_and_comes_out():
    status, target = MPI.Status(), array("i", [7])
    assert status.tag == MPI.ANY_TAG
    sends = [comm.Isend(array("i", [tag]), other, tag) for tag in (1, 2, 3, 4)]
    comm.Probe(other, MPI.ANY_TAG, status)
    assert status.tag == 1
    for tag, receive in enumerate(
        [
            lambda: comm.Recv(target, other, MPI.ANY_TAG, status),
            lambda: comm.Irecv(target, other, MPI.ANY_TAG).Wait(status),
            lambda: comm.Sendrecv(target, MPI.PROC_NULL, 0, target, other, MPI.ANY_TAG, status),
            lambda: comm.Recv(target, status=status),
        ],
        start=1,
    ):
        receive()
        assert status.tag == target[0] == tag
    MPI.Request.Waitall(sends)


run(globals())
