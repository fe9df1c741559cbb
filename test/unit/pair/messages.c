/* Matching, envelopes, and messages of the wrong length. */
#include "unit.h"

/* Beyond every MPI's eager limit. */
enum { LARGE = 256 * 1024 };

static const layout_kind both_layouts[] = {CONTIGUOUS, BLOCK};

UNIT(wildcards_report_the_real_source_and_tag)
{
    array send = my_numbers(STEPPED, 6);
    array recv = blank(REVERSED, 6);
    gw_envelope envelope = new_envelope();
    MUST(gw_sendrecv(&send.view, PEER, 40 + world_rank, &recv.view, GW_ANY_SOURCE, GW_ANY_TAG,
                     WORLD, READY, &envelope));
    CHECK_ENVELOPE(envelope, PEER, 40 + PEER, 24);
    CHECK_EQ(envelope.status, GW_OK);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(tags_pick_messages_out_of_order)
{
    array sends[3];
    gw_request requests[3];
    for (int tag = 0; tag < 3; tag++) {
        sends[tag] = numbers_in(usual_memory, STEPPED, 4, 10 * tag);
        requests[tag] = start_send(&sends[tag], tag, READY);
    }
    for (int tag = 2; tag >= 0; tag--) {
        array recv = blank(CONTIGUOUS, 4);
        MUST(gw_recv(&recv.view, PEER, tag, WORLD, READY, NULL));
        FINISH_WITH(&recv, 10 * tag);
    }
    MUST(gw_waitall(3, requests, NULL, 0));
    for (int tag = 0; tag < 3; tag++)
        FINISH(&sends[tag]);
}

UNIT(null_rank_moves_nothing_and_succeeds)
{
    array send = my_numbers(STEPPED, 6);
    array recv = blank(STEPPED, 6);
    gw_envelope envelopes[4] = {new_envelope(), new_envelope(), new_envelope(), new_envelope()};
    MUST(gw_send(&send.view, GW_PROC_NULL, 1, WORLD, READY));
    MUST(gw_recv(&recv.view, GW_PROC_NULL, 1, WORLD, READY, &envelopes[0]));
    gw_route routes[2];
    MUST(gw_route_last(&routes[0], &routes[1]));
    CHECK(routes[0] == GW_ROUTE_NONE && routes[1] == GW_ROUTE_NONE);

    gw_request requests[2];
    MUST(gw_isend(&send.view, GW_PROC_NULL, 1, WORLD, READY, &requests[0]));
    MUST(gw_irecv(&recv.view, GW_PROC_NULL, 1, WORLD, READY, &requests[1]));
    MUST(gw_wait(&requests[0], NULL));
    MUST(gw_wait(&requests[1], &envelopes[1]));
    MUST(gw_probe(GW_PROC_NULL, 1, WORLD, &envelopes[2]));
    int32_t found = 0;
    MUST(gw_iprobe(GW_PROC_NULL, 1, WORLD, &found, &envelopes[3]));
    CHECK(found);
    for (int i = 0; i < LENGTH(envelopes); i++)
        CHECK_ENVELOPE(envelopes[i], GW_PROC_NULL, GW_ANY_TAG, 0);
    FINISH(&send);
    FINISH(&recv);
}

UNIT(shift_along_an_open_line_leaves_the_first_halo_alone)
{
    array a = my_numbers(STEPPED, 6);
    int32_t dest = world_rank == 0 ? 1 : GW_PROC_NULL;
    int32_t source = world_rank == 1 ? 0 : GW_PROC_NULL;
    MUST(gw_sendrecv(&a.view, dest, 0, &a.view, source, 0, WORLD, READY, NULL));
    FINISH_WITH(&a, from_rank(0));
}

static gw_status receive(const array *recv, bool blocking, gw_envelope *envelope)
{
    if (blocking)
        return gw_recv(&recv->view, PEER, 3, WORLD, READY, envelope);
    gw_request request = start_recv(recv, 3, READY);
    gw_status status = gw_wait(&request, envelope);
    CHECK_EQ(request, GW_NULL);
    return status;
}

UNIT(short_message_leaves_the_rest_of_the_view_untouched)
{
    static const int lengths[] = {0, 1, 17, 59};
    for (int i = 0; i < memory_count * RECV_LAYOUTS * 2; i++) {
        gw_memory memory = memories[i / 2 / RECV_LAYOUTS];
        layout_kind layout = i / 2 % RECV_LAYOUTS;
        int length = lengths[scramble((uint64_t)i) % LENGTH(lengths)];
        check_step("%d into %s %s memory", length, layout_name(layout), memory_name(memory));
        array send = my_numbers(CONTIGUOUS, length);
        array recv = numbers_in(memory, layout, 60, -500);
        gw_request request = start_send(&send, 3, READY);
        gw_envelope envelope = new_envelope();
        MUST(receive(&recv, i % 2, &envelope));
        MUST(gw_wait(&request, NULL));
        CHECK_ENVELOPE(envelope, PEER, 3, 4 * length);
        write_numbers(&recv, 0, length, from_rank(PEER));
        FINISH(&recv);
        FINISH(&send);
    }
}

static void check_truncation(gw_memory memory, layout_kind layout, int length, bool blocking)
{
    check_step("%d into %s %s memory", length, layout_name(layout), memory_name(memory));
    array send = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, length, 1);
    array recv = numbers_in(memory, layout, 8, -500);
    gw_request request = start_send(&send, 3, READY);
    gw_envelope envelope = new_envelope();
    CHECK_FAILS(receive(&recv, blocking, &envelope), GW_ERR_TRUNCATED, "message", "32");
    CHECK_EQ(envelope.status, GW_ERR_TRUNCATED);
    MUST(gw_wait(&request, NULL));
    /* MPI may have filled the view itself before it gave up. */
    array_accept_from(&recv, 0);
    FINISH(&recv);
    FINISH(&send);
    check_line_is_clear();
}

static void check_truncations(bool blocking)
{
    for (int i = 0; i < memory_count * 2; i++) {
        check_truncation(memories[i / 2], both_layouts[i % 2], 9, blocking);
        check_truncation(memories[i / 2], both_layouts[i % 2], LARGE, blocking);
    }
}

UNIT(long_message_fails_a_recv_and_stays_inside_the_view)
{
    check_truncations(true);
}

UNIT(long_message_fails_an_irecv_and_stays_inside_the_view)
{
    check_truncations(false);
}

UNIT(long_message_fails_a_sendrecv_whose_send_still_arrives)
{
    array send = my_numbers(CONTIGUOUS, LARGE);
    array recv = blank(CONTIGUOUS, world_rank == 0 ? 2 : LARGE);
    gw_status status = gw_sendrecv(&send.view, PEER, 0, &recv.view, PEER, 0, WORLD, READY, NULL);
    if (world_rank == 0) {
        CHECK_FAILS(status, GW_ERR_TRUNCATED, "gw_sendrecv");
        array_accept_from(&recv, 0);
        FINISH(&recv);
    } else {
        CHECK_EQ(status, GW_OK);
        FINISH_WITH(&recv, from_rank(PEER));
    }
    FINISH(&send);
}

UNIT(probe_gives_the_length_and_leaves_the_message)
{
    array send = my_numbers(STEPPED, 5 + world_rank);
    gw_request request = start_send(&send, 8, READY);
    gw_envelope envelope = new_envelope();
    MUST(gw_probe(GW_ANY_SOURCE, GW_ANY_TAG, WORLD, &envelope));
    CHECK_ENVELOPE(envelope, PEER, 8, 4 * (5 + PEER));
    int32_t found = 0;
    envelope = new_envelope();
    MUST(gw_iprobe(PEER, 8, WORLD, &found, &envelope));
    CHECK(found);
    CHECK_ENVELOPE(envelope, PEER, 8, 4 * (5 + PEER));
    MUST(gw_iprobe(PEER, 9, WORLD, &found, NULL));
    CHECK(!found);

    array recv = blank(REVERSED, envelope.bytes / 4);
    MUST(gw_recv(&recv.view, PEER, 8, WORLD, READY, NULL));
    MUST(gw_wait(&request, NULL));
    MUST(gw_iprobe(PEER, 8, WORLD, &found, NULL));
    CHECK(!found);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(duplicate_keeps_its_messages_apart)
{
    gw_comm comms[2] = {WORLD};
    MUST(gw_comm_dup(WORLD, &comms[1]));
    array sends[2];
    gw_request requests[2];
    for (int i = 0; i < 2; i++) {
        sends[i] = numbers_in(usual_memory, STEPPED, 4, 10 * i);
        MUST(gw_isend(&sends[i].view, PEER, 0, comms[i], READY, &requests[i]));
    }
    for (int i = 1; i >= 0; i--) {
        array recv = blank(CONTIGUOUS, 4);
        MUST(gw_recv(&recv.view, GW_ANY_SOURCE, GW_ANY_TAG, comms[i], READY, NULL));
        FINISH_WITH(&recv, 10 * i);
    }
    MUST(gw_waitall(2, requests, NULL, 0));
    MUST(gw_release(comms[1]));
    FINISH(&sends[0]);
    FINISH(&sends[1]);
}

/* Open MPI copies a long message from host or managed memory to its own rank with the CPU. */
UNIT(rank_can_send_to_itself_between_any_kinds_of_memory)
{
    enum { COUNT = 4000 };
    for (int i = 0; i < memory_count * memory_count * 2; i++) {
        int pair = i / 2;
        array send = numbers_in(memories[pair / memory_count], CONTIGUOUS, COUNT, 1);
        array recv = numbers_in(memories[pair % memory_count], CONTIGUOUS, COUNT, -COUNT);
        check_step("%s to %s", memory_name(send.memory), memory_name(recv.memory));
        int32_t source = i % 2 ? GW_ANY_SOURCE : 0;
        MUST(gw_sendrecv(&send.view, 0, 0, &recv.view, source, 0, GW_COMM_SELF, READY, NULL));
        FINISH_WITH(&recv, 1);
        FINISH(&send);
    }
}

UNIT(padded_elements_arrive_whole_at_their_places)
{
    enum { BYTES = 13, APART = 16 };
    gw_view shape = {.axes = 1,
                     .type = GW_OPAQUE(BYTES),
                     .bytes = 4L * APART,
                     .offset = APART,
                     .extent = {2},
                     .stride = {2L * APART}};
    for (int i = 0; i < memory_count; i++) {
        array a = array_new(memories[i], shape);
        for (int k = 0; k < 2; k++)
            (void)snprintf(array_at(&a, k), BYTES, "rank %d, no %d", world_rank & 1, 2 * k + 1);
        array_upload(&a);
        swap_with_peer(&a, &a, READY);
        for (int k = 0; k < 2; k++)
            (void)snprintf(array_at(&a, k), BYTES, "rank %d, no %d", PEER & 1, 2 * k + 1);
        FINISH(&a);
    }
}
