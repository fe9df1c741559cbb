/* Every built-in operator on every type, and the types that only the host reduces. */
#include <math.h>

#include "lists.h"

enum { COUNT = 24 };

static bool is_pair(gw_type type)
{
    return (type >= GW_I32_I32 && type <= GW_F64_I64) || type >= GW_F32_F32;
}

/* Any bits at all, so NaNs too, but with zeros among them for the logical operators. */
static array random_elements(gw_memory memory, gw_type type, uint64_t seed)
{
    array a = array_new(memory, layout_shape(seed % 2 ? UNALIGNED : CONTIGUOUS, type, COUNT));
    for (int64_t i = 0; i < COUNT; i++) {
        unsigned char *element = array_at(&a, i);
        bool is_zero = (seed = scramble(seed + (uint64_t)world_rank)) % 4 == 0;
        for (int64_t byte = 0; byte < type_size(type); byte++)
            element[byte] = is_zero ? 0 : type == GW_BOOL ? 1 : (seed = scramble(seed)) % 256;
    }
    array_upload(&a);
    array_wrap(&a);
    return a;
}

/* Rank 1's scan is what rank 0 must have; the reductions have references of their own. */
static void compare_with_a_scan(gw_comm comm, gw_memory memory, gw_type type, gw_op op)
{
    const int64_t size = type_size(type);
    array a = random_elements(memory, type, scramble(op + 99 * (uint64_t)type));
    char own[COUNT * 32];
    char expected[COUNT * 32];
    int64_t backwards[COUNT];
    for (int64_t i = 0; i < COUNT; i++) {
        memcpy(own + i * size, array_at(&a, i), (size_t)size);
        backwards[i] = COUNT - 1 - i;
    }
    gw_view views[] = {host_view(own, type, COUNT), host_view(expected, type, COUNT)};
    gw_status fits = gw_scan(&views[0], &views[1], op, comm, READY);

    index_list list;
    list_open(&list, GW_MEMORY_HOST, CONTIGUOUS, GW_I32, backwards, COUNT, 0);
    const gw_indices *indices = op % 2 ? &list.indices : NULL;
    gw_link link = world_rank == 0
                       ? (gw_link){sizeof link, 1, .recv = &a.view, .recv_indices = indices}
                       : (gw_link){sizeof link, 0, .send = &a.view, .send_indices = indices};
    gw_request plan = GW_NULL;
    gw_status made = make_plan(world_rank < 2, &link, op, &plan);
    CHECK_EQ(made, world_rank < 2 ? fits : GW_OK);
    if (fits == GW_OK && made == GW_OK) {
        MUST(gw_run(plan, READY, NULL));
        MUST(gw_bcast(&views[1], 1, comm, READY));
        for (int64_t i = 0; i < COUNT && world_rank == 0; i++)
            memcpy(array_at(&a, i), expected + i * size, (size_t)size);
        if (is_pair(type))
            array_accept_padding(&a);
    }
    MUST(gw_release(plan));
    list_close(&list);
    FINISH(&a);
}

UNIT(each_operator_combines_as_it_reduces)
{
    gw_comm comm = GW_NULL;
    MUST(gw_comm_dup(WORLD, &comm));
    MUST(gw_comm_set_protocol(comm, GW_PROTOCOL_EXCHANGE));
    for (gw_type type = GW_I8; type <= GW_F64_F64; type++)
        for (gw_op op = GW_SUM; op <= GW_MAXLOC; op++) {
            check_step("type %d, operator %d", (int)type, (int)(op - GW_SUM));
            compare_with_a_scan(comm, memories[0], type, op);
            compare_with_a_scan(comm, usual_memory, type, op);
        }
    MUST(gw_release(comm));
}

static double term(int rank, int i)
{
    return i == 9 ? -nan("7") : i == 6 ? (rank ? INFINITY : -INFINITY) : 100 * rank + i;
}

static void store_real(char *values, gw_type type, int i, double value)
{
    float narrow = (float)value;
    memcpy(values + i * type_size(type), type == GW_F32 ? (void *)&narrow : &value,
           (size_t)type_size(type));
}

static void add_components(gw_type type, int components)
{
    enum { LISTED = 21, MOST = 4 * COUNT };
    char values[MOST * sizeof(double)] = {0};
    char expected[sizeof values] = {0};
    double sums[MOST];
    int64_t shared[LISTED];
    for (int i = 0; i < MOST; i++)
        store_real(values, type, i, sums[i] = term(world_rank, i));
    for (int i = 0; i < LISTED; i++) {
        shared[i] = i * i % COUNT + i % 2 * 5;
        for (int at = (int)shared[i] * components; at < (shared[i] + 1) * components; at++)
            sums[at] += term(PEER, at);
    }
    for (int i = 0; i < MOST; i++) {
        bool is_sum = false;
        for (int j = 0; j < LISTED; j++)
            is_sum |= shared[j] == i / components;
        store_real(expected, type, i, is_sum && isnan(sums[i]) ? NAN : sums[i]);
    }

    gw_view field;
    gw_view list = host_view(shared, GW_I64, LISTED);
    gw_indices indices = {sizeof indices, .first_axis = 1, .list = &list};
    gw_link link = {
        sizeof link, PEER, &field, &field, .send_indices = &indices, .recv_indices = &indices};
    gw_request plan = GW_NULL;
    MUST(gw_view_dense(values, type, 2, (int64_t[]){components, COUNT}, &field));
    MUST(gw_buffer_wrap(values, field.bytes, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL,
                        &field.buffer));
    MUST(make_plan(1, &link, GW_SUM, &plan));
    MUST(gw_run(plan, READY, NULL));
    CHECK(memcmp(values, expected, sizeof values) == 0);
    MUST(gw_release(plan));
    MUST(gw_release(field.buffer));
}

UNIT(sums_of_a_few_components_take_repeats_in_turn_and_make_one_nan)
{
    for (int components = 1; components <= 4; components++) {
        check_step("%d components", components);
        add_components(GW_F32, components);
        add_components(GW_F64, components);
    }
}

static void store_wide(array *a, int64_t i, __int128_t value)
{
    memcpy(array_at(a, i), &value, sizeof value);
}

/* Rank 0 sends nothing, and its other array needs no host. */
UNIT(wide_types_are_combined_in_every_mode)
{
    NEED_GPU();
    const __int128_t large = (__int128_t)1 << 100;
    gw_stream stream = new_stream();
    array wide = array_new(usual_memory, layout_shape(STEPPED, GW_I128, 4));
    array plain = my_numbers(CONTIGUOUS, 3);
    index_list list;
    array_wrap(&wide);
    list_open(&list, usual_memory, CONTIGUOUS, GW_I64, (int64_t[]){3, 1, 3, 3}, 4, 0);
    gw_link links[2][2] = {
        {{sizeof(gw_link), 1, .recv = &plain.view},
         {sizeof(gw_link), 1, .recv = &wide.view, .recv_indices = &list.indices}},
        {{sizeof(gw_link), 0, .send = &plain.view}, {sizeof(gw_link), 0, .send = &wide.view}}};
    gw_request plan = GW_NULL;
    MUST(make_plan(world_rank < 2 ? 2 : 0, links[world_rank % 2], GW_SUM, &plan));
    for (call_mode mode = BLOCKING; in_mode(mode); mode = next_mode(mode)) {
        for (int64_t i = 0; i < 4; i++)
            store_wide(&wide, i, large * (i + 1) + mode);
        array_upload_on(&wide, stream);
        fill_late(&plain, from_rank(world_rank), stream, 1);
        run_in_mode(plan, mode, stream);
        MUST(gw_stream_synchronize(stream));
        if (world_rank == 0) {
            store_wide(&wide, 1, large * (2 + 2) + 2 * mode);
            store_wide(&wide, 3, large * (4 + 1 + 3 + 4) + 4 * mode);
            for (int32_t i = 0; i < 3; i++)
                write_numbers(&plain, i, 1, from_rank(0) + from_rank(1) + 2 * i);
        }
        CHECK_ARRAY(&wide);
        CHECK_ARRAY(&plain);
    }
    MUST(gw_release(plan));
    list_close(&list);
    array_free(&wide);
    array_free(&plain);
    MUST(gw_stream_destroy(stream));
}
