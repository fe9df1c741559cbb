"""Starting and stopping, and ending the job when one rank fails."""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import signal
import sys
import threading
import time
import traceback as tracebacks
from ctypes import byref, py_object, pythonapi, sizeof
from types import FrameType, TracebackType
from typing import Any, Callable, NoReturn

from . import _abi, _arguments, _constants, _core, _mpi4py
from ._library import check, library, output
from ._runtime import configure, query, rc
from ._waiting import waited

lib = library()

THREAD_LEVELS = ("single", "funneled", "serialized", "multiple")
# What mpi4py calls them over the standard ABI. Ours are needed before MPI is known.
_STANDARD_LEVELS = {1024: 1, 2048: 2, 4096: 3}

_GRACE_SECONDS = 5  # for exit hooks and other threads, once a rank has failed
_STUCK_SECONDS = 1  # from Ctrl-C until a call that can't be left says so
_SPARE_TOOLS = 4, 3  # the numbers that sys.monitoring keeps for no kind of tool


def state() -> int:
    return output(lib.gw_state)


def start(level: int) -> None:
    level = _arguments.int32(level, "required")
    level = _STANDARD_LEVELS.get(level, level)
    if not 0 <= level < len(THREAD_LEVELS):
        raise ValueError(f"required is {level}, which is no MPI.THREAD_* level")
    options = _abi.InitOptions(sizeof(_abi.InitOptions), _abi.THREAD_SINGLE + level)
    if _Guard.installed is None:
        _mpi4py.when_imported(lambda: configure("alone", "off"))
    check(lib.gw_init(byref(options)))
    _constants.adopt(query("mpi.family"))
    if _Guard.installed is None:
        _core.allow_keeping_gil(output(lib.gw_thread_level) < _abi.THREAD_MULTIPLE)
        _Guard.installed = _Guard()


def stop() -> None:
    try:
        waited(lib.gw_finalize)
    finally:
        _core.collect()


def abort(code: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    lib.gw_abort(_arguments.word(_abi.COMM_WORLD), code)
    os._exit(code)


def _status_for(error: object) -> int:
    return 128 + signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1


def _is_interactive() -> bool:
    return hasattr(sys, "ps1") or bool(sys.flags.inspect)


def _is_program(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("__main__", "runpy")


def _watch_exit_code(notify: Callable[[object], None]) -> None:
    """Python tells no hook of a SystemExit that ends it, and its exit hooks get no status."""
    if not _watch_unwinding(notify):
        _watch_reading_of_code(notify)


def _watch_unwinding(notify: Callable[[object], None]) -> bool:
    """From 3.12 on, it reports each frame that an exception leaves, and slows no other code."""
    monitoring = getattr(sys, "monitoring", None)
    spare = [tool for tool in _SPARE_TOOLS if monitoring and monitoring.get_tool(tool) is None]
    if not monitoring or not spare:
        return False
    main, get_frame = threading.main_thread(), sys._getframe

    # It still runs while modules are torn down, so it gets past its first line without them.
    def unwinds(code: object, offset: int, error: Any, kind: type = SystemExit) -> None:
        if kind in error.__class__.__mro__ and (frame := get_frame(1)).f_back is None:
            is_main = main.is_alive() and threading.current_thread() is main
            if is_main and _is_program(frame):
                notify(error.code)

    monitoring.use_tool_id(spare[0], "gangway")
    monitoring.register_callback(spare[0], monitoring.events.PY_UNWIND, unwinds)
    monitoring.set_events(spare[0], monitoring.events.PY_UNWIND)
    return True


def _watch_reading_of_code(notify: Callable[[object], None]) -> None:
    """Older versions show it only by reading the exception's `code`."""
    member = vars(SystemExit)["code"]

    def read(error: SystemExit, frame: Any = sys._getframe) -> Any:
        code = member.__get__(error)
        if frame().f_back is None:  # only the interpreter has no Python frame below it
            notify(code)
        return code

    (attributes,) = gc.get_referents(vars(SystemExit))
    attributes["code"] = property(read, member.__set__, member.__delete__)
    pythonapi.PyType_Modified(py_object(SystemExit))
    if sys.version_info < (3, 12):
        _core.make_exits_objects(sys)


class _AfterExitHooks:
    """An exit hook that acts when Python drops it, which is once all of them have run."""

    def __init__(self, action: Callable[[], None]) -> None:
        self.action, self.is_exiting = action, False

    def __call__(self) -> None:
        self.is_exiting = True

    def __del__(self) -> None:
        if self.is_exiting:
            self.action()


def _is_ours(frame: FrameType) -> bool:
    return bool(frame.f_globals.get("__package__") == __package__)


def _others_in_calls() -> bool:
    frames = sys._current_frames()
    del frames[threading.get_ident()]
    return _core.threads_inside() > 0 or any(map(_is_ours, frames.values()))


class _Guard:
    """Finalising after a failure would wait for ranks that are waiting for this one."""

    installed: _Guard | None = None

    def __init__(self) -> None:
        self.process = os.getpid()
        self.has_peers = output(lib.gw_comm_size, _arguments.word(_abi.COMM_WORLD)) > 1
        self.exit_status = 0
        self.next_exception, sys.excepthook = sys.excepthook, self.on_exception
        self.next_in_thread, threading.excepthook = threading.excepthook, self.on_thread_exception
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            _core.watch_interrupts(_STUCK_SECONDS, self.on_stuck)
        if self.has_peers:
            _watch_exit_code(self.on_exit_code)
        atexit.register(_AfterExitHooks(self.finalize))
        atexit.register(self.at_exit)

    def is_running(self) -> bool:
        """A forked child inherits the hooks, but is no rank."""
        return os.getpid() == self.process and state() == _abi.STATE_RUNNING

    def end_job(self, status: int) -> None:
        if self.is_running() and not _is_interactive():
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

    def on_stuck(self, is_again: int) -> None:
        """The main thread is still in its call after Ctrl-C. No collective or send can be left.

        The call may just be long, and the program may catch the exception, so the user decides.
        """
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        if is_again:
            self.end_job(_status_for(KeyboardInterrupt()))
        elif frame and self.is_running():
            text = (
                "gangway: other ranks count on this call, so KeyboardInterrupt is raised when it "
                "returns" + ("\n" if _is_interactive() else "; Ctrl-C again ends the job\n")
            )
            sys.stderr.write("".join(tracebacks.format_stack(frame)) + text)

    def on_exit_code(self, code: object) -> None:
        self.exit_status = code if isinstance(code, int) else int(code is not None)
        if self.exit_status and self.is_running():
            # A thread that goes on, or a hook that communicates, could hold up the exit for ever.
            timer = threading.Timer(_GRACE_SECONDS, self.end_job, (self.exit_status,))
            timer.daemon = True
            timer.start()

    def at_exit(self) -> None:
        if self.has_peers and (self.exit_status or _ended_by_exception()):
            self.end_job(self.exit_status)

    def finalize(self) -> None:
        if not rc.finalize or not self.is_running():
            return
        try:
            deadline = time.monotonic() + _GRACE_SECONDS
            while _others_in_calls():
                if time.monotonic() > deadline:
                    raise RuntimeError(
                        "a daemon thread is still in a call; stop it before the exit"
                    )
                time.sleep(0.01)
            stop()
        except Exception as error:  # Python would print it, and still exit with status 0
            print(f"gangway: {error}", file=sys.stderr)
            abort(1)


def _ended_by_exception() -> bool:
    """For a program that has replaced sys.excepthook. Test runners set this variable too."""
    traceback = getattr(sys, "last_traceback", None)
    return traceback is not None and _is_program(traceback.tb_frame)
