/* Completing and cancelling requests. */
#include "unit.h"

enum { COUNT = 3 };

/* Receives with tags 0, 1 and 2, with a null request among them. The peer has sent nothing yet. */
typedef struct inbox {
    array arrays[COUNT];
    gw_request requests[COUNT + 1];
} inbox;

static int slot_of(int tag)
{
    return tag == 0 ? 0 : tag + 1;
}

static inbox open_inbox(void)
{
    inbox box = {0};
    for (int tag = 0; tag < COUNT; tag++) {
        box.arrays[tag] = blank(STEPPED, tag + 1);
        box.requests[slot_of(tag)] = start_recv(&box.arrays[tag], tag, READY);
    }
    return box;
}

/* The barrier keeps a rank from sending while its peer still expects silence. */
static void deliver(int tag)
{
    barrier();
    array send = numbers_in(usual_memory, REVERSED, tag + 1, 10 * tag);
    MUST(gw_send(&send.view, PEER, tag, WORLD, READY));
    FINISH(&send);
}

static void check_delivered(inbox *box, int tag, const gw_envelope *envelope)
{
    CHECK_EQ(box->requests[slot_of(tag)], GW_NULL);
    CHECK_ENVELOPE(*envelope, PEER, tag, 4 * (tag + 1));
    CHECK_EQ(envelope->status, GW_OK);
    FINISH_WITH(&box->arrays[tag], 10 * tag);
}

UNIT(test_reports_a_request_only_once_it_is_complete)
{
    inbox box = open_inbox();
    for (int tag = 0; tag < COUNT; tag++) {
        gw_request *request = &box.requests[slot_of(tag)];
        gw_envelope envelope = new_envelope();
        int32_t done = 1;
        MUST(gw_test(request, &done, &envelope));
        CHECK(!done && *request != GW_NULL);
        deliver(tag);
        while (!done)
            MUST(gw_test(request, &done, &envelope));
        check_delivered(&box, tag, &envelope);
    }
}

static void complete_one_by_one(bool wait)
{
    inbox box = open_inbox();
    for (int tag = COUNT - 1; tag >= 0; tag--) {
        gw_envelope envelope = new_envelope();
        int32_t done = 1;
        int64_t index = 0;
        MUST(gw_testany(COUNT + 1, box.requests, &done, &index, &envelope));
        CHECK(!done && index == GW_UNDEFINED);
        deliver(tag);
        if (wait)
            MUST(gw_waitany(COUNT + 1, box.requests, &index, &envelope));
        while (!wait && !done)
            MUST(gw_testany(COUNT + 1, box.requests, &done, &index, &envelope));
        CHECK_EQ(index, slot_of(tag));
        check_delivered(&box, tag, &envelope);
    }
}

UNIT(waitany_returns_the_request_that_is_complete)
{
    complete_one_by_one(true);
}

UNIT(testany_returns_the_request_that_is_complete)
{
    complete_one_by_one(false);
}

static void complete_some(inbox *box, int expected, __typeof__(gw_waitsome) *complete)
{
    while (expected > 0) {
        gw_envelope envelopes[COUNT + 1];
        int64_t indices[COUNT + 1];
        int64_t completed = 0;
        MUST(complete(COUNT + 1, box->requests, &completed, indices, envelopes, sizeof *envelopes));
        if (!CHECK(completed >= (complete == gw_waitsome) && completed <= expected))
            return;
        for (int i = 0; i < completed; i++, expected--)
            check_delivered(box, indices[i] == 0 ? 0 : (int)indices[i] - 1, &envelopes[i]);
    }
}

static void complete_in_two_lots(__typeof__(gw_waitsome) *complete)
{
    inbox box = open_inbox();
    int64_t indices[COUNT + 1];
    int64_t completed = 1;
    MUST(gw_testsome(COUNT + 1, box.requests, &completed, indices, NULL, 0));
    CHECK_EQ(completed, 0);
    deliver(2);
    deliver(1);
    complete_some(&box, 2, complete);
    CHECK(box.requests[0] != GW_NULL);
    deliver(0);
    complete_some(&box, 1, complete);
}

UNIT(waitsome_pairs_envelopes_with_indices)
{
    complete_in_two_lots(gw_waitsome);
}

UNIT(testsome_pairs_envelopes_with_indices)
{
    complete_in_two_lots(gw_testsome);
}

UNIT(testall_changes_nothing_until_all_are_complete)
{
    inbox box = open_inbox();
    inbox before = box;
    gw_envelope envelopes[COUNT + 1];
    int32_t done = 1;
    for (int tag = 0; tag < COUNT; tag++) {
        for (int i = 0; i < 20; i++)
            MUST(gw_testall(COUNT + 1, box.requests, &done, envelopes, sizeof *envelopes));
        CHECK(!done && memcmp(before.requests, box.requests, sizeof box.requests) == 0);
        deliver(tag);
    }
    while (!done)
        MUST(gw_testall(COUNT + 1, box.requests, &done, envelopes, sizeof *envelopes));
    for (int tag = 0; tag < COUNT; tag++)
        check_delivered(&box, tag, &envelopes[slot_of(tag)]);
}

UNIT(waitall_steps_through_envelopes_by_the_size_given)
{
    struct {
        gw_envelope envelope;
        int64_t later_field;
    } grown[COUNT + 1] = {0};
    inbox box = open_inbox();
    for (int tag = 0; tag < COUNT; tag++)
        deliver(tag);
    MUST(gw_waitall(COUNT + 1, box.requests, &grown[0].envelope, sizeof *grown));
    for (int tag = 0; tag < COUNT; tag++) {
        check_delivered(&box, tag, &grown[slot_of(tag)].envelope);
        CHECK_EQ(grown[slot_of(tag)].later_field, 0);
    }
    CHECK_ENVELOPE(grown[1].envelope, GW_ANY_SOURCE, GW_ANY_TAG, 0);
}

UNIT(null_requests_are_complete)
{
    gw_request none[2] = {GW_NULL, GW_NULL};
    gw_envelope envelope = new_envelope();
    MUST(gw_wait(none, &envelope));
    CHECK_ENVELOPE(envelope, GW_ANY_SOURCE, GW_ANY_TAG, 0);
    for (int count = 0; count <= 2; count += 2) {
        int32_t done[3] = {0};
        int64_t answers[4] = {0};
        int64_t indices[2];
        MUST(gw_test(none, &done[0], NULL));
        MUST(gw_testall(count, none, &done[1], NULL, 0));
        MUST(gw_testany(count, none, &done[2], &answers[0], NULL));
        MUST(gw_waitany(count, none, &answers[1], NULL));
        MUST(gw_testsome(count, none, &answers[2], indices, NULL, 0));
        MUST(gw_waitsome(count, none, &answers[3], indices, NULL, 0));
        MUST(gw_waitall(count, none, NULL, 0));
        CHECK(done[0] && done[1] && done[2]);
        for (int i = 0; i < LENGTH(answers); i++)
            CHECK_EQ(answers[i], GW_UNDEFINED);
    }
}

UNIT(waitall_completes_the_rest_after_a_failure)
{
    array send = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 4, 1);
    array small = blank(STEPPED, 3);
    array fitting = blank(STEPPED, 4);
    gw_request requests[4];
    requests[0] = start_recv(&small, 0, READY);
    requests[1] = start_recv(&fitting, 1, READY);
    requests[2] = start_send(&send, 0, READY);
    requests[3] = start_send(&send, 1, READY);
    gw_envelope envelopes[4];
    CHECK_FAILS(gw_waitall(4, requests, envelopes, sizeof *envelopes), GW_ERR_TRUNCATED, "message");
    for (int i = 0; i < 4; i++) {
        CHECK_EQ(requests[i], GW_NULL);
        CHECK_EQ(envelopes[i].status, i == 0 ? GW_ERR_TRUNCATED : GW_OK);
    }
    array_accept_from(&small, 0);
    FINISH(&small);
    FINISH_WITH(&fitting, 1);
    FINISH(&send);
}

static bool cancel(gw_request request)
{
    gw_envelope envelope = new_envelope();
    MUST(gw_cancel(request));
    MUST(gw_wait(&request, &envelope));
    return envelope.cancelled != 0;
}

UNIT(cancelled_receive_takes_no_message)
{
    for (int i = 0; i < memory_count; i++) {
        array recv = numbers_in(memories[i], i % 2 ? CONTIGUOUS : STEPPED, 4, 1);
        gw_request request = start_recv(&recv, GW_ANY_TAG, READY);
        MUST(gw_progress());
        CHECK(cancel(request));
        barrier();
        check_line_is_clear();
        FINISH(&recv);
    }
}

UNIT(receive_that_has_been_matched_is_not_cancelled)
{
    array send = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 4, 1);
    array recv = numbers_in(GW_MEMORY_HOST, STEPPED, 4, -9);
    gw_request request = start_recv(&recv, 5, READY);
    MUST(gw_send(&send.view, PEER, 5, WORLD, READY));
    check_line_is_clear(); /* a later message can't overtake it */
    CHECK(!cancel(request));
    FINISH_WITH(&recv, 1);
    FINISH(&send);
}

UNIT(transfers_that_wait_for_a_stream_can_be_cancelled)
{
    NEED_SIM();
    array send = my_numbers(STEPPED, 4);
    array recv = blank(STEPPED, 4);
    gw_stream stream = new_stream();
    sim.stream_hold(stream);
    gw_request requests[2] = {start_send(&send, 5, stream), start_recv(&recv, GW_ANY_TAG, stream)};
    MUST(gw_cancel(requests[0]));
    MUST(gw_cancel(requests[1]));
    sim.stream_release(stream);
    gw_envelope envelopes[2];
    MUST(gw_waitall(2, requests, envelopes, sizeof *envelopes));
    CHECK(envelopes[0].cancelled && envelopes[1].cancelled);
    barrier(); /* until it is cancelled, the other rank's wildcard could take the next message */
    check_line_is_clear();
    MUST(gw_stream_destroy(stream));
    FINISH(&send);
    FINISH(&recv);
}

UNIT(thousands_of_requests_can_be_in_flight)
{
    enum { MANY = 2000 };
    static gw_request requests[2 * MANY];
    array send = my_numbers(CONTIGUOUS, MANY);
    array recv = blank(STEPPED, MANY);
    for (int i = 0; i < 2 * MANY; i++) {
        array one = i < MANY ? send : recv;
        MUST(gw_view_slice(&one.view, 0, i % MANY, 1, 1));
        requests[i] = i < MANY ? start_send(&one, 0, READY) : start_recv(&one, 0, READY);
    }
    MUST(gw_waitall(LENGTH(requests), requests, NULL, 0));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}
