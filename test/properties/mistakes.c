/*
 * Random collectives, in some of which one rank makes a mistake. That must be the same error on
 * all ranks and write nothing, and the calls before and after it, some still in flight, be right.
 */
#include "task.h"

enum { STEPS = 24 };

typedef enum mistake {
    NO_MISTAKE,
    OTHER_OPERATION,
    OTHER_OPERATOR,
    OTHER_TYPE,
    OTHER_COUNT,
    OTHER_ROOT,
    VIEW_OUT_OF_BOUNDS, /* from here on the rank's own call is refused */
    ROOT_OUT_OF_RANGE,
    BINDING_REFUSES,
    MISTAKES
} mistake;

static const struct {
    const char *name;
    gw_status status;
    const char *words; /* on the other ranks */
} verdicts[MISTAKES] = {
    {"no mistake", GW_OK, ""},
    {"another operation", GW_ERR_MISMATCH, "differ in the operation"},
    {"another operator", GW_ERR_MISMATCH, "differ in the operator"},
    {"another type", GW_ERR_MISMATCH, "differ in the element type"},
    {"another count", GW_ERR_MISMATCH, "count"},
    {"another root", GW_ERR_MISMATCH, "differ in the root"},
    {"a view out of bounds", GW_ERR_BOUNDS, "on rank"},
    {"a root out of range", GW_ERR_RANK, "on rank"},
    {"a binding's refusal", GW_ERR_UNSUPPORTED, "on rank"},
};

typedef struct step {
    task task;
    mistake mistake;
    bool is_mine; /* the mistake */
    bool is_open;
} step;

static uint32_t reduced(const task *t, int32_t ranks, int64_t index)
{
    uint32_t all = task_input(t, 0, index);
    for (int32_t r = 1; r < ranks; r++) {
        uint32_t next = task_input(t, r, index);
        all = t->op == GW_SUM ? all + next : t->op == GW_PROD ? all * next : all ^ next;
    }
    return all;
}

static uint32_t result(const task *t, int64_t index)
{
    int32_t from = (int32_t)(index / t->block);
    int64_t within = index % t->block, own = t->rank * t->block + within;
    if (task_reduces(t))
        return reduced(t, t->kind == T_SCAN ? t->rank + 1 : world_size,
                       t->kind == T_REDUCE_SCATTER ? own : index);
    if (t->kind == T_BCAST || t->kind == T_SCATTER)
        return task_input(t, t->root, t->kind == T_BCAST ? index : own);
    return task_input(t, t->kind == T_GATHERV ? world_size - 1 - from : from,
                      t->kind == T_ALLTOALL ? own : within);
}

static void write_result(task *t)
{
    bool is_for_root = t->kind == T_GATHER || t->kind == T_GATHERV || t->kind == T_REDUCE;
    if (t->kind == T_BARRIER || (is_for_root && t->rank != t->root))
        return;
    for (int64_t i = 0; i < t->recv.count; i++)
        memcpy(array_at(&t->recv, i), &(uint32_t){result(t, i)}, sizeof(uint32_t));
}

static bool can_make(const task *t, mistake m)
{
    /* Beside MPI and without a thread, MPI is given a request before the ranks have compared. */
    int32_t level = 0;
    MUST(gw_thread_level(&level));
    if (!t->blocks && tasks_are_beside_mpi && level != GW_THREAD_MULTIPLE)
        return false;
    if (m == OTHER_ROOT || m == ROOT_OUT_OF_RANGE)
        return task_has_root(t);
    if (m == OTHER_OPERATOR)
        return task_reduces(t);
    return m == OTHER_OPERATION || m == BINDING_REFUSES || t->kind != T_BARRIER;
}

static step draw(chance *shared, chance *own)
{
    step s = {.task = task_draw(shared, below(shared, T_COLLECTIVES))};
    task *t = &s.task;
    mistake m = one_in(shared, 2) ? below(shared, MISTAKES) : NO_MISTAKE;
    s.mistake = can_make(t, m) ? m : NO_MISTAKE;
    s.is_mine = below(shared, world_size) == world_rank;
    t->rank = world_rank;
    m = s.is_mine ? s.mistake : NO_MISTAKE;
    if (m == OTHER_OPERATION)
        t->kind = (t->kind + 1 + below(own, T_COLLECTIVES - 1)) % T_COLLECTIVES;
    if (m == OTHER_OPERATOR)
        t->op = GW_MAX;
    if (m == OTHER_COUNT)
        t->block = one_in(own, 2) ? t->block / 2 : t->block * (1 + below(own, 3)) + 1;
    if (m == OTHER_ROOT)
        t->root = (t->root + 1 + below(own, world_size - 1)) % world_size;
    if (m == ROOT_OUT_OF_RANGE)
        t->root = world_size;
    task_allocate(t, own);
    if (m == OTHER_TYPE)
        t->send.view.type = t->recv.view.type = GW_I32;
    if (m == VIEW_OUT_OF_BOUNDS) {
        t->send.view.offset += t->send.bytes;
        t->recv.view.offset += t->recv.bytes;
    }
    return s;
}

static void name_step(int64_t seed, const step *steps, const step *s)
{
    check_step("seed %lld, step %d, %s %s of %lld with %s%s", (long long)seed, (int)(s - steps),
               mode_name(s->task.driver.mode), task_name(&s->task), (long long)s->task.block,
               verdicts[s->mistake].name, s->is_mine ? " here" : "");
}

static void judge(step *s, gw_status status)
{
    bool is_refused_here = s->is_mine && s->mistake >= VIEW_OUT_OF_BOUNDS;
    CHECK_FAILS(status, verdicts[s->mistake].status,
                is_refused_here ? "" : verdicts[s->mistake].words);
    if (s->mistake == NO_MISTAKE) {
        write_result(&s->task);
        CHECK_ARRAY(&s->task.recv);
    }
    driver_release(&s->task.driver);
    s->is_open = false;
}

static void begin(step *s, gw_comm comm)
{
    task *t = &s->task;
    gw_status status = s->is_mine && s->mistake == BINDING_REFUSES
                           ? gw_comm_refuse(comm, t->blocks, GW_ERR_UNSUPPORTED, "no such array")
                           : task_begin(t, comm);
    s->is_open = true;
    if (t->blocks || (s->is_mine && s->mistake >= VIEW_OUT_OF_BOUNDS))
        judge(s, status);
    else
        MUST(status);
}

static gw_comm random_communicator(chance *shared)
{
    static const gw_protocol protocols[] = {GW_PROTOCOL_MPI, GW_PROTOCOL_EXCHANGE};
    gw_comm comm = GW_NULL;
    MUST(gw_configure("chunk", one_in(shared, 3) ? "2k" : NULL));
    MUST(gw_comm_dup(WORLD, &comm));
    if (one_in(shared, 4))
        MUST(gw_comm_set_protocol(comm, ONE_OF(shared, protocols)));
    return comm;
}

static void run_program(int64_t seed)
{
    static step steps[STEPS];
    chance shared = chance_of(seed, 0), own = chance_of(seed, 1 + world_rank);
    gw_comm comm = random_communicator(&shared);
    gw_stream streams[TASK_STREAMS];
    for (int i = 0; i < TASK_STREAMS; i++)
        streams[i] = new_stream();
    for (step *s = steps; s < steps + STEPS; s++)
        *s = draw(&shared, &own);
    for (step *s = steps; s < steps + STEPS; s++) {
        call_mode mode = task_mode(&s->task, &own);
        task_produce(&s->task, &own, mode, ONE_OF(&own, streams));
        name_step(seed, steps, s);
        begin(s, comm);
        for (step *earlier = s; earlier >= steps; earlier--)
            if (earlier->is_open && (s == steps + STEPS - 1 || one_in(&own, 4))) {
                name_step(seed, steps, earlier);
                judge(earlier, driver_wait(&earlier->task.driver));
            }
    }
    for (int i = 0; i < TASK_STREAMS; i++) {
        MUST(gw_stream_synchronize(streams[i]));
        MUST(gw_stream_destroy(streams[i]));
    }
    barrier(); /* freeing waits for the device, where a peer could wait for our last calls */
    for (step *s = steps; s < steps + STEPS; s++) {
        name_step(seed, steps, s);
        CHECK_ARRAY(&s->task.send);
        CHECK_ARRAY(&s->task.recv);
        task_free(&s->task);
    }
    MUST(gw_release(comm));
    MUST(gw_configure("chunk", NULL));
}

UNIT(one_ranks_mistake_is_an_error_on_all_and_the_program_goes_on)
{
    NEED_SIM();
    if (world_size < 2)
        SKIP("needs 2 ranks");
    run_cases(run_program, 8);
}
