# The 3D example, on any number of ranks.

include("support.jl")

const world, _... = start()
const skip = skip_reason(:ROCArray)
skip === nothing && include("../examples/diffusion3d.jl")

const cells, steps = (11, 8, 6), 4

test("diffusion3d.jl gives the field of its one-rank run, and of a plain stencil"; skip) do
    part, own = simulate(world, cells, steps)
    whole = Array(first(simulate(MPI.COMM_SELF, cells, steps)))
    @check Array(part) == whole[own...]

    T = [initial_temperature((Tuple(index) ./ cells)...) for index in CartesianIndices(cells)]
    for _ in 1:steps
        T += ALPHA * sum(circshift(T, step .* ((1, 2, 3) .== axis)) - T for axis in 1:3 for step in (-1, 1))
    end
    @check whole ≈ T
end

finish()
