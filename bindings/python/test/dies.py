"""Rank 1 does what the argument names, while rank 0 waits for it. It needs no NumPy."""

import _thread
import atexit
import builtins
import contextlib
import ctypes
import os
import signal
import sys
import threading
from array import array
from sys import exit


def last_sum():
    comm.Allreduce(MPI.IN_PLACE, total := array("q", [1]))
    print(f"the last sum is {total[0]}")


if sys.argv[1] == "nothing":
    atexit.register(lambda: os.getpid() == process and last_sum())

signal.signal(signal.SIGINT, signal.default_int_handler)  # a launcher may have it ignored
from gangway import MPI  # noqa: E402

comm, process = MPI.COMM_WORLD, os.getpid()
if sys.argv[1] == "nothing":
    atexit.register(lambda: os.getpid() == process and last_sum())


def exception():
    threading.Thread(target=threading.Event().wait).start()  # which would hold up a plain exit
    diverge()


def diverge():
    raise ArithmeticError("the solver diverged")


def thread():
    threading.Thread(target=diverge).start()
    threading.Event().wait()


def replaced_hook():
    sys.excepthook = sys.__excepthook__
    diverge()


def exit_status():
    print("the solver diverged")
    sys.exit(3)


def system_exit():
    raise SystemExit("the solver diverged")


def builtin_exit():
    print("the solver diverged")
    builtins.exit(4)


def imported_exit():
    print("the solver diverged")
    exit(5)


def hook_that_waits():
    atexit.register(comm.recv)
    print("the solver diverged")
    raise SystemExit(6)


def daemon():
    threading.Thread(target=comm.recv, daemon=True).start()
    print("the solver diverged")
    threading.Event().wait(0.1)
    sys.exit(0)


def interrupt():
    """The signal arrives inside MPI, so that its exception is raised as the operator is entered."""
    libc = ctypes.CDLL(None)
    signal.signal(signal.SIGALRM, lambda *_: diverge())
    with contextlib.suppress(ArithmeticError, MPI.Exception):
        libc.ualarm(50_000, 0)
        comm.Reduce(array("d", [1]), array("d", [0]), MPI.Op.Create(lambda *_: None), root=1)
        print("the result is wrong")
    diverge()


def stuck(call=lambda: comm.Sendrecv(b"", MPI.PROC_NULL, source=0), presses=(0.1, 2, 4)):
    print("the solver diverged")
    for delay in presses:
        threading.Timer(delay, os.kill, (process, signal.SIGINT)).start()
    call()


def stuck_on_a_heap():
    heap = MPI.Heap(MPI.COMM_SELF, 4096, "host")
    stuck(lambda: heap.Signal_wait(heap.Allocate(1, "uint64"), 1))


def outlives_ctrl_c():
    """A long call is no reason to end the job, even if one Ctrl-C arrives twice."""
    try:
        stuck(lambda: comm.Ssend(b"", 0), presses=(0.1, 0.11))
    except KeyboardInterrupt:
        sys.exit(7)


def nothing():
    """None of these is the failure of a rank."""
    try:
        sys.exit(3)
    except SystemExit as caught:
        assert caught.code == 3
    sys.excepthook(ValueError, ValueError("only printed"), None)
    (quitter := threading.Thread(target=sys.exit, args=(1,))).start()
    quitter.join()
    _thread.start_new_thread(lambda: sys.exit(1), ())
    if os.fork() == 0:
        diverge()
    assert os.wait()[1] != 0
    comm.Irecv(bytearray(1), 0, 9)


if comm.rank == 1:
    globals()[sys.argv[1]]()
elif sys.argv[1] == "outlives_ctrl_c":
    threading.Event().wait(3)
    comm.Recv(None)
elif sys.argv[1] == "interrupt":
    threading.Event().wait(0.5)
    comm.Reduce(array("d", [1]), None, MPI.Op.Create(lambda *_: None), root=1)
comm.Barrier()
print("the barrier was passed")
raise SystemExit(0)
