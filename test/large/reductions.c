/* Reductions and scans in log2 P steps, against a loop over the ranks. */
#include <math.h>

#include "large.h"

typedef enum reducer {
    ALLREDUCE,
    REDUCE,
    EQUAL_BLOCKS,
    UNEQUAL_BLOCKS,
    SCAN,
    EXSCAN,
    REDUCERS
} reducer;

typedef struct problem {
    gw_type type;
    gw_op op;
    double (*term)(int32_t rank, int64_t index);
    double (*combine)(double left, double right);
} problem;

/* Some are empty, and one is far longer than the rest. */
static int64_t block_of(reducer kind, int64_t block, int32_t rank)
{
    return kind == EQUAL_BLOCKS ? block
           : rank % 4 == 1      ? 0
           : rank == 3          ? 2 * block
                                : block / 4 + rank;
}

static gw_status call(const problem *p, reducer kind, const gw_view *send, const gw_view *recv,
                      const int64_t *counts, int32_t root, team t)
{
    switch (kind) {
    case REDUCE:
        return gw_reduce(send, world_rank == root ? recv : NULL, p->op, root, t.comm, READY);
    case EQUAL_BLOCKS:
    case UNEQUAL_BLOCKS:
        return gw_reduce_scatter(send, recv, kind == EQUAL_BLOCKS ? NULL : counts, p->op, t.comm,
                                 READY);
    case SCAN:
        return gw_scan(send, recv, p->op, t.comm, READY);
    case EXSCAN:
        return gw_exscan(send, recv, p->op, t.comm, READY);
    default:
        return gw_allreduce(send, recv, p->op, t.comm, READY);
    }
}

/* If any rank packs, the call is cut into chunks. `size` is the count, or that of a usual block. */
static void check_reduction(const problem *p, team t, reducer kind, int64_t size, bool packs,
                            bool in_place)
{
    static int turn;
    check_step("kind %d of type %d, size %d, packs %d, in place %d", kind, (int)p->type, (int)size,
               packs, in_place);
    bool scatters = kind == EQUAL_BLOCKS || kind == UNEQUAL_BLOCKS;
    int32_t root = 4 * ++turn % t.size;
    int64_t counts[MOST_RANKS] = {0};
    int64_t count = scatters ? 0 : size;
    int64_t first = 0;
    for (int32_t r = 0; scatters && r < t.size; count += counts[r++]) {
        counts[r] = block_of(kind, size, r);
        first = r == world_rank ? count : first;
    }
    int64_t results = scatters ? counts[world_rank] : count;
    gw_memory memory = (turn + world_rank) % 4 ? usual_memory : GW_MEMORY_HOST;
    layout_kind layout = packs && (turn + world_rank) % 3 ? STEPPED : CONTIGUOUS;
    array send = array_new(memory, layout_shape(layout, p->type, count));
    array recv = array_new(memory, layout_shape(layout, p->type, results));
    array *to = in_place ? &send : &recv;
    for (int64_t i = 0; i < count; i++)
        number_store(p->type, p->term(world_rank, i), array_at(&send, i));
    array_upload(&send);
    array_upload(&recv);
    MUST(call(p, kind, &send.view, &to->view, counts, root, t));

    int32_t terms = kind >= SCAN                           ? world_rank + (kind == SCAN)
                    : kind == REDUCE && world_rank != root ? 0
                                                           : t.size;
    for (int64_t i = 0; terms > 0 && i < results; i++) {
        double total = p->term(0, first + i);
        for (int32_t r = 1; r < terms; r++)
            total = p->combine(total, p->term(r, first + i));
        number_store(p->type, total, array_at(to, i));
    }
    FINISH(&send);
    FINISH(&recv);
}

/* Fewer elements than ranks; several rounds, the last one ragged; and several chunks. */
static void check_every_kind(const problem *p, team t, const char *protocol)
{
    int64_t in_chunk = 2048 / type_size(p->type);
    for (reducer kind = 0; kind < REDUCERS; kind++) {
        bool scatters = kind == EQUAL_BLOCKS || kind == UNEQUAL_BLOCKS;
        check_reduction(p, t, kind, scatters ? 1 : 5, false, kind % 2);
        check_reduction(p, t, kind, scatters ? in_chunk + 3 : 9 * in_chunk + 3, false, false);
        check_reduction(p, t, kind, scatters ? in_chunk / 2 + 3 : 2 * in_chunk + 3, true,
                        kind % 2 == 0);
        CHECK_TEXT(query("protocol"), protocol);
    }
}

static uint64_t bits_of(int32_t rank, int64_t index)
{
    return scramble((uint64_t)index * MOST_RANKS + (uint64_t)rank);
}

static double integer(int32_t rank, int64_t index)
{
    return (double)(bits_of(rank, index) % 100000);
}

static double add(double left, double right)
{
    return left + right;
}

UNIT(sums_are_right_in_the_exchange_protocol)
{
    team t = team_new(world_size, "exchange", "2K");
    check_every_kind(&(problem){GW_I32, GW_SUM, integer, add}, t, "exchange");
    team_free(t);
}

/* One rank's term is large, so that a total which is rounded early loses the small ones. */
static double large_or_small(int32_t rank, int64_t index)
{
    return rank == index % 9 ? 2048 : (double)(bits_of(rank, index) % 4) / 2;
}

UNIT(sixteen_bit_floats_are_rounded_once)
{
    team t = team_new(world_size, "exchange", "2K");
    check_every_kind(&(problem){GW_F16, GW_SUM, large_or_small, add}, t, "exchange");
    check_reduction(&(problem){GW_BF16, GW_SUM, large_or_small, add}, t, ALLREDUCE, 99, false,
                    false);
    team_free(t);
}

/* Of full precision and unlike sizes, so that another order gives other bits. */
static double inexact(int32_t rank, int64_t index)
{
    uint64_t bits = bits_of(rank, index);
    return ldexp((double)(int64_t)bits, -60 - (int)(bits % 8));
}

UNIT(reproducible_sums_have_the_bits_of_a_loop_over_the_ranks)
{
    team t = team_new(world_size, "exchange", "2K");
    MUST(gw_comm_set_reproducible(t.comm, 1));
    check_every_kind(&(problem){GW_F64, GW_SUM, inexact, add}, t, "exchange");
    team_free(t);
}

/* The number 1000 a + b stands for the map from x to (a x + b) mod 997. */
static double affine_map(int32_t rank, int64_t index)
{
    uint64_t bits = bits_of(rank, index);
    return (double)((1 + bits % 996) * 1000 + bits / 996 % 997);
}

static double compose(double left, double right)
{
    int32_t f = (int32_t)left;
    int32_t g = (int32_t)right;
    int32_t factor = g / 1000 * (f / 1000) % 997;
    int32_t shift = (g / 1000 * (f % 1000) + g % 1000) % 997;
    return factor * 1000 + shift;
}

static int32_t compose_all(const void *in, void *inout, int64_t count, void *context)
{
    int32_t *right = inout;
    (void)context;
    for (int64_t i = 0; i < count; i++)
        right[i] = (int32_t)compose(((const int32_t *)in)[i], right[i]);
    return 0;
}

UNIT(operator_that_does_not_commute_keeps_the_order_of_the_ranks)
{
    problem p = {GW_I32, GW_NULL, affine_map, compose};
    team t = team_new(world_size, NULL, "2K");
    MUST(gw_op_create(compose_all, NULL, GW_I32, 0, 0, NULL, &p.op));
    check_reduction(&p, t, EQUAL_BLOCKS, 150, true, false);
    CHECK_TEXT(query("protocol"), "mpi");
    MUST(gw_comm_set_reproducible(t.comm, 1));
    check_every_kind(&p, t, "exchange");
    MUST(gw_release(p.op));
    team_free(t);
}

UNIT(mpi_reduces_the_blocks_of_one_group_at_a_time)
{
    team t = team_new(world_size, "mpi", "2K");
    for (int i = 0; i < 2; i++) {
        check_reduction(&(problem){GW_I32, GW_SUM, integer, add}, t, EQUAL_BLOCKS, 101 + 200 * i,
                        true, i);
        check_reduction(&(problem){GW_F16, GW_SUM, large_or_small, add}, t, EQUAL_BLOCKS, 300, true,
                        i);
    }
    team_free(t);
}
