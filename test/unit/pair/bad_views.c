/* A bad view is refused by every call that takes one, before anything moves. */
#include "unit.h"

/* Only rank 0 makes the calls. unit/agreement has collectives that one rank of several refuses. */
#define ON_RANK_0_ONLY()                                                                           \
    if (world_rank != 0) {                                                                         \
        check_line_is_clear();                                                                     \
        return;                                                                                    \
    }

enum { SENT = 1, RECEIVED = 2 };

static const int64_t whole[] = {8};
static gw_request request;

#define EACH_CALL(X)                                                                               \
    X(send, SENT, s, PEER, 0, WORLD, NULL)                                                         \
    X(recv, RECEIVED, r, PEER, 0, WORLD, NULL, NULL)                                               \
    X(isend, SENT, s, PEER, 0, WORLD, NULL, &request)                                              \
    X(irecv, RECEIVED, r, PEER, 0, WORLD, NULL, &request)                                          \
    X(sendrecv, SENT | RECEIVED, s, PEER, 0, r, PEER, 0, WORLD, NULL, NULL)                        \
    X(bcast, SENT, s, 0, GW_COMM_SELF, NULL)                                                       \
    X(gather, SENT | RECEIVED, s, r, 0, GW_COMM_SELF, NULL)                                        \
    X(gatherv, SENT | RECEIVED, s, r, whole, NULL, 0, GW_COMM_SELF, NULL)                          \
    X(scatter, SENT | RECEIVED, s, r, 0, GW_COMM_SELF, NULL)                                       \
    X(scatterv, SENT | RECEIVED, s, whole, NULL, r, 0, GW_COMM_SELF, NULL)                         \
    X(allgather, SENT | RECEIVED, s, r, GW_COMM_SELF, NULL)                                        \
    X(allgatherv, SENT | RECEIVED, s, r, whole, NULL, GW_COMM_SELF, NULL)                          \
    X(alltoall, SENT | RECEIVED, s, r, GW_COMM_SELF, NULL)                                         \
    X(alltoallv, SENT | RECEIVED, s, whole, NULL, r, whole, NULL, GW_COMM_SELF, NULL)              \
    X(alltoallw, SENT | RECEIVED, s, r, sizeof *s, GW_COMM_SELF, NULL)                             \
    X(reduce, SENT | RECEIVED, s, r, GW_SUM, 0, GW_COMM_SELF, NULL)                                \
    X(allreduce, SENT | RECEIVED, s, r, GW_SUM, GW_COMM_SELF, NULL)                                \
    X(reduce_scatter, SENT | RECEIVED, s, r, whole, GW_SUM, GW_COMM_SELF, NULL)                    \
    X(scan, SENT | RECEIVED, s, r, GW_SUM, GW_COMM_SELF, NULL)                                     \
    X(exscan, SENT | RECEIVED, s, r, GW_SUM, GW_COMM_SELF, NULL)

/* Each would be right on rank 0 if both views were good ones of 8 elements. */
#define X(name, sides, ...)                                                                        \
    static gw_status call_##name(const gw_view *s, const gw_view *r)                               \
    {                                                                                              \
        (void)s, (void)r;                                                                          \
        return gw_##name(__VA_ARGS__);                                                             \
    }
EACH_CALL(X)
#undef X

static const struct call {
    const char *name;
    int sides;
    gw_status (*run)(const gw_view *send, const gw_view *recv);
} calls[] = {
#define X(name, sides, ...) {"gw_" #name ":", sides, call_##name},
    EACH_CALL(X)
#undef X
};

static bool is(const struct call *call, const char *name)
{
    return strstr(call->name, name) != NULL;
}

/* Put `bad` on each of `sides` of each call in turn. */
static void check_refused(const gw_view *bad, int sides, gw_status status, const char *words)
{
    array good = my_numbers(STEPPED, 8);
    for (const struct call *call = calls; call < calls + LENGTH(calls); call++) {
        /* These need a handle, and gw_alltoallw ignores the size field. */
        if (bad && ((bad->buffer == GW_NULL && is(call, "gw_i")) ||
                    (bad->size != sizeof *bad && is(call, "alltoallw"))))
            continue;
        check_step("%s", call->name);
        if (call->sides & sides & SENT)
            CHECK_FAILS(call->run(bad, &good.view), status, call->name,
                        is(call, "bcast") ? "view" : "send", words);
        if (call->sides & sides & RECEIVED)
            CHECK_FAILS(call->run(&good.view, bad), status, call->name, "recv", words);
    }
    FINISH(&good);
}

#define CHECK_REFUSED_WITH(change, sides, status, words)                                           \
    do {                                                                                           \
        array a = my_numbers(CONTIGUOUS, 8);                                                       \
        gw_view bad = a.view;                                                                      \
        change;                                                                                    \
        check_refused(&bad, sides, status, words);                                                 \
        FINISH(&a);                                                                                \
    } while (0)
#define CHECK_NEVER_TAKEN(change, status, words)                                                   \
    CHECK_REFUSED_WITH(change, SENT | RECEIVED, status, words)

UNIT(view_outside_its_buffer_is_refused)
{
    ON_RANK_0_ONLY();
    CHECK_NEVER_TAKEN(bad.offset = 1, GW_ERR_BOUNDS, "bytes 1 to 32");
    CHECK_NEVER_TAKEN(bad.offset = -1, GW_ERR_BOUNDS, "outside its buffer");
    CHECK_NEVER_TAKEN(bad.stride[0] = 8, GW_ERR_BOUNDS, "holds 32 bytes");
    CHECK_NEVER_TAKEN(bad.stride[0] = -4, GW_ERR_BOUNDS, "bytes -28 to 3");
    CHECK_NEVER_TAKEN((bad.buffer = GW_NULL, bad.bytes = 31), GW_ERR_BOUNDS, "holds 31 bytes");
    /* A handle's own length counts, whatever the borrowed fields say. */
    CHECK_NEVER_TAKEN((bad.bytes = 1000, bad.offset = 4), GW_ERR_BOUNDS, "holds 32 bytes");
    check_line_is_clear();
}

UNIT(view_whose_arithmetic_overflows_is_refused)
{
    ON_RANK_0_ONLY();
    CHECK_NEVER_TAKEN(bad.stride[0] = INT64_MAX / 4, GW_ERR_BOUNDS, "overflow");
    CHECK_NEVER_TAKEN(bad.stride[0] = INT64_MIN, GW_ERR_BOUNDS, "overflow");
    CHECK_NEVER_TAKEN(bad.offset = INT64_MAX, GW_ERR_BOUNDS, "outside its buffer");
    CHECK_NEVER_TAKEN((bad.extent[0] = INT64_MAX / 2, bad.stride[0] = 0), GW_ERR_BOUNDS,
                      "overflow");
    check_line_is_clear();
}

UNIT(malformed_view_is_refused)
{
    ON_RANK_0_ONLY();
    check_refused(NULL, SENT | RECEIVED, GW_ERR_ARGUMENT, "null");
    CHECK_NEVER_TAKEN(bad.size = 0, GW_ERR_ARGUMENT, "size");
    CHECK_NEVER_TAKEN(bad.axes = 9, GW_ERR_ARGUMENT, "axes is 9");
    CHECK_NEVER_TAKEN(bad.axes = -1, GW_ERR_ARGUMENT, "axes is -1");
    CHECK_NEVER_TAKEN(bad.extent[0] = -8, GW_ERR_ARGUMENT, "extent[0] is -8");
    CHECK_NEVER_TAKEN(bad.type = 0, GW_ERR_ARGUMENT, "type is 0");
    CHECK_NEVER_TAKEN(bad.type = 1000, GW_ERR_ARGUMENT, "type is 1000");
    CHECK_NEVER_TAKEN(bad.type = INT64_MIN, GW_ERR_ARGUMENT, "type is");
    CHECK_NEVER_TAKEN((bad.buffer = GW_NULL, bad.base = NULL), GW_ERR_ARGUMENT, "null");
    CHECK_NEVER_TAKEN((bad.buffer = GW_NULL, bad.bytes = -1), GW_ERR_ARGUMENT, "-1");
    CHECK_NEVER_TAKEN((bad.buffer = GW_NULL, bad.memory = 6), GW_ERR_ARGUMENT, "memory is 6");
    check_line_is_clear();
}

UNIT(view_of_a_bad_buffer_is_refused)
{
    ON_RANK_0_ONLY();
    array gone = blank(CONTIGUOUS, 8);
    gw_buffer stale = gone.view.buffer;
    array_free(&gone);
    /* The new array's buffer takes the old one's place in the table. */
    CHECK_NEVER_TAKEN(bad.buffer = stale, GW_ERR_HANDLE, "released");
    CHECK_NEVER_TAKEN(bad.buffer += 1 << 19, GW_ERR_HANDLE, "not a buffer handle");
    CHECK_NEVER_TAKEN(bad.buffer = WORLD, GW_ERR_HANDLE, "is a communicator handle");
    check_line_is_clear();
}

UNIT(receive_view_that_overlaps_itself_is_refused)
{
    ON_RANK_0_ONLY();
    CHECK_REFUSED_WITH(bad.stride[0] = 0, RECEIVED, GW_ERR_OVERLAP, "itself");
    CHECK_REFUSED_WITH(bad.stride[0] = 3, RECEIVED, GW_ERR_OVERLAP, "itself");
    CHECK_REFUSED_WITH((bad.axes = 2, bad.extent[0] = 4, bad.extent[1] = 2, bad.stride[1] = 12),
                       RECEIVED, GW_ERR_OVERLAP, "itself");
    check_line_is_clear();
}

UNIT(receive_view_that_overlaps_the_send_view_is_refused)
{
    ON_RANK_0_ONLY();
    array a = my_numbers(CONTIGUOUS, 16);
    gw_view send = a.view;
    MUST(gw_view_slice(&send, 0, 0, 8, 1));
    static const int64_t firsts_and_steps[][2] = {{7, 1}, {7, -1}, {1, 2}};
    for (int i = 0; i < 2 * LENGTH(firsts_and_steps); i++) {
        gw_view recv = a.view;
        MUST(gw_view_slice(&recv, 0, firsts_and_steps[i / 2][0], 8, firsts_and_steps[i / 2][1]));
        recv.buffer = i % 2 ? GW_NULL : recv.buffer; /* the same memory under another name */
        for (const struct call *call = calls; call < calls + LENGTH(calls); call++)
            if (call->sides == (SENT | RECEIVED))
                CHECK_FAILS(call->run(&send, &recv), GW_ERR_OVERLAP, call->name, "send", "recv");
    }
    FINISH(&a);
    check_line_is_clear();
}

UNIT(axes_that_interleave_without_touching_are_accepted)
{
    /* Elements at 0, 2, 4 and 3, 5, 7: neither axis steps over the whole of the other. */
    gw_view shape = {.axes = 2, .type = GW_I32, .bytes = 32, .extent = {3, 2}, .stride = {8, 12}};
    array recv = array_new(usual_memory, shape);
    array_upload(&recv);
    array send = my_numbers(CONTIGUOUS, 6);
    swap_with_peer(&send, &recv, NULL);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(collective_views_of_unequal_type_or_count_are_refused)
{
    ON_RANK_0_ONLY();
    array send = my_numbers(CONTIGUOUS, 8);
    array recv = blank(STEPPED, 8);
    gw_view floats = recv.view;
    gw_view fewer = recv.view;
    floats.type = GW_F32;
    fewer.extent[0] = 6;
    for (const struct call *call = calls; call < calls + LENGTH(calls); call++) {
        if (call->sides != (SENT | RECEIVED) || is(call, "sendrecv"))
            continue;
        check_step("%s", call->name);
        CHECK_FAILS(call->run(&send.view, &floats), GW_ERR_MISMATCH, call->name, "i32", "f32");
        /* Where counts describe the receive view, its last block now lies outside. */
        bool counted = is(call, "gatherv") || is(call, "alltoallv");
        CHECK_FAILS(call->run(&send.view, &fewer), counted ? GW_ERR_BOUNDS : GW_ERR_MISMATCH,
                    call->name, is(call, "gw_alltoall:") ? "6 elements for each rank" : "6");
    }
    FINISH(&send);
    FINISH(&recv);
    check_line_is_clear();
}

UNIT(view_for_all_ranks_must_hold_one_block_for_each)
{
    array one = my_numbers(CONTIGUOUS, 4);
    array all = blank(STEPPED, 9);
    array other = blank(STEPPED, 9);
    const gw_view *block = &one.view;
    const gw_view *odd = &all.view;
    CHECK_FAILS(gw_gather(block, odd, 0, WORLD, NULL), GW_ERR_MISMATCH, "9");
    CHECK_FAILS(gw_allgather(block, odd, WORLD, NULL), GW_ERR_MISMATCH, "9");
    CHECK_FAILS(gw_allgather(odd, odd, WORLD, NULL), GW_ERR_MISMATCH, "9");
    CHECK_FAILS(gw_scatter(odd, block, 0, WORLD, NULL), GW_ERR_MISMATCH, "9");
    CHECK_FAILS(gw_alltoall(odd, &other.view, WORLD, NULL), GW_ERR_MISMATCH, "9");
    CHECK_FAILS(gw_reduce_scatter(odd, block, NULL, GW_SUM, WORLD, NULL), GW_ERR_MISMATCH, "9");
    FINISH(&one);
    FINISH(&all);
    FINISH(&other);
    check_line_is_clear();
}

UNIT(bad_counts_and_starts_are_refused)
{
    static const int64_t halves[] = {4, 4};
    const struct {
        const int64_t *counts, *starts;
        gw_status status;
        const char *words;
    } cases[] = {
        {NULL, NULL, GW_ERR_ARGUMENT, "counts"},
        {(int64_t[]){4, -1}, NULL, GW_ERR_ARGUMENT, "-1"},
        {(int64_t[]){4, 5}, NULL, GW_ERR_BOUNDS, "8"},
        {(int64_t[]){4, INT64_MAX}, NULL, GW_ERR_BOUNDS, "8"},
        {halves, (int64_t[]){0, 5}, GW_ERR_BOUNDS, "5"},
        {halves, (int64_t[]){-1, 4}, GW_ERR_BOUNDS, "-1"},
        {halves, (int64_t[]){0, INT64_MAX}, GW_ERR_BOUNDS, "8"},
        {(int64_t[]){3, 5}, NULL, GW_ERR_MISMATCH, "3"},
        {halves, (int64_t[]){3, 0}, GW_ERR_OVERLAP, "overlap"},
    };
    array one = my_numbers(CONTIGUOUS, 4);
    array all = blank(STEPPED, 8);
    for (int i = 0; i < LENGTH(cases); i++) {
        const int64_t *counts = cases[i].counts;
        const int64_t *starts = cases[i].starts;
        gw_status status = cases[i].status;
        check_step("row %d", i);
        CHECK_FAILS(gw_gatherv(&one.view, &all.view, counts, starts, 0, WORLD, NULL), status,
                    cases[i].words);
        CHECK_FAILS(gw_allgatherv(&one.view, &all.view, counts, starts, WORLD, NULL), status,
                    cases[i].words);
        CHECK_FAILS(gw_alltoallv(&one.view, (int64_t[]){4, 0}, NULL, &all.view, counts, starts,
                                 WORLD, NULL),
                    status, cases[i].words);
        if (status != GW_ERR_OVERLAP) /* blocks that are only read may overlap */
            CHECK_FAILS(gw_scatterv(&all.view, counts, starts, &one.view, 0, WORLD, NULL), status,
                        cases[i].words);
    }
    FINISH(&one);
    FINISH(&all);
    check_line_is_clear();
}

UNIT(nonblocking_calls_refuse_a_borrowed_pointer)
{
    int32_t number = 0;
    gw_view view = host_view(&number, GW_I32, 1);
    CHECK_FAILS(call_isend(&view, NULL), GW_ERR_ARGUMENT, "gw_isend", "gw_buffer_wrap");
    CHECK_FAILS(call_irecv(NULL, &view), GW_ERR_ARGUMENT, "gw_irecv", "gw_buffer_wrap");
    check_line_is_clear();
}

UNIT(view_helpers_refuse_what_lies_outside)
{
    double data[6];
    gw_view view = host_view(data, GW_F64, 6);
    const gw_view before = view;
    CHECK_FAILS(gw_view_slice(&view, 1, 0, 1, 1), GW_ERR_ARGUMENT, "gw_view_slice", "axis");
    CHECK_FAILS(gw_view_slice(&view, 0, 0, -1, 1), GW_ERR_ARGUMENT, "-1");
    CHECK_FAILS(gw_view_slice(&view, 0, 6, 1, 1), GW_ERR_BOUNDS, "6");
    CHECK_FAILS(gw_view_slice(&view, 0, 0, 4, 2), GW_ERR_BOUNDS, "6");
    CHECK_FAILS(gw_view_slice(&view, 0, 1, 3, -1), GW_ERR_BOUNDS, "6");
    CHECK_FAILS(gw_view_slice(&view, 0, 0, 5, INT64_C(1) << 62), GW_ERR_BOUNDS, "6");
    CHECK(memcmp(&view, &before, sizeof view) == 0);
    CHECK_FAILS(gw_view_dense(data, GW_F64, 9, before.extent, &view), GW_ERR_ARGUMENT, "axes");
    CHECK_FAILS(gw_view_dense(data, 0, 1, before.extent, &view), GW_ERR_ARGUMENT, "type");
    CHECK_FAILS(gw_view_dense(data, GW_F64, 1, (int64_t[]){-2}, &view), GW_ERR_ARGUMENT, "-2");
    CHECK_FAILS(gw_view_dense(data, GW_F64, 1, (int64_t[]){INT64_MAX}, &view), GW_ERR_BOUNDS,
                "overflow");
}
