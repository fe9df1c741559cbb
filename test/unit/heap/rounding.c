/* The heap protocol combines in rank order and rounds 16-bit floats once, as the exchange does. */
#include "heap.h"
#include "numbers.h"

enum { COUNT = 1000 };

/* Of such different sizes that another order gives other bits. */
static float term(gw_type type, int32_t rank, int64_t index)
{
    uint64_t bits = scramble((uint64_t)index * MAX_RANKS + (uint64_t)rank);
    float stored = 0;
    number_store(type, ((double)(bits >> 40) / 0x1p23 - 1) * (1 << bits % 12), &stored);
    return (float)number_load(type, &stored);
}

static void check_sum(gw_comm comm, gw_type type, gw_memory memory, call_mode mode,
                      const char *protocol)
{
    check_step("%s sum of type %d in %s memory, by %s", mode_name(mode), (int)type,
               memory_name(memory), protocol);
    array a = array_new(memory, layout_shape(CONTIGUOUS, type, COUNT));
    for (int64_t i = 0; i < COUNT; i++)
        number_store(type, term(type, world_rank, i), array_at(&a, i));
    array_upload(&a);
    array_wrap(&a);
    driver d = new_driver(mode, NULL);
    MUST(DRIVE(&d, allreduce, &a.view, &a.view, GW_SUM, comm));
    CHECK_TEXT(query("protocol"), protocol);
    MUST(driver_wait(&d));
    for (int64_t i = 0; i < COUNT; i++) {
        float sum = term(type, 0, i);
        for (int32_t rank = 1; rank < world_size; rank++)
            sum += term(type, rank, i);
        number_store(type, sum, array_at(&a, i));
    }
    FINISH(&a);
}

UNIT(sums_have_the_bits_of_the_exchange_reproducible_or_not)
{
    static const gw_type types[] = {GW_F32, GW_F16, GW_BF16};
    gw_comm exchange = comm_with(GW_PROTOCOL_EXCHANGE);
    gw_comm heap = comm_with(GW_PROTOCOL_HEAP);
    for (int i = 0; i < 2 * LENGTH(types); i++) {
        MUST(gw_comm_set_reproducible(heap, i % 2));
        check_sum(exchange, types[i / 2], GW_MEMORY_HOST, BLOCKING, "exchange");
        check_sum(heap, types[i / 2], GW_MEMORY_HOST, BLOCKING, "heap");
        check_sum(heap, types[i / 2], usual_memory, BLOCKING, "heap");
        if (gpu_count > 0)
            check_sum(heap, types[i / 2], usual_memory, ENQUEUED, "heap");
    }
    MUST(gw_release(heap));
    MUST(gw_release(exchange));
}
