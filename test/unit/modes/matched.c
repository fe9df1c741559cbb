/* A matched probe takes its message out of the line. */
#include "unit.h"

UNIT(probed_message_goes_only_to_its_own_receive)
{
    for (int i = 0; i < 2 * memory_count; i++) {
        check_step("%s memory", memory_name(memories[i / 2]));
        array sends[2] = {my_numbers(CONTIGUOUS, 6), numbers_in(usual_memory, STEPPED, 4, 50)};
        array first = numbers_in(memories[i / 2], i % 2 ? BLOCK : CONTIGUOUS, 8, -10);
        array second = blank(CONTIGUOUS, 4);
        gw_request requests[3] = {start_send(&sends[0], 5, READY), start_send(&sends[1], 5, READY)};
        gw_message message = GW_NULL;
        gw_envelope envelope = new_envelope();
        MUST(gw_mprobe(GW_ANY_SOURCE, GW_ANY_TAG, WORLD, &message, &envelope));
        CHECK_ENVELOPE(envelope, PEER, 5, 24);
        MUST(gw_recv(&second.view, PEER, 5, WORLD, READY, NULL));
        envelope = new_envelope();
        if (i % 2) {
            MUST(gw_mrecv(&first.view, &message, NULL, &envelope));
        } else {
            MUST(gw_imrecv(&first.view, &message, NULL, &requests[2]));
            MUST(gw_wait(&requests[2], &envelope));
        }
        CHECK_EQ(message, GW_NULL);
        CHECK_ENVELOPE(envelope, PEER, 5, 24);
        MUST(gw_waitall(2, requests, NULL, 0));
        write_numbers(&first, 0, 6, from_rank(PEER));
        FINISH(&first);
        FINISH_WITH(&second, 50);
        FINISH(&sends[0]);
        FINISH(&sends[1]);
    }
}

/* Have PEER's `send` arrive, and take it. */
static gw_message take_message(const array *send, gw_request *request)
{
    *request = start_send(send, 0, READY);
    gw_message message = GW_NULL;
    for (int32_t found = 0; !found;)
        MUST(gw_improbe(PEER, 0, WORLD, &found, &message, NULL));
    return message;
}

UNIT(improbe_gives_no_message_when_there_is_none)
{
    int32_t found = 1;
    gw_message message = WORLD;
    MUST(gw_improbe(PEER, 31, WORLD, &found, &message, NULL));
    CHECK(!found && message == GW_NULL);
}

UNIT(message_survives_a_receive_that_is_too_short_but_not_one_that_works)
{
    array send = my_numbers(CONTIGUOUS, 6);
    array small = blank(STEPPED, 5);
    array recv = blank(STEPPED, 6);
    gw_request sent;
    gw_request request = GW_NULL;
    gw_message message = take_message(&send, &sent);
    gw_message copy = message;
    CHECK_FAILS(gw_mrecv(&small.view, &message, NULL, NULL), GW_ERR_TRUNCATED, "gw_mrecv", "24");
    CHECK_FAILS(gw_imrecv(&small.view, &message, NULL, &request), GW_ERR_TRUNCATED, "gw_imrecv");
    CHECK_FAILS(gw_mrecv(NULL, &message, NULL, NULL), GW_ERR_ARGUMENT, "gw_mrecv");
    MUST(gw_mrecv(&recv.view, &message, NULL, NULL));
    CHECK_FAILS(gw_mrecv(&recv.view, &copy, NULL, NULL), GW_ERR_HANDLE, "gw_mrecv");
    MUST(gw_wait(&sent, NULL));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&small);
    FINISH(&send);
}

UNIT(imrecv_writes_nothing_while_its_stream_is_held)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array send = my_numbers(CONTIGUOUS, 6);
    array recv = blank(CONTIGUOUS, 6);
    gw_request requests[2];
    gw_message message = take_message(&send, &requests[0]);
    sim.stream_hold(stream);
    MUST(gw_imrecv(&recv.view, &message, stream, &requests[1]));
    int32_t done = 1;
    MUST(gw_test(&requests[1], &done, NULL));
    CHECK(!done);
    CHECK_ARRAY(&recv);
    sim.stream_release(stream);
    MUST(gw_waitall(2, requests, NULL, 0));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
}

UNIT(message_from_the_null_rank_is_empty)
{
    array recv = blank(STEPPED, 6);
    gw_message message = GW_NULL;
    gw_envelope envelope = new_envelope();
    MUST(gw_mprobe(GW_PROC_NULL, 0, WORLD, &message, NULL));
    MUST(gw_mrecv(&recv.view, &message, NULL, &envelope));
    CHECK_EQ(envelope.bytes, 0);
    FINISH(&recv);
}
