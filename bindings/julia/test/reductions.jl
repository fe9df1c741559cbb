# Element types, Julia functions as operators and reproducible mode, on four ranks.

include("support.jl")
import Gangway as MPI

const world, rank, ranks, before, after = start(exclusive = true)

"Digits written one after another: associative, but not commutative."
struct Digits
    value::Int32
    scale::Int16
end
Base.:*(a::Digits, b::Digits) = Digits(a.value * b.scale + b.value, a.scale * b.scale)

struct Toll
    amount::Int
end
(toll::Toll)(a, b) = a + b + toll.amount

with_toll(amount) = (a, b) -> a + b + amount
no_negatives(a, b) = min(a, b) < 0 ? throw(DomainError(min(a, b))) : a + b

primitive type BFloat16 <: AbstractFloat 16 end # as BFloat16s.jl defines it
primitive type Thirteen 104 end
thirteen(n) = Core.Intrinsics.trunc_int(Thirteen, UInt128(n) << 96 + n)
wide(x::Thirteen) = Core.Intrinsics.zext_int(UInt128, x)

operators_made() = (MPI.progress(); sum(length, values(MPI.POOLS)) + count(shelf -> shelf.callback !== nothing, MPI.SHELVES))

function thrown(call)
    try
        call()
    catch err
        return err
    end
end

test_arrays("a function combines in rank order, in every call") do ArrayType
    mine(n = 1) = ArrayType(fill(Digits(rank + 1, 10), n))
    digits(A) = [element.value for element in Array(A)]
    @check digits(MPI.Allreduce!(mine(), *, world)) == [1234]
    @check digits(MPI.Scan!(mine(), *, world)) == [(1, 12, 123, 1234)[rank + 1]]
    @check digits(MPI.Exscan!(mine(), *, world)) == [(1, 1, 12, 123)[rank + 1]]
    @check digits(MPI.Reduce!(mine(), mine(), *, world; root = 2)) == [rank == 2 ? 1234 : rank + 1]
    @check digits(MPI.Reduce_scatter!(mine(4), mine(), *, world)) == [1234]
end

test_arrays("a callable struct reduces a view in every mode") do ArrayType
    for (amount, mode) in enumerate(MODES)
        A = ArrayType([1, 2, 3])
        op = MPI.Op(Toll(amount), Int; iscommutative = true)
        MPI.Wait(launch(mode, :Allreduce!, view(A, 1:2:3), op, world))
        @check Array(A) == [4 + 3amount, 2, 12 + 3amount]
    end
end

test("100 closures in flight each use their own value, and later ones make no operator") do
    results = [[0] for _ in 1:100]
    requests = [MPI.Iallreduce!(results[i], with_toll(i), world) for i in 1:100]
    GC.gc(false)
    MPI.Waitall(requests)
    @check only.(results) == 3:3:300
    made = operators_made()
    for i in 1:5
        MPI.Wait(MPI.Iallreduce!([0], with_toll(-i), world))
        @check MPI.Allreduce!([0], with_toll(-i), world) == [-3i]
    end
    @check operators_made() == made
end

test("a persistent request keeps its closure, also when rebound") do
    A, B = [0], [1]
    request = MPI.Allreduce_init(A, with_toll(5), world)
    MPI.Rebind!(request, A => B)
    @check MPI.Allreduce!([0], with_toll(1), world) == [3]
    MPI.Run(request)
    @check B == [19]
    MPI.free(request)
end

test("an exception reaches the caller in every mode, and the communicator stays usable") do
    waited(mode) = () -> MPI.Wait(launch(mode, :Allreduce!, [-7], no_negatives, world))
    unrequested() = (MPI.Allreduce_enqueue!([-7], no_negatives, world); MPI.synchronize())
    for call in (() -> MPI.Allreduce!([-7], no_negatives, world), unrequested, map(waited, MODES)...)
        err = thrown(call)
        @check err.status === :GW_ERR_OPERATOR && err.cause in (nothing, DomainError(-7))
        @check MPI.Allreduce!([Int(err.cause !== nothing)], no_negatives, world)[1] > 0
    end
end

test("each request reports its own exception") do
    requests = [MPI.Iallreduce!([-i], no_negatives, world) for i in 1:2]
    for i in 2:-1:1
        @check thrown(() -> MPI.Wait(requests[i])).cause in (nothing, DomainError(-i))
    end
end

test_arrays("half precision is rounded once") do ArrayType
    @check Array(MPI.Allreduce!(ArrayType(Float16[rank == 0 ? 2048 : 1]), +, world)) == [2052]
    bits(x) = UInt16(reinterpret(UInt32, Float32(x)) >> 16)
    A = ArrayType([reinterpret(BFloat16, bits(rank == 0 ? 256 : 1))])
    @check reinterpret(UInt16, Array(MPI.Allreduce!(A, +, world))[1]) == bits(260)
end

test("minloc and maxloc take tuples and pairs, and choose the lowest index") do
    value = (2.0, 5.0, 1.0, 5.0)[rank + 1]
    @check MPI.Allreduce((value, rank), MPI.MAXLOC, world) === (5.0, 1)
    @check MPI.Allreduce(value => Int32(rank), MPI.MINLOC, world) === (1.0 => Int32(2))
end

test("elements of 13 bytes that lie 16 apart are reduced whole") do
    A = thirteen.([1, 2, 3])
    MPI.Allreduce!(view(A, 1:2:3), (a, b) -> Core.Intrinsics.add_int(a, b), world)
    @check wide.(A) == wide.(thirteen.([4, 2, 12]))
end

test("an operator that doesn't fit is named with the type") do
    @check_throws "& can't reduce elements of type Float64" MPI.Allreduce(1.0, &, world)
    @check_throws "min can't reduce elements of type ComplexF64" MPI.Op(min, ComplexF64)
    @check_throws "+ can't reduce elements of type Bool" MPI.Op(+, Bool)
    @check_throws "MINLOC can't reduce elements of type Int64" MPI.Allreduce(1, MPI.MINLOC, world)
    @check_throws "type Int32, but the array holds Int64" MPI.Allreduce(1, MPI.Op(Toll(1), Int32), world)
end

test_arrays("reproducible mode sums in rank order, and only in blocking calls") do ArrayType
    comm, terms = MPI.Comm_dup(world), [1e16, 1.0, -1e16, 1.0]
    MPI.Comm_set_reproducible(comm)
    @check MPI.Comm_reproducible(comm) && !MPI.Comm_reproducible(world)
    @check Array(MPI.Allreduce!(ArrayType([terms[rank + 1]]), +, comm)) == [foldl(+, terms)]
    @check_throws "GW_ERR_UNSUPPORTED" MPI.Iallreduce!([1.0], +, comm)
end

const hooks = Int[]
foreach(i -> MPI.add_finalize_hook!(() -> push!(hooks, MPI.Allreduce(i, +, world))), 1:2)
MPI.Finalize()
hooks == [8, 4] || error("the hooks must run before finalising, the latest first")
finish()
