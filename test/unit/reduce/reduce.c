#include "reduce.h"

int terms_here(const problem *p)
{
    if (p->kind == SCAN || p->kind == EXSCAN)
        return world_rank + (p->kind == SCAN);
    return p->kind != REDUCE || world_rank == world_size - 1 ? world_size : 0;
}

static gw_status begin(const problem *p, driver *d, const gw_view *send, const gw_view *recv)
{
    switch (p->kind) {
    case REDUCE:
        return DRIVE(d, reduce, send, recv, p->op, world_size - 1, p->comm);
    case REDUCE_SCATTER:
        return DRIVE(d, reduce_scatter, send, recv, NULL, p->op, p->comm);
    case SCAN:
        return DRIVE(d, scan, send, recv, p->op, p->comm);
    case EXSCAN:
        return DRIVE(d, exscan, send, recv, p->op, p->comm);
    default:
        return DRIVE(d, allreduce, send, recv, p->op, p->comm);
    }
}

static void check_result(const problem *p, array *recv)
{
    int64_t first = p->kind == REDUCE_SCATTER ? world_rank * recv->count : 0;
    for (int64_t i = 0; terms_here(p) > 0 && i < recv->count; i++)
        p->result(p, terms_here(p), first + i, array_at(recv, i));
    if (p->op == GW_MINLOC || p->op == GW_MAXLOC)
        array_accept_padding(recv);
    CHECK_ARRAY(recv);
}

gw_status attempt(const problem *p)
{
    static const char *const kinds[] = {"allreduce", "reduce", "reduce_scatter", "scan", "exscan"};
    check_step("%s %s of type %d with operator %llx, %s, route %s", mode_name(p->mode),
               kinds[p->kind], (int)p->type, (unsigned long long)p->op, layout_name(p->layout),
               query("route"));
    int64_t results = p->kind == REDUCE_SCATTER ? p->count / world_size : p->count;
    array send = array_new(p->memory, layout_shape(p->layout, p->type, p->count));
    array recv = array_new(p->memory, layout_shape(p->layout, p->type, results));
    for (int64_t i = 0; i < p->count; i++)
        p->input(p, world_rank, i, array_at(&send, i));
    array_upload(&send);
    array_upload(&recv);
    array_wrap(&send);
    array_wrap(&recv);

    driver d = new_driver(p->mode, mode_is_enqueued(p->mode) ? NULL : READY);
    gw_status status = begin(p, &d, &send.view, &recv.view);
    if (status == GW_OK)
        status = driver_wait(&d);
    if (status == GW_OK)
        check_result(p, &recv);
    driver_release(&d);
    FINISH(&send);
    array_free(&recv);
    return status;
}

gw_comm settled_comm(const char *protocol, const char *chunk)
{
    gw_comm comm;
    MUST(gw_configure("route", protocol));
    MUST(gw_configure("chunk", chunk));
    MUST(gw_comm_dup(WORLD, &comm));
    int32_t nothing = 0;
    gw_view view = host_view(&nothing, GW_I32, 1);
    MUST(gw_bcast(&view, 0, comm, READY));
    MUST(gw_configure("route", NULL));
    MUST(gw_configure("chunk", NULL));
    return comm;
}

void solve_every_way(problem p, call_mode last, bool reproducible)
{
    enum { ALL = 0xf, ODD = 0xa };
    static const struct {
        call_mode mode;
        int comm;
        int gpu_ranks;
        const char *route;
    } ways[] = {
        {BLOCKING, 0, 0, "auto"},      {BLOCKING, 0, ALL, "auto"},
        {BLOCKING, 1, 0, "auto"},      {BLOCKING, 1, ALL, "auto"},
        {BLOCKING, 1, ALL, "staged"},  {BLOCKING, 2, ODD, "auto"},
        {NONBLOCKING, 0, ODD, "auto"}, {PERSISTENT, 0, ALL, "auto"},
        {ENQUEUED, 0, ALL, "auto"},    {PERSISTENT_ENQUEUED, 0, ODD, "auto"},
    };
    static gw_comm all_comms[2][3];
    static int turn;
    gw_comm *comms = all_comms[reproducible];
    if (!comms[0]) {
        comms[0] = settled_comm("mpi", NULL);
        comms[1] = settled_comm("exchange", NULL);
        comms[2] = settled_comm("exchange", "2K");
        for (int i = 0; i < LENGTH(all_comms[0]); i++)
            MUST(gw_comm_set_reproducible(comms[i], reproducible));
    }
    turn++;
    for (int i = 0; i < LENGTH(ways) && ways[i].mode <= last; i++) {
        gw_memory on_gpu = turn % 4 ? usual_memory : memories[turn / 4 % memory_count];
        p.kind = (reducer)((turn + i) % REDUCERS);
        p.layout = (turn + i) % 3 ? CONTIGUOUS : STEPPED;
        p.comm = comms[ways[i].comm];
        p.mode = ways[i].mode;
        p.memory = ways[i].gpu_ranks >> world_rank & 1 ? on_gpu : GW_MEMORY_HOST;
        MUST(gw_configure("route", ways[i].route));
        MUST(attempt(&p));
    }
    MUST(gw_configure("route", NULL));
}

gw_op new_operator(gw_op_function function, void *context, gw_type type, int32_t flags)
{
    gw_op op = GW_NULL;
    MUST(gw_op_create(function, context, type, flags, 0, NULL, &op));
    return op;
}
