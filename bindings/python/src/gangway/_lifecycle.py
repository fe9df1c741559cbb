"""Starting and stopping, and ending the job when one rank fails."""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import sys
import threading
from ctypes import byref, sizeof
from types import TracebackType
from typing import Any, NoReturn

from . import _abi, _arguments, _constants, _ops, _owners
from ._library import check, library, output
from ._runtime import query, rc

lib = library()

THREAD_LEVELS = ("single", "funneled", "serialized", "multiple")
# What mpi4py calls them over the standard ABI. Ours are needed before MPI is known.
_STANDARD_LEVELS = {1024: 1, 2048: 2, 4096: 3}


def state() -> int:
    return output(lib.gw_state)


def start(level: int) -> None:
    level = _arguments.int32(level, "required")
    level = _STANDARD_LEVELS.get(level, level)
    if not 0 <= level < len(THREAD_LEVELS):
        raise ValueError(f"required is {level}, which is no MPI.THREAD_* level")
    options = _abi.InitOptions(sizeof(_abi.InitOptions), _abi.THREAD_SINGLE + level)
    check(lib.gw_init(byref(options)))
    _constants.adopt(query("mpi.family"))
    if _Guard.installed is None:
        _Guard.installed = _Guard()


def stop() -> None:
    try:
        check(lib.gw_finalize())
    finally:
        _owners.collect()


def abort(code: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    lib.gw_abort(_arguments.word(_abi.COMM_WORLD), code)
    os._exit(code)


def _status_for(error: object) -> int:
    return 128 + signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1


class _FailingExit(SystemExit):
    """Notes its code if it ends the interpreter, which gives exit handlers no way to learn that."""

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        # Only the interpreter, on its way out, reads the code with no Python frame below it.
        if name == "code" and sys._getframe().f_back is None and _Guard.installed:
            _Guard.installed.exit_status = value if isinstance(value, int) else int(bool(value))
        return value


class _Guard:
    """Finalising after a failure would wait for ranks that are waiting for this one."""

    installed: _Guard | None = None

    def __init__(self) -> None:
        self.process = os.getpid()
        self.has_peers = output(lib.gw_comm_size, _arguments.word(_abi.COMM_WORLD)) > 1
        self.exit_status = 0
        self.next_exception, sys.excepthook = sys.excepthook, self.on_exception
        self.next_in_thread, threading.excepthook = threading.excepthook, self.on_thread_exception
        self.next_unraisable, sys.unraisablehook = sys.unraisablehook, self.on_unraisable
        self.next_exit, sys.exit = sys.exit, self.on_sys_exit
        atexit.register(self.at_exit)

    def is_running(self) -> bool:
        """A forked child inherits the hooks, but is no rank."""
        return os.getpid() == self.process and state() == _abi.STATE_RUNNING

    def end_job(self, status: int) -> None:
        if self.is_running() and not (hasattr(sys, "ps1") or sys.flags.inspect):
            abort(status % 256 or 1)

    def on_exception(
        self, kind: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        try:
            self.next_exception(kind, error, traceback)
        finally:
            # Programs also call the hook themselves, to print an exception and go on.
            if self.has_peers and getattr(sys, "last_value", None) is error:
                self.end_job(_status_for(error))

    def on_thread_exception(self, details: threading.ExceptHookArgs) -> None:
        try:
            self.next_in_thread(details)
        finally:
            if not issubclass(details.exc_type, SystemExit):
                self.end_job(1)

    def on_unraisable(self, details: Any) -> None:
        self.next_unraisable(details)
        # A signal's exception can arrive as an operator is entered, where nothing can catch it or
        # report it to the library. The reduction would go on with a wrong result.
        traceback = details.exc_traceback
        if traceback and traceback.tb_frame.f_code is _ops._combine.__code__ and self.is_running():
            abort(_status_for(details.exc_value))

    def on_sys_exit(self, status: Any = None, /) -> NoReturn:
        if self.has_peers and status and threading.current_thread() is threading.main_thread():
            raise _FailingExit(status)
        self.next_exit(status)

    def at_exit(self) -> None:
        if self.has_peers and (self.exit_status or _ended_by_exception()):
            self.end_job(self.exit_status)
        if rc.finalize and self.is_running():
            try:
                stop()
            except Exception as error:  # Python would print it, and still exit with status 0
                print(f"gangway: {error}", file=sys.stderr)
                abort(1)


def _ended_by_exception() -> bool:
    """For a program that has replaced sys.excepthook. Test runners set this variable too."""
    traceback = getattr(sys, "last_traceback", None)
    module = traceback.tb_frame.f_globals.get("__name__") if traceback else None
    return module in ("__main__", "runpy")
