"""Finding libgangway, and turning its statuses into exceptions."""

from __future__ import annotations

import ctypes
import os
import re
import shutil
from functools import lru_cache
from pathlib import Path
from typing import Any, Iterator

from . import _abi

SONAME = "libgangway.so.1"
OLDEST_LIBRARY = _abi.VERSION_MAJOR * 10000 + _abi.VERSION_MINOR * 100


def _candidates() -> Iterator[str]:
    if os.environ.get("GANGWAY_LIBRARY"):
        yield os.environ["GANGWAY_LIBRARY"]
        return
    if os.environ.get("GANGWAY_BUILD"):
        yield os.path.join(os.environ["GANGWAY_BUILD"], "lib", SONAME)
    bundled = Path(__file__).resolve().with_name("_prefix")  # what a wheel brings
    if bundled.exists():
        yield str(bundled / "lib" / SONAME)
    for folder in list(Path(__file__).resolve().parents)[1:5]:
        if folder.name == "bindings":
            yield str(folder.parent / "build" / "lib" / SONAME)
        elif folder.name in ("lib", "lib64", "share"):
            yield from (str(folder.parent / name / SONAME) for name in ("lib", "lib64"))
    yield SONAME
    command = shutil.which("gangway")
    if command:
        yield str(Path(command).resolve().parent.parent / "lib" / SONAME)


@lru_cache(maxsize=None)
def library() -> ctypes.CDLL:
    """The library, opened on first use. Every call into it releases the GIL."""
    reasons = []
    for path in _candidates():
        try:
            opened = ctypes.CDLL(path)
            version = opened.gw_version()
        except (OSError, AttributeError) as error:
            reasons.append(str(error))
            continue
        if version < OLDEST_LIBRARY:
            reasons.append(f"{path}: it is older than this package")
            continue
        for name in _abi.RETURN_TEXT:
            getattr(opened, name).restype = ctypes.c_char_p
        return opened
    raise ImportError(
        "Gangway's C library can't be loaded:\n  " + "\n  ".join(reasons) + "\n"
        "Build it on Linux by running `make install PREFIX=...` in Gangway's source, then put "
        f"PREFIX/bin on PATH, or set GANGWAY_LIBRARY to PREFIX/lib/{SONAME}."
    )


def location() -> Path:
    """The file that the loader took the library from."""
    info = (ctypes.c_char_p * 4)()  # a Dl_info, which starts with the file's name
    ctypes.CDLL(None).dladdr(library().gw_version, info)
    return Path(os.fsdecode(info[0] or SONAME)).resolve()


class Error(RuntimeError):
    """A failure that the library reported: `MPI.Exception`.

    If a user operator raised on this rank, that exception is the `__cause__`.
    """

    _is_shared = False  # set where a collective fails inside another, whose refusal it then is

    def __init__(self, error_code: int, error_string: str) -> None:
        super().__init__(error_code, error_string)
        self.error_code = self.error_class = error_code
        self.error_string = error_string

    def __str__(self) -> str:
        return self.error_string

    def Get_error_code(self) -> int:
        """One of the `MPI.ERR_*` constants."""
        return self.error_code

    def Get_error_class(self) -> int:
        return self.error_class

    def Get_error_string(self) -> str:
        return self.error_string


# The latest exception of a user operator waits here until the library reports the failure.
operator_failure: list[BaseException] = []


def failure(status: int, text: bytes) -> Error:
    """The exception for the status that this thread's latest call returned."""
    message = text.decode(errors="replace")
    message = re.sub(r"\bgw_(init|finalize)\b", lambda call: f"MPI.{call[1].title()}()", message)
    message = re.sub(r"^gw_test\w*: ", "", message)  # waits and blocking receives are tests too
    error = Error(status, f"{library().gw_status_name(status).decode()}: {message}")
    if status == _abi.ERR_OPERATOR and operator_failure:
        error.__cause__ = operator_failure.pop()
    return error


def refuse(handle: int, blocking: bool, error: Exception) -> None:
    """In place of a collective, so that the other ranks fail too, and don't wait for it."""
    if isinstance(error, Error) and error._is_shared:
        return
    status = _abi.ERR_NO_MEMORY if isinstance(error, MemoryError) else _abi.ERR_ARGUMENT
    status = error.error_code if isinstance(error, Error) else status
    text = f"{type(error).__name__}: {error}".encode(errors="replace")
    library().gw_comm_refuse(ctypes.c_uint64(handle), int(blocking), status, text)


def check(status: int) -> None:
    if status:
        raise failure(status, library().gw_error_message())


def output(function: Any, *arguments: object) -> int:
    """Call a function whose last argument receives an int32_t, and return that."""
    result = ctypes.c_int32()
    check(function(*arguments, ctypes.byref(result)))
    return result.value
