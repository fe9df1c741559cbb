! Built with -fdefault-integer-8, so every plain integer and logical here has 8 bytes.
module wide_operators
    implicit none
contains
    subroutine add(in, inout)
        integer, intent(in) :: in
        integer, intent(inout) :: inout
        inout = in + inout
    end subroutine
end module

program wide_integers
    use, intrinsic :: iso_c_binding, only: c_ptr
    use gangway
    use wide_operators
    implicit none
    type(gw_comm), parameter :: WORLD = GW_COMM_WORLD
    integer, parameter :: JUNK = -huge(1)
    integer :: rank = JUNK, ranks = JUNK, stat = JUNK, left, right, reported = 0
    character(len=200) :: errmsg

    call gw_init(stat, thread_level=2)
    call gw_comm_rank(WORLD, rank)
    call gw_comm_size(WORLD, ranks)
    left = modulo(rank - 1, ranks)
    right = modulo(rank + 1, ranks)
    call report("results fill all 8 bytes", kind(rank) == 8 .and. stat == 0 .and. ranks == 3)
    call messages()
    call reductions()
    call grids()
    call memory()
    call errors()
    if (rank == 0) print "(a, i0)", "1..", reported
    call gw_finalize(stat)

contains

    subroutine report(name, passed)
        character(len=*), intent(in) :: name
        logical, intent(in) :: passed
        logical :: everywhere
        call gw_allreduce(passed, everywhere, GW_LAND, WORLD)
        if (rank == 0) print "(a)", trim(merge("ok    ", "not ok", everywhere))//" "//name
        reported = reported + 1
    end subroutine

    subroutine messages()
        integer, target, asynchronous :: mine, got
        integer :: first, second, completed, indices(2)
        type(gw_request) :: requests(2)
        mine = 2**40 + rank
        indices = JUNK
        call gw_irecv(got, GW_ANY_SOURCE, 3, WORLD, requests(2), stat)
        call gw_send(mine, right, 3, WORLD, stat)
        call gw_waitsome(requests, completed, indices)
        call gw_isend(mine, GW_PROC_NULL, 3, WORLD, requests(1))
        call gw_waitany(requests, first)
        call gw_waitany(requests, second)
        call report("messages and waits", got == 2**40 + left .and. completed == 1 .and. &
                    all(indices == [2, JUNK]) .and. first == 1 .and. second == GW_UNDEFINED)
    end subroutine

    subroutine reductions()
        type(gw_op) :: op
        integer :: total, best(2)
        call gw_op_create(add, 0, op, stat, commutative=.true.)
        call gw_reduce(2**40, total, op, 2, WORLD, stat)
        call gw_bcast(total, 2, WORLD)
        call gw_release(op, stat)
        call gw_allreduce([2**40 - rank, rank], best, GW_MINLOC, WORLD)
        call report("reductions", total == 3*2**40 .and. all(best == [2**40 - 2, 2]))
    end subroutine

    subroutine grids()
        type(gw_comm) :: grid, part
        type(gw_request) :: plan
        integer, target, asynchronous :: u(3)
        integer :: dims(1), coords(1), before, after, found, sources(3), dests(3)
        dims = 0
        sources = JUNK
        u = rank
        call gw_dims_create(ranks, dims)
        call gw_cart_create(WORLD, dims, [.false.], .false., grid)
        call gw_cart_shift(grid, 0, 1, before, after)
        call gw_cart_coords(grid, 2, coords)
        call gw_cart_rank(grid, [1], found)
        call gw_dist_graph_neighbors(grid, sources, dests)
        call gw_halo_init(gw_field(u, 1, first_dim=1), 7, grid, plan)
        call gw_run(plan)
        call gw_comm_split(WORLD, merge(GW_UNDEFINED*1, 0, rank == 0), 0, part)
        call report("grids and halos", dims(1) == 3 .and. coords(1) == 2 .and. found == 1 .and. &
                    before == merge(GW_PROC_NULL*1, rank - 1, rank == 0) .and. &
                    all(sources == [before, after, JUNK]) .and. &
                    all(u == [max(rank - 1, 0), rank, min(rank + 1, 2)]) .and. &
                    (part == GW_COMM_NULL .eqv. rank == 0))
    end subroutine

    subroutine memory()
        integer, pointer :: a(:) => null()
        integer :: got(2), held, device
        type(c_ptr) :: p
        call gw_allocate(a, [2], stat, memory=GW_MEMORY_HOST*1)
        a = [5, 6]
        call gw_memory_query(a, held, device)
        call gw_malloc(GW_MEMORY_HOST, 16, p)
        call gw_copy(gw_view(p, GW_I64, [2], stat), gw_view(a, stat))
        call gw_copy(got, gw_view(p, GW_I64, 2))
        call gw_free(GW_MEMORY_HOST, p)
        call gw_deallocate(a, stat, memory=GW_MEMORY_HOST)
        call report("memory", all(got == [5, 6]) .and. held == GW_MEMORY_HOST .and. &
                    gw_opaque(3) == -3)
    end subroutine

    subroutine errors()
        character(len=:), allocatable :: text
        call gw_send(1, 2**32 + right, 0, WORLD, stat, errmsg)
        call report("a rank doesn't wrap round", gw_status_name(stat) == "GW_ERR_ARGUMENT" .and. &
                    index(errmsg, "32 bits") > 0)
        stat = JUNK
        text = gw_query("no.such.fact", stat)
        call report("functions set stat", stat > 0 .and. stat < 99 .and. text == "")
    end subroutine
end program
