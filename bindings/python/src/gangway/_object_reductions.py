"""Reductions of Python objects, in rank order and in a logarithmic number of steps.

The messages travel on a duplicate of the communicator. A rank on which pickling or the operator has
failed goes on with empty ones, and raises at the end, where the others learn of it.
"""

from __future__ import annotations

from typing import Any, Callable, Union

from ._arguments import int32
from ._mpi4py import is_mpi4py
from ._objects import ObjectCalls, one_at_a_time
from ._ops import SUM, Op, as_op
from ._pickling import pickle, unpickled

Combiner = Union[Op, Callable[[Any, Any], Any]]


class _Reduction:
    """Its values are pickles, so that an operator that works in place changes only copies."""

    def __init__(self, comm: Any, sendobj: Any, op: Combiner, root: int = 0) -> None:
        while isinstance(comm._host, ObjectCalls):  # a copy uses its original's duplicate
            comm = comm._host
        with comm._refusing():
            self.op = as_op(op) if is_mpi4py(op, "Op") or not callable(op) else op
            self.value = pickle.dumps(sendobj)
        comm.Bcast(None, root)  # the ranks compare their calls before any waits for a message
        if comm._private is None and comm.size > 1:
            comm._private = comm.Dup()
        self.comm, self.rank, self.size = comm, comm.rank, comm.size
        self.failure: Exception | None = None

    def combined(self, left: bytes, right: bytes) -> bytes:
        try:
            return left and right and pickle.dumps(self.op(unpickled(left), unpickled(right)))
        except Exception as error:
            self.failure = error
            return b""

    def send(self, data: bytes, dest: int) -> Any:
        return self.comm._private.Isend(data, dest)

    def receive(self, source: int) -> Any:
        message = self.comm._private.Mprobe(source)
        message.Recv(data := bytearray(message._bytes))
        return data

    def gather(self) -> None:
        """Up a binomial tree, to rank 0."""
        step = 1
        while step < self.size and not self.rank & step:
            if self.rank + step < self.size:
                self.value = self.combined(self.value, self.receive(self.rank + step))
            step *= 2
        if self.rank > 0:
            self.send(self.value, self.rank - step).Wait()

    def shifted(self, step: int) -> Any:
        """The value of the rank `step` below, or None."""
        request = self.send(self.value, self.rank + step) if self.rank + step < self.size else None
        lower = self.receive(self.rank - step) if self.rank >= step else None
        if request:
            request.Wait()
        return lower

    def scan(self) -> None:
        for level in range((self.size - 1).bit_length()):
            lower = self.shifted(1 << level)
            self.value = self.value if lower is None else self.combined(lower, self.value)

    def finish(self) -> None:
        with self.comm._refusing():
            if self.failure:
                raise self.failure
        self.comm.Barrier()


class ObjectReductions(ObjectCalls):
    __slots__ = ()

    @one_at_a_time
    def reduce(self, sendobj: Any, op: Combiner = SUM, root: int = 0) -> Any:
        """`op` is an operator, or any function of two objects."""
        reduction = _Reduction(self, sendobj, op, root)
        root = int32(root, "root")
        reduction.gather()
        if root != 0 and self.rank == 0:
            reduction.send(reduction.value, root).Wait()
        elif root != 0 and self.rank == root:
            reduction.value = reduction.receive(0)
        reduction.finish()
        return unpickled(reduction.value) if self.rank == root else None

    @one_at_a_time
    def allreduce(self, sendobj: Any, op: Combiner = SUM) -> Any:
        reduction = _Reduction(self, sendobj, op)
        reduction.gather()
        reduction.finish()
        return unpickled(self._share(reduction.value if self.rank == 0 else b"", 0))

    @one_at_a_time
    def scan(self, sendobj: Any, op: Combiner = SUM) -> Any:
        reduction = _Reduction(self, sendobj, op)
        reduction.scan()
        reduction.finish()
        return unpickled(reduction.value)

    @one_at_a_time
    def exscan(self, sendobj: Any, op: Combiner = SUM) -> Any:
        """None on rank 0."""
        reduction = _Reduction(self, sendobj, op)
        reduction.scan()
        lower = reduction.shifted(1)
        reduction.finish()
        return unpickled(lower or b"")
