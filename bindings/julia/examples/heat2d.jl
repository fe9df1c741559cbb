# 2D heat diffusion on a periodic grid, shared among any number of ranks with a GPU each.
#
#     mpiexec -n 4 julia heat2d.jl OUTPUT_PREFIX
#
# Writes OUTPUT_PREFIX.f64: nx and ny as Int64, then the Float64 field in column-major order.

import Gangway as MPI
using AMDGPU

const NX, NY = 192, 128
const STEPS = 40
const ALPHA = 0.2 # diffusivity * dt / dx^2, which is stable up to 0.25

"A hot spiral of three arms, cooler towards its tips."
function initial_temperature(i, j)
    x, y = (2i - NX) / NY, (2j - NY) / NY
    r, angle = hypot(x / 1.4, y), atan(y, x)
    return r < 0.12 || (r < 0.9 && sin(3angle - 14r) > 0.3) ? 1 - 0.6r : 0.0
end

"The global indices, along each axis, of the cells that `rank` owns."
function block(grid, rank)
    dims, _, _ = MPI.Cart_get(grid)
    share(n, part, parts) = (n * part ÷ parts + 1):(n * (part + 1) ÷ parts)
    return share.((NX, NY), Tuple(MPI.Cart_coords(grid, rank)), Tuple(dims))
end

"The cells of `T` inside its halo, moved by `di` and `dj`."
inner(T, di = 0, dj = 0) = view(T, (2:(size(T, 1) - 1)) .+ di, (2:(size(T, 2) - 1)) .+ dj)

"Fill the halo of `T` from its neighbours. Rows are strided and columns contiguous; both just work."
function exchange_halos!(T, grid)
    return map(1:2) do axis
        before, after = MPI.Cart_shift(grid, axis - 1, 1)
        n = size(T, axis)
        edge(index) = axis == 1 ? view(T, index, :) : view(T, :, index)
        MPI.Sendrecv!(edge(n - 1), edge(1), grid; dest = after, source = before)
        MPI.Sendrecv!(edge(2), edge(n), grid; dest = before, source = after)
        MPI.last_routes().send
    end
end

function diffuse!(next, T)
    inner(next) .= (1 - 4ALPHA) .* inner(T) .+
                   ALPHA .* (inner(T, -1, 0) .+ inner(T, 1, 0) .+ inner(T, 0, -1) .+ inner(T, 0, 1))
    return next
end

"Receive each rank's cells straight into their place in the whole field, and write that."
function save(path, T, grid)
    request = MPI.Isend(inner(T), grid; dest = 0, tag = 1)
    if MPI.Comm_rank(grid) == 0
        field = zeros(NX, NY)
        for rank in 0:(MPI.Comm_size(grid) - 1)
            MPI.Recv!(view(field, block(grid, rank)...), grid; source = rank, tag = 1)
        end
        open(io -> write(io, Int64(NX), Int64(NY), field), path, "w")
    end
    MPI.Wait(request)
end

function transport()
    name = MPI.query("mpi.transport")
    return name == "ucx" ? "ucx ($(MPI.query("ucx.devices")))" : name
end

function main(prefix)
    MPI.select_device()
    MPI.Init()
    dims = MPI.Dims_create(MPI.Comm_size(MPI.COMM_WORLD), (0, 0))
    grid = MPI.Cart_create(MPI.COMM_WORLD, dims; periodic = (true, true))

    with_halo(cells) = (first(cells) - 1):(last(cells) + 1)
    is, js = with_halo.(block(grid, MPI.Comm_rank(grid)))
    T = ROCArray([initial_temperature(i, j) for i in is, j in js])
    next = copy(T)

    # No synchronize: each transfer runs after the work already queued on its arrays.
    rows, columns = :none, :none
    for _ in 1:STEPS
        rows, columns = exchange_halos!(T, grid)
        T, next = diffuse!(next, T), T
    end
    peak = MPI.Allreduce!(maximum(inner(T); dims = (1, 2)), max, grid)
    reduction = MPI.last_routes().send

    save(prefix * ".f64", T, grid)
    MPI.Comm_rank(grid) == 0 && print("""
        device: $(MPI.query("device.name"))
        MPI: $(MPI.query("mpi.library")), $(dims[1]) x $(dims[2]) ranks
        transport: $(transport())
        route of the row halo (a strided view of a ROCArray): $rows
        route of the column halo (a contiguous one): $columns
        reason: $(MPI.query("route.p2p.pool"))
        route of the allreduce: $reduction
        peak: $(only(Array(peak))) after $STEPS steps
        """)
end

length(ARGS) == 1 || error("usage: julia heat2d.jl OUTPUT_PREFIX")
main(ARGS[1])
