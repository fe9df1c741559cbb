/*
 * The transposes of a 3D FFT, there and back. Each rank has a pencil that is whole along x, and
 * wants one that is whole along y, with y fastest in memory. It runs on any number of ranks, on the
 * GPU if there is one, and checks every element.
 *
 *     test/launch --sim -n 6 build/examples/c/pencils
 */
#include <stdlib.h>

#include "check.h"

enum { X, Y, Z, AXES };
static const int64_t cells[AXES] = {50, 37, 23};

typedef struct pencil {
    gw_view view; /* with the axes x, y and z, however they lie in memory */
    gw_box box;
    double *expected; /* on the host */
} pencil;

/* `order` lists the axes as they lie in memory. The first is whole, and `dims` splits the others.
 */
static void make_pencil(pencil *p, const int order[AXES], const int32_t dims[2], int32_t rank,
                        gw_memory memory)
{
    const int64_t parts[AXES] = {1, dims[0], dims[1]};
    const int64_t own[AXES] = {0, rank % dims[0], rank / dims[0]};
    gw_view *view = &p->view;
    *view = (gw_view){sizeof *view, AXES, GW_F64, .bytes = sizeof(double)};
    p->box = (gw_box){sizeof p->box, AXES, view, {0}};
    for (int i = 0; i < AXES; i++) {
        const int axis = order[i];
        p->box.first[axis] = cells[axis] * own[i] / parts[i];
        view->extent[axis] = cells[axis] * (own[i] + 1) / parts[i] - p->box.first[axis];
        view->stride[axis] = view->bytes;
        view->bytes *= view->extent[axis];
    }
    check(gw_malloc(memory, view->bytes, &view->base));
    check(gw_buffer_wrap(view->base, view->bytes, memory, GW_DEVICE_AUTO, 0, NULL, &view->buffer));

    /* Each element's value is its place in the global array, from 1. */
    check(gw_malloc(GW_MEMORY_HOST, view->bytes, (void **)&p->expected));
    for (int64_t n = 0; n < view->bytes / (int64_t)sizeof(double); n++) {
        int64_t at[AXES];
        for (int64_t i = 0, rest = n; i < AXES; rest /= view->extent[order[i++]])
            at[order[i]] = p->box.first[order[i]] + rest % view->extent[order[i]];
        p->expected[n] = (double)(1 + at[X] + cells[X] * (at[Y] + cells[Y] * at[Z]));
    }
}

/* Count the wrong elements, and leave zeros behind. */
static int64_t take_result(const pencil *p)
{
    const int64_t count = p->view.bytes / (int64_t)sizeof(double);
    double *seen = NULL;
    int64_t wrong = 0;
    check(gw_malloc(GW_MEMORY_HOST, p->view.bytes, (void **)&seen));
    check(gw_copy(seen, p->view.base, p->view.bytes, NULL));
    for (int64_t n = 0; n < count; n++) {
        wrong += seen[n] != p->expected[n];
        seen[n] = 0;
    }
    check(gw_copy(p->view.base, seen, p->view.bytes, NULL));
    check(gw_free(GW_MEMORY_HOST, seen));
    return wrong;
}

static void free_pencil(const pencil *p, gw_memory memory)
{
    check(gw_release(p->view.buffer));
    check(gw_free(memory, p->view.base));
    check(gw_free(GW_MEMORY_HOST, p->expected));
}

int main(void)
{
    int32_t gpus, rank, ranks, dims[2] = {0, 0};
    check(gw_device_count(&gpus));
    if (gpus > 0)
        check(gw_device_select(GW_DEVICE_AUTO));
    check(gw_init(NULL));
    check(gw_comm_rank(GW_COMM_WORLD, &rank));
    check(gw_comm_size(GW_COMM_WORLD, &ranks));
    check(gw_dims_create(ranks, 2, dims));

    const gw_memory memory = gpus > 0 ? GW_MEMORY_DEVICE : GW_MEMORY_HOST;
    pencil along_x, along_y;
    make_pencil(&along_x, (int[]){X, Y, Z}, dims, rank, memory);
    make_pencil(&along_y, (int[]){Y, X, Z}, dims, rank, memory);

    gw_request there, back;
    check(gw_redistribute_init(1, &along_x.box, &along_y.box, sizeof(gw_box), 0, NULL, 0,
                               GW_ANY_TAG, GW_COMM_WORLD, &there));
    check(gw_redistribute_init(1, &along_y.box, &along_x.box, sizeof(gw_box), 0, NULL, 0,
                               GW_ANY_TAG, GW_COMM_WORLD, &back));

    check(gw_copy(along_x.view.base, along_x.expected, along_x.view.bytes, NULL));
    check(gw_run(there, NULL, NULL));
    int64_t wrong = take_result(&along_x); /* so that only the way back can restore it */
    check(gw_run(back, NULL, NULL));
    wrong += take_result(&along_y) + take_result(&along_x);

    gw_view total;
    check(gw_view_dense(&wrong, GW_I64, 0, NULL, &total));
    check(gw_allreduce(&total, &total, GW_SUM, GW_COMM_WORLD, GW_STREAM_NONE));
    if (rank == 0)
        printf("there and back on %d x %d ranks: %lld wrong elements\n", dims[0], dims[1],
               (long long)wrong);

    check(gw_release(there));
    check(gw_release(back));
    free_pencil(&along_x, memory);
    free_pencil(&along_y, memory);
    check(gw_finalize());
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
