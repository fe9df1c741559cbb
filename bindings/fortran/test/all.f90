program all_tests
    use support, only: start, finish
    use test_buffers, only: buffer_tests
    use test_collectives, only: collective_tests
    use test_communicators, only: communicator_tests
    use test_devices, only: device_tests
    use test_errors, only: error_tests
    use test_requests, only: request_tests
    implicit none

    call start()
    call buffer_tests()
    call request_tests()
    call collective_tests()
    call communicator_tests()
    call device_tests()
    call error_tests()
    call finish()
end program
