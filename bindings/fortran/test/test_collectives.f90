module test_collectives
    use support
    implicit none
    private
    public :: collective_tests

contains

    subroutine collective_tests()
        call run_in_each_memory("a block is reduced and the rest untouched", block_reduction)
        call run_in_each_memory("gather and scatter take sections", gather_and_scatter)
        call run_in_each_memory("one view for each peer transposes", transposition)
        call run("each element type is reduced as that type", element_types)
        call run("logicals of each kind are reduced", logicals)
        call run("reduce and scans, in place too", reductions)
        call run("reduce_scatter, in place too", reduce_scatter)
        call run("buffers that count only at the root may be absent", absent_buffers)
        call run("count is the length of one block", counted_blocks)
        call run("GW_IN_PLACE and the same array twice agree", in_place)
        call run("v-forms take counts of any kind", varying)
        call run("alltoallv, in place too", alltoallv)
    end subroutine

    !> Element `i` of values_of, summed over the ranks from 0 to `last`.
    elemental integer function total(i, last)
        integer, intent(in) :: i, last
        total = 1000*(last*(last + 1)/2) + (last + 1)*i
    end function

    subroutine block_reduction()
        real(real64), pointer :: a(:, :) => null(), b(:, :) => null()
        real(real64) :: host(4, 4), expected(4, 4)
        call gw_allocate(a, [4, 4], memory=memory)
        call gw_allocate(b, [4, 4], memory=memory)
        host = reshape(values_of(rank, 16), [4, 4])
        expected = -1
        call gw_copy(a, host)
        call gw_copy(b, expected)
        call gw_allreduce(a(2:3, 2:3), b(2:3, 2:3), GW_SUM, WORLD)
        call gw_copy(host, b)
        expected(2:3, 2:3) = reshape(total([6, 7, 10, 11], ranks - 1), [2, 2])
        call check(all(host == expected))
        call gw_deallocate(a, memory=memory)
        call gw_deallocate(b, memory=memory)
    end subroutine

    subroutine gather_and_scatter()
        integer, pointer, contiguous :: a(:), b(:, :)
        integer :: r
        a => vector(values_of(rank, 4))
        b => matrix(blank(3*ranks), 3)
        call gw_gather(a(::2), b(2:, :), ranks - 1, WORLD)
        if (rank == ranks - 1) call check_holds(b, [(-1, 1000*r + [1, 3], r=0, ranks - 1)])
        call gw_scatter(b(3:2:-1, :), a(2::2), ranks - 1, WORLD)
        call check_holds(a, 1000*rank + [1, 3, 3, 1])
        call gw_allgather(a(2), b(1, :), WORLD)
        call gw_bcast(b(2:, :), ranks - 1, WORLD)
        call check_holds(b, [(1000*r + [3, 1, 3], r=0, ranks - 1)])
    end subroutine

    ! From two columns of a square matrix on each rank to two rows of it.
    subroutine transposition()
        integer, pointer, contiguous :: columns(:, :), rows(:, :)
        type(gw_view) :: sends(0:ranks - 1), recvs(0:ranks - 1)
        integer :: whole(2*ranks, 2*ranks), r
        whole = reshape(values_of(0, size(whole)), shape(whole))
        columns => matrix([whole(:, 2*rank + 1:2*rank + 2)], 2*ranks)
        rows => matrix(blank(4*ranks), 2)
        do r = 0, ranks - 1
            sends(r) = gw_view(columns(2*r + 1:2*r + 2, :))
            recvs(r) = gw_view(rows(:, 2*r + 1:2*r + 2))
        end do
        call gw_alltoallw(sends, recvs, WORLD)
        call check_holds(rows, [whole(2*rank + 1:2*rank + 2, :)])
        call gw_alltoallw(recvs, recvs, WORLD)
        call check_holds(rows, [(whole(2*r + 1:2*r + 2, 2*rank + 1:2*rank + 2), r=0, ranks - 1)])
    end subroutine

    subroutine element_types()
        integer(int8) :: i8
        integer(int16) :: i16
        integer(int64) :: i64
        real(real32) :: f32
        complex(real32) :: c32
        complex(real64) :: c64
        call gw_allreduce(int(1 - 2*rank, int8), i8, GW_MIN, WORLD)
        call gw_allreduce(200_int16, i16, GW_SUM, WORLD)
        call gw_allreduce(2_int64**(40 + rank), i64, GW_BOR, WORLD)
        call gw_allreduce(0.25, f32, GW_SUM, WORLD)
        call gw_allreduce((1.0, 2.0), c32, GW_PROD, WORLD)
        call gw_allreduce((1d0, 2d0), c64, GW_PROD, WORLD)
        call check(i8 == 3 - 2*ranks .and. i16 == 200*ranks)
        call check(i64 == 2_int64**40*(2**ranks - 1) .and. f32 == 0.25*ranks)
        call check(abs(c32 - (1.0, 2.0)**ranks) < 1e-4 .and. abs(c64 - (1d0, 2d0)**ranks) < 1d-12)
    end subroutine

    subroutine logicals()
        logical :: mine(3), l4(3)
        logical(1) :: l1(3)
        logical(2) :: l2(3)
        logical(8) :: l8(3)
        mine = [.true., rank == 0, .false.]
        call gw_allreduce(logical(mine, 1), l1, GW_LOR, WORLD)
        call gw_allreduce(logical(mine, 2), l2, GW_LOR, WORLD)
        call gw_allreduce(mine, l4, GW_LAND, WORLD)
        call gw_allreduce(logical(mine, 8), l8, GW_LXOR, WORLD)
        call check(logical(all(l1 .eqv. [.true., .true., .false.])))
        call check(logical(all(l2 .eqv. [.true., .true., .false.])))
        call check(all(l4 .eqv. [.true., ranks == 1, .false.]))
        call check(logical(all(l8 .eqv. [mod(ranks, 2) == 1, .true., .false.])))
    end subroutine

    subroutine reductions()
        integer :: a(2), b(2)
        a = values_of(rank, 2)
        b = -1
        call gw_exscan(a, b, GW_SUM, WORLD)
        call check(all(b == merge(-1, total([1, 2], rank - 1), rank == 0)))
        call gw_scan(a, b, GW_SUM, WORLD)
        call check(all(b == total([1, 2], rank)))
        if (rank == 0) then
            call gw_reduce(GW_IN_PLACE, a, GW_SUM, 0, WORLD)
            call check(all(a == total([1, 2], ranks - 1)))
        else
            call gw_reduce(a, b, GW_SUM, 0, WORLD)
        end if
    end subroutine

    subroutine reduce_scatter()
        integer :: a(2*ranks), b(3), counts(ranks)
        a = values_of(rank, size(a))
        b = -1
        call gw_reduce_scatter(a(1), b, op=GW_SUM, comm=WORLD, count=2)
        call check(all(b == [total(2*rank + [1, 2], ranks - 1), -1]))
        counts = 1
        counts(1) = ranks + 1
        call gw_reduce_scatter(GW_IN_PLACE, a, counts, GW_SUM, WORLD)
        call check(a(1) == total(merge(1, ranks + 1 + rank, rank == 0), ranks - 1))
    end subroutine

    subroutine absent_buffers()
        integer, allocatable :: everyone(:), counts(:)
        integer :: own, r
        if (rank == 0) allocate (everyone(ranks), counts(ranks), source=1)
        call gw_gather(10*rank, everyone, 0, WORLD)
        if (rank == 0) call check(all(everyone == [(10*r, r=0, ranks - 1)]))
        call gw_scatterv(everyone, counts, recv=own, root=0, comm=WORLD)
        call check(own == 10*rank)
        if (rank == 0) call gw_reduce(rank, own, GW_MAX, 0, WORLD)
        if (rank /= 0) call gw_reduce(rank, op=GW_MAX, root=0, comm=WORLD)
        if (rank == 0) call check(own == ranks - 1)
    end subroutine

    subroutine counted_blocks()
        integer :: a(2*ranks + 1), b(2*ranks + 1), too_short(1), r
        a = values_of(rank, size(a))
        b = -1
        call gw_alltoall(a(2), b(1), WORLD, count=2)
        call check(all(b == [(1000*r + 2*rank + [2, 3], r=0, ranks - 1), -1]))
        if (rank == 0) call gw_gather(a, b, 0, WORLD, count=2)
        if (rank /= 0) call gw_gather(a, too_short, 0, WORLD, count=2)
        if (rank == 0) call check(all(b == [(values_of(r, 2), r=0, ranks - 1), -1]))
    end subroutine

    subroutine in_place()
        integer :: a(2, 0:ranks - 1), b(2, 0:ranks - 1), own(2), r
        a = -1
        a(:, rank) = values_of(rank, 2)
        b = a
        call gw_allgather(GW_IN_PLACE, a, WORLD)
        call gw_allgather(b, b, WORLD, count=2)
        call check(all([a] == [(values_of(r, 2), r=0, ranks - 1)]) .and. all(a == b))
        if (rank == 0) call gw_scatter(a, GW_IN_PLACE, 0, WORLD)
        if (rank /= 0) call gw_scatter(recv=own, root=0, comm=WORLD)
        if (rank /= 0) call check(all(own == values_of(rank, 2)))
        call gw_alltoall(GW_IN_PLACE, a(1, :), WORLD)
        call check(all(a(1, :) == 1000*rank + 1) .and. all(a(2, :) == b(2, :)))
        own = values_of(rank, 2)
        call gw_sendrecv(own, right, 0, own, left, 0, WORLD)
        call check(all(own == values_of(left, 2)))
    end subroutine

    ! Rank r has r elements.
    subroutine varying()
        integer :: own(rank), counts(0:ranks - 1), packed(ranks*(ranks - 1)/2), r
        integer :: padded(ranks, 0:ranks - 1), expected(ranks, 0:ranks - 1)
        integer(int64) :: table(2, 0:ranks - 1)
        own = values_of(rank, rank)
        expected = -1
        do r = 0, ranks - 1
            counts(r) = r
            table(:, r) = [r, r*ranks]
            expected(:r, r) = values_of(r, r)
        end do
        call gw_allgatherv(own, packed, counts, comm=WORLD)
        call check(all(packed == pack(expected, expected /= -1)))
        padded = -1
        call gw_gatherv(own, padded(1, 0), table(1, :), table(2, :), 0, WORLD, count=rank)
        if (rank == 0) call check(all(padded == expected))
        own = 0
        call gw_scatterv(padded, counts, table(2, :), own, 0, WORLD)
        call check(all(own == values_of(rank, rank)))
        padded = -1
        padded(:rank, rank) = own
        call gw_allgatherv(GW_IN_PLACE, padded, counts, table(2, :), WORLD)
        call check(all(padded == expected))
    end subroutine

    subroutine alltoallv()
        integer :: a(2*ranks), b(ranks), ones(ranks), starts(ranks), r
        a = values_of(rank, size(a))
        ones = 1
        starts = [(2*r + 1, r=0, ranks - 1)]
        call assumed_size(a)
        call check(all(b == [(1000*r + 2*rank + 2, r=0, ranks - 1)]))
        call gw_alltoallv(GW_IN_PLACE, recv=a(1), recv_counts=ones, recv_starts=starts, &
                          comm=WORLD, recv_count=size(a))
        call check(all(a(2::2) == b) .and. all(a(::2) == 1000*rank + starts))
    contains
        subroutine assumed_size(send)
            integer, intent(in) :: send(*)
            call gw_alltoallv(send, ones, starts, b, ones, comm=WORLD)
        end subroutine
    end subroutine
end module
