# Every rank of a job would otherwise compile these for itself. Nothing can run here, because the
# library may not exist yet.

precompile(Init, ())
precompile(Finalize, ())
precompile(ExitHook(true, true), (Cint,))
precompile(select_device, ())
precompile(query, (String,))
precompile(last_routes, ())
precompile(fail, (Int32,))
precompile(Wait, (Request,))
precompile(Waitall, (Vector{Request},))
precompile(enqueue_blocks, ())

for f in (Start, Run, Enqueue, Test, wait, free)
    precompile(f, (Request,))
end

for f in (Comm_rank, Comm_size, Comm_dup, Barrier, free)
    precompile(f, (Comm,))
end

for T in (Float64, Int)
    peers = @NamedTuple{dest::Int, source::Int}
    precompile(Core.kwcall, (peers, typeof(Sendrecv!), Vector{T}, Vector{T}, Comm))
end

for T in (Float64, Int), op in (+, max)
    precompile(Allreduce, (T, typeof(op), Comm))
    precompile(Allreduce!, (Vector{T}, typeof(op), Comm))
    precompile(Allreduce!, (Vector{T}, Vector{T}, typeof(op), Comm))
end
