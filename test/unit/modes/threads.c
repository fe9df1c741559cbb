/* Calls from several threads at once, under GW_THREAD_MULTIPLE. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "unit.h"

enum { THREADS = 4, ROUNDS = 24 };

typedef struct worker {
    pthread_t thread;
    int index;
    gw_comm comm;
} worker;

static void run_workers(void *(*work)(void *))
{
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i].index = i;
        MUST(gw_comm_dup(WORLD, &workers[i].comm));
    }
    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        MUST(gw_release(workers[i].comm));
    }
}

/*
 * Enqueued calls run in call order, which between threads would differ from rank to rank. So only
 * the first thread makes them.
 */
static void *transfer_in_turn(void *argument)
{
    const worker *w = argument;
    array a = blank(w->index % 2 ? BLOCK : CONTIGUOUS, 3000);
    array most = blank(STEPPED, 3000);
    gw_stream stream = w->index == 0 ? NULL : READY;
    for (int round = 0; round < ROUNDS; round++) {
        call_mode mode = (round + w->index) % (w->index == 0 ? MODES : ENQUEUED);
        int32_t mark = 100 * w->index + round;
        driver d[2] = {new_driver(mode, stream), new_driver(mode, stream)};
        fill_now(&a, from_rank(world_rank) + mark);
        MUST(DRIVE(&d[0], allreduce, &a.view, &most.view, GW_MAX, w->comm));
        MUST(driver_wait(&d[0]));
        MUST(drive_swap(&d[1], &a, &a, w->index));
        MUST(driver_wait(&d[1]));
        CHECK_HOLDS(&most, from_rank(1) + mark);
        CHECK_HOLDS(&a, from_rank(PEER) + mark);
        driver_release(&d[0]);
        driver_release(&d[1]);
    }
    array_free(&a);
    array_free(&most);
    return NULL;
}

UNIT(threads_run_collectives_and_messages_in_all_modes)
{
    int32_t level;
    MUST(gw_thread_level(&level));
    CHECK_EQ(level, GW_THREAD_MULTIPLE);
    run_workers(transfer_in_turn);
}

/* Each of the first shapes differs from some other in one respect only. */
static gw_view strided_shape(int number, void *base, int64_t bytes)
{
    gw_type type = number & 1 ? GW_I64 : GW_I32;
    gw_view view = host_view(base, type, bytes / (type == GW_I64 ? 8 : 4));
    view.axes = 2;
    view.extent[0] = number & 2 ? 160 : 128;
    view.extent[1] = number & 4 ? 160 : 200;
    view.stride[1] = 1288 + 8 * (number / 8);
    return view;
}

static int32_t cell_of(int32_t rank, const worker *w, int cell)
{
    return (cell * THREADS + w->index) * 2 + rank;
}

/* On Open MPI these go as datatypes, which the threads share. There are more than it keeps. */
static void *swap_shapes(void *argument)
{
    enum { SHAPES = 40, CELLS = 200 * 400 };
    static int32_t cells[THREADS][2][CELLS];
    const worker *w = argument;
    int32_t *out = cells[w->index][0];
    int32_t *in = cells[w->index][1];
    for (int cell = 0; cell < CELLS; cell++)
        out[cell] = cell_of(world_rank, w, cell);
    for (int round = 0; round < 2 * SHAPES; round++) {
        gw_view send = strided_shape(round % SHAPES, out, sizeof cells[0][0]);
        gw_view recv = strided_shape(round % SHAPES, in, sizeof cells[0][0]);
        memset(in, -1, sizeof cells[0][0]);
        MUST(gw_sendrecv(&send, PEER, 0, &recv, PEER, 0, w->comm, READY, NULL));
        int pitch = (int)recv.stride[1] / 4;
        int run = (int)(recv.extent[0] * recv.stride[0]) / 4;
        int wrong = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            bool arrives = cell % pitch < run && cell / pitch < recv.extent[1];
            wrong += in[cell] != (arrives ? cell_of(PEER, w, cell) : -1);
        }
        CHECK_EQ(wrong, 0);
    }
    return NULL;
}

UNIT(threads_swap_long_strided_views_of_many_shapes)
{
    run_workers(swap_shapes);
}

/* Each thread waits for what the one before passes on, so a wait that kept others out would hang.
 */
static void *relay(void *argument)
{
    const worker *w = argument;
    int32_t turn = world_rank == 0 ? w->index : THREADS - 1 - w->index;
    int32_t number = 0;
    gw_view view = host_view(&number, GW_I32, 1);
    if (turn > 0 || world_rank == 1)
        MUST(gw_recv(&view, PEER, turn, WORLD, READY, NULL));
    CHECK_EQ(number, 2 * turn + world_rank);
    number++;
    if (turn + world_rank < THREADS)
        MUST(gw_send(&view, PEER, turn + world_rank, WORLD, READY));
    return NULL;
}

UNIT(thread_that_waits_keeps_no_other_out)
{
    run_workers(relay);
}

static atomic_int times_received[THREADS * ROUNDS];

/* Message i has i + 1 elements, so a receive that took another's message would not fit. */
static void *take_any(void *argument)
{
    const worker *w = argument;
    for (int round = 0; round < ROUNDS; round++) {
        int32_t i = round * THREADS + w->index;
        array send = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, i + 1, i);
        gw_request sent = start_send(&send, 0, READY);
        gw_message message;
        gw_envelope envelope = new_envelope();
        MUST(gw_mprobe(PEER, 0, WORLD, &message, &envelope));
        array recv = blank(STEPPED, envelope.bytes / 4);
        MUST(gw_mrecv(&recv.view, &message, READY, NULL));
        times_received[recv.count - 1]++;
        FINISH_WITH(&recv, (int32_t)recv.count - 1);
        MUST(gw_wait(&sent, NULL));
        FINISH(&send);
    }
    return NULL;
}

UNIT(matched_probes_give_each_message_to_one_thread)
{
    run_workers(take_any);
    for (int i = 0; i < LENGTH(times_received); i++)
        CHECK_EQ(times_received[i], 1);
}

static void *fail_apart(void *argument)
{
    const worker *w = argument;
    char rank[16];
    (void)snprintf(rank, sizeof rank, "%d", 7770 + w->index);
    int32_t number = 0;
    gw_view view = host_view(&number, GW_I32, 1);
    for (int round = 0; round < 200; round++)
        CHECK_FAILS(gw_send(&view, 7770 + w->index, 0, WORLD, READY), GW_ERR_RANK, rank);
    return NULL;
}

UNIT(each_thread_has_its_own_error_message)
{
    run_workers(fail_apart);
}

static void *enqueue_to_self(void *argument)
{
    const worker *w = argument;
    gw_stream stream = new_stream();
    array send = numbers_in(usual_memory, STEPPED, 16, w->index);
    array recv = blank(CONTIGUOUS, 16);
    for (int round = 0; round < 4 * ROUNDS; round++)
        MUST(gw_sendrecv_enqueue(&send.view, world_rank, 0, &recv.view, world_rank, 0, w->comm,
                                 stream, NULL));
    MUST(gw_stream_synchronize(stream));
    FINISH_WITH(&recv, w->index);
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
    return NULL;
}

UNIT(threads_enqueue_at_once_on_streams_of_their_own)
{
    NEED_GPU();
    run_workers(enqueue_to_self);
}

UNIT(blocking_collective_does_not_wait_for_the_stream_of_another_communicator)
{
    NEED_SIM();
    gw_comm other;
    MUST(gw_comm_dup(WORLD, &other));
    gw_stream stream = new_stream();
    array a = my_numbers(CONTIGUOUS, 4);
    gw_request request;
    sim.stream_hold(stream);
    MUST(gw_ibcast(&a.view, 0, other, stream, &request));
    barrier();
    sim.stream_release(stream);
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&a, from_rank(0));
    MUST(gw_stream_destroy(stream));
    MUST(gw_release(other));
}
