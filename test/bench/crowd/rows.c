/*
 * The time for each of many things that can pile up, against that for each of a tenth as many.
 * Streams are the simulated device's. Messages go to the rank itself, so none waits for a peer.
 */
#include "../../support/gpu.h"
#include "../c/arrays.h"

#include <stdlib.h>

const int thread_level = MPI_THREAD_MULTIPLE; /* so that streams can be held */

/* Item i moves element i of the vectors. */
typedef struct crowd {
    vectors v;
    gw_handle *handles;
    gw_link *links;
    gw_view *sends, *recvs, *spares;
    gw_stream stream;
} crowd;

static bool holds_own_data(void *work)
{
    const vectors *v = work;
    for (int i = 0; i < v->count; i++)
        if (v->recv[i] != datum(rank, i))
            return false;
    return true;
}

static void send_all(crowd *c)
{
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_send(&c->sends[i], 0, i, GW_COMM_SELF, GW_STREAM_NONE));
}

static void receive_all(crowd *c)
{
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_recv(&c->recvs[i], 0, i, GW_COMM_SELF, GW_STREAM_NONE, NULL));
}

static void wait_for_each(crowd *c)
{
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_wait(&c->handles[i], NULL));
}

static void release_each(crowd *c)
{
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_release(c->handles[i]));
}

/* Each is tested while it waits, and a blocking call that it doesn't hold back is made. */
static void late_receives(void *work)
{
    crowd *c = work;
    int32_t done = 0;
    sim.stream_hold(c->stream);
    for (int i = 0; i < c->v.count; i++) {
        MUST(gw_irecv(&c->recvs[i], i % 2 ? 0 : GW_ANY_SOURCE, i, GW_COMM_SELF, c->stream,
                      &c->handles[i]));
        MUST(gw_test(&c->handles[i], &done, NULL));
        MUST(gw_sendrecv(&c->sends[i], 0, c->v.count, &c->spares[i], 0, c->v.count, GW_COMM_SELF,
                         GW_STREAM_NONE, NULL));
    }
    sim.stream_release(c->stream);
    MUST(gw_stream_synchronize(c->stream));
    MUST(gw_progress());
    send_all(c);
    wait_for_each(c);
}

static void late_sends(void *work)
{
    crowd *c = work;
    sim.stream_hold(c->stream);
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_isend(&c->sends[i], 0, i, GW_COMM_SELF, c->stream, &c->handles[i]));
    sim.stream_release(c->stream);
    receive_all(c);
    MUST(gw_waitall(c->v.count, c->handles, NULL, 0));
}

static void late_collectives(void *work)
{
    crowd *c = work;
    sim.stream_hold(c->stream);
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_iallreduce(&c->sends[i], &c->recvs[i], GW_SUM, GW_COMM_SELF, c->stream,
                           &c->handles[i]));
    sim.stream_release(c->stream);
    MUST(gw_waitall(c->v.count, c->handles, NULL, 0));
}

static void enqueued(void *work)
{
    crowd *c = work;
    sim.stream_hold(c->stream);
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_sendrecv_enqueue(&c->sends[i], 0, i, &c->recvs[i], 0, i, GW_COMM_SELF, c->stream,
                                 &c->handles[i]));
    sim.stream_release(c->stream);
    MUST(gw_waitall(c->v.count, c->handles, NULL, 0));
    MUST(gw_stream_synchronize(c->stream));
}

static void released(void *work)
{
    crowd *c = work;
    sim.stream_hold(c->stream);
    for (int i = 0; i < c->v.count; i++) {
        MUST(gw_isend(&c->sends[i], 0, i, GW_COMM_SELF, c->stream, &c->handles[i]));
        MUST(gw_release(c->handles[i]));
    }
    sim.stream_release(c->stream);
    receive_all(c);
    MUST(gw_progress());
}

static void persistent(void *work)
{
    crowd *c = work;
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_recv_init(&c->recvs[i], 0, i, GW_COMM_SELF, &c->handles[i]));
    MUST(gw_startall(c->v.count, c->handles, GW_STREAM_NONE));
    send_all(c);
    MUST(gw_waitall(c->v.count, c->handles, NULL, 0));
    release_each(c);
}

static void plans(void *work)
{
    crowd *c = work;
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_exchange_init(1, &c->links[i], sizeof(gw_link), GW_ANY_TAG, GW_COMM_SELF,
                              &c->handles[i]));
    MUST(gw_startall(c->v.count, c->handles, GW_STREAM_NONE));
    wait_for_each(c);
    release_each(c);
}

static void links(void *work)
{
    crowd *c = work;
    gw_request plan = GW_NULL;
    MUST(gw_exchange_init(c->v.count, c->links, sizeof(gw_link), 0, GW_COMM_SELF, &plan));
    MUST(gw_run(plan, GW_STREAM_NONE, NULL));
    MUST(gw_release(plan));
}

static void rebound(void *work)
{
    crowd *c = work;
    gw_request plan = GW_NULL;
    MUST(gw_exchange_init(c->v.count, c->links, sizeof(gw_link), 0, GW_COMM_SELF, &plan));
    MUST(gw_rebind(plan, c->v.count, c->recvs, c->spares, sizeof(gw_view)));
    MUST(gw_rebind(plan, c->v.count, c->spares, c->recvs, sizeof(gw_view)));
    MUST(gw_run(plan, GW_STREAM_NONE, NULL));
    MUST(gw_release(plan));
}

static void communicators(void *work)
{
    crowd *c = work;
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_comm_dup(GW_COMM_SELF, &c->handles[i]));
    for (int i = 0; i < c->v.count; i++)
        MUST(gw_allreduce(&c->sends[i], &c->recvs[i], GW_SUM, c->handles[i], GW_STREAM_NONE));
    release_each(c);
}

static void compare(const char *size, void (*run)(void *))
{
    int64_t count = parse_size(size);
    gw_view *views = zeroed_pages(3 * count * (int64_t)sizeof *views);
    vectors spare = vectors_new(count * (int64_t)sizeof(double));
    crowd many = {vectors_new(count * (int64_t)sizeof(double)),
                  zeroed_pages(count * (int64_t)sizeof(gw_handle)),
                  zeroed_pages(count * (int64_t)sizeof(gw_link)),
                  views,
                  views + count,
                  views + 2 * count,
                  NULL};
    gpu_open();
    if (!sim.version)
        die("this row needs the simulated device");
    MUST(gw_stream_create(&many.stream));
    for (int64_t i = 0; i < count; i++) {
        many.sends[i] = many.v.send_view;
        many.recvs[i] = many.v.recv_view;
        many.spares[i] = spare.recv_view;
        for (int64_t k = i; k < 3 * count; k += count)
            MUST(gw_view_slice(&views[k], 0, i, 1, 1));
        many.links[i] = (gw_link){sizeof(gw_link), 0, &many.sends[i], .recv = &many.recvs[i]};
    }
    crowd few = many;
    few.v.count /= 10;
    measure(&(contest){spoil_vectors,
                       holds_own_data,
                       {{"many", run, &many, many.v.count}, {"few", run, &few, few.v.count}}});
    MUST(gw_stream_destroy(many.stream));
    free(many.handles);
    free(many.links);
    free(views);
    vectors_free(&spare);
    vectors_free(&many.v);
}

#define CROWDS(X)                                                                                  \
    X("late-receives", late_receives)                                                              \
    X("late-sends", late_sends)                                                                    \
    X("late-collectives", late_collectives)                                                        \
    X("enqueued", enqueued)                                                                        \
    X("released", released)                                                                        \
    X("persistent", persistent)                                                                    \
    X("plans", plans)                                                                              \
    X("links", links)                                                                              \
    X("rebound", rebound)                                                                          \
    X("communicators", communicators)

#define ROW(name, function)                                                                        \
    static void row_##function(const char *size)                                                   \
    {                                                                                              \
        compare(size, function);                                                                   \
    }
CROWDS(ROW)

#define FAMILY(name, function) {"/" name "/", row_##function},
const family families[] = {CROWDS(FAMILY){0}};
