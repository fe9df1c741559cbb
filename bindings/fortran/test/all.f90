! With the argument "exclusive", the tests run beside a progress thread. A second argument,
! "reductions", runs only those.
program all_tests
    use support, only: start, finish
    use test_boxes, only: box_tests
    use test_buffers, only: buffer_tests
    use test_collectives, only: collective_tests
    use test_communicators, only: communicator_tests
    use test_devices, only: device_tests
    use test_errors, only: error_tests
    use test_heap, only: heap_tests
    use test_lists, only: list_tests
    use test_modes, only: mode_tests
    use test_neighbours, only: neighbour_tests
    use test_operators, only: operator_tests
    use test_overlap, only: overlap_tests
    use test_plans, only: plan_tests
    use test_reductions, only: reduction_tests
    use test_requests, only: request_tests
    implicit none
    character(len=16) :: threads, topic

    call get_command_argument(1, threads)
    call get_command_argument(2, topic)
    call start(exclusive=threads == "exclusive")
    call reduction_tests()
    call operator_tests()
    if (topic /= "reductions") then
        call buffer_tests()
        call request_tests()
        call collective_tests()
        call communicator_tests()
        call neighbour_tests()
        call device_tests()
        call mode_tests()
        call plan_tests()
        call box_tests()
        call list_tests()
        call overlap_tests(exclusive=threads == "exclusive")
        call heap_tests()
        call error_tests()
    end if
    call finish()
end program
