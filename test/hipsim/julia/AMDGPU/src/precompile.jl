precompile(functional, ())
precompile(synchronize, ())
precompile(device_id!, (Int,))

for T in (Float64, Int), N in 1:3
    R = ROCArray{T,N,Mem.HIPBuffer}
    precompile(ROCArray, (Array{T,N},))
    precompile(Array, (R,))
    precompile(fill!, (R, T))
    precompile(unsafe_free!, (R,))
end

# What a stencil on two or three axes needs.
for N in 2:3
    M, R = Array{Float64,N}, ROCArray{Float64,N,Mem.HIPBuffer}
    Block = SubArray{Float64,N,R,NTuple{N,UnitRange{Int}},false}
    precompile(evaluate, (Any,))
    precompile(copy, (R,))
    precompile(Array, (Block,))
    precompile(assign!, (Block, M))
    precompile(pool_free, (Managed{Mem.HIPBuffer},))
    for f in (+, -, *), arguments in ((M, M), (Float64, M))
        precompile(broadcast, (typeof(f), arguments...))
    end
end
mapreduce(identity, max, Base.zeros(2, 2); dims = (1, 2))
