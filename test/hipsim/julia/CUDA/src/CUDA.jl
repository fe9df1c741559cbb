"""
A small stand-in for CUDA.jl, over the simulated device.

Its types have the real ones' fields, and its arrays behave alike where that matters to
communication: they live in pool memory, share counted storage, and belong to the stream that used
them last. They can only be filled, copied, viewed and given to kernels.
"""
module CUDA

using Libdl: Libdl

export CuArray, CuContext, CuDevice, CuPtr, CuStream
export context, device, device!, deviceid, stream, stream!, synchronize, @cuda

const RELEASE = pkgversion(@__MODULE__)

include("../../AMDGPU/src/gpuarrays.jl")
using .GPUArrays: AbstractGPUArray, DataRef, unsafe_free!

include("driver.jl")
include("events.jl")
include("memory.jl")
include("array.jl")
include("kernels.jl")

end
