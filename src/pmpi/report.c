#include "pmpi/report.h"

#include <inttypes.h>
#include <stdio.h>

static _Atomic int64_t host_buffers, host_bytes;

bool report_is_wanted(void)
{
    static _Atomic int wanted = -1;
    if (wanted < 0)
        wanted = layer_fact("plain.report");
    return wanted;
}

void report_host(const struct operand *operand, struct pending *pending)
{
    if (!operand || !operand->buffer)
        return;
    pending->host_buffers++;
    pending->host_bytes += operand_bytes(operand);
}

void report_start(const struct pending *pending)
{
    if (pending->host_buffers == 0)
        return;
    host_buffers += pending->host_buffers;
    host_bytes += pending->host_bytes;
}

static void add_row(FILE *out, int rank, const char *route, int64_t buffers, int64_t bytes,
                    const char *reason)
{
    fprintf(out, "gangway: rank %d: %-9s %9" PRId64 " %14" PRId64 "  %s\n", rank, route, buffers,
            bytes, reason);
}

/* Each rank speaks for itself, since the others may not be under the layer, and in one write. */
void report_print(void)
{
    static char text[1 << 15];
    int rank = 0;
    FILE *out = report_is_wanted() ? fmemopen(text, sizeof text - 1, "w") : NULL;
    if (!out)
        return;
    NATIVE(Comm_rank)(MPI_COMM_WORLD, &rank);
    fprintf(out, "gangway: rank %d: %-9s %9s %14s  %s\n", rank, "route", "buffers", "bytes", "why");
    add_row(out, rank, "untouched", host_buffers, host_bytes, "host memory");
    for (int32_t i = 0;; i++) {
        gw_route route = GW_ROUTE_NONE;
        const char *reason = NULL;
        int64_t buffers = 0;
        int64_t bytes = 0;
        if (gw_plain_usage(i, &route, &reason, &buffers, &bytes) != GW_OK || route == GW_ROUTE_NONE)
            break;
        add_row(out, rank, gw_route_name(route), buffers, bytes, reason);
    }
    fclose(out);
    fputs(text, stderr);
}
