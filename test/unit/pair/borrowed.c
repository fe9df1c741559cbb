/* Blocking calls on borrowed host memory, which need only the pipeline's communicate step. */
#include "unit.h"

#include <stdlib.h>

/* More than the calls after which the world's collectives move to a duplicate. */
enum { ROUNDS = 40, MOST = 100 };

static gw_view plain(void *base, gw_type type, int64_t count)
{
    gw_view view = host_view(base, type, count);
    view.memory = GW_MEMORY_HOST;
    return view;
}

static void warm_up(void)
{
    for (int32_t round = 0; round < ROUNDS; round++) {
        gw_view view = plain(&(int32_t){0}, GW_I32, 1);
        MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, READY));
    }
}

/* In odd rounds, rank 1 passes every second element, and so packs. */
UNIT(collectives_match_ranks_that_pack)
{
    for (int32_t round = 0; round < ROUNDS; round++) {
        int64_t step = world_rank == 1 && round % 2 ? 2 : 1;
        int32_t mine[4] = {round + world_rank, -1, -1, -1};
        int32_t got[2] = {0};
        mine[step] = 10 * round + world_rank;
        gw_view send = plain(mine, GW_I32, 4);
        gw_view recv = plain(got, GW_I32, 2);
        MUST(gw_view_slice(&send, 0, 0, 2, step));
        MUST(gw_allreduce(&send, &recv, GW_SUM, WORLD, READY));
        CHECK(got[0] == 2 * round + 1 && got[1] == 20 * round + 1);
        MUST(gw_scan(&send, &recv, GW_MAX, WORLD, READY));
        CHECK(got[0] == round + world_rank && got[1] == 10 * round + world_rank);
        MUST(gw_alltoall(&send, &recv, WORLD, READY));
        CHECK(got[0] == (world_rank ? 10 : 1) * round && got[1] == got[0] + 1);
        MUST(gw_bcast(&send, 1, WORLD, READY));
        CHECK(mine[0] == round + 1 && mine[step] == 10 * round + 1);
        MUST(gw_barrier(WORLD, READY));
    }
}

static int32_t digits(const void *in, void *inout, int64_t count, void *context)
{
    for (int64_t i = 0; i < count; i++)
        ((int32_t *)inout)[i] += 10 * ((const int32_t *)in)[i];
    return *(const int32_t *)context;
}

UNIT(user_operator_keeps_order_and_reports_failure)
{
    int32_t fails = 0;
    gw_op op = GW_NULL;
    MUST(gw_op_create(digits, &fails, GW_I32, 0, 0, NULL, &op));
    warm_up();
    for (int64_t count = 1; count < MOST; count += 7) {
        int32_t values[MOST];
        for (int64_t i = 0; i < count; i++)
            values[i] = (int32_t)i + world_rank;
        gw_view view = plain(values, GW_I32, count);
        MUST(gw_view_slice(&view, 0, 0, count, 1));
        MUST(gw_allreduce(&view, &view, op, WORLD, READY));
        for (int64_t i = 0; i < count; i++)
            CHECK_EQ(values[i], 11 * i + 1);
    }
    fails = 1;
    gw_view view = plain(&(int32_t){0}, GW_I32, 1);
    CHECK_FAILS(gw_allreduce(&view, &view, op, WORLD, READY), GW_ERR_OPERATOR, "gw_allreduce");
    MUST(gw_release(op));
}

UNIT(wrong_arguments_are_refused_with_their_cause)
{
    int32_t data[8] = {0};
    warm_up();
    const gw_view first = plain(data, GW_I32, 4);
    const gw_view second = plain(data + 4, GW_I32, 4);
    gw_view bad = plain(data + 2, GW_I32, 4);
    CHECK_FAILS(gw_allreduce(&first, &bad, GW_SUM, WORLD, READY), GW_ERR_OVERLAP, "overlaps");
    CHECK_FAILS(gw_sendrecv(&first, PEER, 0, &bad, PEER, 0, WORLD, READY, NULL), GW_ERR_OVERLAP,
                "overlaps");
    bad = plain(data + 4, GW_I32, 3);
    CHECK_FAILS(gw_allreduce(&first, &bad, GW_SUM, WORLD, READY), GW_ERR_MISMATCH, "3 elements");
    CHECK_FAILS(gw_alltoall(&bad, &first, WORLD, READY), GW_ERR_MISMATCH, "3 elements");
    bad = plain(data + 4, GW_F32, 4);
    CHECK_FAILS(gw_allreduce(&first, &bad, GW_SUM, WORLD, READY), GW_ERR_MISMATCH, "f32");
    CHECK_FAILS(gw_allreduce(&bad, &bad, GW_BAND, WORLD, READY), GW_ERR_MISMATCH, "band");
    CHECK_FAILS(gw_allreduce(&first, &second, WORLD, WORLD, READY), GW_ERR_HANDLE, "op");
    CHECK_FAILS(gw_bcast(&first, 2, WORLD, READY), GW_ERR_RANK, "root");
    CHECK_FAILS(gw_send(&first, 2, 0, WORLD, READY), GW_ERR_RANK, "dest");
    CHECK_FAILS(gw_send(&first, GW_ANY_SOURCE, 0, WORLD, READY), GW_ERR_RANK, "dest");
    CHECK_FAILS(gw_send(&first, PEER, GW_ANY_TAG, WORLD, READY), GW_ERR_ARGUMENT, "tag");
    for (int64_t offset = -4; offset <= 4; offset += 8) {
        bad = first;
        bad.offset = offset;
        CHECK_FAILS(gw_send(&bad, PEER, 0, WORLD, READY), GW_ERR_BOUNDS, "outside");
    }
    bad = first;
    bad.extent[0] = -1;
    CHECK_FAILS(gw_send(&bad, PEER, 0, WORLD, READY), GW_ERR_ARGUMENT, "negative");
    bad.extent[0] = INT64_C(1) << 62;
    CHECK_FAILS(gw_send(&bad, PEER, 0, WORLD, READY), GW_ERR_BOUNDS, "overflows");
    check_line_is_clear();
}

/* The lengths lie on both sides of each change of guard, and of MPI's eager limit. */
UNIT(message_of_any_length_stays_inside_the_view)
{
    static const int64_t lengths[] = {0, 1, 2, 3, 300, 16384, 16385, 40000, 1 << 20};
    uint8_t *bytes = allocate(2 << 20);
    for (int i = 0; i < LENGTH(lengths) * LENGTH(lengths); i++) {
        int64_t sent = lengths[i / LENGTH(lengths)];
        int64_t room = lengths[i % LENGTH(lengths)];
        check_step("%lld bytes into %lld", (long long)sent, (long long)room);
        memset(bytes, world_rank == 0 ? 7 : 0, 2 << 20);
        gw_view view = plain(bytes, GW_U8, world_rank == 0 ? sent : room);
        if (world_rank == 0) {
            MUST(gw_send(&view, PEER, i, WORLD, READY));
            continue;
        }
        gw_envelope envelope = new_envelope();
        gw_status status = gw_recv(&view, GW_ANY_SOURCE, GW_ANY_TAG, WORLD, READY, &envelope);
        int64_t written = sent < room ? sent : room;
        CHECK(memchr(bytes + written, 7, (size_t)((2 << 20) - written)) == NULL);
        CHECK_EQ(envelope.status, status);
        if (sent > room) {
            CHECK_FAILS(status, GW_ERR_TRUNCATED, "gw_recv", "too long");
            continue;
        }
        MUST(status);
        CHECK_ENVELOPE(envelope, PEER, i, sent);
        CHECK(memchr(bytes, 0, (size_t)sent) == NULL);
    }
    free(bytes);
}

UNIT(message_that_ends_inside_an_element_is_an_error)
{
    int32_t data[2] = {0};
    gw_view view = world_rank == 0 ? plain(data, GW_U8, 6) : plain(data, GW_I32, 2);
    if (world_rank == 0)
        MUST(gw_send(&view, PEER, 0, WORLD, READY));
    else
        CHECK_FAILS(gw_recv(&view, PEER, 0, WORLD, READY, NULL), GW_ERR_MISMATCH, "6 bytes");
}

/* Where MPI is given a datatype for the view, that must change nothing but the route. */
UNIT(long_strided_message_fills_just_its_rows)
{
    enum { ROW = 128, ROWS = 200, PITCH = 192, CELLS = PITCH * (ROWS + 1) };
    static int32_t cells[CELLS];
    static const int sent_rows[] = {ROWS, ROWS - 50, ROWS + 1};
    for (int i = 0; i < LENGTH(sent_rows); i++) {
        gw_view view = plain(cells, GW_I32, CELLS);
        view.axes = 2;
        view.extent[0] = ROW;
        view.extent[1] = world_rank == 0 ? sent_rows[i] : ROWS;
        view.stride[1] = PITCH * sizeof *cells;
        for (int cell = 0; cell < CELLS; cell++)
            cells[cell] = world_rank == 0 ? cell : -1;
        gw_status status = world_rank == 0 ? gw_send(&view, PEER, 0, WORLD, READY)
                                           : gw_recv(&view, PEER, 0, WORLD, READY, NULL);
        bool too_long = world_rank == 1 && sent_rows[i] > ROWS;
        CHECK_EQ(status, too_long ? GW_ERR_TRUNCATED : GW_OK);
        gw_route routes[2];
        MUST(gw_route_last(&routes[0], &routes[1]));
        bool by_mpi = strcmp(query("mpi.transport"), "ob1") == 0;
        CHECK_EQ(routes[world_rank], by_mpi ? GW_ROUTE_DIRECT : GW_ROUTE_PACKED);
        int wrong = 0;
        for (int cell = 0; world_rank == 1 && cell < CELLS; cell++) {
            bool arrives = cell % PITCH < ROW && cell / PITCH < ROWS && cell / PITCH < sent_rows[i];
            wrong += !(too_long && arrives) && cells[cell] != (arrives ? cell : -1);
        }
        CHECK_EQ(wrong, 0);
    }
}

UNIT(send_does_not_overtake_a_request_that_waits_for_its_stream)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array late = blank(CONTIGUOUS, 1);
    fill_late(&late, 5, stream, LATE_MS);
    gw_request request = start_send(&late, 0, stream);
    int32_t values[] = {6, 0, 0};
    for (int i = 0; i < LENGTH(values); i++) {
        gw_view view = plain(&values[i], GW_I32, 1);
        MUST(i == 0 ? gw_send(&view, PEER, 0, WORLD, READY)
                    : gw_recv(&view, PEER, 0, WORLD, READY, NULL));
    }
    CHECK(values[1] == 5 && values[2] == 6);
    MUST(gw_wait(&request, NULL));
    array_free(&late);
    MUST(gw_stream_destroy(stream));
}

UNIT(run_of_a_persistent_request_matches_a_blocking_call)
{
    warm_up();
    for (int kind = 0; kind < 2 * memory_count; kind++) {
        layout_kind layout = kind % 2 ? STEPPED : CONTIGUOUS;
        array send = numbers_in(memories[kind / 2], layout, 3, from_rank(world_rank));
        array recv = numbers_in(memories[kind / 2], layout, 3, 0);
        gw_request largest = GW_NULL;
        gw_request swap = GW_NULL;
        gw_envelope envelope = new_envelope();
        MUST(gw_allreduce_init(&send.view, &recv.view, GW_MAX, WORLD, &largest));
        MUST(gw_sendrecv_init(&send.view, PEER, 3, &recv.view, PEER, 3, WORLD, &swap));
        MUST(world_rank == 0 ? gw_run(largest, READY, NULL)
                             : gw_allreduce(&send.view, &recv.view, GW_MAX, WORLD, READY));
        CHECK_HOLDS(&recv, from_rank(1));
        fill_now(&recv, 0);
        MUST(gw_run(swap, READY, &envelope));
        CHECK_ENVELOPE(envelope, PEER, 3, 12);
        MUST(gw_start(swap, READY));
        CHECK_FAILS(gw_run(swap, READY, NULL), GW_ERR_STATE, "still active");
        MUST(gw_wait(&swap, NULL));
        MUST(gw_release(largest));
        MUST(gw_release(swap));
        FINISH_WITH(&recv, from_rank(PEER));
        FINISH(&send);
    }
}
