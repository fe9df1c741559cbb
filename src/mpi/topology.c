/*
 * Where several edges join two ranks, MPIs pair them differently, even in the blocking and the
 * nonblocking form of one call, and few as the standard says. So the MPI is tried on MPI_COMM_SELF,
 * and the receive blocks are then listed in the order that undoes what it does.
 */
#include "mpi/topology.h"

#include <stdlib.h>
#include <string.h>

#define TRIAL_EDGES 4

/* Which of the receiver's edges from one rank gets that rank's first block, its second, and so on.
 */
enum pairing { UNTRIED, IN_ORDER, REVERSED, BY_DIRECTION, PAIRINGS };

static const int32_t outcomes[PAIRINGS][TRIAL_EDGES] = {
    [IN_ORDER] = {0, 1, 2, 3}, [REVERSED] = {3, 2, 1, 0}, [BY_DIRECTION] = {1, 0, 3, 2}};

static const int32_t ones[TRIAL_EDGES] = {1, 1, 1, 1};

/* In the form that the real calls take. */
static gw_status swap_numbers(mpi_handle loops, bool nonblocking, int32_t *received)
{
    static const int64_t wide_ones[TRIAL_EDGES] = {1, 1, 1, 1};
    static const int64_t wide_starts[TRIAL_EDGES] = {0, 1, 2, 3};
    int32_t sent[TRIAL_EDGES] = {0, 1, 2, 3};
    mpi_handle request = 0;
    int64_t room = 0;
    struct mpi_collective call = {COLLECTIVE_NEIGHBOR_ALLTOALLV, sent,
                                  .large = !mpi_library.facts.large_counts, .type = GW_I32};
    call.recv = received;
    call.send_counts = call.recv_counts = call.large ? (const void *)wide_ones : ones;
    call.send_starts = call.recv_starts =
        call.large ? (const void *)wide_starts : outcomes[IN_ORDER];
    if (call.large) {
        TRY(mpi_check(mpi->typed_bytes(call.kind, loops, &room)));
        if (!(call.typed = malloc((size_t)room)))
            return fail(GW_ERR_NO_MEMORY, "out of memory for a communicator's neighbours");
    }
    int code = mpi->collective(&call, loops, nonblocking ? &request : NULL);
    if (code == 0 && nonblocking)
        code = mpi->complete(&request, true, false, NULL);
    free(call.typed);
    return mpi_check(code);
}

static gw_status try_on(mpi_handle loops, bool on_grid, bool nonblocking, enum pairing *pairing)
{
    int32_t received[TRIAL_EDGES] = {0};
    TRY(swap_numbers(loops, nonblocking, received));
    for (enum pairing known = IN_ORDER; known <= (on_grid ? BY_DIRECTION : REVERSED); known++)
        if (memcmp(received, outcomes[known], sizeof received) == 0) {
            *pairing = known;
            return GW_OK;
        }
    return fail(GW_ERR_UNSUPPORTED,
                "a neighbour is repeated, and %s pairs such edges in an order that Gangway doesn't "
                "know; use gw_exchange_init",
                mpi_library.name);
}

static gw_status find_pairing(bool on_grid, bool nonblocking, enum pairing *pairing)
{
    static enum pairing found[2][2];
    enum pairing *known = &found[on_grid][nonblocking];
    if (*known == UNTRIED) {
        struct mpi_edges to_self = {TRIAL_EDGES, (int32_t[TRIAL_EDGES]){0}, NULL};
        struct mpi_graph graph = {.in = to_self, .out = to_self};
        mpi_handle self = mpi_library.facts.self;
        mpi_handle loops = 0;
        TRY(mpi_check(on_grid ? mpi->cart_create(self, TRIAL_EDGES / 2, ones, ones, 0, &loops)
                              : mpi->graph_create(self, &graph, 0, &loops)));
        gw_status status = try_on(loops, on_grid, nonblocking, known);
        mpi->comm_free(loops);
        TRY(status);
    }
    *pairing = *known;
    return GW_OK;
}

static int by_source(const void *a, const void *b, void *sources)
{
    int32_t i = *(const int32_t *)a;
    int32_t j = *(const int32_t *)b;
    const int32_t *ranks = sources;
    return ranks[i] != ranks[j] ? (ranks[i] > ranks[j]) - (ranks[i] < ranks[j]) : (i > j) - (i < j);
}

/* `edges` are all those from one source, in order. On a grid they are both ends of some axes. */
static gw_status pair(struct topology *topology, const int32_t *edges, int32_t count)
{
    bool on_grid = topology->graph.kind == GW_CART;
    bool repeated = count > 1 && topology->graph.in.ranks[edges[0]] != GW_PROC_NULL;
    for (int nonblocking = 0; nonblocking < 2; nonblocking++) {
        enum pairing pairing = IN_ORDER;
        if (repeated)
            TRY(find_pairing(on_grid, nonblocking, &pairing));
        for (int32_t i = 0; i < count; i++) {
            int32_t place = pairing == REVERSED ? count - 1 - i : i ^ (pairing == BY_DIRECTION);
            topology->blocks[nonblocking][edges[place]] = edges[i ^ (repeated && on_grid)];
        }
    }
    return GW_OK;
}

static gw_status fill(mpi_handle comm, struct topology *topology, int32_t *sorted)
{
    const struct mpi_edges *in = &topology->graph.in;
    TRY(mpi_check(mpi->graph_get(comm, &topology->graph)));
    for (int32_t i = 0; i < in->count; i++)
        sorted[i] = i;
    qsort_r(sorted, (size_t)in->count, sizeof *sorted, by_source, in->ranks);
    for (int32_t first = 0, end = 0; first < in->count; first = end) {
        while (end < in->count && in->ranks[sorted[end]] == in->ranks[sorted[first]])
            end++;
        TRY(pair(topology, sorted + first, end - first));
    }
    return GW_OK;
}

gw_status topology_read(mpi_handle comm, struct topology **topology)
{
    struct mpi_graph graph;
    TRY(mpi_check(mpi->graph_shape(comm, &graph)));
    if (graph.kind == GW_UNDEFINED)
        return fail(GW_ERR_ARGUMENT, "comm is neither Cartesian nor a distributed graph; make one "
                                     "with gw_cart_create or gw_dist_graph_create_adjacent");
    size_t in = (size_t)graph.in.count;
    size_t out = (size_t)graph.out.count;
    struct topology *fresh = calloc(1, sizeof *fresh + (2 * out + 5 * in) * sizeof(int32_t));
    if (!fresh)
        return fail(GW_ERR_NO_MEMORY, "out of memory for a communicator's neighbours");
    graph.out.ranks = fresh->values;
    graph.out.weights = graph.out.ranks + out;
    graph.in.ranks = graph.out.weights + out;
    graph.in.weights = graph.in.ranks + in;
    fresh->graph = graph;
    fresh->blocks[0] = graph.in.weights + in;
    fresh->blocks[1] = fresh->blocks[0] + in;
    gw_status status = fill(comm, fresh, fresh->blocks[1] + in);
    if (status == GW_OK)
        *topology = fresh;
    else
        free(fresh);
    return status;
}
