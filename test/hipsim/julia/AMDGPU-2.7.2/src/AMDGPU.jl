Base.include(Base.__toplevel__, "../../AMDGPU/src/AMDGPU.jl")
