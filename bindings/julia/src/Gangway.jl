"""
Pass GPU arrays, and any strided view of them, to MPI, under the names of MPI.jl.

```julia
import Gangway as MPI
MPI.Init()
MPI.Allreduce!(view(A, 2:63, 1:2:63), +, MPI.COMM_WORLD)
```

Every call that moves data takes `stream=`, and runs after the work already on that stream. The
default is the stream on which the arrays were last used. A call such as `Allreduce!` is also there
as `Iallreduce!`, `Allreduce_init` and `Allreduce_enqueue!`.
"""
module Gangway

using Libdl: Libdl
using LinearAlgebra: Adjoint, Transpose
using Serialization: Serialization

include("abi.jl")
include("library.jl")
include("preferences.jl")
include("environment.jl")
include("devices.jl")
include("tasks.jl")
include("kernels.jl")
include("garbage.jl")
include("comm.jl")
include("refusals.jl")
include("topology.jl")

include("elements.jl")
include("layout.jl")
include("arrays.jl")
include("buffers.jl")
include("owners.jl")
include("modes.jl")
include("transfer.jl")

include("status.jl")
include("requests.jl")
include("loans.jl")
include("persistent.jl")

include("pointtopoint.jl")
include("probes.jl")
include("collectives.jl")
include("neighbours.jl")
include("operators.jl")
include("callbacks.jl")
include("reductions.jl")
include("lists.jl")
include("plans.jl")
include("halos.jl")
include("boxes.jl")
include("heap.jl")
include("onesided.jl")
include("objects.jl")
include("mixed.jl")
include("plain.jl")
include("legacy.jl")
include("absent.jl")

include("public.jl")
include("precompile.jl")

end
