using AMDGPU.Device: HostCallHolder, finish!, hostcall!

printing(A, value) = (@rocprintln("# a kernel prints"); fill!(A, value))

"A new array, which a kernel fills once it has printed."
function behind_print(stream = AMDGPU.stream())
    A = settled([0, 0])
    on(stream, printing, A, rank + 1)
    return A
end

const THEIRS = [peer + 1, peer + 1]

test("a call in any mode lets a kernel print") do
    for mode in ALL_MODES, stream in (AMDGPU.stream(), side)
        got = [0, 0]
        swap!(mode, behind_print(stream), got)
        @check got == THEIRS
    end
    for stream in (side, Ptr{Cvoid}(side.stream), MPI.STREAM_ALL), mode in (:blocking, :nonblocking)
        got = [0, 0]
        swap!(mode, behind_print(side), got; stream)
        @check got == THEIRS
    end
end

test("so do all the waits, with their statuses") do
    for complete in (MPI.Waitall, MPI.Waitany, MPI.Waitsome, MPI.Wait)
        got = [0, 0]
        request = MPI.Isendrecv!(behind_print(), got, world; dest = peer, source = peer, sendtag = 5)
        answer = complete(complete === MPI.Wait ? request : [request], MPI.Status)
        answer isa Tuple && @check only(answer[1]) == 1
        status = answer isa Tuple ? answer[2] : answer
        @check got == THEIRS && (status isa Vector ? only(status) : status).tag == 5
    end
end

test("so does a call that blocks while an earlier one is behind the kernel") do
    for block in (() -> MPI.Barrier(world), () -> MPI.Probe(world), () -> MPI.Comm_dup(world),
                  () -> MPI.Exchange_init([(peer, [1], [0])], world), MPI.synchronize, () -> nothing)
        request = MPI.Isend(behind_print(), world; dest = peer)
        block()
        @check MPI.Recv!([0, 0], world; source = peer) == THEIRS
        MPI.Wait(request)
    end
end

test("so do one-sided calls, and an enqueued call that has to block") do
    table = MPI.Heap_allocate(heap, Int, 2)
    MPI.Put!(behind_print(), table, heap; rank = peer)
    MPI.Heap_barrier(heap)
    behind_print()
    @check MPI.Get!([0, 0], table, heap; rank) == THEIRS
    A = behind_print()
    MPI.Allreduce_enqueue!(A, (a, b) -> a + b, world)
    @check Array(A) == [3, 3]
end

test("so does a call whose stream only shares a queue with the kernel's") do
    A, got = settled([rank + 1, 0, rank + 1]), [0, 0]
    sharer = first(s for s in (new_stream() for _ in 1:8) if queue(s) == queue(AMDGPU.stream()))
    behind_print(sharer)
    swap!(:blocking, view(A, 1:2:3), got)
    @check got == THEIRS
end

test("while kernels may print, a named stream is still the only one waited for") do
    A, got, busy = behind_print(side), [0, 0], apart_from(AMDGPU.stream(), side)
    hold(busy)
    foreach(mode -> swap!(mode, A, got; stream = side), ALL_MODES)
    @check got == THEIRS && pending(busy) > 0
    unhold(busy)
end

test("a hostcall of the program's own is served too") do
    AMDGPU.synchronize(; stop_hostcalls = true)
    calls = Ref(0)
    holder = HostCallHolder(() -> calls[] += 1)
    for mode in ALL_MODES
        A, got = settled([0, 0]), [0, 0]
        on(AMDGPU.stream(), A -> (hostcall!(holder); fill!(A, rank + 1)), A)
        swap!(mode, A, got)
        @check got == THEIRS
    end
    finish!(holder)
    @check calls[] == length(ALL_MODES)
end

test("Finalize finishes a send that is behind a kernel that prints") do
    if rank == 0
        MPI.free(MPI.Isend(behind_print(), world; dest = 1))
    else
        @check MPI.Recv!([0, 0], world; source = 0) == THEIRS
    end
    MPI.Finalize()
end
