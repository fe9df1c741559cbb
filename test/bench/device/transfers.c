/* What transfers of device memory cost, by the simulated device's counters. */
#include "../c/arrays.h"
#include "rows.h"
#include "tally.h"

enum { MIB = 1 << 20, WARM_UP = 2, TRANSFERS = 8 };

static gw_view device_vector(int64_t bytes)
{
    need_simulator();
    return vector_in(GW_MEMORY_DEVICE, bytes / (int64_t)sizeof(double));
}

/* Rank 0 is the sending side, and rank 1 the receiving one. */
void row_device_transfer(const char *what)
{
    vectors host = vectors_new(MIB);
    gw_view view = device_vector(MIB);
    gw_stream stream = NULL;
    tally most = {0};
    MUST(gw_stream_create(&stream));
    MUST(gw_view_slice(&view, 0, 0, host.count / 2, 2));
    for (int i = 0; i < WARM_UP + TRANSFERS; i++) {
        MUST(gw_copy(view.base, host.send, MIB, NULL));
        tally_start();
        MUST(rank == 0 ? gw_send(&view, peer, 0, GW_COMM_WORLD, stream)
                       : gw_recv(&view, peer, 0, GW_COMM_WORLD, stream, NULL));
        if (i >= WARM_UP)
            tally_stop(what, &most);
        MUST(gw_copy(host.recv, view.base, MIB, NULL));
        for (int j = 0; j < host.count; j++)
            if (host.recv[j] != datum(j % 2 ? rank : 0, j))
                die("element %d is wrong", j);
    }
    gw_route send = GW_ROUTE_NONE;
    gw_route recv = GW_ROUTE_NONE;
    MUST(gw_route_last(&send, &recv));
    tally_report("gangway", most);
    report_note("%s", gw_route_name(send));
    MUST(gw_stream_destroy(stream));
    MUST(gw_free(GW_MEMORY_DEVICE, view.base));
    vectors_free(&host);
}

/* In MiB, rounded up, and of every kind that the runtime allocates or registers. */
void row_device_staging(const char *size)
{
    int64_t bytes = parse_size(size);
    if (bytes % MIB != 0)
        die("the size must be a multiple of 1M");
    vectors host = vectors_new(MIB);
    gw_view view = device_vector(bytes);
    for (int64_t at = 0; at < bytes; at += MIB)
        MUST(gw_copy((char *)view.base + at, host.send, MIB, NULL));
    MUST(gw_scratch_trim());
    sim.reset_counters();
    MUST(gw_allreduce(&view, &view, GW_SUM, GW_COMM_WORLD, NULL));
    report_count("gangway", (sim.counter("peak_bytes") - bytes + MIB - 1) / MIB);
    report_note("%s protocol", last_protocol());
    for (int64_t at = 0; at < bytes; at += MIB) {
        MUST(gw_copy(host.recv, (char *)view.base + at, MIB, NULL));
        if (!holds_sum(&host))
            die("the sum is wrong after byte %lld", (long long)at);
    }
    MUST(gw_free(GW_MEMORY_DEVICE, view.base));
    vectors_free(&host);
}
