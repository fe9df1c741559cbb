"""How objects become messages, and back."""

from __future__ import annotations

import pickle as standard
from typing import Any, Callable


class Pickle:
    """As in mpi4py, `MPI.pickle.__init__(dumps, loads)` puts another library in its place."""

    def __init__(
        self,
        dumps: Callable[..., bytes] | None = None,
        loads: Callable[[Any], Any] | None = None,
        protocol: int | None = None,
    ) -> None:
        self._dumps, self._loads = dumps or standard.dumps, loads or standard.loads
        self.PROTOCOL = standard.HIGHEST_PROTOCOL if protocol is None and not dumps else protocol

    def dumps(self, obj: Any) -> bytes:
        return self._dumps(obj) if self.PROTOCOL is None else self._dumps(obj, self.PROTOCOL)

    def loads(self, data: Any) -> Any:
        return self._loads(data)


pickle = Pickle()


def unpickled(data: Any) -> Any:
    """An empty message, such as one from PROC_NULL, is None."""
    return pickle.loads(data) if len(data) else None


def not_predefined(value: object) -> ValueError:
    return ValueError(f"{value!r} can't be pickled, because it means nothing to another process")
