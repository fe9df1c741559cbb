#include "duel.h"

/* A plan within a node fills two slots by turns, and uploads a table for each. */
enum { WARM_UP = 2, STEPS = 2, LATE_MS = 2, BLOCKS = 16, THREADS = 256 };

void launch(void *kernel, gw_stream stream, void **arguments)
{
    gpu_launch(kernel, BLOCKS, THREADS, stream, arguments);
}

/* A side that doesn't wait for the stream finds zeros. */
static void write_late(const duel *d, gw_stream stream)
{
    d->spoil(d->work);
    for (int i = 0; i < MAX_ARRAYS && d->arrays[i]; i++)
        HIP(hipMemsetAsync, d->arrays[i], 0, (size_t)d->bytes, stream);
    HIP(hipStreamSynchronize, stream);
    sim.stream_delay(stream, LATE_MS);
    for (int i = 0; i < MAX_ARRAYS && d->arrays[i]; i++)
        sim.stream_copy(stream, d->arrays[i], d->images[i], (size_t)d->bytes);
}

/* Without waiting, so a side that leaves work on the stream is wrong. */
static bool is_right_now(const duel *d)
{
    for (int i = 0; i < MAX_ARRAYS && d->arrays[i]; i++)
        copy_now(d->images[i], d->arrays[i], d->bytes);
    return d->is_right(d->work);
}

static void count_one(const duel *d, const char *what, const char *name,
                      void (*run)(void *work, gw_stream stream))
{
    gw_stream stream = NULL;
    tally most = {0};
    HIP(hipStreamCreateWithFlags, &stream, hipStreamNonBlocking);
    for (int step = 0; step < WARM_UP + STEPS; step++) {
        write_late(d, stream);
        tally_start();
        run(d->work, stream);
        if (step >= WARM_UP)
            tally_stop(what, &most);
        if (!is_right_now(d))
            die("%s gives a wrong result", name);
    }
    tally_report(name, most);
    HIP(hipStreamDestroy, stream);
}

void count_both(const duel *d, const char *what)
{
    gw_route send = GW_ROUTE_NONE;
    gw_route recv = GW_ROUTE_NONE;
    count_one(d, what, "gangway", d->gangway);
    MUST(gw_route_last(&send, &recv));
    report_note("%s, %s protocol", gw_route_name(send), last_protocol());
    count_one(d, what, "expert", d->expert);
}
