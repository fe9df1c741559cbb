"""
A small stand-in for AMDGPU.jl, over the simulated device.

Its arrays behave as the real ones do where that matters to communication: they live in pool memory
that the host can't touch, share counted storage, and belong to the stream that used them last.

It compiles no kernels. An operation is worked out on the host, and its writes are queued on the
task's stream, where they may run late. One that reads device arrays first waits for that stream,
unless it is a plain copy between them.
"""
module AMDGPU

using LinearAlgebra: Adjoint, Transpose
using Serialization: Serialization, AbstractSerializer

export HIPDevice, HIPStream, ROCArray, ROCVector, ROCMatrix, AnyROCArray, has_rocm_gpu
export @roc, @rocprintln

const libhip = "libamdhip64"
const RELEASE = pkgversion(@__MODULE__)

include("hip.jl")
include("gpuarrays.jl")

module Runtime
const RT_LOCK = ReentrantLock()
const RT_EXITING = Ref(false)
include("buffers.jl")
end

using .GPUArrays: AbstractGPUArray, DataRef, unsafe_free!, @allowscalar
using .HIP: HIPDevice, HIPStream, devices
using .Runtime: Mem

include("state.jl")
include("array.jl")
include("operations.jl")
include("kernels.jl")
RELEASE >= v"2.8" && include("precompile.jl") # an older one serves a single test

__init__() = atexit(() -> Runtime.RT_EXITING[] = true)

end
