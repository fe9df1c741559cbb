"""A model of a halo step and of collectives on many GPUs; see docs/internals/benchmark.md.

test/large holds the library to it: the messages that it sends, and the protocol that it picks.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

GPUS = (8, 64, 256, 4096, 65536)
PER_NODE = 8

# Published, in bytes a second for one GPU in one direction.
HBM, PEER, HOST_LINK, NETWORK = 1600e9, 50e9, 36e9, 12.5e9
# Assumed.
CORE = 10e9
MESSAGE, LAUNCH = 2e-6, 10e-6

HALO_BYTES = 3 * 8 * (258**3 - 256**3)
NEIGHBOURS = 26
SUM_BYTES, TRANSPOSE_BYTES = 64 << 20, 1 << 30

# The library's.
CHUNK, LEAST_PIECE, ALIGNMENT = 4 << 20, 64 << 10, 256
DIRECT_UP_TO_RANKS = 8

SCANS = ("scan", "exscan")
SCATTERED = ("reduce_scatter_block", "reduce_scatter")
MOVES = ("gather", "scatter", "allgather", "alltoall")


class Call(NamedTuple):
    """A blocking collective. Its blocks are equal, even where they need not be."""

    kind: str
    ranks: int
    block: int  # bytes of a rank's vector, or of each block if there is one for each rank
    element: int = 8  # 2 stands for a 16-bit float
    in_rank_order: bool = False
    chunk: int = CHUNK

    @property
    def blocks(self) -> int:
        return self.ranks if self.kind in SCATTERED + MOVES else 1


class Work(NamedTuple):
    """What the busiest rank does: messages and bytes one way, and bytes that it copies or adds."""

    messages: int
    moved: float
    touched: float = 0
    waits: int = 0  # for a GPU, if the data is on one

    def plus(self, other: Work, times: int = 1) -> Work:
        return Work(
            self.messages + times * other.messages,
            self.moved + times * other.moved,
            self.touched + times * other.touched,
            self.waits + times * other.waits,
        )


NOTHING = Work(0, 0)


def parts(whole: int, most: int) -> list[tuple[int, int]]:
    """The sizes that cutting gives, each with how often it comes."""
    return [(size, n) for size, n in ((most, whole // most), (whole % most, 1)) if size and n]


@lru_cache(maxsize=None)
def halving_steps(ranks: int) -> tuple[int, ...]:
    """How many slices a rank hands on in each step, until it is left with its own."""
    return (ranks // 2, *halving_steps(ranks - ranks // 2)) if ranks > 1 else ()


@lru_cache(maxsize=None)
def bruck_slices(ranks: int) -> int:
    """A slice travels once for each bit that is set in its distance."""
    return sum(bin(distance).count("1") for distance in range(ranks))


def way(call: Call) -> str:
    if call.ranks <= DIRECT_UP_TO_RANKS:
        return "direct"
    return "bruck" if call.in_rank_order or call.kind in SCANS else "halving"


def cut(call: Call, *, widened: bool = False, may_group: bool = True) -> tuple[int, int]:
    """The bytes of each block in a chunk, and the number of groups of ranks that take turns."""

    def aligned(share: int) -> int:
        unit = ALIGNMENT if share >= ALIGNMENT else call.element
        return max(share // unit, 1) * unit

    width = aligned(call.chunk // (1 + widened) // call.blocks)
    room = call.chunk // (2 if call.element == 2 and call.kind not in MOVES else 1)
    least = min(aligned(min(LEAST_PIECE, room // 2)), call.block)
    groups = -(-call.blocks // max(room // least, 2))
    return (least, groups) if may_group and width < least and groups > 1 else (width, 1)


def is_cut(call: Call, route: str) -> bool:
    large = call.block * call.blocks > call.chunk
    return route != "direct" and large and call.kind != "reduce_scatter"


def exchange_round(call: Call, width: int) -> Work:
    """With slices of `width` bytes. Those that wrap round a wire's end take a second message."""
    ranks, steps = call.ranks, halving_steps(call.ranks)
    others = (ranks - 1) * width
    if way(call) == "direct":
        work = Work(ranks - 1, others, others, 1)
        back = Work(ranks - 1, others)
    elif way(call) == "bruck":
        moved = bruck_slices(ranks) * width
        back = Work(len(steps), moved, 2 * moved + 2 * ranks * width, len(steps) + 1)
        work = back.plus(Work(0, 0, others))
    elif call.element == 2:
        work = Work(len(steps), 2 * others, 2 * others + 2 * ranks * width, len(steps) + 1)
    else:
        gathers = call.kind in SCATTERED
        work = Work(len(steps), others, others + gathers * ranks * width, len(steps) + gathers)
    if call.kind in SCANS:
        return work.plus(back)
    if call.kind in SCATTERED:
        return work.plus(Work(way(call) == "halving", 0))
    wraps = sum(slices > 1 for slices in steps) if call.kind == "allreduce" else 0
    return work.plus(Work(len(steps) + wraps, others))


def exchange_group(call: Call, width: int, groups: int) -> Work:
    """Once the pieces are fewer than the ranks that hold them, each is handed on whole."""
    steps, wide = halving_steps(call.ranks), 2 if call.element == 2 else 1
    moved = wide * width * sum(-(-slices // groups) for slices in steps)
    widening = (wide - 1) * 2 * width * -(-call.ranks // groups)
    return Work(len(steps) + 1, moved, moved + widening, len(steps) + wide - 1)


def exchange(call: Call, route: str, *, any_on_gpu: bool) -> tuple[int, Work]:
    """The number of chunks, which is 0 if the call stays whole, and the work of them all."""
    halves = way(call) == "halving"
    in_chunks = is_cut(call, route)
    width, groups = cut(call, may_group=halves) if in_chunks else (call.block, 1)
    if any_on_gpu and not in_chunks:
        room = 8 * call.chunk
    else:
        room = call.chunk * (2 if any_on_gpu or way(call) != "direct" else 1)
    if halves and call.element == 2:
        room //= 4
    elif way(call) == "bruck" or (halves and call.kind in SCATTERED):
        room //= 2
    most = max(room // call.ranks // call.element, 1) * call.element
    total = NOTHING
    for stretch, chunks in parts(call.block, width):
        if groups > 1:
            total = total.plus(exchange_group(call, stretch, groups), chunks * groups)
            continue
        share = stretch
        if call.kind not in SCATTERED:
            share = -(-stretch // call.element // call.ranks) * call.element
        for slice_bytes, rounds in parts(share, most):
            total = total.plus(exchange_round(call, slice_bytes), chunks * rounds)
    return in_chunks * -(-call.block // width) * groups, total


def mpi(call: Call, route: str) -> tuple[int, Work]:
    """The same for MPI's own reduction, taken to have the best algorithm for large vectors."""
    widened = call.element == 2
    in_chunks = is_cut(call, "staged" if widened else route)
    width, groups = cut(call, widened=widened) if in_chunks else (call.block, 1)
    calls = -(-call.block // width) * groups
    steps, size = len(halving_steps(call.ranks)), call.block * call.blocks
    others = (1 + widened) * size * (call.ranks - 1) / call.ranks
    if call.kind in SCANS:
        work = Work(steps * calls, (1 + widened) * size * steps, (1 + widened) * size * steps)
    elif call.kind in SCATTERED and groups == 1:
        work = Work(steps * calls, others, others)
    else:
        work = Work(2 * steps * calls, 2 * others, others)
    return in_chunks * calls, work.plus(Work(0, 0, widened * 2 * size, calls))


def move(call: Call) -> tuple[int, Work]:
    """The same for a packed call that only moves blocks; of a gather or a scatter, at root 0."""
    width, groups = cut(call)
    stretches = -(-call.block // width)
    sizes = [len(range(first, call.ranks, groups)) for first in range(groups)]
    if call.kind == "alltoall":
        messages = call.ranks - 1
    elif call.kind == "allgather":
        # At most: a step has no message where none of its ranks is in the group.
        steps = halving_steps(call.ranks)
        messages = sum(min(slices, groups) + (slices > 1) * groups for slices in steps)
    else:
        # The root has a place after the last of a group that it is not in, and so a smaller half.
        others = sum((size + 1).bit_length() - 1 for size in sizes[1:])
        messages = len(halving_steps(sizes[0])) + others
    return stretches * groups, Work(stretches * messages, (call.ranks - 1) * call.block)


def seconds(call: Call, chunks: int, work: Work, memory: str) -> float:
    """`memory` is "gpu" if the work is done there, "staged" if on the host for a GPU, or "host"."""
    total = work.messages * MESSAGE + (memory != "host") * chunks * LAUNCH
    if memory == "gpu":
        link = PEER if call.ranks <= PER_NODE else NETWORK
        return total + work.waits * LAUNCH + work.moved / link + work.touched / HBM
    if memory == "staged":
        # Copies overlap MPI's work, but for the first and the last.
        total += 2 * (LAUNCH + min(call.block * call.blocks, call.chunk) / HOST_LINK)
    return total + (work.moved + work.touched) / CORE


def halo(route: str, gpus: int) -> float:
    within = CORE if route == "staged" else PEER
    # A node is a cube of 2 x 2 x 2 GPUs, so half of each one's faces leave it.
    leaving = 0 if gpus <= PER_NODE else HALO_BYTES / 2
    seconds = NEIGHBOURS * MESSAGE + max((HALO_BYTES - leaving) / within, leaving / NETWORK)
    if route != "direct":
        seconds += 2 * (LAUNCH + 2 * HALO_BYTES / HBM)
    if route == "staged":
        seconds += 2 * (LAUNCH + HALO_BYTES / HOST_LINK)
    return seconds


def allreduce(protocol: str, route: str, gpus: int) -> float | None:
    call = Call("allreduce", gpus, SUM_BYTES, in_rank_order=protocol == "reproducible")
    memory = "staged" if route == "staged" else "gpu"
    if protocol == "mpi":
        return seconds(call, *mpi(call, route), memory)
    if protocol in ("exchange", "reproducible"):
        return seconds(call, *exchange(call, route, any_on_gpu=True), memory)
    within = 2 * SUM_BYTES * (PER_NODE - 1) / PER_NODE / PEER
    if protocol == "heap":
        return SUM_BYTES / CHUNK * LAUNCH + within if gpus <= PER_NODE else None
    # RCCL, taken to reduce within each node first, so that only a slice for each GPU leaves it.
    nodes = gpus // PER_NODE
    tree = 2 * len(halving_steps(gpus)) * MESSAGE
    return LAUNCH + tree + within + 2 * SUM_BYTES / PER_NODE * (nodes - 1) / nodes / NETWORK


def alltoall(route: str, gpus: int) -> float:
    call = Call("alltoall", gpus, TRANSPOSE_BYTES // gpus)
    if route == "direct":
        return seconds(call, 0, Work(gpus - 1, (gpus - 1) * call.block), "gpu")
    return seconds(call, *move(call), "gpu")


def predictions() -> list[tuple[str, list[float | None]]]:
    routes = ("direct", "packed", "staged")
    sums = {
        **{f"mpi protocol, {r}": ("mpi", r) for r in routes},
        **{f"exchange protocol, {r}": ("exchange", r) for r in routes[:2]},
        "reproducible, direct": ("reproducible", "direct"),
        **{f"{p} protocol": (p, "direct") for p in ("heap", "rccl")},
    }
    return [
        *((f"Halo step, {r}", [halo(r, n) for n in GPUS]) for r in routes),
        *((f"Allreduce, {name}", [allreduce(*how, n) for n in GPUS]) for name, how in sums.items()),
        *((f"All-to-all, {r}", [alltoall(r, n) for n in GPUS]) for r in routes[:2]),
    ]
