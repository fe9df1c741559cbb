# Spellings that MPI.jl has deprecated, but that current packages use. Each goes when its users do.

# ImplicitGlobalGrid.jl 0.17 calls all four. PencilArrays.jl 0.19 adds a method to Waitall!, and the
# benchmarks of PencilFFTs.jl 0.15 call Dims_create!.
Wait!(request::AbstractRequest) = Wait(request, Status)
Waitall!(requests::Requests) = Waitall(requests, Status)
Dims_create!(ranks::Integer, dims::AbstractVector) = dims .= Dims_create(ranks, dims)
Cart_create(comm, dims, periodic, reorder) = Cart_create(comm, dims; periodic, reorder)
