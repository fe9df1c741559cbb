# Calls from four threads at once, on one rank that sends to itself.

include("support.jl")
import Gangway as MPI

const world, _... = start(threadlevel = :multiple)
const on_gpu = skip_reason(:ROCArray) === nothing
const GPUArray = on_gpu ? ROCArray : Array

for mode in MODES
    test("$mode: a thread that waits for a reply lets another collect, and then send it") do
        A, waiting = GPUArray([0]), Threads.Atomic{Bool}(false)
        Threads.@threads :static for thread in 1:Threads.nthreads()
            if thread == 1
                request = launch(mode, :Recv!, A, world)
                waiting[] = true
                mode === :enqueued ? MPI.synchronize() : MPI.Wait(request)
            elseif thread == 2
                timedwait(() -> waiting[], 30; pollint = 0.01)
                Libc.systemsleep(0.1)
                GC.gc(false)
                MPI.Send(7, world; dest = 0)
            end
        end
        @check Array(A) == [7]
    end
end

test_device("a step of a plan on GPU arrays allocates nothing") do
    plan = MPI.Halo_init(ROCArray(zeros(Int, 8)), MPI.Cart_create(world, (1,); periodic = (true,)))
    @check allocated(() -> MPI.Run(plan)) == 0
    @check allocated(() -> (MPI.Enqueue(plan); MPI.synchronize())) == 0
end

const LENGTH = 512

"Transfer between two new arrays in the mode numbered `turn`. Drop everything, unless `checked`."
function transfer_new(ArrayType, turn, tag, checked)
    arguments = (ArrayType(fill(turn, LENGTH)), 0, tag, ArrayType(zeros(Int, LENGTH)), 0, tag, world)
    request = MPI.Request()
    turn % 3 == 0 && MPI.Isendrecv!(arguments..., request)
    turn % 3 == 1 && MPI.Start(MPI.Sendrecv_init(arguments..., request))
    turn % 3 == 2 && MPI.Sendrecv_enqueue!(arguments..., request)
    checked || return true
    wait(request)
    return Array(arguments[4]) == fill(turn, LENGTH)
end

"Make `count` transfers on each thread, and return the bytes that the process then holds."
function churn(count)
    right = Threads.Atomic{Bool}(true)
    Threads.@threads :static for thread in 1:4
        for turn in 1:count
            transfer_new(turn % 20 == 0 ? GPUArray : Array, turn, thread, turn % 40 == 0) || (right[] = false)
            turn % 500 == 0 && GC.gc(false)
        end
    end
    @check right[]
    for _ in 1:2
        MPI.synchronize(on_gpu ? MPI.STREAM_ALL : nothing)
        MPI.progress()
        GC.gc()
    end
    # How much idle memory the allocators keep depends on how far the threads once ran ahead.
    MPI.trim_scratch()
    ccall(:malloc_trim, Cint, (Csize_t,), 0)
    resident = parse(Int, split(read("/proc/self/statm", String))[2]) * ccall(:getpagesize, Cint, ())
    return (; resident, heap = Base.gc_live_bytes(), device = on_gpu && NEEDS_SIM === nothing ? counter("live_bytes.pool") : 0)
end

# The arrays add up to 800 MB, so keeping even a few in a hundred would show.
test("100,000 transfers of dropped arrays, with collections on 4 threads, leave memory flat") do
    early, late = churn(5_000), churn(20_000)
    @check late.heap - early.heap < 2^21
    @check late.resident - early.resident < 2^25
    @check late.device == early.device
    @check (@atomic MPI.OWNERS.count) == 0
end

finish()
