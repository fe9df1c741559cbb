/* V-collectives beyond the reach of an int. Few of their pages are ever touched. */
#include <sys/mman.h>

#include "unit.h"

#define BEYOND ((INT64_C(1) << 31) + 8)

typedef enum kind {
    GATHERV,
    SCATTERV,
    ALLGATHERV,
    ALLTOALLV,
    NEIGHBOR_ALLTOALLV,
    NEIGHBOR_ALLGATHERV,
    KINDS
} kind;

static const char *const names[KINDS] = {"gatherv",   "scatterv",           "allgatherv",
                                         "alltoallv", "neighbor_alltoallv", "neighbor_allgatherv"};

enum { ROOT = 0, MARKS = 5 };

/* A view of zeros, with a block for each rank or with only one. */
typedef struct side {
    unsigned char *data;
    gw_view view;
    int64_t counts[MAX_RANKS], starts[MAX_RANKS];
} side;

static void open_side(side *s, gw_type type, int64_t count)
{
    int64_t bytes = count * type_size(type);
    s->data = mmap(NULL, (size_t)bytes + 1, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (s->data == MAP_FAILED)
        give_up("out of address space");
    madvise(s->data, (size_t)bytes, MADV_HUGEPAGE);
    s->view = host_view(s->data, type, count);
    MUST(gw_buffer_wrap(s->data, bytes, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL, &s->view.buffer));
}

static void close_side(side *s)
{
    MUST(gw_release(s->view.buffer));
    munmap(s->data, (size_t)(s->view.extent[0] * type_size(s->view.type)) + 1);
}

/* Byte `i` of those that tell a block: its first, its last, and some between. */
static unsigned char *mark_of(const side *s, int block, int i)
{
    int64_t size = type_size(s->view.type);
    return s->data + s->starts[block] * size + (s->counts[block] * size - 1) * i / (MARKS - 1);
}

static unsigned char mark(int from, int to, int i)
{
    return (unsigned char)(1 + i + MARKS * (3 * from + to));
}

typedef struct trial {
    kind kind;
    call_mode mode;
    gw_type type;
    bool in_place;
    int far_rank;  /* on which the last block starts beyond 2^31 */
    int huge_rank; /* whose block for ROOT, or in a scatterv from it, has more than 2^31 */
} trial;

static bool sends_one(kind k)
{
    return k == GATHERV || k == ALLGATHERV || k == NEIGHBOR_ALLGATHERV;
}

static int64_t count_of(const trial *t, int from, int to)
{
    if ((t->kind == GATHERV && to != ROOT) || (t->kind == SCATTERV && from != ROOT))
        return 0;
    if (sends_one(t->kind))
        to = ROOT;
    bool huge = t->kind == SCATTERV ? to == t->huge_rank : from == t->huge_rank && to == ROOT;
    return huge ? BEYOND : MARKS + from + 4 * to;
}

static void lay_out(const trial *t, bool sends, side *s)
{
    bool one = sends ? sends_one(t->kind) : t->kind == SCATTERV;
    int64_t end = 0;
    for (int r = 0; r < world_size; r++) {
        bool far = world_rank == t->far_rank && r == world_size - 1;
        s->counts[r] = sends ? count_of(t, world_rank, r) : count_of(t, r, world_rank);
        s->starts[r] = one ? 0 : far ? BEYOND : end + (r > 0);
        end = s->starts[r] + s->counts[r];
    }
    open_side(s, t->type, one ? s->counts[ROOT] : end);
}

static gw_status begin(const trial *t, driver *d, const gw_view *send, const side *out,
                       const gw_view *recv, const side *in, gw_comm comm)
{
    switch (t->kind) {
    case GATHERV:
        return DRIVE(d, gatherv, send, recv, in->counts, in->starts, ROOT, comm);
    case SCATTERV:
        return DRIVE(d, scatterv, send, out->counts, out->starts, recv, ROOT, comm);
    case ALLGATHERV:
        return DRIVE(d, allgatherv, send, recv, in->counts, in->starts, comm);
    case ALLTOALLV:
        return DRIVE(d, alltoallv, send, out->counts, out->starts, recv, in->counts, in->starts,
                     comm);
    case NEIGHBOR_ALLTOALLV:
        return DRIVE(d, neighbor_alltoallv, send, out->counts, out->starts, recv, in->counts,
                     in->starts, comm);
    default:
        return DRIVE(d, neighbor_allgatherv, send, recv, in->counts, in->starts, comm);
    }
}

static void run(const trial *t, gw_comm comm)
{
    side out = {0};
    side in = {0};
    check_step("%s %s of type %d%s, far on rank %d", mode_name(t->mode), names[t->kind],
               (int)t->type, t->in_place ? " in place" : "", t->far_rank);
    lay_out(t, true, &out);
    lay_out(t, false, &in);
    bool in_place =
        t->in_place && (t->kind == ALLGATHERV || (t->kind <= SCATTERV && world_rank == ROOT));
    driver d = new_driver(t->mode, mode_is_enqueued(t->mode) ? NULL : READY);
    for (int round = 0; round < (mode_is_persistent(t->mode) ? 2 : 1); round++) {
        for (int r = 0; r < world_size; r++)
            for (int i = 0; out.counts[r] > 0 && i < MARKS; i++) {
                unsigned char value = mark(world_rank, sends_one(t->kind) ? ROOT : r, i + round);
                *mark_of(&out, r, i) = value;
                if (in_place && r == world_rank)
                    *mark_of(&in, r, i) = value;
            }
        MUST(begin(t, &d, in_place && t->kind != SCATTERV ? &in.view : &out.view, &out,
                   in_place && t->kind == SCATTERV ? &out.view : &in.view, &in, comm));
        MUST(driver_wait(&d));
        for (int r = 0; r < world_size; r++) {
            for (int i = 0; in.counts[r] > 0 && i < MARKS; i++)
                CHECK_EQ(*mark_of(&in, r, i),
                         mark(r, sends_one(t->kind) ? ROOT : world_rank, i + round));
            if (in.counts[r] > 0)
                CHECK_EQ(mark_of(&in, r, MARKS - 1)[1], 0);
        }
    }
    driver_release(&d);
    close_side(&out);
    close_side(&in);
}

/* Every rank is a neighbour of every rank, itself included. */
static gw_comm all_neighbours(void)
{
    static const int32_t ranks[MAX_RANKS] = {0, 1, 2, 3, 4, 5, 6, 7};
    gw_comm comm = GW_NULL;
    MUST(gw_dist_graph_create_adjacent(WORLD, world_size, ranks, NULL, world_size, ranks, NULL, 0,
                                       &comm));
    return comm;
}

UNIT(blocks_may_lie_beyond_2_to_the_31)
{
    static const gw_type types[] = {GW_U8, GW_I16, GW_OPAQUE(3)};
    world_start();
    gw_comm comms[2] = {GW_NULL, all_neighbours()};
    /* One whose ranks have more neighbours than there are ranks. */
    MUST(gw_cart_create(WORLD, 3, (int32_t[]){world_size, 1, 1}, (int32_t[]){1, 1, 1}, 0,
                        &comms[0]));
    int turn = 0;
    for (call_mode mode = BLOCKING; mode < MODES; mode++)
        for (kind k = GATHERV; k < KINDS; k++)
            for (int far_rank = -1; far_rank < world_size; far_rank++)
                for (int in_place = 0; in_place <= (k <= ALLGATHERV); in_place++)
                    run(&(trial){k, mode, types[turn++ % LENGTH(types)], in_place, far_rank, -1},
                        comms[k >= NEIGHBOR_ALLTOALLV]);
    MUST(gw_release(comms[0]));
    MUST(gw_release(comms[1]));
}

/* Rank 0's block is the huge one, so that it lies in several slices and the other starts far. */
static void reduce_scatter(call_mode mode)
{
    side out = {.counts = {BEYOND, MARKS}, .starts = {0, BEYOND}};
    side in = {.counts = {out.counts[world_rank]}};
    check_step("%s reduce_scatter", mode_name(mode));
    open_side(&out, GW_U8, BEYOND + MARKS);
    open_side(&in, GW_U8, in.counts[0]);
    for (int r = 0; r < 2; r++)
        for (int i = 0; i < MARKS; i++)
            *mark_of(&out, r, i) = mark(world_rank, r, i);
    driver d = new_driver(mode, READY);
    MUST(DRIVE(&d, reduce_scatter, &out.view, &in.view, out.counts, GW_BXOR, WORLD));
    MUST(driver_wait(&d));
    for (int i = 0; i < MARKS; i++)
        CHECK_EQ(*mark_of(&in, 0, i), mark(0, world_rank, i) ^ mark(1, world_rank, i));
    driver_release(&d);
    close_side(&out);
    close_side(&in);
}

UNIT(blocks_may_hold_more_than_2_to_the_31)
{
    if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < 6 * BEYOND)
        SKIP("needs 12 GiB of memory");
    world_start();
    gw_comm comm = all_neighbours();
    for (kind k = GATHERV; k < NEIGHBOR_ALLGATHERV; k++)
        run(&(trial){k, k % 2 ? BLOCKING : NONBLOCKING, GW_U8, k == ALLGATHERV, -1,
                     k != ALLGATHERV},
            comm);
    reduce_scatter(BLOCKING);
    reduce_scatter(NONBLOCKING);
    MUST(gw_release(comm));
}
