/* A halo plan, against one kernel that packs, one message, and one kernel that unpacks. */
#include "../c/fields.h"
#include "duel.h"
#include "rows.h"

#include <stdlib.h>

typedef struct move {
    double *to;
    const double *from;
} move;

static const char move_source[] =
    "struct move { double *to; const double *from; };"
    "extern \"C\" __global__ void move_all(const move *moves, int count)"
    "{" FOR_EACH_I " *moves[i].to = *moves[i].from; }";

typedef struct moves {
    move *items;
    int count;
} moves;

typedef struct step {
    fields host;
    double *arrays[FIELDS];
    gw_request plan;

    /* The expert's. */
    double *outgoing, *incoming;
    moves pack, unpack;
    void *kernel;
} step;

static void by_plan(void *work, gw_stream stream)
{
    step *s = work;
    MUST(gw_start(s->plan, stream));
    MUST(gw_wait(&s->plan, NULL));
}

static void by_hand(void *work, gw_stream stream)
{
    step *s = work;
    int count = s->unpack.count;
    launch(s->kernel, stream, (void *[]){&s->pack.items, &s->pack.count});
    HIP(hipStreamSynchronize, stream);
    MPI_Sendrecv(s->outgoing, count, MPI_DOUBLE, peer, 0, s->incoming, count, MPI_DOUBLE, peer, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    launch(s->kernel, stream, (void *[]){&s->unpack.items, &s->unpack.count});
    HIP(hipStreamSynchronize, stream);
}

/* The cell, on this rank or on its peer, that `cell` mirrors: itself, unless it is in the halo. */
static int source_of(int cell, int n)
{
    int source = 0;
    for (int a = 0, stride = 1; a < AXES; a++, stride *= n) {
        int index = cell / stride % n;
        source += stride * (index == 0 ? n - 2 : index == n - 1 ? 1 : index);
    }
    return source;
}

static void upload(moves *list)
{
    void *on_device = NULL;
    int64_t bytes = list->count * (int64_t)sizeof(move);
    MUST(gw_malloc(GW_MEMORY_DEVICE, bytes, &on_device));
    copy_now(on_device, list->items, bytes);
    free(list->items);
    list->items = on_device;
}

/* Only the first axis leads to the peer. Packing copies the other faces straight across. */
static void list_moves(step *s)
{
    int n = s->host.n;
    int64_t face_cells = (int64_t)FIELDS * n * n;
    s->outgoing = vector_in(GW_MEMORY_POOL, 2 * face_cells).base;
    s->incoming = vector_in(GW_MEMORY_POOL, 2 * face_cells).base;
    s->pack.items = zeroed_pages(face_cells * 2 * AXES * (int64_t)sizeof(move));
    s->unpack.items = zeroed_pages(face_cells * 2 * (int64_t)sizeof(move));
    for (int field = 0; field < FIELDS; field++)
        for (int cell = 0; cell < n * n * n; cell++) {
            move across = {s->arrays[field] + cell, s->arrays[field] + source_of(cell, n)};
            if (cell % n == 0 || cell % n == n - 1) {
                int at = s->unpack.count++;
                s->pack.items[s->pack.count++] = (move){s->outgoing + at, across.from};
                s->unpack.items[at] = (move){across.to, s->incoming + at};
            } else if (across.to != across.from) {
                s->pack.items[s->pack.count++] = across;
            }
        }
    upload(&s->pack);
    upload(&s->unpack);
}

void row_halo_step(const char *what)
{
    need_simulator();
    step s = {.host = fields_new("32"), .kernel = gpu_load_kernel(move_source, "move_all")};
    int64_t cells = (int64_t)s.host.n * s.host.n * s.host.n;
    duel d = {&s,          by_plan,          by_hand,
              spoil_halos, halos_are_filled, .bytes = cells * (int64_t)sizeof(double)};
    for (int i = 0; i < FIELDS; i++) {
        d.images[i] = s.host.cells[i];
        d.arrays[i] = s.arrays[i] = vector_in(GW_MEMORY_POOL, cells).base;
    }
    s.plan = fields_plan(&s.host, s.arrays, GW_MEMORY_POOL);
    list_moves(&s);
    count_both(&d, what);

    MUST(gw_release(s.plan));
    for (int i = 0; i < FIELDS; i++)
        MUST(gw_free(GW_MEMORY_POOL, s.arrays[i]));
    MUST(gw_free(GW_MEMORY_POOL, s.outgoing));
    MUST(gw_free(GW_MEMORY_POOL, s.incoming));
    MUST(gw_free(GW_MEMORY_DEVICE, s.pack.items));
    MUST(gw_free(GW_MEMORY_DEVICE, s.unpack.items));
    fields_free(&s.host);
}
