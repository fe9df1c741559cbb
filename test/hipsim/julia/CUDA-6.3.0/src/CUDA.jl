Base.include(Base.__toplevel__, "../../CUDA/src/CUDA.jl")
