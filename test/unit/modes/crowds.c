/* So many requests wait for a stream that they are indexed, and tried in turns. */
#include "unit.h"

enum { CROWD = 300, TAG = 7, OTHER_TAG = 1000 };

static int32_t sent[CROWD], received[CROWD];

static gw_view wrapped(int32_t *values)
{
    gw_view view = host_view(values, GW_I32, CROWD);
    MUST(
        gw_buffer_wrap(values, sizeof sent, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL, &view.buffer));
    return view;
}

static gw_view element(gw_view view, int64_t i)
{
    MUST(gw_view_slice(&view, 0, i, 1, 1));
    return view;
}

/* The crowd is from this rank itself, and never comes. A late receive and a ready one follow it. */
static void check_receives(int32_t late_source, int32_t late_tag, int32_t source, int32_t tag)
{
    enum { LATE = CROWD - 2, PROMPT };
    gw_stream stream = new_stream();
    gw_view all = wrapped(received);
    gw_request requests[CROWD];
    bool overtakes = late_tag == TAG + 1;
    check_step("from %d with tag %d, then from %d with tag %d", late_source, late_tag, source, tag);
    barrier();
    sim.stream_hold(stream);
    for (int i = 0; i < CROWD; i++) {
        gw_view one = element(all, i);
        MUST(gw_irecv(&one,
                      i < LATE    ? world_rank
                      : i == LATE ? late_source
                                  : source,
                      i < LATE    ? OTHER_TAG + i
                      : i == LATE ? late_tag
                                  : tag,
                      WORLD, i == PROMPT ? READY : stream, &requests[i]));
    }
    for (int32_t value = 1; value <= 2; value++) {
        gw_view view = host_view(&value, GW_I32, 1);
        MUST(gw_send(&view, PEER, overtakes && value == 2 ? late_tag : TAG, WORLD, READY));
    }
    if (overtakes)
        MUST(gw_wait(&requests[PROMPT], NULL));
    for (int i = 0; i < LATE; i++)
        MUST(gw_cancel(requests[i]));
    sim.stream_release(stream);
    MUST(gw_waitall(CROWD, requests, NULL, 0));
    CHECK_EQ(received[LATE], overtakes ? 2 : 1);
    CHECK_EQ(received[PROMPT], overtakes ? 1 : 2);
    MUST(gw_release(all.buffer));
    MUST(gw_stream_destroy(stream));
}

UNIT(receive_in_a_crowd_waits_only_for_those_that_could_take_its_message)
{
    NEED_SIM();
    for (int wild = 0; wild < 16; wild++)
        check_receives(wild & 1 ? GW_ANY_SOURCE : PEER, wild & 2 ? GW_ANY_TAG : TAG,
                       wild & 4 ? GW_ANY_SOURCE : PEER, wild & 8 ? GW_ANY_TAG : TAG);
    check_receives(PEER, TAG + 1, PEER, TAG);
    check_receives(GW_ANY_SOURCE, TAG + 1, GW_ANY_SOURCE, TAG);
}

UNIT(sends_and_collectives_in_a_crowd_keep_their_order)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    gw_view out = wrapped(sent);
    gw_view in = wrapped(received);
    gw_request requests[CROWD];
    sim.stream_hold(stream);
    for (int i = 0; i < CROWD; i++) {
        gw_view send = element(out, i);
        gw_view recv = element(in, i);
        gw_stream own = i % 3 == world_rank ? READY : stream;
        sent[i] = i;
        MUST(i % 2 ? gw_isend(&send, PEER, TAG, WORLD, own, &requests[i])
                   : gw_iallreduce(&send, &recv, GW_SUM, WORLD, own, &requests[i]));
    }
    sim.stream_release(stream);
    for (int i = 1; i < CROWD; i += 2) {
        gw_view recv = element(in, i);
        MUST(gw_recv(&recv, PEER, TAG, WORLD, READY, NULL));
    }
    MUST(gw_waitall(CROWD, requests, NULL, 0));
    for (int i = 0; i < CROWD; i++)
        CHECK_EQ(received[i], i % 2 ? i : 2 * i);
    MUST(gw_release(out.buffer));
    MUST(gw_release(in.buffer));
    MUST(gw_stream_destroy(stream));
}
