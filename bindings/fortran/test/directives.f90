! Without an offload device, the regions keep host addresses. This shows that the calls compile
! inside them and get the region's own address and strides.
program directives
    use support
    implicit none
    integer, allocatable :: field(:, :)

    call start()
    allocate (field(4, 3))
    call in_regions(field)
    call finish()

contains

    subroutine in_regions(a)
        integer, target :: a(4, 3)
        integer :: before(4, 3), expected(4, 3)
        before = reshape(values_of(rank, 12), [4, 3])
        expected = before
        expected(4, :) = 1000*left + [2, 6, 10]
        a = before
        !$acc data copy(a)
        !$acc host_data use_device(a)
        call gw_sendrecv(a(2, :), right, 0, a(4, :), left, 0, WORLD)
        !$acc end host_data
        !$acc end data
        call check(all(a == expected))
        call report("a section is exchanged inside OpenACC host_data")

        a = before
        !$omp target data map(tofrom: a) use_device_addr(a)
        call gw_sendrecv(a(2, :), right, 0, a(4, :), left, 0, WORLD)
        !$omp end target data
        call check(all(a == expected))
        call report("a section is exchanged inside OpenMP use_device_addr")
    end subroutine
end program
