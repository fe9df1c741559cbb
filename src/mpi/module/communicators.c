#include "mpi/module/native.h"

static int shape(mpi_handle comm, int32_t *rank, int32_t *size, bool *inter)
{
    int flag = 0;
    TRY_MPI(MPI_Comm_test_inter(COMM(comm), &flag));
    *inter = flag;
    TRY_MPI(MPI_Comm_rank(COMM(comm), rank));
    return MPI_Comm_size(COMM(comm), size);
}

static int made(int code, const MPI_Comm *comm, mpi_handle *handle)
{
    *handle = (mpi_handle)*comm;
    return handlers_may_swallow ? errors_recall(code) : code;
}

static int duplicate(mpi_handle comm, mpi_handle *copy)
{
    MPI_Comm result = MPI_COMM_NULL;
    return made(MPI_Comm_dup(COMM(comm), &result), &result, copy);
}

static int split(mpi_handle comm, int32_t color, int32_t key, mpi_handle *part)
{
    MPI_Comm result = MPI_COMM_NULL;
    int native = color == GW_UNDEFINED ? MPI_UNDEFINED : color;
    return made(MPI_Comm_split(COMM(comm), native, key, &result), &result, part);
}

static int split_node(mpi_handle comm, int32_t key, mpi_handle *node)
{
    MPI_Comm result = MPI_COMM_NULL;
    return made(MPI_Comm_split_type(COMM(comm), MPI_COMM_TYPE_SHARED, key, MPI_INFO_NULL, &result),
                &result, node);
}

static int compare(mpi_handle a, mpi_handle b, int32_t *relation)
{
    int result = 0;
    TRY_MPI(MPI_Comm_compare(COMM(a), COMM(b), &result));
    *relation = result == MPI_IDENT       ? GW_IDENT
                : result == MPI_CONGRUENT ? GW_CONGRUENT
                : result == MPI_SIMILAR   ? GW_SIMILAR
                                          : GW_UNEQUAL;
    return MPI_SUCCESS;
}

static int translate(mpi_handle from, int32_t count, const int32_t *ranks, mpi_handle to,
                     int32_t *translated)
{
    MPI_Group groups[2];
    TRY_MPI(MPI_Comm_group(COMM(from), &groups[0]));
    int code = MPI_Comm_group(COMM(to), &groups[1]);
    if (code == MPI_SUCCESS) {
        code = MPI_Group_translate_ranks(groups[0], count, ranks, groups[1], translated);
        MPI_Group_free(&groups[1]);
    }
    MPI_Group_free(&groups[0]);
    return code;
}

static int release(mpi_handle comm)
{
    MPI_Comm native = COMM(comm);
    return MPI_Comm_free(&native);
}

#ifdef STANDARD_ABI
/* The standard lets a handle be the same number as its integer, or something else, an address. */
static bool handles_are_their_integers(void)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    if (MPI_Type_contiguous(2, MPI_BYTE, &type) != MPI_SUCCESS)
        return false;
    bool same = (intptr_t)type == MPI_Type_toint(type);
    MPI_Type_free(&type);
    return same;
}

/* An integer that MPI takes for a predefined handle comes back as it is, and would crash it. */
static mpi_handle from_fortran(int32_t handle)
{
    MPI_Comm comm = MPI_Comm_fromint(handle);
    if (comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF)
        return (mpi_handle)comm;
    bool is_wrong = !comm || ((intptr_t)comm == handle && !handles_are_their_integers());
    return (mpi_handle)(is_wrong ? MPI_COMM_NULL : comm);
}

static int32_t to_fortran(mpi_handle comm)
{
    return MPI_Comm_toint(COMM(comm));
}
#else
static mpi_handle from_fortran(int32_t handle)
{
    MPI_Comm comm = MPI_Comm_f2c(handle);
    return (mpi_handle)(comm ? comm : MPI_COMM_NULL);
}

static int32_t to_fortran(mpi_handle comm)
{
    return MPI_Comm_c2f(COMM(comm));
}
#endif

static int key = MPI_KEYVAL_INVALID;
static void (*note_freed)(void *note);

static int on_free(MPI_Comm comm, int keyval, void *note, void *extra)
{
    (void)comm, (void)keyval, (void)extra;
    note_freed(note);
    return MPI_SUCCESS;
}

/* The first call is made at start-up, on one thread. */
static int attach(mpi_handle comm, void *note, void (*freed)(void *))
{
    if (key == MPI_KEYVAL_INVALID) {
        note_freed = freed;
        TRY_MPI(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key, NULL));
    }
    return MPI_Comm_set_attr(COMM(comm), key, note);
}

static int attached(mpi_handle comm, void **note)
{
    int found = 0;
    TRY_MPI(MPI_Comm_get_attr(COMM(comm), key, (void *)note, &found));
    if (!found)
        *note = NULL;
    return MPI_SUCCESS;
}

static int cart_create(mpi_handle comm, int32_t axes, const int32_t *dims, const int32_t *periodic,
                       int32_t reorder, mpi_handle *cart)
{
    MPI_Comm result = MPI_COMM_NULL;
    return made(MPI_Cart_create(COMM(comm), axes, dims, periodic, reorder, &result), &result, cart);
}

static int cart_sub(mpi_handle cart, const int32_t *keep, mpi_handle *sub)
{
    MPI_Comm result = MPI_COMM_NULL;
    return made(MPI_Cart_sub(COMM(cart), keep, &result), &result, sub);
}

static int cart_axes(mpi_handle comm, int32_t *axes)
{
    int topology = 0;
    TRY_MPI(MPI_Topo_test(COMM(comm), &topology));
    *axes = GW_UNDEFINED;
    return topology == MPI_CART ? MPI_Cartdim_get(COMM(comm), axes) : MPI_SUCCESS;
}

static int cart_get(mpi_handle cart, int32_t axes, int32_t *dims, int32_t *periodic,
                    int32_t *coords)
{
    return MPI_Cart_get(COMM(cart), axes, dims, periodic, coords);
}

static int *weights_of(const struct mpi_graph *graph, const struct mpi_edges *edges)
{
    return !graph->weighted   ? MPI_UNWEIGHTED
           : edges->count > 0 ? edges->weights
                              : MPI_WEIGHTS_EMPTY;
}

static int graph_create(mpi_handle comm, const struct mpi_graph *g, int32_t reorder,
                        mpi_handle *graph)
{
    MPI_Comm result = MPI_COMM_NULL;
    return made(MPI_Dist_graph_create_adjacent(
                    COMM(comm), g->in.count, g->in.ranks, weights_of(g, &g->in), g->out.count,
                    g->out.ranks, weights_of(g, &g->out), MPI_INFO_NULL, reorder, &result),
                &result, graph);
}

static int graph_shape(mpi_handle comm, struct mpi_graph *graph)
{
    int topology = 0;
    int axes = 0;
    int weighted = 0;
    *graph = (struct mpi_graph){.kind = GW_UNDEFINED};
    TRY_MPI(MPI_Topo_test(COMM(comm), &topology));
    if (topology == MPI_CART) {
        TRY_MPI(MPI_Cartdim_get(COMM(comm), &axes));
        *graph = (struct mpi_graph){GW_CART, .in.count = 2 * axes, .out.count = 2 * axes};
    } else if (topology == MPI_DIST_GRAPH) {
        TRY_MPI(MPI_Dist_graph_neighbors_count(COMM(comm), &graph->in.count, &graph->out.count,
                                               &weighted));
        graph->kind = GW_DIST_GRAPH;
        graph->weighted = weighted;
    }
    return MPI_SUCCESS;
}

static void translate_ranks(const struct mpi_edges *edges)
{
    for (int32_t i = 0; i < edges->count; i++)
        if (edges->ranks[i] == MPI_PROC_NULL)
            edges->ranks[i] = GW_PROC_NULL;
}

static int graph_get(mpi_handle comm, const struct mpi_graph *g)
{
    if (g->kind == GW_DIST_GRAPH)
        TRY_MPI(MPI_Dist_graph_neighbors(COMM(comm), g->in.count, g->in.ranks, g->in.weights,
                                         g->out.count, g->out.ranks, g->out.weights));
    for (int32_t i = 0; g->kind == GW_CART && i < g->in.count; i += 2) {
        TRY_MPI(MPI_Cart_shift(COMM(comm), i / 2, 1, &g->in.ranks[i], &g->in.ranks[i + 1]));
        g->out.ranks[i] = g->in.ranks[i];
        g->out.ranks[i + 1] = g->in.ranks[i + 1];
    }
    translate_ranks(&g->in);
    translate_ranks(&g->out);
    return MPI_SUCCESS;
}

void export_communicators(struct mpi_module *module)
{
    module->comm_shape = shape;
    module->comm_dup = duplicate;
    module->comm_split = split;
    module->comm_split_node = split_node;
    module->comm_compare = compare;
    module->comm_translate = translate;
    module->comm_free = release;
    module->comm_from_fortran = from_fortran;
    module->comm_to_fortran = to_fortran;
    module->comm_attach = attach;
    module->comm_attached = attached;
    module->cart_create = cart_create;
    module->cart_sub = cart_sub;
    module->cart_axes = cart_axes;
    module->cart_get = cart_get;
    module->graph_create = graph_create;
    module->graph_shape = graph_shape;
    module->graph_get = graph_get;
}
