/* Starting and stopping, where Gangway loads and initialises MPI itself. */
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "unit.h"

static int32_t state(void)
{
    int32_t state = -1;
    MUST(gw_state(&state));
    return state;
}

static void check_calls_fail(const char *words)
{
    int32_t number = 0;
    gw_view v = host_view(&number, GW_I32, 1);
    gw_handle out;
    CHECK_FAILS(gw_comm_rank(WORLD, &number), GW_ERR_STATE, "gw_comm_rank", words);
    CHECK_FAILS(gw_comm_dup(WORLD, &out), GW_ERR_STATE, words);
    CHECK_FAILS(gw_comm_from_fortran(0, GW_ADOPT_SHARE, &out), GW_ERR_STATE, words);
    CHECK_FAILS(gw_send(&v, 0, 0, WORLD, NULL), GW_ERR_STATE, words);
    CHECK_FAILS(gw_irecv(&v, 0, 0, WORLD, NULL, &out), GW_ERR_STATE, words);
    CHECK_FAILS(gw_probe(0, 0, WORLD, NULL), GW_ERR_STATE, words);
    CHECK_FAILS(gw_barrier(WORLD, NULL), GW_ERR_STATE, words);
    CHECK_FAILS(gw_allreduce(&v, &v, GW_SUM, WORLD, NULL), GW_ERR_STATE, words);
    CHECK_FAILS(gw_thread_level(&number), GW_ERR_STATE, words);
}

UNIT(calls_work_only_between_init_and_finalize)
{
    CHECK_EQ(state(), GW_STATE_NEW);
    check_calls_fail("gw_init");
    CHECK_FAILS(gw_query("mpi.family", 8, (char[8]){0}), GW_ERR_STATE, "gw_init");
    world_start();
    MUST(gw_init(NULL));
    CHECK_EQ(state(), GW_STATE_RUNNING);
    int32_t level = 0;
    MUST(gw_thread_level(&level));
    CHECK_EQ(level, GW_THREAD_SERIALIZED);
    check_line_is_clear();
    world_stop();
    CHECK_EQ(state(), GW_STATE_FINALIZED);
    check_calls_fail("finali");
    CHECK_FAILS(gw_init(NULL), GW_ERR_STATE, "finali");
}

UNIT(failed_init_names_the_cause_and_can_be_tried_again)
{
    gw_init_options options = {0};
    CHECK_FAILS(gw_init(&options), GW_ERR_ARGUMENT, "gw_init", "size");
    options = (gw_init_options){sizeof options, 9, NULL};
    CHECK_FAILS(gw_init(&options), GW_ERR_ARGUMENT, "thread_level is 9");
    options = (gw_init_options){sizeof options, 0, "libmpi_that_is_missing.so"};
    CHECK_FAILS(gw_init(&options), GW_ERR_MPI, "libmpi_that_is_missing.so");
    options.mpi_library = "libm.so.6";
    CHECK_FAILS(gw_init(&options), GW_ERR_MPI, "is no MPI");
    setenv("GANGWAY_ROUTE", "scenic", 1);
    CHECK_FAILS(gw_init(NULL), GW_ERR_SETTING, "GANGWAY_ROUTE", "scenic");
    CHECK_EQ(state(), GW_STATE_NEW);
    setenv("GANGWAY_ROUTE", "packed", 1);
    world_start();
    check_line_is_clear();
    gw_route routes[2];
    MUST(gw_route_last(&routes[0], &routes[1]));
    CHECK_EQ(routes[1], GW_ROUTE_PACKED);
}

UNIT(program_without_a_launcher_is_one_rank)
{
    world_start();
    int32_t local_rank = -1;
    MUST(gw_local_rank(&local_rank));
    CHECK(world_size == 1 && local_rank == 0);
}

UNIT(wrong_launcher_is_an_error_and_never_two_jobs)
{
    gw_status status = gw_init(NULL);
    if (status == GW_OK) {
        MUST(gw_comm_size(WORLD, &world_size));
        CHECK_EQ(world_size, 2);
    } else {
        CHECK_FAILS(status, GW_ERR_MPI, "gw_init", "mpiexec", "GANGWAY_MPI");
    }
}

UNIT(finalize_finishes_sends_and_cancels_receives)
{
    world_start();
    array sent = numbers_in(usual_memory, STEPPED, 100000, world_rank == 0 ? 1 : -1);
    array never = blank(STEPPED, 4);
    gw_view view = never.view;
    MUST(gw_buffer_wrap(view.base, view.bytes, never.memory, GW_DEVICE_AUTO, 46, NULL,
                        &view.buffer));
    gw_request request;
    MUST(gw_irecv(&view, PEER, 1, WORLD, NULL, &request));
    MUST(gw_release(view.buffer));
    MUST(gw_release(request));
    if (world_rank == 0) {
        if (sim.version)
            sim.stream_delay(NULL, 50);
        MUST(gw_release(start_send(&sent, 0, NULL)));
    } else {
        MUST(gw_recv(&sent.view, PEER, 0, WORLD, NULL, NULL));
    }
    world_stop();
    uint64_t token = 0;
    int64_t count = 0;
    MUST(gw_owners_collect(1, &token, &count));
    CHECK_EQ(token, 46);
    FINISH_WITH(&sent, 1);
    FINISH(&never);
}

UNIT(finalize_completes_a_released_receive_whose_sender_is_late)
{
    world_start();
    array a = my_numbers(STEPPED, 100);
    if (world_rank == 0) {
        MUST(gw_release(start_recv(&a, 0, NULL)));
    } else {
        usleep(2200000); /* longer than gw_finalize waits for a message that is on its way */
        MUST(gw_send(&a.view, PEER, 0, WORLD, NULL));
    }
    world_stop();
    FINISH_WITH(&a, from_rank(1));
}

/* suite.py checks how these three end. */

UNIT(abort_ends_every_rank_with_its_code)
{
    world_start();
    if (world_rank == 1)
        gw_abort(WORLD, 42);
    gw_probe(PEER, 0, WORLD, NULL);
    pause();
}

UNIT(abort_before_init_ends_the_process)
{
    gw_abort(WORLD, 42);
    CHECKF(false, "gw_abort returned");
}

UNIT(rank_that_exits_with_an_error_ends_the_job)
{
    world_start();
    array a = blank(STEPPED, 4);
    start_recv(&a, 1, NULL);
    if (world_rank == 1) {
        (void)fputs("rank 1 has failed\n", stderr);
        exit(3);
    }
    gw_recv(&a.view, PEER, 0, WORLD, NULL, NULL);
    pause();
}

static void *exchange_on(void *comm)
{
    for (int32_t round = 0; round < 100; round++) {
        int32_t numbers[4] = {round + world_rank, -1, 2 * round, -1};
        gw_view view = host_view(numbers, GW_I32, 4);
        MUST(gw_view_slice(&view, 0, 0, 2, 2));
        MUST(gw_sendrecv(&view, PEER, 0, &view, PEER, 0, *(gw_comm *)comm, READY, NULL));
        CHECK_EQ(numbers[0], round + PEER);
        MUST(gw_allreduce(&view, &view, GW_SUM, *(gw_comm *)comm, READY));
        CHECK(numbers[0] == 2 * round + 1 && numbers[1] == -1 && numbers[2] == 4 * round);
    }
    return NULL;
}

UNIT(threads_may_call_at_once_at_the_multiple_level)
{
    MUST(gw_init(&(gw_init_options){sizeof(gw_init_options), GW_THREAD_MULTIPLE, NULL}));
    world_start();
    int32_t level = 0;
    MUST(gw_thread_level(&level));
    if (level != GW_THREAD_MULTIPLE)
        SKIP("this MPI lacks MPI_THREAD_MULTIPLE");
    gw_comm comms[3];
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        MUST(gw_comm_dup(WORLD, &comms[i]));
    for (int i = 0; i < 3; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, exchange_on, &comms[i]), 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

/* ---- UCX ------------------------------------------------------------------------------------ */

UNIT(ucx_variables_are_made_safe_unless_the_user_set_them)
{
    unsetenv("UCX_ERROR_SIGNALS");
    unsetenv("UCX_MEMTYPE_CACHE");
    MUST(gw_prepare_environment());
    const char *signals = getenv("UCX_ERROR_SIGNALS");
    CHECK(signals && !strstr(signals, "SEGV"));
    CHECK_CONTAINS(getenv("UCX_MEMTYPE_CACHE"), "n");

    setenv("UCX_ERROR_SIGNALS", "SIGSEGV", 1);
    setenv("UCX_MEMTYPE_CACHE", "yes", 1);
    MUST(gw_prepare_environment());
    CHECK_TEXT(getenv("UCX_ERROR_SIGNALS"), "SIGSEGV");
    CHECK_TEXT(getenv("UCX_MEMTYPE_CACHE"), "yes");
}

static _Thread_local sigjmp_buf safepoint;

static void return_to_safepoint(int signal_number)
{
    siglongjmp(safepoint, signal_number);
}

/* A collector stops its threads as this does: they fault on a page, and its handler catches that.
 */
static void *fault_on_purpose(void *page)
{
    for (volatile int i = 0; i < 2000; i++)
        if (sigsetjmp(safepoint, 1) == 0)
            *(volatile char *)page = 1;
    return NULL;
}

UNIT(ucx_leaves_sigsegv_to_the_host)
{
    struct sigaction action = {.sa_handler = return_to_safepoint};
    sigaction(SIGSEGV, &action, NULL);
    world_start();
    CHECK(dlsym(RTLD_DEFAULT, "ucp_init_version") || strstr(query("mpi.transport"), "ucx"));
    void *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_t threads[4];
    for (int i = 0; i < LENGTH(threads); i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, fault_on_purpose, page), 0);
    for (int i = 0; i < 100; i++) {
        array a = my_numbers(STEPPED, 1000);
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, NULL));
        FINISH_WITH(&a, from_rank(1));
    }
    for (int i = 0; i < LENGTH(threads); i++)
        pthread_join(threads[i], NULL);
    sigaction(SIGSEGV, NULL, &action);
    CHECK(action.sa_handler == return_to_safepoint);
}
