# 3D diffusion on a periodic grid, with the halo exchange hidden behind the interior.
#
#     mpiexec -n 4 julia diffusion3d.jl

import Gangway as MPI
using AMDGPU

const ALPHA = 0.15 # diffusivity * dt / dx^2, which is stable up to 1/6

"A warm spot on a periodic grid, at coordinates from 0 to 1."
initial_temperature(x, y, z) = exp(sinpi(2x) + 2cospi(2y) + 3sinpi(2z) - 6)

"The global indices, along each axis, of the cells that this rank owns."
function own_cells(grid, cells)
    dims, _, coords = MPI.Cart_get(grid)
    return map((n, part, parts) -> (n * part ÷ parts + 1):(n * (part + 1) ÷ parts),
        cells, coords, dims)
end

"The cells inside the halo, as the six faces that the neighbours need and the interior."
function faces_and_interior(T)
    x, y, z = size(T) .- 1
    faces = [(2:x, 2:y, 2:2), (2:x, 2:y, z:z), (2:x, 2:2, 3:(z - 1)), (2:x, y:y, 3:(z - 1)),
        (2:2, 3:(y - 1), 3:(z - 1)), (x:x, 3:(y - 1), 3:(z - 1))]
    return faces, (3:(x - 1), 3:(y - 1), 3:(z - 1))
end

function diffuse!(next, T, (is, js, ks))
    at(di, dj, dk) = view(T, is .+ di, js .+ dj, ks .+ dk)
    view(next, is, js, ks) .= (1 - 6ALPHA) .* at(0, 0, 0) .+ ALPHA .* (
        at(-1, 0, 0) .+ at(1, 0, 0) .+ at(0, -1, 0) .+ at(0, 1, 0) .+ at(0, 0, -1) .+ at(0, 0, 1))
end

"Return this rank's part of the field after `steps`, and its global indices."
function simulate(comm, cells, steps)
    dims = MPI.Dims_create(MPI.Comm_size(comm), (0, 0, 0))
    grid = MPI.Cart_create(comm, dims; periodic = (true, true, true))
    own = own_cells(grid, cells)
    xs, ys, zs = map((range, n) -> range ./ n, own, cells)
    inside = map(range -> 2:(length(range) + 1), own)

    T = AMDGPU.zeros(Float64, (length.(own) .+ 2)...)
    view(T, inside...) .= ROCArray([initial_temperature(x, y, z) for x in xs, y in ys, z in zs])
    next = copy(T)
    faces, interior = faces_and_interior(T)

    halos = MPI.Halo_init(T, grid; width = 1)
    MPI.Run(halos)
    for _ in 1:steps
        MPI.Rebind!(halos, T => next)
        foreach(face -> diffuse!(next, T, face), faces)
        MPI.Start(halos)            # follows the faces on the stream; the host goes on
        diffuse!(next, T, interior) # runs while the faces travel
        MPI.Wait(halos)
        T, next = next, T
    end
    return view(T, inside...), own
end

function main(cells = (64, 48, 32), steps = 20)
    MPI.select_device()
    MPI.Init()
    world = MPI.COMM_WORLD
    T, _ = simulate(world, cells, steps)
    peak, heat = MPI.Allreduce(maximum(T), max, world), MPI.Allreduce(sum(T), +, world)
    MPI.Comm_rank(world) == 0 && println("after $steps steps: peak $peak, total heat $heat")
end

abspath(PROGRAM_FILE) == (@__FILE__) && main()
