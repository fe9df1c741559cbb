/*
 * A gather-scatter on an unstructured mesh, as a finite-element code does to assemble a vector.
 *
 * Each rank adds up what its own triangles give to their corners. A vertex where several ranks meet
 * then has a partial sum on each. One plan sends those to the other ranks, and adds theirs in.
 *
 *     test/launch --sim -n 4 build/examples/c/gather_scatter
 */
#include <stdbool.h>
#include <stdlib.h>

#include "check.h"

enum { SIDE = 60, VERTICES = (SIDE + 1) * (SIDE + 1), TRIANGLES = 2 * SIDE * SIDE };
enum { COMPONENTS = 3, STEPS = 3, MOST_RANKS = 64 };

typedef struct triangle {
    int corners[3];
    int rank;
} triangle;

/* A real code would read its part of the mesh, and the vertices that it shares, from a file. */
static triangle mesh[TRIANGLES];
static uint64_t holders[VERTICES]; /* a bit for each rank that has the vertex */

static unsigned noise(int number)
{
    return (unsigned)((uint64_t)(number + 1) * (uint64_t)(number + 7) * 0x9e3779b97f4a7c15U >> 40);
}

/* Squares that are cut either way, each half of which goes to the rank with the nearest centre. */
static void make_mesh(int ranks)
{
    for (int t = 0; t < TRIANGLES; t++) {
        const int x = t / 2 % SIDE;
        const int y = t / 2 / SIDE;
        const int first = y * (SIDE + 1) + x;
        const int square[] = {first, first + 1, first + SIDE + 2, first + SIDE + 1};
        int nearest = 0;
        for (int rank = 0; rank < ranks; rank++) {
            const int dx = x - (int)(noise(2 * rank) % SIDE);
            const int dy = y - (int)(noise(2 * rank + 1) % SIDE);
            const int distance = dx * dx + dy * dy + (int)(noise(t * ranks + rank) % 100);
            if (rank == 0 || distance < nearest) {
                nearest = distance;
                mesh[t].rank = rank;
            }
        }
        for (int c = 0; c < 3; c++) {
            mesh[t].corners[c] = square[(noise(t / 2) % 2 + 2 * (t % 2) + c) % 4];
            holders[mesh[t].corners[c]] |= UINT64_C(1) << mesh[t].rank;
        }
    }
}

/* Add up the triangles of `rank`, or for -1 all. The loads are whole numbers, so sums are exact. */
static void assemble(int rank, int step, const int *numbers, double (*sums)[COMPONENTS])
{
    for (int t = 0; t < TRIANGLES; t++)
        for (int c = 0; c < 3 && (rank < 0 || mesh[t].rank == rank); c++)
            for (int k = 0; k < COMPONENTS; k++)
                sums[numbers[mesh[t].corners[c]]][k] += noise(t + step + k) % 100;
}

/* Two ranks list the vertices that they share in the same order, each by its own numbers. */
static gw_request make_plan(const gw_view *field, const int *numbers, int rank, int ranks)
{
    static int32_t shared[MOST_RANKS][VERTICES];
    gw_view lists[MOST_RANKS];
    gw_indices indices[MOST_RANKS];
    gw_link links[MOST_RANKS];
    int count = 0;
    for (int peer = 0; peer < ranks; peer++) {
        int64_t length = 0;
        for (int v = 0; v < VERTICES; v++)
            if (peer != rank && holders[v] >> rank & holders[v] >> peer & 1)
                shared[peer][length++] = numbers[v];
        if (length == 0)
            continue;
        check(gw_view_dense(shared[peer], GW_I32, 1, &length, &lists[peer]));
        indices[peer] = (gw_indices){sizeof(gw_indices), .first_axis = 1, .list = &lists[peer]};
        links[count++] = (gw_link){sizeof(gw_link),
                                   peer,
                                   .send = field,
                                   .recv = field,
                                   .send_indices = &indices[peer],
                                   .recv_indices = &indices[peer]};
    }
    gw_request plan;
    check(gw_combine_init(count, links, sizeof *links, GW_SUM, GW_ANY_TAG, GW_COMM_WORLD, &plan));
    return plan;
}

int main(void)
{
    int32_t devices;
    int32_t rank;
    int32_t ranks;
    check(gw_device_count(&devices));
    if (devices > 0)
        check(gw_device_select(GW_DEVICE_AUTO));
    check(gw_init(NULL));
    check(gw_comm_rank(GW_COMM_WORLD, &rank));
    check(gw_comm_size(GW_COMM_WORLD, &ranks));
    if (ranks > MOST_RANKS) {
        fprintf(stderr, "this example takes at most %d ranks\n", MOST_RANKS);
        gw_abort(GW_COMM_WORLD, 1);
    }
    make_mesh(ranks);

    /* Each rank numbers its vertices as its triangles come to them. */
    static int numbers[VERTICES];
    static int global[VERTICES];
    static bool seen[VERTICES];
    int own = 0;
    for (int t = 0; t < TRIANGLES; t++)
        for (int c = 0; c < 3; c++) {
            const int v = global[mesh[t].corners[c]] = mesh[t].corners[c];
            if (mesh[t].rank == rank && !seen[v])
                numbers[v] = own++;
            seen[v] |= mesh[t].rank == rank;
        }

    const gw_memory memory = devices > 0 ? GW_MEMORY_DEVICE : GW_MEMORY_HOST;
    const int64_t bytes = own * (int64_t)sizeof(double[COMPONENTS]);
    void *data;
    gw_view field;
    check(gw_malloc(memory, bytes, &data));
    check(gw_view_dense(data, GW_F64, 2, (int64_t[]){COMPONENTS, own}, &field));
    check(gw_buffer_wrap(data, bytes, memory, GW_DEVICE_AUTO, 0, NULL, &field.buffer));
    const gw_request plan = make_plan(&field, numbers, rank, ranks);

    int64_t counts[2] = {0}; /* of the values that are wrong, and of those that are shared */
    for (int step = 0; step < STEPS; step++) {
        double(*sums)[COMPONENTS] = calloc(VERTICES, sizeof *sums);
        double(*serial)[COMPONENTS] = calloc(VERTICES, sizeof *serial);
        assemble(rank, step, numbers, sums);
        check(gw_copy(data, sums, bytes, GW_STREAM_NONE));
        check(gw_run(plan, GW_STREAM_NONE, NULL));
        check(gw_copy(sums, data, bytes, GW_STREAM_NONE));

        assemble(-1, step, global, serial);
        for (int v = 0; v < VERTICES; v++)
            for (int k = 0; k < COMPONENTS && seen[v]; k++) {
                counts[0] += sums[numbers[v]][k] != serial[v][k];
                counts[1] += holders[v] != UINT64_C(1) << rank;
            }
        free(sums);
        free(serial);
    }

    gw_view view;
    check(gw_view_dense(counts, GW_I64, 1, (int64_t[]){2}, &view));
    check(gw_allreduce(&view, &view, GW_SUM, GW_COMM_WORLD, GW_STREAM_NONE));
    if (rank == 0)
        printf("%lld values were summed across ranks; %lld differ from a serial assembly\n",
               (long long)counts[1], (long long)counts[0]);

    check(gw_release(plan));
    check(gw_release(field.buffer));
    check(gw_free(memory, data));
    check(gw_finalize());
    return counts[0] != 0;
}
