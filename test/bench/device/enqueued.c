/* What an enqueued halo step costs by the heap and the rccl protocol. */
#include "../c/fields.h"
#include "rows.h"
#include "tally.h"

/* A mailbox's two slots each bring their own tables, and a run keeps a spare beside those. */
enum { WARM_UP = 3, STEPS = 3 };

/* The stream is held during the call, which would hang if it waited for the GPU in any way. */
static void count_steps(const char *protocol, const char *what)
{
    need_simulator();
    fields host = fields_new("32");
    int64_t cells = (int64_t)host.n * host.n * host.n;
    int64_t bytes = cells * (int64_t)sizeof(double);
    double *arrays[FIELDS];
    gw_stream stream = NULL;
    tally most = {0};
    MUST(gw_device_select(rank)); /* RCCL needs one for each rank */
    MUST(gw_stream_create(&stream));
    for (int i = 0; i < FIELDS; i++)
        arrays[i] = vector_in(GW_MEMORY_POOL, cells).base;
    MUST(gw_configure("route", protocol));
    gw_request plan = fields_plan(&host, arrays, GW_MEMORY_POOL);
    for (int step = 0; step < WARM_UP + STEPS; step++) {
        spoil_halos(&host);
        sim.stream_hold(stream);
        for (int i = 0; i < FIELDS; i++)
            sim.stream_copy(stream, arrays[i], host.cells[i], (size_t)bytes);
        tally_start();
        MUST(gw_enqueue(plan, stream, NULL));
        if (step >= WARM_UP)
            tally_stop(what, &most);
        sim.stream_release(stream);
        if (strcmp(last_protocol(), protocol) != 0)
            die("the step took the %s protocol", last_protocol());
        MUST(gw_stream_synchronize(stream));
        for (int i = 0; i < FIELDS; i++)
            MUST(gw_copy(host.cells[i], arrays[i], bytes, NULL));
        if (!halos_are_filled(&host))
            die("the halos are wrong");
    }
    tally_report("gangway", most);
    report_note("%s protocol", protocol);
    MUST(gw_release(plan));
    MUST(gw_configure("route", NULL));
    MUST(gw_stream_destroy(stream));
    for (int i = 0; i < FIELDS; i++)
        MUST(gw_free(GW_MEMORY_POOL, arrays[i]));
    MUST(gw_device_select(0));
    fields_free(&host);
}

void row_enqueued_by_heap(const char *what)
{
    count_steps("heap", what);
}

void row_enqueued_by_rccl(const char *what)
{
    count_steps("rccl", what);
}
