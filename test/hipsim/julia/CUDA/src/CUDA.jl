"""
A small stand-in for CUDA.jl, over the simulated device.

Its types have the real ones' fields, and its arrays behave alike where that matters to
communication: they live in pool memory, share counted storage, and belong to the stream that used
them last. They can only be filled, copied and viewed.
"""
module CUDA

using Libdl: Libdl

export CuArray, CuContext, CuDevice, CuPtr, CuStream
export context, device, device!, deviceid, stream, stream!, synchronize

include("../../AMDGPU/src/gpuarrays.jl")
using .GPUArrays: AbstractGPUArray, DataRef, unsafe_free!

include("driver.jl")
include("memory.jl")
include("array.jl")

end
