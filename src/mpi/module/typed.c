/*
 * V-collectives on an MPI without large counts, as its all-to-all with a datatype for each block.
 * That call is the same whether a rank's blocks are large or not, so no rank needs to know of the
 * others'. A block that fits MPI's integers keeps the element's own type.
 */
#include "mpi/module/native.h"

/* The head of the caller's room. The arrays follow it. */
struct typed {
    int made_count;
    MPI_Datatype *made; /* apart from the sides' types, which Open MPI overwrites */
    struct typed_side {
        MPI_Aint *offsets;
        MPI_Datatype *types;
        int *counts, *short_offsets;
    } send, recv;
};

#define BYTES_FOR_BLOCK (sizeof(MPI_Aint) + 2 * sizeof(MPI_Datatype) + 2 * sizeof(int))

struct peers {
    int sources, dests, capacity;
};

static int count_neighbours(MPI_Comm comm, struct peers *peers)
{
    int topology = MPI_UNDEFINED;
    int count = 0;
    *peers = (struct peers){0};
    TRY_MPI(MPI_Topo_test(comm, &topology));
    if (topology == MPI_DIST_GRAPH)
        return MPI_Dist_graph_neighbors_count(comm, &peers->sources, &peers->dests, &(int){0});
    if (topology == MPI_CART) {
        TRY_MPI(MPI_Cartdim_get(comm, &count));
        count *= 2;
    } else if (topology == MPI_GRAPH) {
        int rank = 0;
        TRY_MPI(MPI_Comm_rank(comm, &rank));
        TRY_MPI(MPI_Graph_neighbors_count(comm, rank, &count));
    }
    peers->sources = peers->dests = count;
    return MPI_SUCCESS;
}

/* On a topology, Open MPI reads a datatype for each neighbour even in MPI_Ialltoallw. */
static int count_peers(enum collective kind, MPI_Comm comm, struct peers *peers)
{
    TRY_MPI(count_neighbours(comm, peers));
    peers->capacity = MAX(peers->sources, peers->dests);
    if (kind == COLLECTIVE_NEIGHBOR_ALLTOALLV)
        return MPI_SUCCESS;
    TRY_MPI(MPI_Comm_size(comm, &peers->sources));
    peers->dests = peers->sources;
    peers->capacity = MAX(peers->capacity, peers->sources);
    return MPI_SUCCESS;
}

static int typed_bytes(enum collective kind, mpi_handle comm, int64_t *bytes)
{
    struct peers peers;
    TRY_MPI(count_peers(kind, COMM(comm), &peers));
    *bytes = (int64_t)(sizeof(struct typed) + 2 * (size_t)peers.capacity * BYTES_FOR_BLOCK);
    return MPI_SUCCESS;
}

static void typed_free(void *room)
{
    struct typed *typed = room;
    while (typed->made_count > 0)
        MPI_Type_free(&typed->made[--typed->made_count]);
}

/* The widest arrays come first, so that all are aligned. */
static void lay_out(struct typed *typed, size_t capacity, MPI_Datatype element)
{
    MPI_Aint *offsets = (MPI_Aint *)(typed + 1);
    MPI_Datatype *types = (MPI_Datatype *)(offsets + 2 * capacity);
    int *ints = (int *)(types + 4 * capacity);
    *typed = (struct typed){
        0,
        types + 2 * capacity,
        {offsets, types, ints, ints + capacity},
        {offsets + capacity, types + capacity, ints + 2 * capacity, ints + 3 * capacity}};
    for (size_t i = 0; i < 2 * capacity; i++) {
        offsets[i] = ints[2 * i] = ints[2 * i + 1] = 0;
        types[i] = element;
    }
}

/* Make block `i` of a side `count` elements at `offset` bytes; MPI takes offsets up to `reach`. */
static int place(struct typed *typed, struct typed_side *side, int i, int64_t count, int64_t offset,
                 int64_t reach)
{
    MPI_Datatype *type = &side->types[i];
    if (count == 0)
        return MPI_SUCCESS;
    if (count > INT_MAX || offset > reach) {
        int64_t inside = offset > reach ? offset : 0;
        TRY_MPI(large_type(count, *type, inside, type));
        typed->made[typed->made_count++] = *type;
        offset -= inside;
        count = 1;
    }
    side->counts[i] = (int)count;
    side->offsets[i] = offset;
    side->short_offsets[i] = (int)MIN(offset, INT_MAX);
    return MPI_SUCCESS;
}

/* Open MPI takes a call whose two buffers are equal for one in place. So one is moved back. */
static int send_shift(const struct mpi_collective *c)
{
    return c->send && c->send == c->recv;
}

/* A side without `counts` has one block, for all ranks or for the root, or it has none. */
static int place_side(const struct mpi_collective *c, MPI_Comm comm, bool sends, int peers)
{
    struct typed *typed = c->typed;
    const int64_t *counts = sends ? c->send_counts : c->recv_counts;
    const int64_t *starts = sends ? c->send_starts : c->recv_starts;
    bool with_root = c->kind == (sends ? COLLECTIVE_GATHERV : COLLECTIVE_SCATTERV);
    int64_t reach = c->kind == COLLECTIVE_NEIGHBOR_ALLTOALLV ? INT64_MAX : INT_MAX;
    int element_bytes = 0;
    int kept = -1; /* the rank whose block is in its place already */
    TRY_MPI(MPI_Type_size(native_type(c->type), &element_bytes));
    if (c->in_place)
        TRY_MPI(MPI_Comm_rank(comm, &kept));
    for (int i = 0; i < peers; i++) {
        bool has_one = c->kind == COLLECTIVE_ALLGATHERV || (with_root && i == c->root);
        int64_t count = counts ? counts[i] : has_one ? c->count : 0;
        TRY_MPI(place(typed, sends ? &typed->send : &typed->recv, i, i == kept ? 0 : count,
                      (counts ? starts[i] * element_bytes : 0) + (sends ? send_shift(c) : 0),
                      reach));
    }
    return MPI_SUCCESS;
}

static int run(const struct mpi_collective *c, MPI_Comm comm, const struct peers *peers,
               MPI_Request *request)
{
    const struct typed_side *out = &((struct typed *)c->typed)->send;
    const struct typed_side *in = &((struct typed *)c->typed)->recv;
    const char *send = (const char *)c->send - send_shift(c);
    TRY_MPI(place_side(c, comm, true, peers->dests));
    TRY_MPI(place_side(c, comm, false, peers->sources));
    if (c->kind == COLLECTIVE_NEIGHBOR_ALLTOALLV)
        return CALL(Neighbor_alltoallw, neighbor_alltoallw, send, out->counts, out->offsets,
                    out->types, c->recv, in->counts, in->offsets, in->types, comm);
    return CALL(Alltoallw, alltoallw, send, out->counts, out->short_offsets, out->types, c->recv,
                in->counts, in->short_offsets, in->types, comm);
}

int typed_collective(const struct mpi_collective *c, MPI_Comm comm, MPI_Request *request)
{
    struct peers peers;
    TRY_MPI(count_peers(c->kind, comm, &peers));
    lay_out(c->typed, (size_t)peers.capacity, native_type(c->type));
    int code = run(c, comm, &peers, request);
    if (!request || code != MPI_SUCCESS)
        typed_free(c->typed);
    return code;
}

void export_typed(struct mpi_module *module)
{
    module->typed_bytes = typed_bytes;
    module->typed_free = typed_free;
}
