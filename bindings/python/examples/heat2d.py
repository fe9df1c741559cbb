"""Heat diffusion on a periodic grid, with the halo exchange hidden behind the interior.

mpiexec -n 4 python bindings/python/examples/heat2d.py           # NumPy
mpiexec -n 4 python bindings/python/examples/heat2d.py --torch   # on the GPU, if there is one
"""

from __future__ import annotations

import argparse
import math
from typing import Any

import numpy as np

import gangway

CELLS, STEPS, RATE = 96, 50, 0.2


def diffuse(new: Any, old: Any, top: int, bottom: int, left: int, right: int) -> None:
    def shifted(down: int, across: int) -> Any:
        return old[top + down : bottom + down, left + across : right + across]

    around = shifted(-1, 0) + shifted(1, 0) + shifted(0, -1) + shifted(0, 1)
    new[top:bottom, left:right] = (1 - 4 * RATE) * shifted(0, 0) + RATE * around


def main() -> None:
    parser = argparse.ArgumentParser(description="Heat diffusion on a periodic grid.")
    parser.add_argument("--torch", action="store_true", help="compute with PyTorch")
    place: Any = np.array
    if parser.parse_args().torch:
        import torch

        device = f"cuda:{gangway.select_device()}" if torch.cuda.is_available() else "cpu"
        place = lambda values: torch.tensor(values, device=device)  # noqa: E731
    from gangway import MPI

    grid = MPI.COMM_WORLD.Create_cart(MPI.Compute_dims(MPI.COMM_WORLD.size, 2), periods=True)
    y, x = (
        np.arange(CELLS * at // parts - 1, CELLS * (at + 1) // parts + 1) * 2 * math.pi / CELLS
        for at, parts in zip(grid.coords, grid.dims)
    )
    wave = np.outer(np.cos(y), np.cos(x))
    old, new = place(wave), place(wave)
    rows, columns = len(y) - 1, len(x) - 1

    halo = grid.Halo_init(new)
    for _ in range(STEPS):
        for row in (1, rows - 1):
            diffuse(new, old, row, row + 1, 1, columns)
        for column in (1, columns - 1):
            diffuse(new, old, 1, rows, column, column + 1)
        halo.Start()
        diffuse(new, old, 2, rows - 1, 2, columns - 1)
        halo.Wait()
        halo.Rebind((new, old))
        old, new = new, old

    # This wave keeps its shape, and shrinks by a known factor in each step.
    exact = place(wave * (1 - 4 * RATE * (1 - math.cos(2 * math.pi / CELLS))) ** STEPS)
    error = np.array(float(abs(old - exact)[1:-1, 1:-1].max()))
    grid.Allreduce(MPI.IN_PLACE, error, MPI.MAX)
    if grid.rank == 0:
        print(f"largest error after {STEPS} steps: {error:.1e}")


if __name__ == "__main__":
    main()
