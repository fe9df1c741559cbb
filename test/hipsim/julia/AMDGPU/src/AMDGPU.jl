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

const libhip = "libamdhip64"

include("hip.jl")
include("gpuarrays.jl")

module Runtime
include("buffers.jl")
end

using .GPUArrays: AbstractGPUArray, DataRef, unsafe_free!, @allowscalar
using .HIP: HIPDevice, HIPStream, devices
using .Runtime: Mem

include("state.jl")
include("array.jl")
include("operations.jl")
include("precompile.jl")

end
