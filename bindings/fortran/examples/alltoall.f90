! An all-to-all without a message: each rank's kernel puts its rank at its own index in every peer's
! part of a symmetric heap. The ranks must share a node. The kernel is in kernels.hip.
!
!     mpiexec -n 4 alltoall
program alltoall
    use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_ptr
    use gangway
    implicit none

    interface
        subroutine launch_spread_rank(context, slots, stream) bind(c)
            import
            type(gw_heap_context), value :: context
            type(c_ptr), value :: slots, stream
        end subroutine
    end interface

    integer(c_int), pointer :: slots(:) => null()
    integer(c_int), allocatable :: received(:)
    type(gw_heap) :: heap
    type(gw_heap_context) :: context
    type(c_ptr) :: stream

    call gw_device_select(GW_DEVICE_AUTO)
    call gw_init()
    call gw_stream_create(stream)
    call gw_heap_create(GW_COMM_WORLD, GW_MEMORY_DEVICE, 2**20, heap)
    call gw_heap_get_context(heap, context)
    call gw_heap_allocate(heap, slots, context%ranks)

    call launch_spread_rank(context, c_loc(slots), stream)
    call gw_heap_barrier(heap, stream=stream)
    allocate (received(context%ranks))
    call gw_copy(received, slots, stream=stream)
    print "(a, i0, a, *(1x, i0))", "rank ", context%rank, " holds", received

    call gw_deallocate(slots)
    call gw_release(heap)
    call gw_stream_destroy(stream)
    call gw_finalize()
end program
