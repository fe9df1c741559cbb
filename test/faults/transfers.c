/* The actions that move data. Each rank sends to the next, or to all. */
#include "scenario.h"

#define NEXT     ((world_rank + 1) % world_size)
#define PREVIOUS ((world_rank + world_size - 1) % world_size)
#define TAG      (t->round) /* so that what a failed run left in MPI matches no later one */

static driver driver_of(const trial *t)
{
    return new_driver(t->mode, t->scenario->borrows ? READY : t->stream);
}

static gw_status finish(trial *t, driver *d, gw_status started)
{
    gw_status status = noted(t, started == GW_OK ? driver_wait(d) : started);
    CHECKF(d->request == GW_NULL, "a request is left");
    driver_release(d);
    /* The caller may now free the arrays, and the next call may have the scratch. */
    CHECKF(sim.stream_pending(t->stream) == 0, "GPU work is left on the stream");
    return status;
}

static void expect_previous(trial *t)
{
    write_numbers(&t->recv, 0, t->recv.count, first_of(t, PREVIOUS));
}

static gw_status sendrecv(trial *t)
{
    driver d = driver_of(t);
    return finish(
        t, &d, DRIVE_RECEIVING(&d, sendrecv, &t->from, NEXT, TAG, &t->to, PREVIOUS, TAG, t->comm));
}
const action a_sendrecv = {sendrecv, expect_previous, ON_THE_WORLD};

static gw_status send_and_recv(trial *t)
{
    STEP(gw_send(&t->from, NEXT, TAG, t->comm, READY));
    return gw_recv(&t->to, PREVIOUS, TAG, t->comm, READY, NULL);
}
const action a_send_and_recv = {send_and_recv, expect_previous, ON_THE_WORLD};

/* The trial has sent the message. A failed probe leaves it, and a failed receive may. */
static gw_status matched_recv(trial *t)
{
    gw_message message = GW_NULL;
    driver d = driver_of(t);
    gw_status status = noted(t, gw_mprobe(PREVIOUS, TAG, t->comm, &message, NULL));
    if (status != GW_OK)
        MUST(gw_mprobe(PREVIOUS, TAG, t->comm, &message, NULL));
    else
        status = finish(t, &d,
                        t->mode == BLOCKING ? gw_mrecv(&t->to, &message, t->stream, NULL)
                                            : gw_imrecv(&t->to, &message, t->stream, &d.request));
    MUST(gw_release(message));
    return status;
}
const action a_matched_recv = {matched_recv, expect_previous, ON_THE_WORLD};

static gw_status run_plan(trial *t, driver *d, gw_status made)
{
    bool blocks = made == GW_OK && t->mode == BLOCKING;
    return finish(t, d, blocks ? gw_run(d->persistent, t->stream, NULL) : driver_run_if(d, made));
}

static gw_status plan(trial *t)
{
    driver d = driver_of(t);
    const gw_link links[] = {{.peer = NEXT, .send = &t->from}, {.peer = PREVIOUS, .recv = &t->to}};
    gw_status status =
        gw_exchange_init(LENGTH(links), links, sizeof *links, TAG, t->comm, &d.persistent);
    if (status == GW_OK)
        status = gw_rebind(d.persistent, 1, &t->to, &t->to, sizeof t->to);
    return run_plan(t, &d, status);
}
const action a_plan = {plan, expect_previous, ON_THE_WORLD};

static gw_status box_plan(trial *t)
{
    driver d = driver_of(t);
    const gw_box have = {sizeof have, 1, &t->from, {world_rank * t->send.count}};
    const gw_box want = {sizeof want, 1, &t->to, {PREVIOUS * t->send.count}};
    return run_plan(t, &d,
                    gw_redistribute_init(1, &have, &want, sizeof have, 0, NULL, 0, TAG, t->comm,
                                         &d.persistent));
}
const action a_box_plan = {box_plan, expect_previous, ON_THE_WORLD};

/* What is sent is positive, so it wins. */
static gw_status list_plan(trial *t)
{
    driver d = driver_of(t);
    int32_t backwards[64];
    gw_view list;
    for (int32_t i = 0; i < LENGTH(backwards); i++)
        backwards[i] = (int32_t)t->send.count - 1 - i;
    MUST(gw_view_dense(backwards, GW_I32, 1, &t->send.count, &list));
    const gw_indices indices = {sizeof indices, .list = &list};
    const gw_link links[] = {{.peer = NEXT, .send = &t->from, .send_indices = &indices},
                             {.peer = PREVIOUS, .recv = &t->to, .recv_indices = &indices}};
    return run_plan(
        t, &d,
        gw_combine_init(LENGTH(links), links, sizeof *links, GW_MAX, TAG, t->comm, &d.persistent));
}
const action a_list_plan = {list_plan, expect_previous, ON_THE_WORLD};

static gw_status halo(trial *t)
{
    driver d = driver_of(t);
    const gw_field field = {.view = &t->to, .width = {1}};
    return run_plan(t, &d,
                    gw_halo_init(1, &field, sizeof field, GW_HALO_X, TAG, t->comm, &d.persistent));
}

/* A receive array starts with the negative of its rank's first number. */
static void expect_halo(trial *t)
{
    int32_t last = (int32_t)t->recv.count - 1;
    write_numbers(&t->recv, 0, 1, -first_of(t, PREVIOUS) + last - 1);
    write_numbers(&t->recv, last, 1, -first_of(t, NEXT) + 1);
}
const action a_halo = {halo, expect_halo, ON_A_GRID};

static gw_status reduce_with(trial *t, gw_op op)
{
    driver d = driver_of(t);
    return finish(t, &d, DRIVE(&d, allreduce, &t->from, &t->to, op, t->comm));
}

static gw_status allreduce(trial *t)
{
    return reduce_with(t, GW_SUM);
}

static void expect_sum(trial *t)
{
    int32_t sum = 0;
    for (int32_t rank = 0; rank < world_size; rank++)
        sum += first_of(t, rank);
    for (int32_t i = 0; i < t->recv.count; i++)
        write_numbers(&t->recv, i, 1, sum + i * world_size);
}
const action an_allreduce = {allreduce, expect_sum, ON_THE_WORLD};
const action a_first_allreduce = {allreduce, expect_sum, ON_A_NEW_COPY};

/* Positive floats have the order of their bits. */
static gw_status maximum(trial *t)
{
    t->from.type = t->to.type = GW_F32;
    return reduce_with(t, GW_MAX);
}

static void expect_last(trial *t)
{
    write_numbers(&t->recv, 0, t->recv.count, first_of(t, world_size - 1));
}
const action a_maximum = {maximum, expect_last, ON_THE_WORLD};

static int32_t add(const void *in, void *inout, int64_t count, void *context)
{
    (void)context;
    for (int64_t i = 0; i < count; i++)
        ((int32_t *)inout)[i] += ((const int32_t *)in)[i];
    return 0;
}

static gw_status user_sum(trial *t)
{
    enum { TOKEN = 100 };
    gw_op op = GW_NULL;
    STEP(gw_op_create(add, NULL, GW_I32, GW_OP_ANY_THREAD, TOKEN, NULL, &op));
    t->tokens += TOKEN;
    gw_status status = reduce_with(t, op);
    MUST(gw_release(op));
    return status;
}
const action a_user_sum = {user_sum, expect_sum, ON_THE_WORLD};

static gw_status alltoallv(trial *t)
{
    int64_t counts[MAX_RANKS];
    driver d = driver_of(t);
    for (int32_t rank = 0; rank < world_size; rank++)
        counts[rank] = t->send.count / world_size;
    return finish(t, &d,
                  DRIVE(&d, alltoallv, &t->from, counts, NULL, &t->to, counts, NULL, t->comm));
}

static void expect_blocks(trial *t)
{
    int64_t block = t->recv.count / world_size;
    for (int32_t rank = 0; rank < world_size; rank++)
        write_numbers(&t->recv, rank * block, block,
                      first_of(t, rank) + world_rank * (int32_t)block);
}
const action an_alltoallv = {alltoallv, expect_blocks, ON_THE_WORLD};

static gw_status put_and_get(trial *t)
{
    gw_view remote;
    uint64_t round = (uint64_t)t->round;
    MUST(gw_view_dense(t->signal + 2, GW_I32, 1, &t->send.count, &remote));
    remote.memory = t->send.memory;
    MUST(gw_local_rank(&remote.device));
    STEP(gw_put_signal(&t->from, &remote, t->signal, round, NEXT, t->heap, t->stream));
    STEP(gw_signal_wait(t->signal, round, t->heap, t->stream));
    /* It needs memory of its own only while the put has not ended, and so may fail on one rank. */
    gw_status got = noted(t, gw_get(&t->to, &remote, world_rank, t->heap, t->stream));
    STEP(gw_atomic_add(t->signal + 1, 1, NEXT, t->heap, t->stream));
    STEP(gw_heap_fence(t->heap, t->stream));
    STEP(gw_heap_barrier(t->heap, t->stream));
    STEP(gw_stream_synchronize(t->stream));
    /* Queued calls are ended by later ones, and a failure in that is reported later still. */
    STEP(gw_progress());
    STEP(gw_stream_synchronize(t->stream));
    return got;
}
const action a_put = {put_and_get, expect_previous, ON_THE_WORLD};
