# AMDGPU.jl is loaded on a node that has ROCm but no GPU.

include("support.jl")

Gangway.Init()

test("host arrays need no GPU") do
    @check AMDGPU.functional() && !Gangway.has_gpu()
    sums = [0]
    Gangway.Allreduce_enqueue!([3], sums, +, Gangway.COMM_SELF)
    Gangway.synchronize()
    @check sums == [3]
end

finish()
