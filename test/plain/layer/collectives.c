/* Every collective, in every form, with ranks that differ in memory and in having the layer. */
#include <stdlib.h>

#include "layer.h"

enum form { IN_ONE_CALL, BY_REQUEST, BY_STARTS, FORMS };
enum { MOST_PEERS = MAX_RANKS, ROUNDS = 2 };

/* The counts differ from pair to pair, and the blocks lie in reverse order, with gaps. */
struct arguments {
    enum form form;
    const void *send;
    void *recv;
    int count, root;
    MPI_Datatype type, types[MOST_PEERS];
    MPI_Op op;
    MPI_Comm comm;
    int own, owns[MOST_PEERS], pairs[MOST_PEERS], starts[MOST_PEERS], bytes[MOST_PEERS];
    MPI_Aint places[MOST_PEERS];
    MPI_Request request;
};

#define DEFINE(Name, Iname, ...)                                                                   \
    static int Name(struct arguments *a)                                                           \
    {                                                                                              \
        if (a->form == BY_STARTS)                                                                  \
            return mpi_function(#Name "_init")(__VA_ARGS__, a->comm, MPI_INFO_NULL, &a->request);  \
        return a->form == BY_REQUEST ? MPI_##Iname(__VA_ARGS__, a->comm, &a->request)              \
                                     : MPI_##Name(__VA_ARGS__, a->comm);                           \
    }

#define SENT             a->send, a->count, a->type
#define RECEIVED         a->recv, a->count, a->type
#define VARIED(counts)   a->counts, a->starts, a->type
#define TYPED(positions) a->pairs, a->positions, a->types
#define REDUCED          a->send, RECEIVED, a->op

// clang-format off
DEFINE(Bcast, Ibcast, RECEIVED, a->root)
DEFINE(Gather, Igather, SENT, RECEIVED, a->root)
DEFINE(Gatherv, Igatherv, a->send, a->own, a->type, a->recv, VARIED(owns), a->root)
DEFINE(Scatter, Iscatter, SENT, RECEIVED, a->root)
DEFINE(Scatterv, Iscatterv, a->send, VARIED(owns), a->recv, a->own, a->type, a->root)
DEFINE(Allgather, Iallgather, SENT, RECEIVED)
DEFINE(Allgatherv, Iallgatherv, a->send, a->own, a->type, a->recv, VARIED(owns))
DEFINE(Alltoall, Ialltoall, SENT, RECEIVED)
DEFINE(Alltoallv, Ialltoallv, a->send, VARIED(pairs), a->recv, VARIED(pairs))
DEFINE(Alltoallw, Ialltoallw, a->send, TYPED(bytes), a->recv, TYPED(bytes))
DEFINE(Neighbor_allgather, Ineighbor_allgather, SENT, RECEIVED)
DEFINE(Neighbor_allgatherv, Ineighbor_allgatherv, a->send, a->own, a->type, a->recv, VARIED(owns))
DEFINE(Neighbor_alltoall, Ineighbor_alltoall, SENT, RECEIVED)
DEFINE(Neighbor_alltoallv, Ineighbor_alltoallv, a->send, VARIED(pairs), a->recv, VARIED(pairs))
DEFINE(Neighbor_alltoallw, Ineighbor_alltoallw, a->send, TYPED(places), a->recv, TYPED(places))
DEFINE(Reduce, Ireduce, REDUCED, a->root)
DEFINE(Allreduce, Iallreduce, REDUCED)
DEFINE(Scan, Iscan, REDUCED)
DEFINE(Exscan, Iexscan, REDUCED)
DEFINE(Reduce_scatter_block, Ireduce_scatter_block, REDUCED)
DEFINE(Reduce_scatter, Ireduce_scatter, a->send, a->recv, a->owns, a->type, a->op)

enum {
    SEND_IN_PLACE = 1, RECV_IN_PLACE = 2, AT_ROOT = 4, NEAR = 8, REDUCES = 16, NO_INTER = 32,
    SHARES = 64
};

#define ROW(name, traits) {#name, name, traits}
static const struct collective {
    const char *name;
    int (*call)(struct arguments *a);
    int traits;
} collectives[] = {
    ROW(Bcast, 0),
    ROW(Gather, SEND_IN_PLACE | AT_ROOT),  ROW(Gatherv, SEND_IN_PLACE | AT_ROOT),
    ROW(Scatter, RECV_IN_PLACE | AT_ROOT), ROW(Scatterv, RECV_IN_PLACE | AT_ROOT),
    ROW(Allgather, SEND_IN_PLACE),         ROW(Allgatherv, SEND_IN_PLACE),
    ROW(Alltoall, SEND_IN_PLACE), ROW(Alltoallv, SEND_IN_PLACE), ROW(Alltoallw, SEND_IN_PLACE),
    ROW(Neighbor_allgather, NEAR), ROW(Neighbor_allgatherv, NEAR), ROW(Neighbor_alltoall, NEAR),
    ROW(Neighbor_alltoallv, NEAR), ROW(Neighbor_alltoallw, NEAR),
    ROW(Reduce, REDUCES | SEND_IN_PLACE | AT_ROOT), ROW(Allreduce, REDUCES | SEND_IN_PLACE),
    ROW(Scan, REDUCES | SEND_IN_PLACE | NO_INTER),  ROW(Exscan, REDUCES | SEND_IN_PLACE | NO_INTER),
    ROW(Reduce_scatter_block, REDUCES | SEND_IN_PLACE | SHARES | NO_INTER),
    ROW(Reduce_scatter, REDUCES | SEND_IN_PLACE | SHARES | NO_INTER),
};
// clang-format on

/* For every_third_int(2). */
static void add_thirds(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < 6 * *count; i += 3)
        ((unsigned *)inout)[i] += ((unsigned *)in)[i];
}

struct trial {
    const struct collective *collective;
    enum form form;
    bool in_place;
    int type, count, root;
    gw_memory from, to;
    MPI_Comm comm;
};

/* The peers' ranks in the world, in the order of their blocks. */
static int find_peers(MPI_Comm comm, int *peers)
{
    int kind, inter, count = 0;
    MPI_Topo_test(comm, &kind);
    MPI_Comm_test_inter(comm, &inter);
    if (kind == MPI_CART) {
        MPI_Cart_shift(comm, 0, 1, peers, peers + 1);
        return 2;
    }
    for (int rank = 0; rank < world_size; rank++)
        if ((!inter && kind == MPI_UNDEFINED) ||
            (inter ? (rank - world_rank) % 2 : rank != world_rank))
            peers[count++] = rank;
    return count;
}

static struct arguments lay_out(const struct trial *t, MPI_Datatype type, MPI_Op op)
{
    struct arguments a = {.count = t->count, .root = t->root, .type = type, .op = op, t->comm};
    int peers[MOST_PEERS];
    int count = find_peers(t->comm, peers);
    int inter;
    MPI_Aint low, extent;
    MPI_Type_get_extent(type, &low, &extent);
    a.own = t->count + world_rank;
    for (int i = 0; i < count; i++) {
        int peer = peers[i] < 0 ? 0 : peers[i];
        a.owns[i] = t->count + peer;
        a.pairs[i] = (peer + world_rank) % 4 == 2 ? 0 : t->count + (peer + world_rank) % 4;
        a.starts[i] = (count - 1 - i) * (t->count + MOST_PEERS) + 1;
        a.places[i] = a.bytes[i] = a.starts[i] * (int)extent;
        a.types[i] = (peer + world_rank) % 2 && extent >= 4 ? type : MPI_CHAR;
    }
    MPI_Comm_test_inter(t->comm, &inter);
    if (inter)
        a.root = (t->root - world_rank) % 2 ? t->root / 2
                 : t->root == world_rank    ? MPI_ROOT
                                            : MPI_PROC_NULL;
    return a;
}

static void call(const struct trial *t, struct arguments a, char *send, char *recv)
{
    int traits = t->collective->traits;
    bool here = t->in_place && (!(traits & AT_ROOT) || t->root == world_rank);
    a.send = here && traits & SEND_IN_PLACE ? MPI_IN_PLACE : send;
    a.recv = here && traits & RECV_IN_PLACE ? MPI_IN_PLACE : recv;
    a.form = t->form;
    t->collective->call(&a);
    /* What is left after a reduce-scatter in place is undefined, and so can't be used again. */
    for (int round = traits & SHARES && here; t->form == BY_STARTS && round < ROUNDS; round++) {
        MPI_Start(&a.request);
        MPI_Wait(&a.request, MPI_STATUS_IGNORE);
    }
    if (t->form == BY_STARTS)
        MPI_Request_free(&a.request);
    if (t->form == BY_REQUEST)
        MPI_Wait(&a.request, MPI_STATUS_IGNORE);
}

static void run(const struct trial *t, MPI_Datatype thirds, MPI_Op adding, uint64_t seed)
{
    int traits = t->collective->traits;
    const MPI_Datatype types[] = {MPI_UNSIGNED, thirds, MPI_SHORT_INT};
    const MPI_Op ops[] = {MPI_SUM, adding, MPI_MAXLOC};
    struct arguments a = lay_out(t, types[t->type], ops[t->type]);
    MPI_Aint low, extent;
    MPI_Type_get_extent(a.type, &low, &extent);
    int64_t bytes = (world_size + 1L) * (t->count + MOST_PEERS) * extent;
    twins send = twins_new(t->from, bytes, seed * MAX_RANKS + world_rank);
    twins recv = twins_new(t->to, bytes, ~seed * MAX_RANKS + world_rank);
    check_step("%s, form %d, in place %d, type %d, count %d, root %d, %s to %s",
               t->collective->name, t->form, t->in_place, t->type, t->count, t->root,
               memory_name(t->from), memory_name(t->to));
    call(t, a, send.tested, recv.tested);
    call(t, a, send.host, recv.host);
    int64_t defined = t->collective->call == Reduce_scatter ? a.own * extent : a.count * extent;
    if (t->collective->call == Exscan && world_rank == 0 && !memory_is_on_gpu(t->to))
        defined = 0;
    if (defined == 0 || (traits & SHARES && t->in_place))
        copy_now(recv.tested + defined, recv.host + defined, bytes - defined);
    TWINS_FINISH(&send);
    TWINS_FINISH(&recv);
}

/* One of the ranks under the layer has device memory and the other host memory, or they mix. */
static void choose_memory(struct trial *t, uint64_t chance, int turn)
{
    t->from = t->to = under_layer && world_rank == turn ? usual_memory : GW_MEMORY_HOST;
    if (under_layer && turn == 2) {
        t->from = memories[scramble(chance + world_rank) % memory_count];
        t->to = memories[scramble(~chance + world_rank) % memory_count];
    }
}

/* What it gets wrong without the layer too. */
static bool mpich_fails(const struct trial *t)
{
    const struct collective *c = t->collective;
    int inter;
    MPI_Comm_test_inter(t->comm, &inter);
    if (!strstr(query("mpi.library"), "MPICH"))
        return false;
    if (inter && c->call == Bcast && t->form != IN_ONE_CALL && t->type != 0)
        return true;
    /* The last is a long message that UCX splits within a padded pair. */
    return strstr(query("mpi.library"), "MPICH 4") &&
           ((c->call == Scatter && t->form == BY_STARTS) ||
            (c->call == Alltoallw && t->in_place && t->form != IN_ONE_CALL) ||
            (c->call == Reduce && t->in_place && t->root != 0) ||
            (t->type == 2 && t->count > 5 && !(c->traits & REDUCES)));
}

static void try_all(MPI_Comm comm, int needed, int excluded, bool may_be_in_place)
{
    MPI_Datatype thirds = every_third_int(2);
    MPI_Op adding;
    MPI_Op_create(add_thirds, 1, &adding);
    int forms = mpi_function("Bcast_init") ? FORMS : BY_STARTS;
    uint64_t seed = 0;
    for (const struct collective *c = collectives; c < collectives + LENGTH(collectives); c++)
        for (int i = 0; (c->traits & needed) == needed && !(c->traits & excluded) && i < forms * 18;
             i++) {
            uint64_t chance = scramble(++seed);
            struct trial t = {c, i / 18, i % 2, i / 2 % 3, chance % 8 ? 5 : 3000, .comm = comm};
            t.root = (int)(chance / 8 % world_size);
            /* Unless it is thorough, each type gets one of the three choices of memory. */
            bool is_spared = (t.type + (int)t.form + t.in_place) % 3 != i / 6 % 3;
            if (mpich_fails(&t) || (is_spared && !getenv("GANGWAY_TEST_THOROUGH")))
                continue;
            choose_memory(&t, chance, i / 6 % 3);
            if (!t.in_place || (may_be_in_place && c->traits & (SEND_IN_PLACE | RECV_IN_PLACE)))
                run(&t, thirds, adding, seed);
        }
    MPI_Op_free(&adding);
    MPI_Type_free(&thirds);
}

UNIT(on_the_world)
{
    try_all(ALL, 0, NEAR, true);
}

UNIT(between_two_groups)
{
    MPI_Comm half, inter;
    MPI_Comm_split(ALL, world_rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, ALL, 1 - world_rank % 2, 0, &inter);
    try_all(inter, 0, NEAR | NO_INTER, false);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

UNIT(on_a_grid_with_open_ends)
{
    MPI_Comm line;
    MPI_Cart_create(ALL, 1, &world_size, (int[]){0}, 0, &line);
    try_all(line, NEAR, 0, false);
    MPI_Comm_free(&line);
}

UNIT(on_a_graph)
{
    int others[MAX_RANKS], ones[MAX_RANKS];
    MPI_Comm graph;
    for (int i = 0; i < world_size - 1; i++) {
        others[i] = i + (i >= world_rank);
        ones[i] = 1;
    }
    MPI_Dist_graph_create_adjacent(ALL, world_size - 1, others, ones, world_size - 1, others, ones,
                                   MPI_INFO_NULL, 0, &graph);
    try_all(graph, NEAR, 0, false);
    MPI_Comm_free(&graph);
}
