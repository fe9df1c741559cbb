"""Devices, settings and facts: what needs no communicator."""

from __future__ import annotations

from ctypes import byref, c_int32, create_string_buffer

from . import _abi, _arguments
from ._library import check, library, output
from ._streams import Stream, stream_address


class Options:
    """What `from gangway import MPI` does. Set the attributes of `gangway.rc` before that."""

    __slots__ = ("finalize", "initialize", "thread_level")

    def __init__(self) -> None:
        self.initialize = True
        self.thread_level = "serialized"  # or "single", "funneled" or "multiple"
        self.finalize = True

    def __call__(self, **options: object) -> None:
        for name, value in options.items():
            setattr(self, name, value)


rc = Options()


def device_count() -> int:
    """The number of GPUs: 0 where there is none, or no runtime."""
    return output(library().gw_device_count)


def local_rank() -> int:
    """This process's rank on its node, from the launcher's environment."""
    return output(library().gw_local_rank)


def select_device(device: int | None = None) -> int:
    """Make a GPU current for this thread, and return its number.

    By default the GPUs are dealt out by local rank. Call it before MPI starts, because some MPIs
    bind to the GPU that is current then.
    """
    number = _abi.DEVICE_AUTO if device is None else _arguments.int32(device, "device")
    check(library().gw_device_select(number))
    return output(library().gw_device_current)


def configure(name: str, value: str | int | None) -> None:
    """`configure("route", "staged")` acts as GANGWAY_ROUTE=staged. None restores the default."""
    check(library().gw_configure(name.encode(), None if value is None else str(value).encode()))


def query(key: str) -> str:
    """A fact or a setting as text, such as "mpi.library" or "device.name"."""
    text = create_string_buffer(4096)
    check(library().gw_query(key.encode(), _arguments.int64(len(text)), text))
    return text.value.decode(errors="replace")


def last_routes() -> tuple[str, str]:
    """How this thread's latest transfer sent and received: direct, packed, staged or none."""
    lib, send, recv = library(), c_int32(), c_int32()
    check(lib.gw_route_last(byref(send), byref(recv)))
    return lib.gw_route_name(send.value).decode(), lib.gw_route_name(recv.value).decode()


def _advance(function: object, *arguments: object) -> None:
    from ._core import call_inside, collect  # only now, because importing it loads the library

    check(call_inside(function, arguments))
    collect()


def synchronize(stream: Stream = _abi.STREAM_ALL) -> None:
    """Wait for a stream, or for the current device, and raise if an enqueued call has failed."""
    _advance(library().gw_stream_synchronize, _arguments.pointer(stream_address(stream)))


def progress() -> None:
    """Advance all transfers as far as they go without waiting."""
    _advance(library().gw_progress)


def trim_scratch() -> None:
    """Free idle scratch memory. It may wait for the device."""
    check(library().gw_scratch_trim())
