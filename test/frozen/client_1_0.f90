! A program written for Gangway 1.0. Never edit it: every later 1.x must run it as it is.
module client_operators
    implicit none
contains
    subroutine keep_the_first(in, inout)
        integer, intent(in) :: in
        integer, intent(inout) :: inout
        inout = in
    end subroutine
end module

program client
    use gangway
    use client_operators
    implicit none
    type(gw_comm) :: comm
    integer :: rank, ranks, left, right, total

    call gw_configure("route", "auto")
    call gw_init(thread_level=GW_THREAD_SERIALIZED)
    call gw_comm_dup(GW_COMM_WORLD, comm)
    call gw_comm_rank(comm, rank)
    call gw_comm_size(comm, ranks)
    left = modulo(rank - 1, ranks)
    right = modulo(rank + 1, ranks)
    total = ranks*(ranks + 1)/2

    call basics()
    call messages()
    call collectives()
    call reductions()
    call modes()
    call plans()
    call heap()
    call gw_release(comm)
    call gw_finalize()

contains

    subroutine expect(what, holds)
        character(len=*), intent(in) :: what
        logical, intent(in) :: holds
        if (holds) return
        print '(2a)', "not ok ", what
        call gw_abort(GW_COMM_WORLD, 1)
    end subroutine

    subroutine passed(part)
        character(len=*), intent(in) :: part
        if (rank == 0) print '(2a)', "ok ", part
    end subroutine

    subroutine basics()
        type(gw_comm) :: part
        integer :: answer, stat
        character(len=200) :: message
        logical :: enabled
        call expect("version", gw_version()/10000 == 1)
        call expect("query", index("openmpi mpich", gw_query("mpi.family")) > 0)
        call gw_comm_compare(comm, GW_COMM_WORLD, answer)
        call expect("compare", answer == GW_CONGRUENT)
        call gw_comm_split(comm, color=rank, key=0, part=part)
        call gw_comm_set_reproducible(part, enabled=.true.)
        call gw_comm_reproducible(part, enabled)
        call gw_comm_size(part, answer)
        call gw_release(part)
        call expect("split", answer == 1 .and. enabled .and. part == GW_COMM_NULL)
        message = ""
        call gw_send(rank, ranks, 0, comm, stat, message)
        call expect("failure", stat == GW_ERR_RANK .and. message /= "")
        call expect("its name", gw_status_name(stat) == "GW_ERR_RANK")
        call passed("basics")
    end subroutine

    subroutine messages()
        real(8), pointer :: a(:, :) => null()
        real(8) :: host(4, 3)
        integer, target, asynchronous :: sent(2), got(2)
        type(gw_request) :: requests(2)
        type(gw_envelope) :: envelope, envelopes(2)
        type(gw_message) :: message
        integer :: i
        host = spread([(10*rank + i, i=1, 4)], 2, 3)
        call gw_allocate(a, [4, 3], memory=GW_MEMORY_DEVICE)
        call gw_copy(a, host)
        call gw_sendrecv(a(3, :), right, 5, a(1, :), GW_ANY_SOURCE, GW_ANY_TAG, comm, envelope)
        call gw_copy(host, a)
        call gw_deallocate(a)
        call expect("sendrecv", all(host(1, :) == 10*left + 3) .and. all(host(2, :) == 10*rank + 2))
        call expect("envelope", envelope%source == left .and. envelope%tag == 5)

        sent = [rank, 7]
        call gw_isend(sent, right, 1, comm, requests(1))
        call gw_irecv(got, left, 1, comm, requests(2))
        call gw_waitall(requests, envelopes)
        call expect("irecv", all(got == [left, 7]) .and. all(requests == GW_REQUEST_NULL))
        call expect("envelopes", envelopes(2)%bytes == 8 .and. envelopes(2)%status == GW_OK)
        call gw_isend(sent(2), right, 2, comm, requests(1), count=1)
        call gw_mprobe(left, 2, comm, message)
        call gw_mrecv(got, message)
        call gw_wait(requests(1))
        call expect("mrecv", all(got == 7))
        call passed("messages")
    end subroutine

    subroutine collectives()
        integer, target :: each(ranks), other(ranks)
        integer :: one, blocks(total), r, i
        call gw_allgather(rank, each, comm)
        call expect("allgather", all(each == [(r, r=0, ranks - 1)]))
        one = rank
        call gw_bcast(one, ranks - 1, comm)
        call expect("bcast", one == ranks - 1)
        call gw_scatter(each, one, 0, comm)
        call expect("scatter", one == rank)
        call gw_allgatherv([(rank, i=0, rank)], blocks, each + 1, comm=comm)
        call expect("allgatherv", all(blocks == [((r, i=0, r), r=0, ranks - 1)]))
        each = each + 10*rank
        call gw_alltoallw([(gw_view(each(r:r)), r=1, ranks)], [(gw_view(other(r:r)), r=1, ranks)], comm)
        call expect("alltoallw", all(other == [(10*r + rank, r=0, ranks - 1)]))
        call gw_alltoall(GW_IN_PLACE, other, comm)
        call expect("alltoall", all(other == each))
        call gw_barrier(comm)
        call passed("collectives")
    end subroutine

    subroutine reductions()
        type(gw_pair_f64_i32) :: worst
        type(gw_op) :: op
        integer :: one, r
        call gw_allreduce(rank + 1, one, GW_SUM, comm)
        call expect("allreduce", one == total)
        call gw_allreduce(gw_pair_f64_i32(-rank, rank), worst, GW_MINLOC, comm, type=GW_F64_I32)
        call expect("minloc", worst%value == 1 - ranks .and. worst%index == ranks - 1)
        call gw_scan(1, one, GW_SUM, comm)
        call expect("scan", one == rank + 1)
        call gw_reduce_scatter([(r, r=1, ranks)], one, op=GW_SUM, comm=comm)
        call expect("reduce_scatter", one == ranks*(rank + 1))
        call gw_op_create(keep_the_first, 0, op, commutative=.false.)
        call gw_allreduce(rank + 1, one, op, comm)
        call expect("an operator", one == 1)
        call gw_release(op)
        call passed("reductions")
    end subroutine

    subroutine modes()
        integer, target, asynchronous :: mine(1), sums(1), other(1)
        type(gw_request) :: request
        mine = rank + 1
        call gw_iallreduce(mine, sums, GW_SUM, comm, request)
        call gw_wait(request)
        call expect("nonblocking", sums(1) == total)
        call gw_allreduce_enqueue(mine, sums, GW_MAX, comm, 0)
        call gw_stream_synchronize(0)
        call expect("enqueued", sums(1) == ranks)
        call gw_allreduce_init(mine, sums, GW_MIN, comm, request)
        call gw_start(request, stream=GW_STREAM_NONE)
        call gw_wait(request)
        call gw_rebind(request, sums, other)
        call gw_run(request)
        call expect("persistent", sums(1) == 1 .and. other(1) == 1)
        call gw_release(request)
        call passed("modes")
    end subroutine

    subroutine plans()
        integer, target, asynchronous :: u(5), got(2)
        type(gw_comm) :: grid
        type(gw_request) :: plan
        integer :: dims(1), before, after, i
        dims = 0
        call gw_dims_create(ranks, dims)
        call gw_cart_create(comm, dims, [.true.], .false., grid)
        call gw_cart_shift(grid, 0, 1, before, after)
        call expect("cart_shift", before == left .and. after == right)
        u = [(10*rank + i, i=1, 5)]
        call gw_halo_init(gw_field(u, 1, overlap=3), GW_ANY_TAG, grid, plan)
        call gw_run(plan)
        call gw_release(plan)
        call expect("halo", u(1) == 10*left + 3 .and. u(5) == 10*right + 3)
        call gw_exchange_init([gw_link(right, send=u(3:2:-1)), gw_link(left, recv=got)], 9, comm, plan)
        call gw_run(plan)
        call gw_release(plan)
        call expect("exchange", all(got == 10*left + [3, 2]))
        call gw_release(grid)
        call passed("plans")
    end subroutine

    subroutine heap()
        integer, pointer :: slot(:) => null()
        integer(8), pointer :: words(:) => null()
        type(gw_heap) :: memory
        type(gw_heap_context) :: context
        integer :: got
        call gw_heap_create(comm, GW_MEMORY_HOST, 4096, memory)
        call gw_heap_allocate(memory, slot, 1)
        call gw_heap_allocate(memory, words, 2, lower=0)
        call gw_put_signal(rank + 1, slot, words(0), 1, right, memory)
        call gw_signal_wait(words(0), 1, memory)
        call gw_atomic_add(words(1), rank + 1, 0, memory)
        call gw_heap_barrier(memory)
        call expect("put and add", slot(1) == left + 1 .and. words(1) == merge(total, 0, rank == 0))
        call gw_get(got, slot, right, memory)
        call gw_heap_get_context(memory, context)
        call expect("get", got == rank + 1 .and. context%ranks == ranks)
        call gw_heap_barrier(memory)
        call gw_deallocate(slot)
        call gw_deallocate(words)
        call gw_release(memory)
        call passed("heap")
    end subroutine
end program
