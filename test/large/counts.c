/*
 * Prints what the busiest rank hands MPI in each kind of collective, on communicators of the sizes
 * that the arguments name. suite.py compares that with the model.
 */
#include <stdlib.h>

#include "large.h"
#include "mpispy.h"

enum { CHUNK = 256 << 10, SMALL_CHUNK = 4 << 10 };

static gw_status call(const char *kind, const gw_view *send, const gw_view *recv, gw_comm comm)
{
#define KIND(name, work)                                                                           \
    if (strcmp(kind, name) == 0)                                                                   \
    return work
    KIND("allreduce", gw_allreduce(send, recv, GW_SUM, comm, READY));
    KIND("reduce", gw_reduce(send, recv, GW_SUM, 0, comm, READY));
    KIND("reduce_scatter_block", gw_reduce_scatter(send, recv, NULL, GW_SUM, comm, READY));
    KIND("scan", gw_scan(send, recv, GW_SUM, comm, READY));
    KIND("gather", gw_gather(send, recv, 0, comm, READY));
    KIND("scatter", gw_scatter(send, recv, 0, comm, READY));
    KIND("allgather", gw_allgather(send, recv, comm, READY));
    return gw_alltoall(send, recv, comm, READY);
}

typedef struct sample {
    const char *kind;
    gw_type type;
    int64_t block; /* in bytes */
    bool sends_all, receives_all, packs, in_rank_order;
} sample;

/* Zeros, with a gap after every 512 bytes if it is to be packed. */
static gw_view zeros(const sample *s, int64_t bytes)
{
    int64_t element = type_size(s->type);
    gw_view view = host_view(allocate(2 * bytes), s->type, bytes / element);
    if (s->packs) {
        view.bytes *= 2;
        view.axes = 2;
        view.extent[0] = 512 / element;
        view.extent[1] = bytes / 512;
        view.stride[1] = 1024;
    }
    return view;
}

static void count(team t, int64_t chunk, sample s)
{
    gw_view send = zeros(&s, s.block * (s.sends_all ? t.size : 1));
    gw_view recv = zeros(&s, s.block * (s.receives_all ? t.size : 1));
    MUST(gw_comm_set_reproducible(t.comm, s.in_rank_order));
    MUST(gw_scratch_trim());
    mpi_spy.isends = mpi_spy.irecvs = (struct spy_traffic){0};
    mpi_spy.collectives = 0;
    MUST(call(s.kind, &send, &recv, t.comm));
    bool collects = strcmp(s.kind, "reduce") == 0 || strcmp(s.kind, "gather") == 0;
    const struct spy_traffic *traffic = collects ? &mpi_spy.irecvs : &mpi_spy.isends;
    int64_t most[] = {traffic->messages, traffic->elements,
                      traffic->fewest ? -traffic->fewest : -INT32_MAX, mpi_spy.collectives,
                      strtoll(query("scratch.peak"), NULL, 10)};
    gw_view view = host_view(most, GW_I64, LENGTH(most));
    MUST(gw_allreduce(&view, &view, GW_MAX, t.comm, READY));
    if (world_rank == 0)
        printf("count %s %d %ld %ld %d %ld %d: %ld %ld %ld %ld %ld\n", s.kind, t.size, s.block,
               type_size(s.type), s.in_rank_order, chunk, s.packs, most[0], most[1], -most[2],
               most[3], most[4]);
    free(send.base);
    free(recv.base);
}

/* The first call sets up the channel, with collectives. */
static team warm_team(int32_t size, const char *chunk)
{
    team t = team_new(size, "exchange", chunk);
    float zero = 0;
    gw_view view = host_view(&zero, GW_F32, 1);
    if (t.comm != GW_NULL)
        MUST(gw_allreduce(&view, &view, GW_SUM, t.comm, READY));
    return t;
}

static void count_reductions(team t)
{
    int64_t all = INT64_C(64) * t.size;
    for (int in_order = 0; in_order < 2; in_order++) {
        count(t, SMALL_CHUNK, (sample){"allreduce", GW_F64, all, .in_rank_order = in_order});
        count(t, SMALL_CHUNK, (sample){"reduce", GW_F64, all, .in_rank_order = in_order});
        count(t, SMALL_CHUNK,
              (sample){"reduce_scatter_block", GW_F64, 64, .sends_all = true,
                       .in_rank_order = in_order});
    }
    count(t, SMALL_CHUNK, (sample){"scan", GW_F64, .block = all});
    count(t, SMALL_CHUNK, (sample){"allreduce", GW_F16, .block = all});
    count(t, SMALL_CHUNK, (sample){"allreduce", GW_F64, .block = 20 * all});
}

/* With the real floor, which a quarter of these chunks just meets. */
static void count_groups(team t)
{
    int64_t block = 64 << 10;
    count(t, CHUNK, (sample){"alltoall", GW_F64, block, true, true, .packs = true});
    count(t, CHUNK, (sample){"gather", GW_F64, block, false, true, .packs = true});
    count(t, CHUNK, (sample){"scatter", GW_F64, block, true, false, .packs = true});
    count(t, CHUNK, (sample){"allgather", GW_F64, block, false, true, .packs = true});
    if (t.size > 8)
        count(t, CHUNK,
              (sample){"reduce_scatter_block", GW_F64, block, true, false, .packs = true});
}

int main(int argc, char **argv)
{
    world_most_ranks = MOST_RANKS;
    world_start();
    for (int i = 1; i < argc; i++)
        for (int in_groups = 0; in_groups < 2; in_groups++) {
            team t = warm_team((int32_t)strtol(argv[i], NULL, 10), in_groups ? "256K" : "4K");
            if (t.comm != GW_NULL)
                (in_groups ? count_groups : count_reductions)(t);
            team_free(t);
        }
    return world_stop();
}
