/*
 * A random program runs twice: in plain MPI, and then with any of its point-to-point calls, and any
 * collective or plan on all ranks, moved to Gangway, in any mode and behind late streams. Each
 * receive must get the same message both times.
 *
 * The steps would be free of deadlock if all blocked, but for those that straddle the next: there
 * a request must return before its peers have come to it. Wildcards leave MPI no choice: a tag
 * tells its sender, and a receive has both wildcards only where a rank has a single sender.
 */
#include <mpi.h>

#include "../task.h"

enum { STEPS = 40 };
enum { THE_WORLD, HOSTS, GANGWAYS, COMMS }; /* by who makes them */

typedef struct step {
    task task;
    int comm;
    int32_t dest, source; /* either may be GW_PROC_NULL */
    int32_t tag_bit;
    bool any_source, any_tag, synchronous;
    bool is_moved;  /* to Gangway, in the mixed run */
    bool straddles; /* the next step: some ranks begin this one before that, and some after */
    bool is_early;  /* this rank does so before */
    bool is_open;

    uint32_t *send, *recv; /* for plain MPI */
    MPI_Request requests[2];
    uint32_t *expected;
    gw_envelope envelope; /* also expected */
} step;

static struct program {
    int64_t seed;
    chance shared, own;
    bool is_mixed;
    MPI_Comm plain[COMMS];
    MPI_Comm for_plans[COMMS]; /* whose messages meet no other receive */
    gw_comm ours[COMMS];
    int32_t only_shift[COMMS]; /* from each sender to its receiver, or 0 if they vary */
    int shared_from;           /* the first step in which plain MPI may use Gangway's own */
    gw_stream streams[TASK_STREAMS];
    step steps[STEPS];
} p;

static int32_t rank_in(int comm)
{
    return comm == HOSTS ? world_size - 1 - world_rank : world_rank;
}

static int32_t tag_of(const step *s, int32_t sender)
{
    return 2 * sender + s->tag_bit;
}

static int peer_for_mpi(int32_t peer)
{
    return peer == GW_PROC_NULL ? MPI_PROC_NULL : peer;
}

static bool is_message(const step *s)
{
    return s->task.kind == T_MESSAGE || s->task.kind == T_SENDRECV;
}

static void draw_peers(step *s)
{
    int32_t rank = s->task.rank, shift = p.only_shift[s->comm];
    bool has_one_sender = shift > 0;
    shift = has_one_sender ? shift : 1 + below(&p.shared, world_size - 1);
    s->dest = (rank + shift) % world_size;
    s->source = (rank + world_size - shift) % world_size;
    if (s->task.kind == T_MESSAGE) { /* from the root */
        s->dest = rank == s->task.root ? s->dest : GW_PROC_NULL;
        s->source = s->source == s->task.root ? s->source : GW_PROC_NULL;
    }
    s->tag_bit = below(&p.shared, 2);
    s->synchronous = one_in(&p.own, 3);
    s->any_source = s->source != GW_PROC_NULL && one_in(&p.own, 2);
    s->any_tag = (has_one_sender || !s->any_source) && one_in(&p.own, 2);
}

static void draw(step *s, int number)
{
    static const task_kind others[] = {T_MESSAGE, T_MESSAGE, T_MESSAGE, T_SENDRECV, T_PLAN};
    task *t = &s->task;
    task_kind kind = below(&p.shared, T_COLLECTIVES);
    *t = task_draw(&p.shared, one_in(&p.shared, 3) ? kind : ONE_OF(&p.shared, others));
    s->comm = number > 0 && one_in(&p.shared, 2) ? s[-1].comm : below(&p.shared, COMMS);
    t->rank = rank_in(s->comm);
    draw_peers(s);
    s->is_moved = !one_in(is_message(s) ? &p.own : &p.shared, 3) ||
                  (s->comm == GANGWAYS && number < p.shared_from);
    if (number > 0 && !(number > 1 && s[-2].straddles) && is_message(s) != is_message(s - 1)) {
        step *last = s - 1;
        bool can =
            last->task.kind == T_MESSAGE || (last->task.kind < T_COLLECTIVES && !last->task.blocks);
        last->straddles = can && one_in(&p.shared, 2);
        last->is_early = last->straddles &&
                         (is_message(last) ? last->source != GW_PROC_NULL : one_in(&p.own, 2));
    }
    task_allocate(t, &p.own);
    s->send = allocate(t->send.count * (int64_t)sizeof *s->send);
    s->recv = allocate(t->recv.count * (int64_t)sizeof *s->recv);
    s->expected = allocate(t->recv.count * (int64_t)sizeof *s->recv);
}

/* ---- In plain MPI ---- */

#define PLAIN(Name, name, ...)                                                                     \
    (t->blocks ? MPI_##Name(__VA_ARGS__) : MPI_I##name(__VA_ARGS__, s->requests))

static int plain_collective(step *s, MPI_Comm comm)
{
    const task *t = &s->task;
    MPI_Datatype u32 = MPI_UINT32_T;
    MPI_Op op = t->op == GW_SUM ? MPI_SUM : t->op == GW_PROD ? MPI_PROD : MPI_BXOR;
    int n = (int)t->block;
    static int lists[STEPS][2][MAX_RANKS]; /* MPI may read them until the call has ended */
    int *counts = lists[s - p.steps][0], *backwards = lists[s - p.steps][1];
    for (int r = 0; r < world_size; r++) {
        counts[r] = n;
        backwards[r] = (world_size - 1 - r) * n;
    }
    switch (t->kind) {
    case T_BCAST:
        memcpy(s->recv, s->send, (size_t)n * sizeof *s->send);
        return PLAIN(Bcast, bcast, s->recv, n, u32, t->root, comm);
    case T_GATHER:
        return PLAIN(Gather, gather, s->send, n, u32, s->recv, n, u32, t->root, comm);
    case T_GATHERV:
        return PLAIN(Gatherv, gatherv, s->send, n, u32, s->recv, counts, backwards, u32, t->root,
                     comm);
    case T_SCATTER:
        return PLAIN(Scatter, scatter, s->send, n, u32, s->recv, n, u32, t->root, comm);
    case T_REDUCE:
        return PLAIN(Reduce, reduce, s->send, s->recv, n, u32, op, t->root, comm);
    case T_ALLREDUCE:
        return PLAIN(Allreduce, allreduce, s->send, s->recv, n, u32, op, comm);
    case T_REDUCE_SCATTER:
        return PLAIN(Reduce_scatter, reduce_scatter, s->send, s->recv, counts, u32, op, comm);
    case T_SCAN:
        return PLAIN(Scan, scan, s->send, s->recv, n, u32, op, comm);
    case T_ALLGATHER:
        return PLAIN(Allgather, allgather, s->send, n, u32, s->recv, n, u32, comm);
    case T_ALLTOALL:
        return PLAIN(Alltoall, alltoall, s->send, n, u32, s->recv, n, u32, comm);
    default:
        return PLAIN(Barrier, barrier, comm);
    }
}

static void plain_messages(step *s, MPI_Comm comm)
{
    int n = (int)s->task.block;
    bool is_wild = s->task.kind != T_PLAN;
    int source = is_wild && s->any_source ? MPI_ANY_SOURCE : peer_for_mpi(s->source);
    int tag = (is_wild && s->any_tag) || s->source < 0 ? MPI_ANY_TAG : tag_of(s, s->source);
    MPI_Irecv(s->recv, n, MPI_UINT32_T, source, tag, comm, &s->requests[0]);
    (s->synchronous ? MPI_Issend : MPI_Isend)(s->send, n, MPI_UINT32_T, peer_for_mpi(s->dest),
                                              tag_of(s, s->task.rank), comm, &s->requests[1]);
}

static void begin_plain(step *s)
{
    const task *t = &s->task;
    for (int64_t i = 0; i < t->send.count; i++)
        s->send[i] = task_input(t, t->rank, i);
    for (int64_t i = 0; i < t->recv.count; i++)
        memcpy(&s->recv[i], array_at(&t->recv, i), sizeof *s->recv);
    s->requests[0] = s->requests[1] = MPI_REQUEST_NULL;
    if (t->kind < T_COLLECTIVES)
        plain_collective(s, p.plain[s->comm]);
    else
        plain_messages(s, (t->kind == T_PLAN ? p.for_plans : p.plain)[s->comm]);
}

/* ---- Through Gangway ---- */

static gw_status moved_plan(step *s, gw_comm comm)
{
    task *t = &s->task;
    gw_link links[] = {{sizeof *links, s->dest, .send = &t->send.view},
                       {sizeof *links, s->source, .recv = &t->recv.view}};
    int32_t tag = s->tag_bit ? GW_ANY_TAG : 0;
    MUST(gw_exchange_init(LENGTH(links), links, sizeof *links, tag, comm, &t->driver.persistent));
    if (t->driver.mode == BLOCKING)
        return gw_run(t->driver.persistent, t->driver.stream, NULL);
    t->driver.mode = mode_is_enqueued(t->driver.mode) ? PERSISTENT_ENQUEUED : PERSISTENT;
    return driver_run(&t->driver);
}

static gw_status moved_messages(step *s, gw_comm comm)
{
    driver *d = &s->task.driver;
    const gw_view *send = &s->task.send.view, *recv = &s->task.recv.view;
    int32_t source = s->any_source ? GW_ANY_SOURCE : s->source;
    int32_t wanted = s->any_tag || s->source < 0 ? GW_ANY_TAG : tag_of(s, s->source);
    int32_t tag = tag_of(s, s->task.rank);
    if (s->task.kind == T_SENDRECV)
        return DRIVE_RECEIVING(d, sendrecv, send, s->dest, tag, recv, source, wanted, comm);
    if (s->dest == GW_PROC_NULL)
        return DRIVE_RECEIVING(d, recv, recv, source, wanted, comm);
    return s->synchronous ? DRIVE(d, ssend, send, s->dest, tag, comm)
                          : DRIVE(d, send, send, s->dest, tag, comm);
}

static void begin_moved(step *s)
{
    task *t = &s->task;
    gw_comm comm = p.ours[s->comm];
    call_mode mode = s->is_early               ? (call_mode)(NONBLOCKING + below(&p.own, 2))
                     : t->kind < T_COLLECTIVES ? task_mode(t, &p.own)
                                               : (call_mode)below(&p.own, MODES);
    task_produce(t, &p.own, mode, ONE_OF(&p.own, p.streams));
    MUST(t->kind == T_PLAN ? moved_plan(s, comm)
         : is_message(s)   ? moved_messages(s, comm)
                           : task_begin(t, comm));
}

/* ---- Both ---- */

static bool goes_through_gangway(const step *s)
{
    return p.is_mixed && s->is_moved;
}

static void name_step(const step *s, const char *doing)
{
    check_step("seed %lld, %s step %d, %s of %lld on communicator %d, %s", (long long)p.seed, doing,
               (int)(s - p.steps), task_name(&s->task), (long long)s->task.block, s->comm,
               goes_through_gangway(s) ? "moved" : "plain");
}

static void finish(step *s)
{
    task *t = &s->task;
    size_t bytes = (size_t)t->recv.count * sizeof *s->recv;
    gw_envelope got;
    name_step(s, "finishing");
    s->is_open = false;
    if (goes_through_gangway(s)) {
        MUST(driver_wait(&t->driver));
        driver_release(&t->driver);
        got = t->driver.envelope;
        for (int64_t i = 0; i < t->recv.count; i++)
            memcpy(array_at(&t->recv, i), &s->expected[i], sizeof *s->expected);
        CHECK_ARRAY(&t->recv);
    } else {
        MPI_Status statuses[2];
        MPI_Waitall(2, s->requests, statuses);
        got = (gw_envelope){.source = statuses->MPI_SOURCE, .tag = statuses->MPI_TAG};
        if (!p.is_mixed) {
            memcpy(s->expected, s->recv, bytes);
            s->envelope = got;
        }
        CHECK(memcmp(s->recv, s->expected, bytes) == 0);
    }
    if (is_message(s) && s->source != GW_PROC_NULL) {
        CHECK_EQ(got.source, s->envelope.source);
        CHECK_EQ(got.tag, s->envelope.tag);
    }
}

static void share_gangways_communicator(void)
{
    int32_t handle = 0;
    MUST(gw_comm_to_fortran(p.ours[GANGWAYS], &handle));
    p.plain[GANGWAYS] = MPI_Comm_f2c(handle);
}

static void begin(step *s)
{
    name_step(s, "beginning");
    if (p.is_mixed && s - p.steps >= p.shared_from && p.plain[GANGWAYS] == MPI_COMM_NULL &&
        (one_in(&p.own, 2) || !s->is_moved))
        share_gangways_communicator();
    if (goes_through_gangway(s))
        begin_moved(s);
    else
        begin_plain(s);
    s->is_open = true;
    /* Which makes the plain call a blocking one, inside which Gangway gets no turn. */
    if (!goes_through_gangway(s) && !s->is_early && one_in(&p.own, 2))
        finish(s);
}

static void run(bool is_mixed)
{
    p.is_mixed = is_mixed;
    for (step *s = p.steps; s < p.steps + STEPS; s++) {
        begin(s + (s->straddles && !s->is_early));
        if (s->straddles) {
            begin(s + s->is_early);
            s++;
        }
        for (step *earlier = s; earlier >= p.steps; earlier--)
            if (earlier->is_open && (s == p.steps + STEPS - 1 || one_in(&p.own, 4)))
                finish(earlier);
    }
}

static void start_program(int64_t seed)
{
    p = (struct program){seed, chance_of(seed, 0), chance_of(seed, 1 + world_rank),
                         .plain = {MPI_COMM_WORLD}, .ours = {WORLD}};
    p.shared_from = below(&p.shared, STEPS + STEPS / 2);
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank_in(HOSTS), &p.plain[HOSTS]);
    MPI_Comm_dup(MPI_COMM_WORLD, &p.plain[GANGWAYS]);
    for (int comm = 0; comm < COMMS; comm++) {
        p.only_shift[comm] = below(&p.shared, world_size);
        MPI_Comm_dup(p.plain[comm], &p.for_plans[comm]);
    }
    for (int i = 0; i < TASK_STREAMS; i++)
        p.streams[i] = new_stream();
    for (int number = 0; number < STEPS; number++)
        draw(&p.steps[number], number);
}

static void end_program(void)
{
    check_step("seed %lld, at the end", (long long)p.seed);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < TASK_STREAMS; i++) {
        MUST(gw_stream_synchronize(p.streams[i]));
        MUST(gw_stream_destroy(p.streams[i]));
    }
    for (step *s = p.steps; s < p.steps + STEPS; s++) {
        CHECK_ARRAY(&s->task.send);
        task_free(&s->task);
        free(s->send);
        free(s->recv);
        free(s->expected);
    }
    for (int comm = 0; comm < COMMS; comm++) {
        MUST(gw_release(p.ours[comm]));
        MPI_Comm_free(&p.for_plans[comm]);
    }
    MPI_Comm_free(&p.plain[HOSTS]);
}

static void run_program(int64_t seed)
{
    start_program(seed);
    run(false);
    MPI_Comm_free(&p.plain[GANGWAYS]);
    MUST(gw_comm_from_fortran(MPI_Comm_c2f(p.plain[HOSTS]), GW_ADOPT_SHARE, &p.ours[HOSTS]));
    MUST(gw_comm_dup(WORLD, &p.ours[GANGWAYS]));
    run(true);
    end_program();
}

UNIT(program_gives_the_same_when_any_of_its_calls_are_moved_to_gangway)
{
    NEED_SIM();
    if (world_size < 2)
        SKIP("needs 2 ranks");
    run_cases(run_program, 8);
}
