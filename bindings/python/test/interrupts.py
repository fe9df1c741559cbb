"""Ctrl-C in a call that waits, on 2 ranks. It needs no NumPy."""

import os
import signal
import threading
import time
from array import array

signal.signal(signal.SIGINT, signal.default_int_handler)  # a launcher may have it ignored
from gangway import MPI  # noqa: E402
from support import raises, run  # noqa: E402

comm, me = MPI.COMM_WORLD, MPI.COMM_SELF


def interrupted(call, *arguments):
    """The signal comes from a Python thread, which can't run unless the call lets go of the GIL."""
    timer = threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))
    with raises(KeyboardInterrupt, ""):
        timer.start()
        call(*arguments)
    timer.join()


def test_a_request_can_be_waited_for_again():
    request = me.Irecv(target := bytearray(1))
    interrupted(request.Wait)
    for wait in (MPI.Request.Waitall, MPI.Request.Waitany, MPI.Request.Waitsome):
        interrupted(wait, [request])
    me.Send(b"a", 0)
    assert request.Wait() and target == b"a"


def test_a_receive_is_withdrawn():
    interrupted(me.Recv, first := bytearray(1))
    for call in (me.recv, me.Probe, me.Mprobe):
        interrupted(call)
    me.Sendrecv(b"b", 0, recvbuf=(second := bytearray(1)))
    assert (first, second) == (b"\0", b"b")


def test_a_nonblocking_collective_goes_on():
    total = array("q", [1])
    if comm.rank == 0:
        request = comm.Iallreduce(MPI.IN_PLACE, total)
        interrupted(request.Wait)
        comm.send(None, 1)
    else:
        comm.recv()
        request = comm.Iallreduce(MPI.IN_PLACE, total)
    assert request.Wait() and total[0] == 2


def test_a_collective_that_ends_soon_is_finished_first():
    if comm.rank == 0:
        interrupted(comm.Barrier)
    else:
        time.sleep(0.3)
        comm.Barrier()


run(globals())
