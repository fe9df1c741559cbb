# The halos of three square fields that are split across their fastest axis, for small.jl.

"A cell holds its place in the whole grid, which is periodic along the first axis."
function cell_value(n, field, x, y)
    place = mod(RANK * (n - 2) + x - 2, 2 * (n - 2))
    return 1 < y < n ? 3.0 * (2n * y + place) + field : -1.0
end

# Both faces in one pass, which c/halo-step finds to be the fastest way.
function pack_faces!(low, high, fields)
    i = 0
    for A in fields, y in 2:(size(A, 2) - 1)
        i += 1
        @inbounds low[i], high[i] = A[2, y], A[end - 1, y]
    end
end

function unpack_faces!(fields, low, high)
    i = 0
    for A in fields, y in 2:(size(A, 2) - 1)
        i += 1
        @inbounds A[1, y], A[end, y] = low[i], high[i]
    end
end

"Each of these makes a function that sends two vectors to the peer, which receives them crosswise."
function swap_by_ccall(out, in)
    requests = Vector{Handle}(undef, 4)
    return function ()
        GC.@preserve requests begin
            for i in 1:2
                @ccall MPI_Irecv(in[i]::Ptr{Float64}, length(in[i])::Cint, DOUBLE::Handle, PEER::Cint,
                                 i::Cint, COMM_WORLD::Handle, pointer(requests, i)::Ptr{Handle})::Cint
            end
            for i in 1:2
                @ccall MPI_Isend(out[i]::Ptr{Float64}, length(out[i])::Cint, DOUBLE::Handle, PEER::Cint,
                                 (3 - i)::Cint, COMM_WORLD::Handle,
                                 pointer(requests, 2 + i)::Ptr{Handle})::Cint
            end
            @ccall MPI_Waitall(4::Cint, requests::Ptr{Handle}, STATUS_IGNORE::Ptr{Cvoid})::Cint
        end
    end
end

swap_by(Package::Module) = @eval function (out, in)
    requests = $Package.MultiRequest(4)
    return function ()
        for i in 1:2
            $Package.Irecv!(in[i], $Package.COMM_WORLD, requests[i]; source = PEER, tag = i)
        end
        for i in 1:2
            $Package.Isend(out[i], $Package.COMM_WORLD, requests[2 + i]; dest = PEER, tag = 3 - i)
        end
        $Package.Waitall(requests)
    end
end

function check_step(step, fields)
    n = size(fields[1], 1)
    foreach(A -> A[[1, n], :] .= -1, fields)
    step()
    all(A[x, y] == cell_value(n, i, x, y) for (i, A) in enumerate(fields), x in 1:n, y in 1:n) ||
        error("the halos are wrong")
end

function measure_halo_step(row, n::Int, make_swap)
    fields = ntuple(i -> [cell_value(n, i, x, y) for x in 1:n, y in 1:n], 3)
    plan = Gangway.Halo_init(fields, Gangway.Cart_create(WORLD, (2, 1); periodic = (true, false)))
    out, in = (ntuple(_ -> zeros(3 * (n - 2)), 2) for _ in 1:2)
    swap = make_swap(out, in)
    by_hand() = (pack_faces!(out..., fields); swap(); unpack_faces!(fields, in...))
    by_plan() = Gangway.Run(plan)
    foreach(step -> check_step(step, fields), (by_plan, by_hand))
    last = fields[3]
    checked(step) = () -> (last[1, 2] = -1; step(); RECV[1] = last[1, 2]; nothing)
    sides = Pair{String,Any}["gangway" => checked(by_plan), "baseline" => checked(by_hand)]
    measure(row, cell_value(n, 3, 1, 2), sides; calls = 30_000 ÷ n)
end
