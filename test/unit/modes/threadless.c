/* Where no progress thread is allowed. */
#include "mpispy.h"
#include "unit.h"

UNIT(enqueued_call_is_complete_on_return_and_the_query_says_so)
{
    NEED_SIM();
    CHECK_TEXT(query("enqueue.blocks"), "yes");
    gw_stream stream = new_stream();
    for (call_mode mode = ENQUEUED; in_mode(mode); mode++) {
        array a = blank(BLOCK, 600);
        driver d = new_driver(mode, stream);
        fill_late(&a, from_rank(world_rank), stream, LATE_MS);
        MUST(drive_swap(&d, &a, &a, 0));
        CHECK_HOLDS(&a, from_rank(PEER));
        int32_t done = 0;
        MUST(gw_test(&d.request, &done, &d.envelope));
        CHECK(done);
        CHECK_ENVELOPE(d.envelope, PEER, 0, 2400);
        driver_release(&d);
        array_free(&a);
    }
    MUST(gw_stream_destroy(stream));
    /* This has counted through all earlier tests too. */
    CHECK_EQ(mpi_spy.calls_from_other_threads, 0);
}
