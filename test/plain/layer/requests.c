/* Waits and tests, on the layer's requests among MPI's own, and Gangway's beside them. */
#include <pthread.h>

#include "layer.h"

enum { PAIRS = 20, REQUESTS = 2 * PAIRS + 1, WAYS = 9 };

static void complete(int way, MPI_Request *requests)
{
    int flag = 0, index = 0, count = 0, indices[REQUESTS];
    MPI_Status statuses[REQUESTS];
    for (int i = 0; way < 3 && i < REQUESTS; i += flag)
        way == 0   ? (flag = 1, MPI_Wait(&requests[i], MPI_STATUS_IGNORE))
        : way == 1 ? MPI_Test(&requests[i], &flag, MPI_STATUS_IGNORE)
                   : MPI_Request_get_status(requests[i], &flag, statuses);
    if (way == 3)
        MPI_Waitall(REQUESTS, requests, statuses);
    while (way == 4 && !flag)
        MPI_Testall(REQUESTS, requests, &flag, MPI_STATUSES_IGNORE);
    while (way == 5 && index != MPI_UNDEFINED)
        MPI_Waitany(REQUESTS, requests, &index, MPI_STATUS_IGNORE);
    while (way == 6 && !(flag && index == MPI_UNDEFINED))
        MPI_Testany(REQUESTS, requests, &index, &flag, statuses);
    while (way == 7 && count != MPI_UNDEFINED)
        MPI_Waitsome(REQUESTS, requests, &count, indices, MPI_STATUSES_IGNORE);
    while (way == 8 && count != MPI_UNDEFINED)
        MPI_Testsome(REQUESTS, requests, &count, indices, statuses);
}

/* Host and device, small and large, once and persistent. Each message is shorter than its room. */
static void exchange_many(int way, MPI_Comm comm, MPI_Datatype type)
{
    twins from[PAIRS], to[PAIRS];
    MPI_Request requests[REQUESTS];
    requests[REQUESTS - 1] = MPI_REQUEST_NULL;
    for (int i = 0; i < PAIRS; i++) {
        int count = i % 5 ? 1 + i : 2000;
        from[i] = twins_new(i % 3 ? usual_memory : GW_MEMORY_HOST, 24L * count, i + world_rank);
        to[i] = twins_new(i % 4 ? usual_memory : GW_MEMORY_HOST, 24L * count + 24, 7);
        MPI_Sendrecv(from[i].host, count, type, PEER, i, to[i].host, count, type, PEER, i, comm,
                     MPI_STATUS_IGNORE);
        (i % 2 ? MPI_Recv_init : MPI_Irecv)(to[i].tested, count + 1, type, PEER, i, comm,
                                            &requests[i]);
        (i % 2 ? MPI_Send_init : MPI_Isend)(from[i].tested, count, type, PEER, i, comm,
                                            &requests[PAIRS + i]);
        if (i % 2) {
            MPI_Start(&requests[i]);
            MPI_Startall(1, &requests[PAIRS + i]);
        }
    }
    complete(way, requests);
    for (int i = 0; i < PAIRS; i++)
        TWINS_FINISH(&to[i]);
    /* A second completion must not unpack again: that memory is gone. */
    MPI_Waitall(REQUESTS, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < PAIRS; i++) {
        TWINS_FINISH(&from[i]);
        for (int k = i; i % 2 && k < 2 * PAIRS; k += PAIRS)
            MPI_Request_free(&requests[k]);
    }
}

UNIT(every_wait_and_test_takes_any_mix)
{
    NEED_PAIR();
    MPI_Datatype type = every_third_int(2);
    for (int way = 0; way < WAYS; way++) {
        check_step("way %d", way);
        exchange_many(way, ALL, way % 2 ? type : MPI_DOUBLE);
    }
    MPI_Type_free(&type);
}

static void *exchange_in_every_way(void *comm)
{
    MPI_Datatype type = every_third_int(2);
    for (int way = 3; way < WAYS; way++)
        exchange_many(way, *(MPI_Comm *)comm, type);
    MPI_Type_free(&type);
    return NULL;
}

UNIT(threads_call_at_once)
{
    int level;
    MPI_Comm comms[2];
    pthread_t thread;
    MPI_Query_thread(&level);
    NEED_GPU();
    if (level < MPI_THREAD_MULTIPLE)
        SKIP("this MPI has no MPI_THREAD_MULTIPLE");
    MPI_Comm_dup(ALL, &comms[0]);
    MPI_Comm_dup(ALL, &comms[1]);
    if (world_rank < 2) {
        pthread_create(&thread, NULL, exchange_in_every_way, &comms[0]);
        exchange_in_every_way(&comms[1]);
        pthread_join(thread, NULL);
    }
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[1]);
}

UNIT(persistent_requests_read_anew_at_each_start)
{
    NEED_PAIR();
    MPI_Datatype type = every_third_int(50);
    MPI_Datatype copy = every_third_int(50);
    twins from = twins_new(usual_memory, 600, world_rank);
    twins to = twins_new(usual_memory, 600, 9);
    MPI_Request requests[2];
    MPI_Recv_init(to.tested, 1, type, PEER, 0, ALL, &requests[0]);
    MPI_Send_init(from.tested, 1, type, PEER, 0, ALL, &requests[1]);
    MPI_Type_free(&type);
    for (int round = 0; round < 3; round++) {
        memset(from.host, 10 * round + world_rank, 300);
        twins_upload(&from);
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    swap_twins(&from, &to, 1, copy);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Type_free(&copy);
    TWINS_FINISH(&from);
    TWINS_FINISH(&to);
}

UNIT(freed_requests_still_complete)
{
    NEED_PAIR();
    MPI_Datatype type = every_third_int(20000);
    twins from = twins_new(usual_memory, 240000, world_rank);
    twins to = twins_new(usual_memory, 240000, 9);
    MPI_Request request;
    MPI_Irecv(to.tested, 1, type, PEER, 0, ALL, &request);
    MPI_Request_free(&request);
    MPI_Isend(from.tested, 1, type, PEER, 0, ALL, &request);
    MPI_Request_free(&request);
    CHECK(request == MPI_REQUEST_NULL);
    swap_twins(&from, &to, 1, type);
    /* Such a program can only look at the last element. */
    for (int mine = 0, theirs = 0; !mine || !theirs;) {
        int last;
        copy_now(&last, to.tested + 239988, 4);
        mine = memcmp(&last, to.host + 239988, 4) == 0;
        MPI_Sendrecv(&mine, 1, MPI_INT, PEER, 1, &theirs, 1, MPI_INT, PEER, 1, ALL,
                     MPI_STATUS_IGNORE);
    }
    MPI_Type_free(&type);
    TWINS_FINISH(&from);
    TWINS_FINISH(&to);
}

UNIT(a_freed_receive_is_delivered_however_many_others_wait)
{
    enum { FREED = 100 };
    NEED_PAIR();
    MPI_Datatype type = every_third_int(2);
    twins to = twins_new(usual_memory, FREED * 24L, 9);
    for (int tag = 0; tag < FREED; tag++) {
        MPI_Request request;
        MPI_Irecv(to.tested + tag * 24L, 1, type, PEER, tag, ALL, &request);
        MPI_Request_free(&request);
    }
    for (int turn = 0; turn < FREED; turn++) {
        int tag = 37 * turn % FREED, sent[2] = {tag, -tag}, last;
        MPI_Ssend(sent, 2, MPI_INT, PEER, tag, ALL);
        MPI_Sendrecv(NULL, 0, MPI_INT, PEER, FREED, NULL, 0, MPI_INT, PEER, FREED, ALL,
                     MPI_STATUS_IGNORE);
        copy_now(&last, to.tested + tag * 24L + 12, sizeof last);
        CHECK_EQ(last, -tag);
        memcpy(to.host + tag * 24L, &sent[0], sizeof(int));
        memcpy(to.host + tag * 24L + 12, &sent[1], sizeof(int));
    }
    MPI_Type_free(&type);
    TWINS_FINISH(&to);
}

UNIT(a_cancelled_receive_writes_nothing)
{
    NEED_PAIR();
    twins to = twins_new(usual_memory, 400, 9);
    MPI_Request request;
    MPI_Status status;
    int cancelled = 0;
    MPI_Irecv(to.tested, 100, MPI_INT, PEER, 55, ALL, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(cancelled);
    TWINS_FINISH(&to);
}

static int64_t plain_buffers(void)
{
    int64_t total = 0, buffers = 0, bytes;
    const char *reason;
    gw_route route = GW_ROUTE_DIRECT;
    for (int32_t i = 0; route != GW_ROUTE_NONE; i++, total += buffers)
        MUST(gw_plain_usage(i, &route, &reason, &buffers, &bytes));
    return total;
}

UNIT(gangways_own_calls_go_past_the_layer_and_meet_its_messages)
{
    NEED_PAIR();
    array send = my_numbers(CONTIGUOUS, 5000);
    array recv = blank(CONTIGUOUS, 5000);
    int64_t before = plain_buffers();
    swap_with_peer(&send, &recv, READY);
    CHECK_HOLDS(&recv, from_rank(PEER));
    CHECK_EQ(plain_buffers(), before);
    fill_now(&recv, 0);
    gw_request request = start_recv(&recv, 3, READY);
    MPI_Send(send.data + send.places[0], 5000, MPI_INT, PEER, 3, ALL);
    MUST(gw_wait(&request, NULL));
    CHECK_EQ(plain_buffers(), before + memory_is_on_gpu(usual_memory));
    FINISH_WITH(&recv, from_rank(PEER));
    array_free(&send);
}
