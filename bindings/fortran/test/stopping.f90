! Each scenario must end the job. Rank 0 waits for a message that never comes.
program stopping
    use gangway
    implicit none
    character(len=16) :: scenario
    integer :: rank, a(2)

    call get_command_argument(1, scenario)
    if (scenario == "early") call gw_barrier(GW_COMM_WORLD)
    call gw_init(thread_level=GW_THREAD_FUNNELED)
    call gw_comm_rank(GW_COMM_WORLD, rank)
    a = 0
    if (rank == 0) then
        call gw_recv(a, 1, 0, GW_COMM_WORLD)
    else if (scenario == "no-stat") then
        call gw_send(a, 99, 0, GW_COMM_WORLD)
    else if (scenario == "not-stat") then
        call gw_send(a, GW_PROC_NULL, 0, GW_COMM_WORLD, a)
    else if (scenario == "error-stop") then
        error stop "the solver diverged"
    else
        call gw_abort(GW_COMM_WORLD, 7)
    end if
    print "(a)", "still running"
end program
