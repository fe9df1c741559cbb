/* Calls that MPIs get wrong by MPI_IN_PLACE, at the sizes where they change their algorithms. */
#include "reduce.h"

enum { LONG_VECTOR = 10000, LONG_BLOCK = 100000 };

static array filled(gw_memory memory, layout_kind layout, int64_t count, double value)
{
    array a = array_new(memory, layout_shape(layout, GW_F64, count));
    for (int64_t i = 0; i < count; i++)
        number_store(GW_F64, value, array_at(&a, i));
    array_upload(&a);
    array_wrap(&a);
    return a;
}

static void expect_sums(array *a)
{
    for (int64_t i = 0; i < a->count; i++)
        number_store(GW_F64, world_size * (world_size + 1) / 2.0, array_at(a, i));
    CHECK_ARRAY(a);
}

UNIT(nonblocking_allreduce_in_place_is_right_when_routes_differ)
{
    array a = filled(world_rank == 0 ? usual_memory : GW_MEMORY_HOST,
                     world_rank == 0 ? STEPPED : CONTIGUOUS, LONG_VECTOR, world_rank + 1);
    gw_request request;
    MUST(gw_iallreduce(&a.view, &a.view, GW_SUM, WORLD, READY, &request));
    MUST(gw_wait(&request, NULL));
    expect_sums(&a);
    array_free(&a);
}

static int32_t add(const void *in, void *inout, int64_t count, void *context)
{
    (void)context;
    for (int64_t i = 0; i < count; i++)
        ((double *)inout)[i] += ((const double *)in)[i];
    return 0;
}

UNIT(reduce_scatter_takes_a_block_that_is_longer_than_its_offset)
{
    int64_t counts[8] = {1, LONG_BLOCK};
    gw_op user = new_operator(add, NULL, GW_F64, GW_OP_COMMUTATIVE);
    array send = filled(GW_MEMORY_HOST, CONTIGUOUS, LONG_BLOCK + 1, world_rank + 1);
    array recv = filled(GW_MEMORY_HOST, CONTIGUOUS, counts[world_rank], 0);
    MUST(gw_reduce_scatter(&send.view, &recv.view, counts, user, WORLD, READY));
    expect_sums(&recv);

    MUST(gw_reduce_scatter(&send.view, &send.view, counts, GW_SUM, WORLD, READY));
    for (int64_t i = 0; i < recv.count; i++)
        memcpy(array_at(&send, i), array_at(&recv, i), sizeof(double));
    CHECK_ARRAY(&send);
    array_free(&send);
    array_free(&recv);
    MUST(gw_release(user));
}
