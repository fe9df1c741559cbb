/* User operators: their order, contexts, lifetimes, failures and threads. */
#include <malloc.h>
#include <stdatomic.h>

#include "reduce.h"

/* A text of 13 bytes, in an element that may be stored with gaps. */
enum { TEXT = 13 };

static int32_t concatenate(const void *in, void *inout, int64_t count, void *context)
{
    (void)context;
    for (int64_t i = 0; i < count; i++) {
        char joined[TEXT] = "";
        char *higher = (char *)inout + i * TEXT;
        if (snprintf(joined, TEXT, "%s%s", (const char *)in + i * TEXT, higher) >= TEXT)
            return 1;
        memcpy(higher, joined, TEXT);
    }
    return 0;
}

static void write_words(int first, int end, int64_t index, char *text)
{
    memset(text, 0, TEXT);
    for (int rank = first; rank < end; rank++) {
        *text++ = (char)('A' + rank);
        *text++ = (char)('a' + index % 26);
        *text++ = (char)('a' + index / 26 % 26);
    }
}

static void one_word(const problem *p, int rank, int64_t index, void *element)
{
    (void)p;
    write_words(rank, rank + 1, index, element);
}

static void all_words(const problem *p, int ranks, int64_t index, void *element)
{
    (void)p;
    write_words(0, ranks, index, element);
}

UNIT(operator_that_does_not_commute_keeps_the_order_of_the_ranks)
{
    gw_op op = new_operator(concatenate, NULL, GW_OPAQUE(TEXT), 0);
    /* MPIs change their algorithms with the length. */
    for (int64_t count = DOZEN; count < 3000; count *= 15) {
        problem p = {GW_OPAQUE(TEXT), op, count, one_word, .result = all_words};
        solve_every_way(p, PERSISTENT_ENQUEUED, false);
        solve_every_way(p, BLOCKING, true);
    }
    MUST(gw_release(op));
}

enum { POISON = -1000000 };
static atomic_int calls_off_the_main_thread;

static int32_t add_with_toll(const void *in, void *inout, int64_t count, void *context)
{
    const int32_t *lower = in;
    int32_t *higher = inout;
    calls_off_the_main_thread += gettid() != getpid();
    for (int64_t i = 0; i < count; i++) {
        if (lower[i] == POISON || higher[i] == POISON)
            return 7;
        higher[i] += lower[i] + (context ? *(int32_t *)context : 0);
    }
    return 0;
}

static int32_t total_of_first_numbers(int32_t toll)
{
    return 1000 * world_size * (world_size + 1) / 2 + (world_size - 1) * toll;
}

static void check_toll(gw_op op, int32_t toll)
{
    int32_t number = from_rank(world_rank);
    gw_view view = host_view(&number, GW_I32, 1);
    MUST(gw_allreduce(&view, &view, op, WORLD, READY));
    CHECK_EQ(number, total_of_first_numbers(toll));
}

UNIT(thousands_are_alive_at_once_and_each_has_its_own_context)
{
    enum { ALIVE = 3000, USED = 100 };
    static int32_t tolls[ALIVE];
    static gw_op ops[ALIVE];
    for (int i = 0; i < ALIVE; i++) {
        tolls[i] = i;
        ops[i] = new_operator(add_with_toll, &tolls[i], GW_I32, i % 4);
    }
    for (int i = ALIVE - 1; i >= 0; i -= ALIVE / USED)
        check_toll(ops[i], i);
    for (int i = 0; i < ALIVE; i++)
        MUST(gw_release(ops[i]));
}

UNIT(making_and_releasing_in_a_loop_leaks_nothing)
{
    enum { ROUNDS = 20000 };
    size_t before = mallinfo2().uordblks;
    for (int32_t toll = 1; toll <= ROUNDS; toll++) {
        gw_op op = new_operator(add_with_toll, &toll, GW_I32, 0);
        if (toll % (ROUNDS / 5) == 0)
            check_toll(op, toll);
        MUST(gw_release(op));
    }
    CHECK(mallinfo2().uordblks < before + (size_t)8 * ROUNDS);
}

UNIT(owner_comes_back_once_when_the_last_use_has_ended)
{
    enum { TOKEN = 57 };
    int32_t toll = 5;
    for (call_mode mode = NONBLOCKING; mode <= PERSISTENT && in_mode(mode); mode++) {
        gw_op op;
        MUST(gw_op_create(add_with_toll, &toll, GW_I32, 0, TOKEN, NULL, &op));
        array a = my_numbers(CONTIGUOUS, 1);
        driver d = new_driver(mode, READY);
        /* Rank 0 starts alone, so that its request can't be complete. */
        int32_t go = 0;
        gw_view signal = host_view(&go, GW_I32, 1);
        if (world_rank > 0)
            MUST(gw_recv(&signal, 0, 0, WORLD, READY, NULL));
        MUST(DRIVE(&d, allreduce, &a.view, &a.view, op, WORLD));
        MUST(gw_release(op));
        MUST(gw_progress());
        if (world_rank == 0)
            CHECK_EQ(collect(), 0);
        for (int32_t rank = 1; world_rank == 0 && rank < world_size; rank++)
            MUST(gw_send(&signal, rank, 0, WORLD, READY));
        MUST(driver_wait(&d));
        if (mode == PERSISTENT)
            CHECK_EQ(collect(), 0);
        driver_release(&d);
        CHECK_EQ(await_tokens(), TOKEN);
        CHECK_FAILS(gw_allreduce(&a.view, &a.view, op, WORLD, READY), GW_ERR_HANDLE, "op");
        FINISH_WITH(&a, total_of_first_numbers(toll));
    }
}

static uint64_t tokens_called_back;

static void take_token(uint64_t owner)
{
    tokens_called_back += owner;
}

UNIT(owner_of_an_idle_operator_goes_to_its_callback)
{
    gw_op op;
    MUST(gw_op_create(add_with_toll, NULL, GW_I32, 0, 58, take_token, &op));
    check_toll(op, 0);
    CHECK_EQ(tokens_called_back, 0);
    MUST(gw_release(op));
    MUST(gw_progress());
    CHECK_EQ(tokens_called_back, 58);
    CHECK_EQ(collect(), 0);
}

static void plain_number(const problem *p, int rank, int64_t index, void *element)
{
    number_store(p->type, (double)(from_rank(rank) + index), element);
}

static void poisoned_number(const problem *p, int rank, int64_t index, void *element)
{
    plain_number(p, rank, index, element);
    if (rank == 1 && index == 0)
        number_store(p->type, POISON, element);
}

static void plain_sum(const problem *p, int ranks, int64_t index, void *element)
{
    number_store(p->type, ranks * (500.0 * (ranks + 1) + (double)index), element);
}

/* A rank that doesn't depend on the failure may hear of it too. If not, its result is right. */
static void fail_and_recover(problem p)
{
    p.input = poisoned_number;
    gw_status status = attempt(&p);
    if (status != GW_OK || (terms_here(&p) > 1 && (p.kind != REDUCE_SCATTER || world_rank == 0)))
        CHECK_FAILS(status, GW_ERR_OPERATOR, "operator");
    p.input = plain_number;
    MUST(attempt(&p));
}

UNIT(failure_reaches_the_ranks_that_depend_on_it_and_the_next_call_works)
{
    const gw_comm chunked[] = {settled_comm(NULL, "1K"), settled_comm(NULL, "1K")};
    MUST(gw_comm_set_reproducible(chunked[1], 1));
    problem p = {GW_I32, GW_NULL, 60L * DOZEN, .result = plain_sum, .memory = usual_memory};
    for (p.kind = 0; p.kind < REDUCERS; p.kind++) {
        p.op = new_operator(add_with_toll, NULL, GW_I32, (int32_t)p.kind % 4);
        for (int way = 0; way < MODES + LENGTH(chunked); way++) {
            p.mode = way < MODES ? (call_mode)way : BLOCKING;
            p.comm = way < MODES ? WORLD : chunked[way - MODES];
            fail_and_recover(p);
        }
        MUST(gw_release(p.op));
    }
    for (int i = 0; i < LENGTH(chunked); i++)
        MUST(gw_release(chunked[i]));
}

UNIT(operator_stays_off_the_progress_thread)
{
    NEED_HELD_STREAMS();
    gw_stream stream = new_stream();
    gw_op op = new_operator(add_with_toll, NULL, GW_I32, GW_OP_COMMUTATIVE);
    calls_off_the_main_thread = 0;
    for (call_mode mode = NONBLOCKING; in_mode(mode); mode++) {
        array a = blank(CONTIGUOUS, 1);
        array other = my_numbers(CONTIGUOUS, 1);
        driver d = new_driver(mode, stream);
        fill_late(&a, from_rank(world_rank), stream, LATE_MS);
        MUST(DRIVE(&d, allreduce, &a.view, &a.view, op, WORLD));
        /* Work that would wake the thread, whose calls to MPI would advance the reduction too. */
        gw_request request;
        MUST(gw_ibcast(&other.view, 0, WORLD, stream, &request));
        usleep(3000 * LATE_MS);
        MUST(driver_wait(&d));
        MUST(gw_wait(&request, NULL));
        CHECK_EQ(calls_off_the_main_thread, 0);
        driver_release(&d);
        FINISH_WITH(&a, total_of_first_numbers(0));
        FINISH_WITH(&other, from_rank(0));
    }
    MUST(gw_release(op));
    MUST(gw_stream_destroy(stream));
}

UNIT(operator_for_any_thread_runs_while_the_host_does_nothing)
{
    NEED_HELD_STREAMS();
    gw_stream stream = new_stream();
    gw_op op = new_operator(add_with_toll, NULL, GW_I32, GW_OP_ANY_THREAD);
    array a = my_numbers(CONTIGUOUS, 1);
    calls_off_the_main_thread = 0;
    sim.stream_hold(stream);
    MUST(gw_allreduce_enqueue(&a.view, &a.view, op, WORLD, stream, NULL));
    sim.stream_release(stream);
    watch_until_idle(stream);
    FINISH_WITH(&a, total_of_first_numbers(0));

    int32_t calls = calls_off_the_main_thread;
    gw_view view = host_view(&calls, GW_I32, 1);
    MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, READY));
    CHECK(calls >= world_size - 1);
    MUST(gw_release(op));
    MUST(gw_stream_destroy(stream));
}

UNIT(bad_operators_are_refused_with_the_cause)
{
    gw_op op;
    CHECK_FAILS(gw_op_create(NULL, NULL, GW_I32, 0, 0, NULL, &op), GW_ERR_ARGUMENT, "function");
    CHECK_FAILS(gw_op_create(add_with_toll, NULL, 99, 0, 0, NULL, &op), GW_ERR_ARGUMENT, "99");
    CHECK_FAILS(gw_op_create(add_with_toll, NULL, GW_I32, 4, 0, NULL, &op), GW_ERR_ARGUMENT,
                "flags is 4");
    CHECK_FAILS(gw_op_create(add_with_toll, NULL, GW_I32, 0, 0, NULL, NULL), GW_ERR_ARGUMENT, "op");
    op = new_operator(add_with_toll, NULL, GW_I32, 0);
    gw_view floats = host_view(&(float){0}, GW_F32, 1);
    CHECK_FAILS(gw_allreduce(&floats, &floats, op, WORLD, READY), GW_ERR_MISMATCH, "i32", "f32");
    MUST(gw_release(op));
}
