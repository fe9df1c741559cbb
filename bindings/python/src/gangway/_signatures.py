"""From mpi4py's arguments to the library's, once for all four modes of each operation.

ci/generate makes an operation's methods from the function of its name here: they have its
parameters after `use`, and the blocking one has its docstring.

In place, the library takes the same view twice. A buffer that counts only at the root is not looked
at on the other ranks.
"""

from __future__ import annotations

from ctypes import c_int64
from typing import Sequence, Tuple

from . import _rules, _specs
from ._arguments import VIEW_SIZE, int32
from ._communicator import Communicator
from ._constants import ANY_SOURCE, ANY_TAG, peer, wanted_tag
from ._library import Error, library
from ._modes import Pass, blocking
from ._ops import SUM, Op, handle_of
from ._rules import rule
from ._specs import BufSpec, is_in_place, simple
from ._views import View

Arguments = Tuple[object, ...]
READS, WRITES = False, True


@rule(_rules.message, is_collective=False)
def send(comm: Communicator, use: Pass, buf: BufSpec, dest: int, tag: int = 0) -> Arguments:
    return use(simple(buf, READS)), peer(dest, "dest"), int32(tag, "tag"), comm._argument


ssend = send
"""It completes only once the receive that takes it has begun."""


@rule(_rules.message, is_collective=False)
def recv(
    comm: Communicator, use: Pass, buf: BufSpec, source: int = ANY_SOURCE, tag: int = ANY_TAG
) -> Arguments:
    return use(simple(buf, WRITES)), peer(source, "source"), wanted_tag(tag, "tag"), comm._argument


@rule(_rules.message, is_collective=False)
def sendrecv(
    comm: Communicator,
    use: Pass,
    sendbuf: BufSpec,
    dest: int,
    sendtag: int = 0,
    recvbuf: BufSpec = None,
    source: int = ANY_SOURCE,
    recvtag: int = ANY_TAG,
) -> Arguments:
    target = use(simple(recvbuf, WRITES))
    origin = target if sendbuf is recvbuf else use(simple(sendbuf, READS))
    sending = origin, peer(dest, "dest"), int32(sendtag, "sendtag")
    return *sending, target, peer(source, "source"), wanted_tag(recvtag, "recvtag"), comm._argument


@rule(_rules.unchecked)
def barrier(comm: Communicator, use: Pass) -> Arguments:
    return (comm._argument,)


def _rooted(comm: Communicator, root: int) -> tuple[bool, Arguments]:
    """Whether this rank is the root, and the arguments that end a rooted call."""
    root = int32(root, "root")
    return comm.rank == root, (root, comm._argument)


@rule(_rules.elementwise)
def bcast(comm: Communicator, use: Pass, buf: BufSpec, root: int = 0) -> Arguments:
    at_root, rest = _rooted(comm, root)
    return use(simple(buf, not at_root)), *rest


def _or_in_place(use: Pass, spec: BufSpec, writes: bool, other: bytes, blocks: int = 1) -> bytes:
    return other if is_in_place(spec) else use(simple(spec, writes, blocks))


def _varied(comm: Communicator, use: Pass, spec: BufSpec, writes: bool) -> tuple[bytes, Arguments]:
    view, counts, starts = _specs.varied(spec, writes, comm.size)
    return use(view), (counts, starts)


def allgather(comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec) -> Arguments:
    whole = use(simple(recvbuf, WRITES, comm.size))
    return _or_in_place(use, sendbuf, READS, whole), whole, comm._argument


def allgatherv(comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec) -> Arguments:
    whole, blocks = _varied(comm, use, recvbuf, WRITES)
    return _or_in_place(use, sendbuf, READS, whole), whole, *blocks, comm._argument


def gather(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0
) -> Arguments:
    at_root, rest = _rooted(comm, root)
    if at_root:
        return *allgather(comm, use, sendbuf, recvbuf)[:-1], *rest
    return use(simple(sendbuf, READS)), None, *rest


def gatherv(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0
) -> Arguments:
    at_root, rest = _rooted(comm, root)
    if at_root:
        return *allgatherv(comm, use, sendbuf, recvbuf)[:-1], *rest
    return use(simple(sendbuf, READS)), None, None, None, *rest


def scatter(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0
) -> Arguments:
    at_root, rest = _rooted(comm, root)
    if not at_root:
        return None, use(simple(recvbuf, WRITES)), *rest
    whole = use(simple(sendbuf, READS, comm.size))
    return whole, _or_in_place(use, recvbuf, WRITES, whole), *rest


def scatterv(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec, root: int = 0
) -> Arguments:
    at_root, rest = _rooted(comm, root)
    if not at_root:
        return None, None, None, use(simple(recvbuf, WRITES)), *rest
    whole, blocks = _varied(comm, use, sendbuf, READS)
    return whole, *blocks, _or_in_place(use, recvbuf, WRITES, whole), *rest


def alltoall(comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec) -> Arguments:
    target = use(simple(recvbuf, WRITES, comm.size))
    return _or_in_place(use, sendbuf, READS, target, comm.size), target, comm._argument


def alltoallv(comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec) -> Arguments:
    target, blocks = _varied(comm, use, recvbuf, WRITES)
    origin, sent = (target, blocks) if is_in_place(sendbuf) else _varied(comm, use, sendbuf, READS)
    return origin, *sent, target, *blocks, comm._argument


@rule(_rules.one_type)
def alltoallw(comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec) -> Arguments:
    """Each buffer is a list with one array for each rank, all of one type."""
    origins = targets = b"".join(map(use, _specs.listed(recvbuf, WRITES, comm.size)))
    if not is_in_place(sendbuf):
        origins = b"".join(map(use, _specs.listed(sendbuf, READS, comm.size)))
    return origins, targets, VIEW_SIZE, comm._argument


def _degrees(comm: Communicator, sendbuf: BufSpec) -> tuple[int, int]:
    if sendbuf is not None and is_in_place(sendbuf):
        raise ValueError("a neighbourhood collective can't work in place")
    return comm._graph_shape()[:2]


def neighbor_allgather(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec
) -> Arguments:
    """On a grid or a graph: a block of `recvbuf` from each of `inedges`, but for PROC_NULL."""
    sources, _ = _degrees(comm, sendbuf)
    return use(simple(sendbuf, READS)), use(simple(recvbuf, WRITES, sources)), comm._argument


def neighbor_allgatherv(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec
) -> Arguments:
    sources, _ = _degrees(comm, sendbuf)
    target, *blocks = _specs.varied(recvbuf, WRITES, sources, "sources")
    return use(simple(sendbuf, READS)), use(target), *blocks, comm._argument


def neighbor_alltoall(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec
) -> Arguments:
    """Like `Neighbor_allgather`, with a block of `sendbuf` for each of `outedges`."""
    sources, dests = _degrees(comm, sendbuf)
    return use(simple(sendbuf, READS, dests)), use(simple(recvbuf, WRITES, sources)), comm._argument


def neighbor_alltoallv(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec
) -> Arguments:
    sources, dests = _degrees(comm, sendbuf)
    origin, *sent = _specs.varied(sendbuf, READS, dests, "destinations")
    target, *received = _specs.varied(recvbuf, WRITES, sources, "sources")
    return use(origin), *sent, use(target), *received, comm._argument


@rule(_rules.elementwise)
def allreduce(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM
) -> Arguments:
    result = simple(recvbuf, WRITES)
    target = use(result)
    origin = _or_in_place(use, sendbuf, READS, target)
    return origin, target, handle_of(op, result.datatype), comm._argument


scan = allreduce
exscan = allreduce
"""Rank 0's `recvbuf` is left untouched."""


@rule(_rules.elementwise)
def reduce(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM, root: int = 0
) -> Arguments:
    at_root, rest = _rooted(comm, root)
    if at_root:
        return *allreduce(comm, use, sendbuf, recvbuf, op)[:-1], *rest
    values = simple(sendbuf, READS)
    return use(values), None, handle_of(op, values.datatype), *rest


def reduce_scatter_block(
    comm: Communicator, use: Pass, sendbuf: BufSpec, recvbuf: BufSpec, op: Op = SUM
) -> Arguments:
    result = simple(recvbuf, WRITES, comm.size if is_in_place(sendbuf) else 1)
    target = use(result)
    origin = _or_in_place(use, sendbuf, READS, target, comm.size)
    return origin, target, None, handle_of(op, result.datatype), comm._argument


def _counts_of_all(comm: Communicator, result: View) -> Sequence[int]:
    counts = (c_int64 * comm.size)()
    try:
        blocking(library().gw_allgather, allgather, comm, None, c_int64(result.count), counts)
    except Error as error:
        error._is_shared = True
        raise
    return list(counts)


@rule(_rules.in_blocks, blocks=lambda sendbuf, recvbuf, recvcounts, op: recvcounts is None)
def reduce_scatter(
    comm: Communicator,
    use: Pass,
    sendbuf: BufSpec,
    recvbuf: BufSpec,
    recvcounts: Sequence[int] | None = None,
    op: Op = SUM,
) -> Arguments:
    """Without `recvcounts`, the ranks first tell each other how long their `recvbuf` is."""
    result = simple(recvbuf, WRITES)
    target = use(result)
    values = result if is_in_place(sendbuf) else simple(sendbuf, READS)
    origin = target if is_in_place(sendbuf) else use(values)
    operator = handle_of(op, result.datatype)
    if recvcounts is None:
        if origin is target:
            raise ValueError("in place, Reduce_scatter needs recvcounts")
        _rules.in_blocks([result, values])  # a refusal takes the place of the first collective
        recvcounts = _counts_of_all(comm, result)
    counts = _specs.per_rank(recvcounts, comm.size, "recvcounts")
    return origin, target, counts, operator, comm._argument
