"""Pass GPU arrays, and any strided view of them, to MPI.

`from gangway import MPI` starts MPI and gives mpi4py's interface. This module has what comes before
that, or is no part of MPI. Importing it loads nothing.
"""

from ._flags import compile_flags, get_include, link_flags
from ._runtime import (
    configure,
    device_count,
    last_routes,
    local_rank,
    progress,
    query,
    rc,
    select_device,
    synchronize,
    trim_scratch,
)

__version__ = "1.1.0"

__all__ = [
    "compile_flags",
    "configure",
    "device_count",
    "get_include",
    "last_routes",
    "link_flags",
    "local_rank",
    "progress",
    "query",
    "rc",
    "select_device",
    "synchronize",
    "trim_scratch",
]
