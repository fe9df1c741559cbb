precompile(functional, ())
precompile(synchronize, ())
precompile(device_id!, (Int,))

for T in (Float64, Int), N in 1:2
    R = ROCArray{T,N,Mem.HIPBuffer}
    precompile(ROCArray, (Array{T,N},))
    precompile(Array, (R,))
    precompile(fill!, (R, T))
    precompile(unsafe_free!, (R,))
end

# What a stencil on a matrix needs.
let M = Matrix{Float64}, R = ROCArray{Float64,2,Mem.HIPBuffer}
    Block = SubArray{Float64,2,R,NTuple{2,UnitRange{Int}},false}
    precompile(evaluate, (Any,))
    precompile(copy, (R,))
    precompile(Array, (Block,))
    precompile(assign!, (Block, M))
    precompile(pool_free, (Managed{Mem.HIPBuffer},))
    for f in (+, -, *), arguments in ((M, M), (Float64, M))
        precompile(broadcast, (typeof(f), arguments...))
    end
    mapreduce(identity, max, Base.zeros(2, 2); dims = (1, 2))
end
