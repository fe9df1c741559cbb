/* What another thread of the host's sees of its error handler while one waits in Gangway. */
#include <pthread.h>
#include <unistd.h>

#include "host.h"

typedef enum waiting { IN_RECV, IN_PROBE, IN_WAIT, IN_DUP, WAITINGS } waiting;

static struct {
    MPI_Comm host;
    gw_comm shared;
    waiting how;
    pthread_t thread;
} scene;

/* The message is too long, so each receive has an error to keep from the host's handler. */
static void *wait_in_gangway(void *unused)
{
    array a = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 1, 0);
    gw_handle made = GW_NULL;
    if (scene.how == IN_DUP) {
        MUST(gw_comm_dup(scene.shared, &made));
        MUST(gw_release(made));
    } else if (scene.how == IN_WAIT) {
        MUST(gw_irecv(&a.view, PEER, 0, scene.shared, READY, &made));
        CHECK_EQ(gw_wait(&made, NULL), GW_ERR_TRUNCATED);
    } else {
        if (scene.how == IN_PROBE)
            MUST(gw_probe(PEER, 0, scene.shared, NULL));
        CHECK_EQ(gw_recv(&a.view, PEER, 0, scene.shared, READY, NULL), GW_ERR_TRUNCATED);
    }
    array_free(&a);
    return unused;
}

static void begin(waiting how)
{
    int initialized;
    MPI_Initialized(&initialized);
    if (!initialized) {
        MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &(int){0});
        world_start();
    }
    MPI_Comm_dup(MPI_COMM_WORLD, &scene.host);
    scene.shared = adopt(scene.host, GW_ADOPT_SHARE);
    scene.how = how;
    if (world_rank == 0) {
        CHECK_EQ(pthread_create(&scene.thread, NULL, wait_in_gangway, NULL), 0);
        usleep(100000);
    }
}

static void let_it_return(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0)
        pthread_join(scene.thread, NULL);
    else if (scene.how == IN_DUP)
        wait_in_gangway(NULL);
    else
        MPI_Send((int[16]){0}, 16, MPI_INT, PEER, 0, scene.host);
    MUST(gw_release(scene.shared));
}

static bool has_handler(MPI_Comm comm, MPI_Errhandler expected)
{
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(comm, &handler);
    bool same = handler == expected;
    MPI_Errhandler_free(&handler);
    return same;
}

UNIT(copy_made_during_a_receive_has_the_hosts_handler)
{
    for (waiting how = IN_RECV; how < IN_DUP; how++) {
        MPI_Comm copy;
        begin(how);
        MPI_Comm_dup(scene.host, &copy);
        bool stands_in = how == IN_WAIT && strcmp(query("mpi.family"), "openmpi") != 0;
        CHECK(stands_in || has_handler(copy, MPI_ERRORS_ARE_FATAL));
        CHECK(stands_in || has_handler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL));
        let_it_return();
        CHECK(has_handler(scene.host, MPI_ERRORS_ARE_FATAL));
        CHECK(has_handler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL));
        MPI_Comm_free(&copy);
        MPI_Comm_free(&scene.host);
    }
}

UNIT(handler_that_is_set_meanwhile_stays)
{
    for (waiting how = IN_RECV; how < WAITINGS; how++) {
        begin(how);
        MPI_Comm_set_errhandler(scene.host, MPI_ERRORS_RETURN);
        let_it_return();
        CHECK(has_handler(scene.host, MPI_ERRORS_RETURN));
        MPI_Comm_free(&scene.host);
    }
}

/* suite.py expects the job to end. */
UNIT(error_of_another_thread_is_still_fatal)
{
    begin(IN_DUP);
    if (world_rank == 0)
        MPI_Send(&world_rank, 1, MPI_INT, world_size, 0, scene.host);
    let_it_return();
}
