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
