! Sums every other element of a device array over the ranks.
program sum
    use gangway
    implicit none
    integer, pointer :: array(:) => null()
    integer :: values(4) = [1, 2, 3, 4]

    call gw_init()
    call gw_allocate(array, [4])
    call gw_copy(array, values)
    call gw_allreduce(GW_IN_PLACE, array(::2), GW_SUM, GW_COMM_WORLD)
    call gw_copy(values, array)
    print '(a, 4(1x, i0))', 'result:', values
    call gw_finalize()
end program
