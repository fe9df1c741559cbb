/* Reproducible mode gives the bits of a plain loop over the ranks. */
#include <math.h>

#include "reduce.h"

static bool is_complex(gw_type type)
{
    return type == GW_C32 || type == GW_C64;
}

static gw_type part_of(gw_type type)
{
    return type == GW_C32 ? GW_F32 : type == GW_C64 ? GW_F64 : type;
}

static double rounded(gw_type type, double value)
{
    unsigned char element[sizeof value];
    number_store(type, value, element);
    return number_load(type, element);
}

/* Of full precision and unlike sizes, so that another order gives other bits. */
static double term(const problem *p, int rank, int64_t index, int part)
{
    uint64_t bits = scramble((uint64_t)(index * 2 + part) * MAX_RANKS + (uint64_t)rank);
    return rounded(part_of(p->type), ldexp((double)(int64_t)bits, -60 - (int)(bits % 8)));
}

static void store_parts(const problem *p, const double parts[2], void *element)
{
    gw_type type = part_of(p->type);
    for (int i = 0; i <= is_complex(p->type); i++)
        number_store(type, parts[i], (char *)element + i * type_size(type));
}

static void inexact_number(const problem *p, int rank, int64_t index, void *element)
{
    store_parts(p, (double[]){term(p, rank, index, 0), term(p, rank, index, 1)}, element);
}

/* A double has enough bits that rounding its sum or product to f32 gives f32's own. */
static void left_to_right(const problem *p, int ranks, int64_t index, void *element)
{
    gw_type step = type_size(part_of(p->type)) == 8 ? GW_F64 : GW_F32;
    double x = term(p, 0, index, 0);
    double y = term(p, 0, index, 1);
    for (int rank = 1; rank < ranks; rank++) {
        double u = term(p, rank, index, 0);
        double v = is_complex(p->type) ? term(p, rank, index, 1) : 0;
        double real = p->op == GW_PROD ? rounded(step, x * u) - rounded(step, y * v) : x + u;
        y = rounded(step, p->op == GW_PROD ? rounded(step, x * v) + rounded(step, y * u) : y + v);
        x = rounded(step, real);
    }
    store_parts(p, (double[]){x, y}, element);
}

static problem inexact_problem(gw_type type, gw_op op)
{
    return (problem){type, op, 50L * DOZEN, inexact_number, left_to_right, .memory = usual_memory};
}

UNIT(sums_and_products_have_the_bits_of_a_loop_over_the_ranks)
{
    static const gw_type types[] = {GW_F16, GW_BF16, GW_F32, GW_F64, GW_C32, GW_C64};
    for (int i = 0; i < 2 * LENGTH(types); i++)
        solve_every_way(inexact_problem(types[i / 2], i % 2 ? GW_PROD : GW_SUM), BLOCKING, true);
}

static int32_t add_doubles(const void *in, void *inout, int64_t count, void *context)
{
    (void)context;
    for (int64_t i = 0; i < count; i++)
        ((double *)inout)[i] += ((const double *)in)[i];
    return 0;
}

UNIT(user_operator_goes_from_left_to_right_even_if_it_commutes)
{
    gw_op op = new_operator(add_doubles, NULL, GW_F64, GW_OP_COMMUTATIVE);
    solve_every_way(inexact_problem(GW_F64, op), BLOCKING, true);
    MUST(gw_release(op));
}

static int32_t mode_of(gw_comm comm)
{
    int32_t on = -1;
    MUST(gw_comm_reproducible(comm, &on));
    return on;
}

UNIT(new_communicators_start_with_the_mode_of_their_parent)
{
    gw_comm parent = settled_comm(NULL, NULL);
    CHECK_EQ(mode_of(parent), 0);
    MUST(gw_comm_set_reproducible(parent, 1));
    gw_comm children[5];
    MUST(gw_comm_dup(parent, &children[0]));
    MUST(gw_comm_split(parent, 0, world_rank, &children[1]));
    MUST(gw_comm_split_node(parent, world_rank, &children[2]));
    MUST(gw_cart_create(parent, 1, &world_size, (int32_t[]){0}, 0, &children[3]));
    MUST(gw_cart_sub(children[3], 1, (int32_t[]){1}, &children[4]));
    MUST(gw_comm_set_reproducible(parent, 0));
    CHECK_EQ(mode_of(parent), 0);
    CHECK_EQ(mode_of(WORLD), 0);
    problem p = inexact_problem(GW_F32, GW_SUM);
    for (int i = 0; i < LENGTH(children); i++) {
        p.comm = children[i];
        MUST(attempt(&p));
        CHECK_EQ(mode_of(p.comm), 1);
        MUST(gw_release(p.comm));
    }
    MUST(gw_release(parent));
}

UNIT(other_modes_refuse_only_what_depends_on_the_order)
{
    gw_comm comm = settled_comm(NULL, NULL);
    MUST(gw_comm_set_reproducible(comm, 1));
    gw_op user = new_operator(add_doubles, NULL, GW_F64, GW_OP_COMMUTATIVE);
    problem refused[] = {inexact_problem(GW_F32, GW_SUM), inexact_problem(GW_BF16, GW_SUM),
                         inexact_problem(GW_C64, GW_PROD), inexact_problem(GW_F64, user)};
    for (call_mode mode = NONBLOCKING; in_mode(mode); mode++) {
        for (problem *p = refused; p < refused + LENGTH(refused); p++) {
            p->comm = comm;
            p->mode = mode;
            p->kind = (reducer)((p - refused + mode) % REDUCERS);
            CHECK_FAILS(attempt(p), GW_ERR_UNSUPPORTED, "reproducible", "blocking");
        }
        array a = my_numbers(CONTIGUOUS, 1);
        driver d = new_driver(mode, NULL);
        MUST(DRIVE(&d, allreduce, &a.view, &a.view, GW_SUM, comm));
        MUST(driver_wait(&d));
        driver_release(&d);
        FINISH_WITH(&a, 500 * world_size * (world_size + 1));
    }
    MUST(gw_release(user));
    MUST(gw_release(comm));
}
