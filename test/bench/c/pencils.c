/* From pencils along x to pencils along y, which have y fastest in memory, and back. */
#include "arrays.h"
#include "rows.h"
#include "tiled.h"

#include <stdlib.h>

/* The pencil along x is `v.send`, and that along y is `v.recv`. */
typedef struct pencils {
    vectors v;
    int64_t n, planes;
    gw_request there, back;
    tiled tiled;
    bool is_checked; /* so only the way back may restore the pencil along x */
} pencils;

static void forget_source(const pencils *p)
{
    for (int64_t i = 0; p->is_checked && i < p->v.count; i++)
        p->v.send[i] = SPOILT;
}

static void by_gangway(void *work)
{
    const pencils *p = work;
    MUST(gw_run(p->there, GW_STREAM_NONE, NULL));
    forget_source(p);
    MUST(gw_run(p->back, GW_STREAM_NONE, NULL));
}

static void by_hand(void *work)
{
    const pencils *p = work;
    tiled_transpose(&p->tiled, p->v.recv, p->v.send);
    forget_source(p);
    tiled_transpose(&p->tiled, p->v.send, p->v.recv);
}

static void spoil(void *work)
{
    ((pencils *)work)->is_checked = true;
    spoil_vectors(work);
}

static bool both_are_right(void *work)
{
    pencils *p = work;
    int64_t half = p->n / 2;
    for (int64_t i = 0; i < p->v.count; i++) {
        int64_t y = i % p->n;
        int64_t x = rank * half + i / p->n % half;
        int64_t z = i / p->n / half;
        if (p->v.send[i] != datum(rank, i) ||
            p->v.recv[i] != datum((int)(y / half), x + p->n * (y % half + half * z)))
            return false;
    }
    p->is_checked = false;
    return true;
}

/* The pencil that is whole along axis 0 or 1. */
static gw_box box_of(const pencils *p, gw_view *view, int whole)
{
    gw_box box = {sizeof box, 3, view, {0}};
    box.first[!whole] = rank * p->n / 2;
    view->axes = 3;
    view->extent[whole] = p->n;
    view->extent[!whole] = p->n / 2;
    view->extent[2] = p->planes;
    view->stride[whole] = sizeof(double);
    view->stride[!whole] = p->n * (int64_t)sizeof(double);
    view->stride[2] = view->stride[!whole] * p->n / 2;
    return box;
}

/* The argument is the length along x and y, and that along z: 128/16. */
void row_pencils(const char *argument)
{
    char *rest = NULL;
    int64_t n = strtoll(argument, &rest, 10);
    int64_t planes = *rest == '/' ? strtoll(rest + 1, NULL, 10) : 0;
    if (n <= 0 || n > 1024 || n % 128 != 0 || planes <= 0 || planes > 1024)
        die("the argument must be a multiple of 128, a slash and a number of planes, up to 1024");
    pencils p = {vectors_new(planes * n * n / 2 * (int64_t)sizeof(double)), .n = n,
                 .planes = planes, .tiled = tiled_new(n, planes)};
    gw_view views[2] = {p.v.send_view, p.v.recv_view};
    gw_box along_x = box_of(&p, &views[0], 0);
    gw_box along_y = box_of(&p, &views[1], 1);
    MUST(gw_redistribute_init(1, &along_x, &along_y, sizeof(gw_box), 0, NULL, 0, GW_ANY_TAG,
                              GW_COMM_WORLD, &p.there));
    MUST(gw_redistribute_init(1, &along_y, &along_x, sizeof(gw_box), 0, NULL, 0, GW_ANY_TAG,
                              GW_COMM_WORLD, &p.back));
    pencils experts[METHODS];
    for (enum method method = 0; method < METHODS; method++) {
        experts[method] = p;
        experts[method].tiled = tiled_tuned(p.tiled, method, p.v.recv, p.v.send);
    }
    measure(&(contest){spoil,
                       both_are_right,
                       {{"gangway", by_gangway, &p, 0},
                        {"tiled-pack", by_hand, &experts[ON_PACKING], 0},
                        {"tiled-unpack", by_hand, &experts[ON_UNPACKING], 0},
                        {"tiled-datatype", by_hand, &experts[INTO_DATATYPE], 0}}});
    MUST(gw_release(p.there));
    MUST(gw_release(p.back));
    tiled_free(&p.tiled);
    vectors_free(&p.v);
}
