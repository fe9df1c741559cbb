#include "trial.h"

#include <stdlib.h>

enum { SEND_TOKEN = 1, RECV_TOKEN = 10, HEAP_BYTES = 4096 };

bool trial_is_possible(const scenario *s, call_mode mode)
{
    return s->modes >> mode & 1 && (!s->needs_peers || world_size > 1) &&
           (!s->needs_aware_mpi || strcmp(query("mpi.aware"), "yes") == 0);
}

static array new_array(const trial *t, int64_t place_in_heap)
{
    const scenario *s = t->scenario;
    gw_view shape = layout_shape(s->layout, GW_I32, s->count);
    return s->lies_in_heap ? array_on((char *)t->signal + place_in_heap, s->memory, shape)
                           : array_new(s->memory, shape);
}

trial trial_open(const scenario *s, call_mode mode)
{
    static int32_t trials;
    /* Rounds are tags too, and no two runs may share one. */
    trial t = {s, mode, WORLD, .stream = new_stream(), .round = 1000 * trials++};
    if (s->setting)
        MUST(gw_configure(s->setting, s->value));
    if (s->action->ground == ON_A_GRID)
        MUST(gw_cart_create(WORLD, 1, &world_size, &(int32_t){1}, 0, &t.comm));
    if (s->action->ground == ON_THE_WORLD && s->protocol) {
        MUST(gw_comm_dup(WORLD, &t.comm));
        MUST(gw_comm_set_protocol(t.comm, s->protocol));
        MUST(gw_comm_set_reproducible(t.comm, s->is_reproducible));
    }
    if (s->action == &a_put || s->lies_in_heap) {
        MUST(gw_heap_create(t.comm, s->memory, HEAP_BYTES, &t.heap));
        MUST(gw_heap_allocate(t.heap, HEAP_BYTES, (void **)&t.signal, &t.allocation));
    }
    t.send = new_array(&t, 0);
    t.recv = new_array(&t, HEAP_BYTES / 2);
    return t;
}

void trial_close(trial *t)
{
    array_free(&t->send);
    array_free(&t->recv);
    MUST(gw_release(t->allocation));
    MUST(gw_release(t->heap));
    MUST(gw_release(t->comm));
    if (t->scenario->setting)
        MUST(gw_configure(t->scenario->setting, NULL));
    MUST(gw_stream_destroy(t->stream));
}

gw_status noted(trial *t, gw_status status)
{
    if (status != GW_OK && !t->message[0])
        (void)snprintf(t->message, sizeof t->message, "%s", gw_error_message());
    return status;
}

void take_largest(int64_t *values, int count)
{
    gw_view view = host_view(values, GW_I64, count);
    MUST(gw_allreduce(&view, &view, GW_MAX, WORLD, READY));
}

void trial_prepare(trial *t)
{
    t->round++;
    t->message[0] = '\0';
    fill_now(&t->send, first_of(t, world_rank));
    fill_now(&t->recv, -first_of(t, world_rank));
    bool borrows = t->scenario->borrows;
    t->from = borrows ? t->send.view : owned_by(t->send, SEND_TOKEN).view;
    t->to = borrows ? t->recv.view : owned_by(t->recv, RECV_TOKEN).view;
    t->tokens = borrows ? 0 : SEND_TOKEN + RECV_TOKEN;
    if (t->scenario->action->ground == ON_A_NEW_COPY)
        MUST(gw_comm_dup(WORLD, &t->comm));
}

static void check_path(const trial *t)
{
    static const char *const protocols[] = {NULL, "rccl", "heap", "exchange", "mpi"};
    const scenario *s = t->scenario;
    gw_route send = GW_ROUTE_NONE;
    gw_route recv = GW_ROUTE_NONE;
    MUST(gw_route_last(&send, &recv));
    bool only_copies = world_size == 1 && (s->action == &a_plan || s->action == &a_halo ||
                                           (s->action == &an_alltoallv && s->layout == BLOCK));
    if (s->route)
        CHECK_TEXT(gw_route_name(recv), gw_route_name(only_copies ? GW_ROUTE_NONE : s->route));
    if (s->protocol && s->action->expect)
        CHECK_TEXT(query("protocol"), protocols[s->protocol]);
}

static void check_status(const trial *t, gw_status status, bool struck)
{
    int64_t seen[] = {struck, status, -status};
    take_largest(seen, LENGTH(seen));
    if (t->scenario->shared && !t->scenario->action->expect)
        CHECKF(seen[1] == -seen[2], "the ranks' statuses differ; here it is %s: %s",
               gw_status_name(status), t->message);
    if (status == GW_OK)
        return;
    CHECKF(seen[0], "it failed without a fault: %s", t->message);
    /* What can't be opened or compiled is unsupported. MPICH tells a wrong handle by failing. */
    CHECKF(status == GW_ERR_NO_MEMORY || status == GW_ERR_DEVICE || status == GW_ERR_MPI ||
               status == GW_ERR_UNSUPPORTED ||
               (status == GW_ERR_HANDLE && t->scenario->action == &an_export),
           "the status is %s: %s", gw_status_name(status), t->message);
    CHECKF(strncmp(t->message, "gw_", 3) == 0 && strstr(t->message, ": "),
           "the message names no call and cause: %s", t->message);
}

static void check_tokens(const trial *t)
{
    MUST(gw_release(t->from.buffer));
    MUST(gw_release(t->to.buffer));
    uint64_t tokens = collect();
    while (tokens < t->tokens)
        tokens += await_tokens();
    CHECK_EQ(tokens, t->tokens);
}

/* Operators and matched messages that were released go when the next one is asked for. */
static int32_t unused(const void *in, void *inout, int64_t count, void *context)
{
    (void)in, (void)inout, (void)count, (void)context;
    return 1;
}

static void sweep_released(const trial *t)
{
    gw_handle handle = GW_NULL;
    if (t->scenario->action == &a_user_sum)
        MUST(gw_op_create(unused, NULL, GW_I32, 0, 0, NULL, &handle));
    if (t->scenario->action == &a_matched_recv)
        MUST(gw_improbe(0, 0, GW_COMM_SELF, &(int32_t){0}, &handle, NULL));
    MUST(gw_release(handle));
}

bool trial_run(trial *t, fault f, int64_t calls[MAX_FUNCTIONS])
{
    const action *what = t->scenario->action;
    trial_prepare(t);
    if (what == &a_matched_recv)
        MUST(gw_send(&t->from, (world_rank + 1) % world_size, t->round, WORLD, READY));

    inject_begin(f);
    gw_status status = noted(t, what->run(t));
    bool struck = inject_end(calls);

    if (status == GW_OK && f.nth == 0)
        check_path(t);
    check_status(t, status, struck);
    /* This hangs if the stream is still held, and fails if a failure is reported twice. */
    MUST(gw_stream_synchronize(t->stream));
    if (status != GW_OK)
        array_accept_from(&t->recv, 0);
    else if (what->expect)
        what->expect(t);
    CHECK_ARRAY(&t->send);
    CHECK_ARRAY(&t->recv);
    sweep_released(t);
    check_tokens(t);
    if (what->ground == ON_A_NEW_COPY) {
        MUST(gw_release(t->comm));
        t->comm = GW_NULL;
    }
    return status != GW_OK;
}

holdings holdings_now(void)
{
    holdings now;
    /* A device heap goes once every peer has trimmed. */
    MUST(gw_scratch_trim());
    take_largest(&(int64_t){0}, 1);
    MUST(gw_scratch_trim());
    for (int i = 0; i < RESOURCES; i++)
        now.of[i] = held[i];
    now.of[DEVICE_BYTES] = sim.counter("live_bytes");
    now.of[EVENTS] = sim.counter("live_events");
    now.of[STREAMS] = sim.counter("live_streams");
    now.of[SCRATCH_BYTES] = strtoll(query("scratch.bytes"), NULL, 10);
    return now;
}

void check_holdings(const holdings *before, const holdings *after)
{
    static const char *const names[] = {"bytes of the GPU runtime's", "events", "streams",
                                        "bytes of scratch"};
    for (int i = 0; i < HOLDINGS; i++)
        CHECKF(after->of[i] == before->of[i], "it holds %lld %s, not %lld", (long long)after->of[i],
               i < RESOURCES ? resource_names[i] : names[i - RESOURCES], (long long)before->of[i]);
}
