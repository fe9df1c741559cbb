struct Metres
    value::Float64
end

struct Count
    value::Int64
end

test("two types of one size are refused, though both travel as bytes") do
    metres, counts = [Metres(1.5)], [Count(0)]
    keep(a, _) = a
    self, reason = MPI.COMM_SELF, "needs one type"
    @check_throws reason MPI.Allreduce!(metres, counts, keep, self)
    @check_throws reason MPI.Gatherv!(metres, VBuffer(counts, [1]), self)
    @check_throws reason MPI.Alltoallw!([metres], [counts], self)
    foreach(mode -> @check_throws(reason, launch(mode, :Allgather!, metres, counts, self)), MODES)
    @check_throws reason MPI.Rebind!(MPI.Bcast_init(metres, self), metres => counts)
    heap = MPI.Heap_create(Array, 4096, self)
    @check_throws reason MPI.Put!(metres, MPI.Heap_allocate(heap, Count, 1), heap; rank = 0)
    @check counts == [Count(0)]
    @check MPI.Allreduce!([(1.5, 2)], [0.0 => 0], MPI.MAXLOC, self) == [1.5 => 2]
end

test_arrays("128-bit integers have built-in operators") do ArrayType
    for T in (Int128, UInt128)
        value(r) = T(r + 1) << 100 + typemax(UInt64)
        @check Array(MPI.Allreduce(ArrayType([value(rank)]), MPI.SUM, world)) == [sum(value, everyone)]
        @check MPI.Allreduce(value(rank) - value(1), MPI.MIN, world) == minimum(r -> value(r) - value(1), everyone)
    end
end

test("narrow and unsigned counts don't wrap round") do
    expected = repeat(everyone; inner = 100)
    for T in (Int8, UInt8, UInt64)
        @check MPI.Allgather!(fill(rank, 100), UBuffer(zeros(Int, 100ranks), T(100)), world) == expected
        @check MPI.Allgatherv!(fill(rank, 100), VBuffer(zeros(Int, 100ranks), fill(T(100), ranks)), world) == expected
        @check MPI.Reduce_scatter(VBuffer(expected, fill(T(100), ranks)), +, world) == fill(ranks * rank, 100)
        @check MPI.Allgather(view(expected, T(120):Int8(-20):T(90)), MPI.COMM_SELF) == [1, 0]
        @check MPI.Allgather(view([1 2; 3 4], T(1):T(2), T(2):T(2))', MPI.COMM_SELF) == [2, 4]
        A = collect(1:300)
        MPI.Run(MPI.Halo_init(A, MPI.Cart_create(MPI.COMM_SELF, T[1]; periodic = (true,)); width = T(70), stagger = T(1)))
        @check A == [160:229; 71:230; 72:141]
    end
    @check_throws "the call needs" MPI.Allgather!(UBuffer([1], cld(big(2)^64, ranks)), world)
end
