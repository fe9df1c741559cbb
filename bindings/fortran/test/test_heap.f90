module test_heap
    use simulator
    use support
    implicit none
    private
    public :: heap_tests

    type(gw_heap) :: heap

contains

    subroutine heap_tests()
        call run_with_heaps("an allocation is a zeroed pointer array, and a buffer", allocation)
        call run_with_heaps("puts and gets move sections", puts_and_gets)
        call run_with_heaps("a signal or an add follows the puts before it", signals)
        call run_with_heaps("room is used again once every rank has freed it", reuse)
        call run_with_heaps("bad input to the heap is named", bad_input)
        call run("the address query and the context lead to a peer's copy", addresses)
        call run("a communicator uses the protocol that it was given", protocols)
        call run_simulated("one-sided calls are queued on their stream", queued)
    end subroutine

    subroutine run_with_heaps(name, body)
        character(len=*), intent(in) :: name
        procedure(test) :: body
        integer :: each
        do each = 1, 2
            memory = merge(GW_MEMORY_HOST, GW_MEMORY_DEVICE, each == 1)
            call gw_heap_create(WORLD, memory, 1024, heap)
            call body()
            call gw_release(heap)
            call report(name//trim(merge(" (host)  ", " (device)", each == 1)))
        end do
        memory = GW_MEMORY_HOST
    end subroutine

    subroutine allocation()
        integer, pointer, contiguous :: a(:, :) => null()
        complex(real64), pointer :: none(:) => null()
        integer :: found, device
        call gw_heap_allocate(heap, a, [2, 3], lower=[0, -1])
        call gw_heap_allocate(heap, none, 0)
        call check(all(lbound(a) == [0, -1]) .and. all(ubound(a) == [1, 1]) .and. size(none) == 0)
        call gw_memory_query(a, found, device)
        call check((found == GW_MEMORY_HOST) .eqv. (memory == GW_MEMORY_HOST))
        call check_holds(a, [0, 0, 0, 0, 0, 0])

        call check(heap /= GW_HEAP_NULL)
        call gw_release(heap)
        call check(heap == GW_HEAP_NULL)
        call gw_scratch_trim()
        call gw_allreduce([1, 2, 3], a(1, :), GW_SUM, WORLD)
        call check_holds(a, ranks*[0, 1, 0, 2, 0, 3])
        call gw_deallocate(a)
        call gw_deallocate(none)
        call check(.not. associated(a))
    end subroutine

    subroutine puts_and_gets()
        integer, pointer, contiguous :: slots(:) => null(), a(:, :) => null(), own(:)
        integer :: peer, got(3)
        call gw_heap_allocate(heap, slots, ranks, lower=0)
        call gw_heap_allocate(heap, a, [2, 3])
        do peer = 0, ranks - 1
            call gw_put(10*rank + peer, slots(rank), peer, heap)
        end do
        own => vector(values_of(rank, 6))
        call gw_put(own(6:1:-2), a(2, :), right, heap)
        call gw_put(own(:3), a(1, :), GW_PROC_NULL, heap)
        call gw_heap_fence(heap)
        call gw_heap_barrier(heap)
        call check_holds(slots, [(10*peer + rank, peer=0, ranks - 1)])
        call check_holds(a, [0, 1000*left + 6, 0, 1000*left + 4, 0, 1000*left + 2])
        got = -1
        call gw_get(got, a(2, :), right, heap, count=2)
        call check(all(got == [1000*rank + 6, 1000*rank + 4, -1]))
        call gw_deallocate(slots)
        call gw_deallocate(a)
    end subroutine

    subroutine signals()
        integer, pointer, contiguous :: inbox(:) => null()
        integer(int64), pointer :: words(:) => null()
        integer(int64) :: seen(4)
        integer :: peer
        call gw_heap_allocate(heap, inbox, 2)
        call gw_heap_allocate(heap, words, 4)
        call gw_put_signal(values_of(rank, 2), inbox, words(2), 7, right, heap)
        call gw_signal_wait(words(2), 7_int8, heap)
        call check_holds(inbox, values_of(left, 2))
        call gw_put_signal(word=words(1), value=2_int64**40, rank=left, heap=heap)
        call gw_atomic_add(words(4), -2, right, heap)
        do peer = 0, ranks - 1
            call gw_atomic_add(words(3), rank + 1, peer, heap)
        end do
        call gw_signal_wait(words(3), ranks*(ranks + 1)/2, heap)
        call gw_copy(seen, words)
        call check(all(seen == [2_int64**40, int([7, ranks*(ranks + 1)/2, -2], int64)]))
        call gw_deallocate(inbox)
        call gw_deallocate(words)
    end subroutine

    subroutine reuse()
        real(real64), pointer :: first(:) => null(), second(:) => null()
        type(c_ptr) :: place, again
        call gw_heap_allocate(heap, first, 128)
        place = c_loc(first)
        if (rank /= 0) call gw_deallocate(first)
        call gw_heap_allocate(heap, second, 1, stat, errmsg)
        call check_error(GW_ERR_NO_MEMORY, "gw_heap_allocate: the heap is full")
        if (rank == 0) call gw_deallocate(first)
        call gw_heap_malloc(heap, 1024, again)
        call check(c_associated(place, again))
        call gw_free(memory, again)
        call gw_heap_allocate(heap, second, 128)
        call gw_deallocate(second)
    end subroutine

    subroutine bad_input()
        integer(int64), pointer :: a(:) => null(), part(:) => null()
        integer(int64), target :: outside(4)
        type(gw_heap) :: other
        type(c_ptr) :: address
        outside = 0
        call gw_heap_allocate(heap, a, 4)
        call gw_heap_create(WORLD, memory, 1024 + rank, other, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "same size on all")
        call gw_heap_create(WORLD, memory, merge(-1, 1024, rank == 0), other, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "bytes is -1")
        call gw_heap_barrier(other, stat, errmsg)
        call check_error(GW_ERR_HANDLE, "heap")
        call gw_heap_allocate(heap, part, [2, 2], stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "array has rank 1 but shape holds 2 extents")
        call gw_put(a, outside, right, heap, stat, errmsg)
        call check_error(GW_ERR_BOUNDS, "gw_put: remote is not in the heap")
        call gw_get(outside(:3), a, right, heap, stat, errmsg)
        call check_error(GW_ERR_MISMATCH, "they must be equal")
        call gw_put_signal(outside, word=a(1), value=1, rank=right, heap=heap, stat=stat, &
                           errmsg=errmsg)
        call check_error(GW_ERR_ARGUMENT, "remote is absent")
        call gw_signal_wait(a(1), -1, heap, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "value is -1")
        call gw_atomic_add(a(1), 1.0, right, heap, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "value must be a scalar integer")
        call gw_atomic_add(outside(1), 1, right, heap, stat, errmsg)
        call check_error(GW_ERR_BOUNDS, "word is not in the heap")
        call gw_heap_address(heap, a, ranks, address, stat, errmsg)
        call check_error(GW_ERR_RANK, "the heap has ranks 0 to")
        part => a(2:)
        call gw_deallocate(part, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "array is part of an allocation")
        call gw_deallocate(a)
    end subroutine

    subroutine addresses()
        integer, pointer :: a(:) => null(), theirs
        integer(c_intptr_t), pointer :: bases(:)
        type(gw_heap_context) :: context
        type(c_ptr) :: address, own
        call gw_heap_create(WORLD, GW_MEMORY_HOST, 1024_int64, heap)
        call gw_heap_allocate(heap, a, 4)
        a = values_of(rank, 4)
        call gw_heap_barrier(heap)
        call gw_heap_address(heap, a(3:2:-1), right, address)
        call c_f_pointer(address, theirs)
        call check(theirs == 1000*right + 3)

        call gw_heap_get_context(heap, context)
        call check(context%rank == rank .and. context%ranks == ranks .and. c_sizeof(context) == 64)
        call c_f_pointer(context%peers, bases, [ranks])
        own = c_loc(a(2))
        call gw_heap_address(heap, own, left, address)
        call check(number(address) - bases(left + 1) == number(own) - number(context%base))
        call gw_deallocate(a)
        call gw_release(heap)
    end subroutine

    integer(c_intptr_t) function number(address)
        type(c_ptr), intent(in) :: address
        number = transfer(address, number)
    end function

    subroutine protocols()
        type(gw_comm) :: comm
        integer :: a(64)
        call gw_comm_dup(WORLD, comm)
        call gw_comm_set_protocol(comm, GW_PROTOCOL_HEAP)
        a = 1
        call gw_allreduce(GW_IN_PLACE, a, GW_SUM, comm)
        call check(gw_query("protocol") == "heap")
        call gw_comm_set_protocol(comm, GW_PROTOCOL_MPI)
        call gw_allreduce(GW_IN_PLACE, a, GW_SUM, comm)
        call check(gw_query("protocol") == "mpi")
        call check(all(a == ranks**2))
        call gw_comm_set_protocol(comm, 99, stat, errmsg)
        call check_error(GW_ERR_ARGUMENT, "99")
        call gw_release(comm)
    end subroutine

    ! If a call made the host wait, this would hang.
    subroutine queued()
        integer, pointer, contiguous :: inbox(:) => null(), sent(:), seen(:)
        integer(int64), pointer :: word => null()
        type(c_ptr) :: stream
        call gw_heap_create(WORLD, memory, 1024, heap)
        call gw_heap_allocate(heap, inbox, 2)
        call gw_heap_allocate(heap, word, [integer ::])
        sent => vector(values_of(rank, 2))
        seen => vector(blank(2))
        call gw_stream_create(stream)
        call check(hold(stream) == 0)
        call gw_put(sent(1), inbox(1), right, heap, stream=stream)
        call gw_heap_fence(heap, stream=stream)
        call gw_put_signal(sent(2), inbox(2), word, 1, right, heap, stream=stream)
        call gw_get(seen, inbox, right, heap, stream=stream)
        call gw_atomic_add(word, 1, right, heap, stream=stream)
        call check(release(stream) == 0)
        call gw_signal_wait(word, 2, heap, stream=stream)
        call gw_heap_barrier(heap, stream=stream)
        call gw_stream_synchronize(stream)
        call check_holds(inbox, values_of(left, 2))
        call check_holds(seen, values_of(rank, 2))
        call gw_stream_destroy(stream)
        call gw_deallocate(inbox)
        call gw_deallocate(word)
        call gw_release(heap)
    end subroutine
end module
