#include "trial.h"

#include "comms.h"
#include "gpu.h"
#include "mpispy.h"
#include "protocols.h"
#include "routes.h"

static gw_stream own_stream;

void trials_start(void)
{
    comms_start();
    if (gpu_count > 0)
        MUST(gw_stream_create(&own_stream));
}

void trials_stop(void)
{
    comms_stop();
    if (own_stream)
        MUST(gw_stream_destroy(own_stream));
}

static int32_t apply_to_bytes(const void *in, void *inout, int64_t count, void *context)
{
    const plan *p = context;
    const uint8_t *lower = in;
    uint8_t *higher = inout;
    for (int64_t at = count * type_size(p->type->type); at-- > 0;)
        higher[at] = p->reduction->on_bytes(lower[at], higher[at]);
    return 0;
}

static gw_op choose_operator(plan *p)
{
    gw_op op = p->op;
    int32_t threads = p->seed >> 48 & 1 ? GW_OP_ANY_THREAD : 0;
    if (p->reduction && p->reduction->on_bytes)
        MUST(gw_op_create(apply_to_bytes, p, p->type->type, p->reduction->flags | threads, 0, NULL,
                          &op));
    return op;
}

static gw_view describe(array *a, int holder)
{
    if (holder == HANDLE) {
        array_wrap(a);
        gw_view view = a->view;
        view.base = NULL;
        view.bytes = 0;
        view.memory = GW_MEMORY_AUTO;
        return view;
    }
    gw_view view = a->view;
    if (holder == DETECTED)
        view.memory = GW_MEMORY_AUTO;
    return view;
}

static void make_side(trial *t, int which)
{
    const side_plan *side = &t->mine->sides[which];
    const matrix_case *c = t->plan.c;
    /* A view that doesn't count here is null in some cases; in the rest it must be left alone. */
    if (!side->counts_here && (c->in_place || case_has(c, ONE_VIEW) || t->plan.seed >> 63))
        return;
    t->arrays[which] = t->storage[which];
    for (int i = 0; i < side->view_count; i++) {
        t->arrays[which][i] = place_array(&t->plan, side, which, i);
        t->views[which][i] = describe(&t->arrays[which][i], c->on[HOLDER]);
    }
    t->arguments.views[which] = t->views[which];
}

static void make_arguments(trial *t)
{
    const plan *p = &t->plan;
    const gw_stream streams[] = {[NO_STREAM] = GW_STREAM_NONE,
                                 [NULL_STREAM] = NULL,
                                 [OWN_STREAM] = own_stream,
                                 [LATE_STREAM] = own_stream,
                                 [ALL_STREAMS] = GW_STREAM_ALL};
    arguments *a = &t->arguments;
    *a = (arguments){.op = choose_operator(&t->plan), .root = p->root, .comm = comm_for(p)};
    a->stream = streams[p->c->on[STREAM]];
    a->next = (world_rank + 1) % p->rank_count;
    a->previous = (world_rank + p->rank_count - 1) % p->rank_count;
    a->recv_bytes = p->unit * type_size(p->type->type);

    make_side(t, SEND);
    if (t->mine->in_place)
        t->arrays[RECV] = t->arrays[SEND];
    else
        make_side(t, RECV);
    if (!a->views[RECV] && (t->mine->in_place || case_has(p->c, ONE_VIEW) ||
                            (p->c->in_place && case_has(p->c, REDUCES))))
        a->views[RECV] = a->views[SEND];

    for (int side = 0; side < SIDES; side++) {
        if (!case_has(p->c, HAS_COUNTS) || !t->mine->sides[side].counts_here)
            continue;
        a->counts[side] = t->mine->sides[side].counts;
        a->starts[side] = p->c->on[BLOCKS] >= GAPS ? t->mine->sides[side].starts : NULL;
    }
}

/* The stream whose work makes the arrays ready. */
static gw_stream producer(const trial *t)
{
    return t->arguments.stream == GW_STREAM_ALL ? own_stream : t->arguments.stream;
}

/*
 * Receive arrays are uploaded on the stream too, so that a transfer that writes to one too early
 * loses its result.
 */
static void upload(trial *t)
{
    int stream = t->plan.c->on[STREAM];
    if (stream == LATE_STREAM)
        CHECK_EQ(sim.stream_delay(own_stream, 1), 0);
    for (int side = 0; side < SIDES; side++) {
        for (const array *a = t->storage[side]; a < t->storage[side] + MAX_RANKS && a->data; a++) {
            if (stream == NO_STREAM || (stream == ALL_STREAMS && a->memory == GW_MEMORY_HOST))
                array_upload(a);
            else
                array_upload_on(a, producer(t));
        }
    }
}

static void make_runs(trial *t)
{
    const matrix_case *c = t->plan.c;
    const call_step *steps = c->operation->steps;
    while (t->run_count < MAX_STEPS && steps[t->run_count].call)
        t->run_count++;
    bool backwards = case_has(c, TAKES_TURNS) && world_rank > 0;
    bool has_stream = gpu_count > 0 && c->on[STREAM] != NO_STREAM && c->on[STREAM] != ALL_STREAMS;
    for (int i = 0; i < t->run_count; i++) {
        step_run *run = &t->runs[i];
        run->step = &steps[backwards ? t->run_count - 1 - i : i];
        /* A refusal would come after the vote, which the other ranks would not repeat. */
        run->route = votes_before_routing(t) && t->mine->route != STAGED ? AUTO : t->mine->route;
        call_mode mode =
            run->step->lingers && c->on[MODE] != PERSISTENT ? NONBLOCKING : c->on[MODE];
        run->driver = new_driver(mode, t->arguments.stream);
        run->driver.without_request =
            mode_is_enqueued(mode) && has_stream && (t->plan.seed >> (32 + world_rank) & 1);
    }
}

static gw_status call_on_route(trial *t, step_run *run)
{
    const char *route = value_name(ROUTE, run->route);
    int asked = asked_protocol(&t->plan);
    const char *protocol = value_name(PROTOCOL, asked);
    char both[32];
    (void)snprintf(both, sizeof both, "%s,%s", route, protocol);
    bool forces_protocol = asked == BY_EXCHANGE || asked == BY_MPI;
    MUST(gw_configure("route", !forces_protocol ? route : run->route == AUTO ? protocol : both));
    return run->step->call(&t->arguments, &run->driver);
}

static void begin_step(trial *t, step_run *run)
{
    gw_status status = call_on_route(t, run);
    /* A refusal is local and moves nothing, so the other ranks won't notice a second attempt. */
    if (route_is_refused(t, run, status)) {
        run->route = AUTO;
        status = call_on_route(t, run);
    }
    MUST(status);
    check_protocol(t);
    check_routes(t, run);
}

static void end_step(const trial *t, step_run *run)
{
    MUST(driver_wait(&run->driver));
    if (t->plan.c->operation->flow != RING || !run->step->starts[RECV] ||
        run->driver.without_request)
        return;
    const gw_envelope *envelope = &run->driver.envelope;
    CHECK_EQ(envelope->source, t->arguments.previous);
    CHECK_EQ(envelope->tag, TAG);
    CHECK_EQ(envelope->bytes, t->arguments.recv_bytes);
    CHECK_EQ(envelope->cancelled, 0);
}

static void run_steps(trial *t)
{
    mpi_spy.count = 0;
    for (step_run *run = t->runs; run < t->runs + t->run_count; run++) {
        begin_step(t, run);
        if (!run->step->lingers)
            end_step(t, run);
    }
    for (step_run *run = t->runs; run < t->runs + t->run_count; run++)
        if (run->step->lingers)
            end_step(t, run);
    check_pointers_given_to_mpi(t);
    MUST(gw_configure("route", NULL));
}

static void check_results(trial *t)
{
    /* A call that needs nothing from an array may return while its upload is still queued. */
    if (sim.version && producer(t) != GW_STREAM_NONE)
        MUST(gw_stream_synchronize(producer(t)));
    plan_write_results(&t->plan, world_rank, t->arrays[RECV]);
    /* MPI leaves the rest of the view undefined after a reduce_scatter in place. */
    if (t->mine->in_place && case_has(t->plan.c, REDUCES) && case_has(t->plan.c, SPLITS))
        array_accept_from(t->arrays[RECV], t->mine->sides[RECV].counts[0]);
    if (t->plan.op != GW_NULL && t->plan.type->class == PAIR &&
        plan_traffic(&t->plan, 0, world_rank))
        array_accept_padding(t->arrays[RECV]);
    for (int side = 0; side < SIDES; side++)
        for (array *a = t->storage[side]; a < t->storage[side] + MAX_RANKS && a->data; a++)
            check_array(a, t->arrays[RECV] == t->storage[side] ? "recv" : "send", __FILE__,
                        __LINE__);
}

static void free_trial(trial *t)
{
    MUST(gw_release(t->arguments.op));
    for (int i = 0; i < t->run_count; i++)
        driver_release(&t->runs[i].driver);
    for (int side = 0; side < SIDES; side++)
        for (array *a = t->storage[side]; a < t->storage[side] + MAX_RANKS && a->data; a++)
            array_free(a);
}

void trial_run(const matrix_case *c)
{
    if (world_rank > c->on[RANKS])
        return;
    check_step("%s", case_name(c));
    trial t = {.plan = plan_case(c)};
    t.mine = &t.plan.ranks[world_rank];
    make_arguments(&t);
    make_runs(&t);
    t.protocol = expected_protocol(&t);
    for (; t.plan.round <= mode_is_persistent(c->on[MODE]); t.plan.round++) {
        if (t.mine->sides[SEND].counts_here)
            plan_write_inputs(&t.plan, world_rank, t.arrays[SEND]);
        upload(&t);
        run_steps(&t);
        check_results(&t);
    }
    free_trial(&t);
}
