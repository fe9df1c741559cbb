"""A model of a halo step and an allreduce on many GPUs. docs/performance.md has its premises."""

from __future__ import annotations

from math import log2

GPUS = (8, 64, 256, 4096, 65536)
PER_NODE = 8

# Published, in bytes a second for one GPU in one direction.
HBM, PEER, HOST_LINK, NETWORK = 1600e9, 50e9, 36e9, 12.5e9
# Assumed.
CORE = 10e9
MESSAGE, LAUNCH = 2e-6, 10e-6

HALO_BYTES = 3 * 8 * (258**3 - 256**3)
NEIGHBOURS = 26
SUM_BYTES, CHUNK = 64 << 20, 4 << 20
CHUNKS = SUM_BYTES // CHUNK
EXCHANGE_ROUNDS = CHUNKS // 8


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


def allreduce(way: str, gpus: int) -> float | None:
    """Each GPU sends its vector twice, less its own slice: to reduce it, and to hand it round."""
    moved = 2 * SUM_BYTES * (gpus - 1) / gpus
    wire = moved / (PEER if gpus <= PER_NODE else NETWORK)
    tree = 2 * log2(gpus) * MESSAGE
    fold = LAUNCH + SUM_BYTES / HBM
    if way == "direct":
        return tree + wire + fold
    if way == "packed":
        return CHUNKS * (tree + LAUNCH) + wire + fold
    if way == "staged":
        # Copies overlap MPI's work, but for the first and the last.
        copies = 2 * (LAUNCH + CHUNK / HOST_LINK)
        return CHUNKS * tree + max(wire, moved / CORE) + moved / 2 / CORE + copies
    if way == "exchange":
        return EXCHANGE_ROUNDS * (2 * (gpus - 1) * MESSAGE + LAUNCH) + wire + fold
    if way == "heap":
        return CHUNKS * LAUNCH + wire if gpus <= PER_NODE else None
    # RCCL, taken to reduce within each node first, so that only a slice for each GPU leaves it.
    nodes = gpus // PER_NODE
    within = 2 * SUM_BYTES * (PER_NODE - 1) / PER_NODE / PEER
    return LAUNCH + tree + within + 2 * SUM_BYTES / PER_NODE * (nodes - 1) / nodes / NETWORK


def predictions() -> list[tuple[str, list[float | None]]]:
    routes = ("direct", "packed", "staged")
    return [
        *((f"Halo step, {r}", [halo(r, n) for n in GPUS]) for r in routes),
        *((f"Allreduce, mpi protocol, {r}", [allreduce(r, n) for n in GPUS]) for r in routes),
        *(
            (f"Allreduce, {p} protocol", [allreduce(p, n) for n in GPUS])
            for p in ("exchange", "heap", "rccl")
        ),
    ]
