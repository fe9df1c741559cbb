"""Sums every other element of an array over the ranks."""

import sys
from array import array
from pathlib import Path

from gangway import MPI

values = array("i", [1, 2, 3, 4])
MPI.COMM_WORLD.Allreduce(MPI.IN_PLACE, memoryview(values)[::2], MPI.SUM)
maps = Path("/proc/self/maps").read_text().splitlines()
(library,) = {line.split(maxsplit=5)[5] for line in maps if "libgangway.so" in line}
result = " ".join(map(str, values))
sys.stdout.write(f"result: {result}\npackage: {MPI.__file__}\nlibrary: {library}\n")
