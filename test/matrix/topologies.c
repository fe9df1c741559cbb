#include "topologies.h"

/* Block 2a belongs to the rank before on axis a, and block 2a + 1 to the rank after. */
static void join_grid(topology *t, int rank_count)
{
    for (int rank = 0; rank < rank_count; rank++) {
        t->degrees[rank][SEND] = t->degrees[rank][RECV] = 2 * t->axes;
        for (int a = t->axes - 1, stride = 1; a >= 0; stride *= t->dims[a--]) {
            int here = rank / stride % t->dims[a];
            if (here + 1 == t->dims[a] && !t->periodic[a])
                continue;
            int next = rank + ((here + 1) % t->dims[a] - here) * stride;
            t->edges[t->edge_count++] = (edge){{rank, next}, {2 * a + 1, 2 * a}};
            t->edges[t->edge_count++] = (edge){{next, rank}, {2 * a, 2 * a + 1}};
        }
    }
}

/* Rank 2 only receives, and rank 3 only sends. Each rank lists its edges in this order. */
static void join_graph(topology *t, int kind, int rank_count)
{
    static const int pairs[][SIDES] = {{0, 1}, {0, 0}, {3, 0}, {0, 1}, {1, 0}, {0, 2},
                                       {1, 2}, {0, 0}, {0, 1}, {3, 2}, {0, 2}};
    for (int i = 0; i < (kind == ONE_EDGE ? 1 : LENGTH(pairs)); i++) {
        int from = pairs[i][SEND];
        int to = pairs[i][RECV];
        if (from < rank_count && to < rank_count)
            t->edges[t->edge_count++] =
                (edge){{from, to}, {t->degrees[from][SEND]++, t->degrees[to][RECV]++}};
    }
}

topology topology_of(int kind, int rank_count)
{
    int32_t rows = rank_count == 4 ? 2 : 1;
    topology t = {0};
    if (kind == OPEN_GRID)
        t = (topology){.axes = 2, {rank_count / rows, rows}, {0, 0}};
    if (kind == CYLINDER)
        t = (topology){.axes = 2, {rank_count, 1}, {0, 1}};
    if (kind == TORUS)
        t = (topology){.axes = 3, {rows, rank_count / rows, 1}, {1, 1, 1}};
    if (t.axes > 0)
        join_grid(&t, rank_count);
    else
        join_graph(&t, kind, rank_count);
    return t;
}
