/* What transfers of device memory cost, by the simulated device's counters. */
#include "arrays.h"
#include "rows.h"

#include "../../hipsim/hipsim.h"

#include <dlfcn.h>
#include <string.h>

enum { MIB = 1 << 20, WARM_UP = 2, TRANSFERS = 8 };

static __typeof__(hipsim_counter) *counter;
static __typeof__(hipsim_reset_counters) *reset_counters;

static gw_view device_vector(int64_t bytes)
{
    void *base = NULL;
    gw_view view;
    MUST(gw_malloc(GW_MEMORY_DEVICE, bytes, &base));
    MUST(gw_view_dense(base, GW_F64, 1, (int64_t[]){bytes / (int64_t)sizeof(double)}, &view));
    view.memory = GW_MEMORY_DEVICE;

    void *runtime = dlopen("libamdhip64.so.5", RTLD_NOW | RTLD_NOLOAD);
    counter = runtime ? dlsym(runtime, "hipsim_counter") : NULL;
    reset_counters = runtime ? dlsym(runtime, "hipsim_reset_counters") : NULL;
    if (!counter || !reset_counters)
        die("this row needs the simulated device, acting as HIP 5");
    return view;
}

static int64_t counted(const char *what)
{
    /* Polling is waiting too. */
    if (strcmp(what, "waits") == 0)
        return counter("host_waits") + counter("device_syncs") + counter("polls");
    if (counter(what) < 0)
        die("there is no such counter");
    return counter(what);
}

/* An MPI that takes device memory may copy it itself, and the counters don't say who asked. */
static int64_t counted_in_mpi(const char *what, void *base, int count)
{
    for (int i = 0; i <= WARM_UP; i++) {
        reset_counters();
        if (rank == 0)
            MPI_Send(base, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(base, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return counted(what);
}

/* Rank 0 is the sending side, and rank 1 the receiving one. */
void row_device_transfer(const char *what)
{
    vectors host = vectors_new(MIB);
    gw_view view = device_vector(MIB);
    gw_stream stream = NULL;
    int64_t most = 0;
    MUST(gw_stream_create(&stream));
    MUST(gw_view_slice(&view, 0, 0, host.count / 2, 2));
    for (int i = 0; i < WARM_UP + TRANSFERS; i++) {
        MUST(gw_copy(view.base, host.send, MIB, NULL));
        reset_counters();
        MUST(rank == 0 ? gw_send(&view, peer, 0, GW_COMM_WORLD, stream)
                       : gw_recv(&view, peer, 0, GW_COMM_WORLD, stream, NULL));
        if (i >= WARM_UP && counted(what) > most)
            most = counted(what);
        MUST(gw_copy(host.recv, view.base, MIB, NULL));
        for (int j = 0; j < host.count; j++)
            if (host.recv[j] != datum(j % 2 ? rank : 0, j))
                die("element %d is wrong", j);
    }
    gw_route send = GW_ROUTE_NONE;
    gw_route recv = GW_ROUTE_NONE;
    MUST(gw_route_last(&send, &recv));
    bool staged = (rank == 0 ? send : recv) == GW_ROUTE_STAGED;
    int64_t in_mpi = staged ? 0 : counted_in_mpi(what, view.base, host.count / 2);
    report_count(most - in_mpi);
    if (in_mpi > 0)
        report_note("%s; MPI itself adds %lld", gw_route_name(send), (long long)in_mpi);
    else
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
    reset_counters();
    MUST(gw_allreduce(&view, &view, GW_SUM, GW_COMM_WORLD, NULL));
    report_count((counter("peak_bytes") - bytes + MIB - 1) / MIB);
    report_note("%s protocol", last_protocol());
    for (int64_t at = 0; at < bytes; at += MIB) {
        MUST(gw_copy(host.recv, (char *)view.base + at, MIB, NULL));
        if (!holds_sum(&host))
            die("the sum is wrong after byte %lld", (long long)at);
    }
    MUST(gw_free(GW_MEMORY_DEVICE, view.base));
    vectors_free(&host);
}
