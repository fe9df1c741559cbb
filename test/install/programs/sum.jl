# Sums every other element of an array over the ranks.
import Gangway as MPI

MPI.Init()
values = Int32[1, 2, 3, 4]
MPI.Allreduce!(view(values, 1:2:4), +, MPI.COMM_WORLD)
library = only(filter(contains("libgangway.so"), MPI.Libdl.dllist()))
print("result: $(join(values, ' '))\npackage: $(pathof(MPI))\nlibrary: $(realpath(library))\n")
