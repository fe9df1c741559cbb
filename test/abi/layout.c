/* The numbers that bindings have copied. Changing one of them breaks the ABI. */
#include <gangway.h>
#include <stddef.h>

#include "check.h"

#define CHECK_FIELD(type, field, offset, bytes)                                                    \
    (CHECK_EQ(offsetof(type, field), offset),                                                      \
     CHECK_EQ(sizeof(__typeof__(((type *)0)->field)), bytes))

static void scalar_types_keep_their_sizes(void)
{
    CHECK_EQ(sizeof(gw_status), 4);
    CHECK_EQ(sizeof(gw_memory), 4);
    CHECK_EQ(sizeof(gw_route), 4);
    CHECK_EQ(sizeof(gw_protocol), 4);
    CHECK_EQ(sizeof(gw_type), 8);
    CHECK_EQ(sizeof(gw_handle), 8);
    CHECK_EQ(sizeof(gw_comm), 8);
    CHECK_EQ(sizeof(gw_buffer), 8);
    CHECK_EQ(sizeof(gw_request), 8);
    CHECK_EQ(sizeof(gw_heap), 8);
    CHECK_EQ(sizeof(gw_message), 8);
    CHECK_EQ(sizeof(gw_op), 8);
    CHECK_EQ(sizeof(gw_stream), 8);
    CHECK_EQ(sizeof(gw_owner_callback), 8);
    CHECK_EQ(sizeof(gw_op_function), 8);
}

static void view_keeps_its_layout(void)
{
    CHECK_EQ(sizeof(gw_view), 184);
    CHECK_FIELD(gw_view, size, 0, 4);
    CHECK_FIELD(gw_view, axes, 4, 4);
    CHECK_FIELD(gw_view, type, 8, 8);
    CHECK_FIELD(gw_view, buffer, 16, 8);
    CHECK_FIELD(gw_view, base, 24, 8);
    CHECK_FIELD(gw_view, bytes, 32, 8);
    CHECK_FIELD(gw_view, memory, 40, 4);
    CHECK_FIELD(gw_view, device, 44, 4);
    CHECK_FIELD(gw_view, offset, 48, 8);
    CHECK_FIELD(gw_view, extent, 56, 64);
    CHECK_FIELD(gw_view, stride, 120, 64);
}

static void envelope_keeps_its_layout(void)
{
    CHECK_EQ(sizeof(gw_envelope), 32);
    CHECK_FIELD(gw_envelope, size, 0, 4);
    CHECK_FIELD(gw_envelope, status, 4, 4);
    CHECK_FIELD(gw_envelope, source, 8, 4);
    CHECK_FIELD(gw_envelope, tag, 12, 4);
    CHECK_FIELD(gw_envelope, bytes, 16, 8);
    CHECK_FIELD(gw_envelope, cancelled, 24, 4);
    CHECK_FIELD(gw_envelope, reserved, 28, 4);
}

static void init_options_keep_their_layout(void)
{
    CHECK_EQ(sizeof(gw_init_options), 16);
    CHECK_FIELD(gw_init_options, size, 0, 4);
    CHECK_FIELD(gw_init_options, thread_level, 4, 4);
    CHECK_FIELD(gw_init_options, mpi_library, 8, 8);
}

static void link_keeps_its_layout(void)
{
    CHECK_EQ(sizeof(gw_link), 48);
    CHECK_FIELD(gw_link, size, 0, 4);
    CHECK_FIELD(gw_link, peer, 4, 4);
    CHECK_FIELD(gw_link, send, 8, 8);
    CHECK_FIELD(gw_link, recv, 16, 8);
    CHECK_FIELD(gw_link, send_tag, 24, 4);
    CHECK_FIELD(gw_link, recv_tag, 28, 4);
    CHECK_FIELD(gw_link, send_indices, 32, 8);
    CHECK_FIELD(gw_link, recv_indices, 40, 8);

    CHECK_EQ(sizeof(gw_indices), 40);
    CHECK_FIELD(gw_indices, size, 0, 4);
    CHECK_FIELD(gw_indices, first_axis, 4, 4);
    CHECK_FIELD(gw_indices, axes, 8, 8);
    CHECK_FIELD(gw_indices, origin, 16, 8);
    CHECK_FIELD(gw_indices, list, 24, 8);
    CHECK_FIELD(gw_indices, stream, 32, 8);
}

static void field_keeps_its_layout(void)
{
    CHECK_EQ(sizeof(gw_field), 128);
    CHECK_FIELD(gw_field, size, 0, 4);
    CHECK_FIELD(gw_field, first_axis, 4, 4);
    CHECK_FIELD(gw_field, view, 8, 8);
    CHECK_FIELD(gw_field, width, 16, 24);
    CHECK_FIELD(gw_field, overlap, 40, 24);
    CHECK_FIELD(gw_field, layers, 64, 24);
    CHECK_FIELD(gw_field, grid_size, 88, 24);
    CHECK_FIELD(gw_field, mapped, 112, 4);
    CHECK_FIELD(gw_field, axis, 116, 12);
}

static void box_keeps_its_layout(void)
{
    CHECK_EQ(sizeof(gw_box), 80);
    CHECK_FIELD(gw_box, size, 0, 4);
    CHECK_FIELD(gw_box, axes, 4, 4);
    CHECK_FIELD(gw_box, view, 8, 8);
    CHECK_FIELD(gw_box, first, 16, 64);
}

static void plain_structs_keep_their_layouts(void)
{
    CHECK_EQ(sizeof(gw_plain), 8);
    CHECK_EQ(sizeof(gw_block), 24);
    CHECK_FIELD(gw_block, view, 0, 8);
    CHECK_FIELD(gw_block, first, 8, 8);
    CHECK_FIELD(gw_block, bytes, 16, 8);
    CHECK_EQ(sizeof(gw_items), 32);
    CHECK_FIELD(gw_items, offset, 0, 8);
    CHECK_FIELD(gw_items, count, 8, 8);
    CHECK_FIELD(gw_items, datatype, 16, 8);
    CHECK_FIELD(gw_items, idle, 24, 8);
    CHECK_EQ(sizeof(gw_side), 64);
    CHECK_FIELD(gw_side, size, 0, 4);
    CHECK_FIELD(gw_side, displaced, 4, 4);
    CHECK_FIELD(gw_side, views, 8, 8);
    CHECK_FIELD(gw_side, view_count, 16, 8);
    CHECK_FIELD(gw_side, view_size, 24, 8);
    CHECK_FIELD(gw_side, blocks, 32, 8);
    CHECK_FIELD(gw_side, block_count, 40, 8);
    CHECK_FIELD(gw_side, items, 48, 8);
    CHECK_FIELD(gw_side, item_count, 56, 8);
    CHECK_EQ(sizeof(gw_wires), 48);
    CHECK_FIELD(gw_wires, size, 0, 4);
    CHECK_FIELD(gw_wires, as_given, 4, 4);
    CHECK_FIELD(gw_wires, send_route, 8, 4);
    CHECK_FIELD(gw_wires, recv_route, 12, 4);
    CHECK_FIELD(gw_wires, send, 16, 8);
    CHECK_FIELD(gw_wires, recv, 24, 8);
    CHECK_FIELD(gw_wires, send_bytes, 32, 8);
    CHECK_FIELD(gw_wires, recv_bytes, 40, 8);
}

static void heap_context_keeps_its_layout(void)
{
    CHECK_EQ(sizeof(gw_heap_context), 64);
    CHECK_FIELD(gw_heap_context, size, 0, 4);
    CHECK_FIELD(gw_heap_context, rank, 4, 4);
    CHECK_FIELD(gw_heap_context, ranks, 8, 4);
    CHECK_FIELD(gw_heap_context, reserved, 12, 4);
    CHECK_FIELD(gw_heap_context, base, 16, 8);
    CHECK_FIELD(gw_heap_context, peers, 24, 8);
    CHECK_FIELD(gw_heap_context, arrivals, 32, 8);
    CHECK_FIELD(gw_heap_context, barriers, 40, 8);
    CHECK_FIELD(gw_heap_context, scratch, 48, 8);
    CHECK_FIELD(gw_heap_context, scratch_bytes, 56, 8);
}

typedef struct constant {
    const char *name;
    long long value, frozen;
} constant;
// clang-format off
#define IS(name, frozen) {#name, (long long)(name), frozen}

static const constant statuses[] = {
    IS(GW_OK, 0), IS(GW_ERR_ARGUMENT, 1), IS(GW_ERR_HANDLE, 2), IS(GW_ERR_STATE, 3),
    IS(GW_ERR_BOUNDS, 4), IS(GW_ERR_OVERLAP, 5), IS(GW_ERR_MISMATCH, 6), IS(GW_ERR_RANK, 7),
    IS(GW_ERR_TRUNCATED, 8), IS(GW_ERR_UNSUPPORTED, 9), IS(GW_ERR_NO_MEMORY, 10),
    IS(GW_ERR_NO_DEVICE, 11), IS(GW_ERR_DEVICE, 12), IS(GW_ERR_MPI, 13), IS(GW_ERR_SETTING, 14),
    IS(GW_ERR_OPERATOR, 15),
};

static const constant others[] = {
    IS(GW_NULL, 0), IS(GW_COMM_WORLD, 0x0100000000000001), IS(GW_COMM_SELF, 0x0100000000000002),

    IS(GW_THREAD_DEFAULT, 0), IS(GW_THREAD_SINGLE, 1), IS(GW_THREAD_FUNNELED, 2),
    IS(GW_THREAD_SERIALIZED, 3), IS(GW_THREAD_MULTIPLE, 4),

    IS(GW_STATE_NEW, 0), IS(GW_STATE_RUNNING, 1), IS(GW_STATE_FINALIZED, 2),

    IS(GW_MEMORY_AUTO, 0), IS(GW_MEMORY_HOST, 1), IS(GW_MEMORY_PINNED, 2), IS(GW_MEMORY_MANAGED, 3),
    IS(GW_MEMORY_DEVICE, 4), IS(GW_MEMORY_POOL, 5), IS(GW_DEVICE_AUTO, -1),

    IS(GW_I8, 1), IS(GW_I16, 2), IS(GW_I32, 3), IS(GW_I64, 4), IS(GW_U8, 5), IS(GW_U16, 6),
    IS(GW_U32, 7), IS(GW_U64, 8), IS(GW_F32, 9), IS(GW_F64, 10), IS(GW_C32, 11), IS(GW_C64, 12),
    IS(GW_BOOL, 13), IS(GW_F16, 14), IS(GW_BF16, 15),
    IS(GW_I32_I32, 16), IS(GW_I64_I32, 17), IS(GW_F32_I32, 18), IS(GW_F64_I32, 19),
    IS(GW_I32_I64, 20), IS(GW_I64_I64, 21), IS(GW_F32_I64, 22), IS(GW_F64_I64, 23),
    IS(GW_LONG_DOUBLE, 24), IS(GW_F128, 25), IS(GW_LONG_DOUBLE_COMPLEX, 26), IS(GW_C128, 27),
    IS(GW_I128, 28), IS(GW_U128, 29), IS(GW_F32_F32, 30), IS(GW_F64_F64, 31),
    IS(GW_OPAQUE(13), -13), IS(GW_IN_PARTS(13), 4294967309), IS(GW_MAX_AXES, 8),

    IS(GW_ANY_SOURCE, -1), IS(GW_PROC_NULL, -2), IS(GW_ANY_TAG, -1), IS(GW_UNDEFINED, -3),

    IS(GW_IDENT, 0), IS(GW_CONGRUENT, 1), IS(GW_SIMILAR, 2), IS(GW_UNEQUAL, 3),
    IS(GW_ADOPT_SHARE, 0), IS(GW_ADOPT_DUPLICATE, 1),
    IS(GW_CART, 1), IS(GW_DIST_GRAPH, 2),

    IS(GW_SUM, 0x0400000000000001), IS(GW_PROD, 0x0400000000000002),
    IS(GW_MIN, 0x0400000000000003), IS(GW_MAX, 0x0400000000000004),
    IS(GW_LAND, 0x0400000000000005), IS(GW_LOR, 0x0400000000000006),
    IS(GW_LXOR, 0x0400000000000007), IS(GW_BAND, 0x0400000000000008),
    IS(GW_BOR, 0x0400000000000009), IS(GW_BXOR, 0x040000000000000a),
    IS(GW_MINLOC, 0x040000000000000b), IS(GW_MAXLOC, 0x040000000000000c),
    IS(GW_OP_COMMUTATIVE, 1), IS(GW_OP_ANY_THREAD, 2),

    IS(GW_HALO_AXES, 3), IS(GW_HALO_X, 1), IS(GW_HALO_Y, 2), IS(GW_HALO_Z, 4), IS(GW_HALO_XYZ, 7),
    IS(GW_HALO_CORNERS, 256), IS(GW_HALO_ROW_MAJOR, 512), IS(GW_BOXES_ALLOW_HOLES, 1),

    IS(GW_PROTOCOL_AUTO, 0), IS(GW_PROTOCOL_RCCL, 1), IS(GW_PROTOCOL_HEAP, 2),
    IS(GW_PROTOCOL_EXCHANGE, 3), IS(GW_PROTOCOL_MPI, 4),

    IS(GW_ROUTE_NONE, 0), IS(GW_ROUTE_DIRECT, 1), IS(GW_ROUTE_PACKED, 2), IS(GW_ROUTE_STAGED, 3),

    IS(GW_PLAIN_MESSAGE, 0), IS(GW_PLAIN_MOVE, 1), IS(GW_PLAIN_REDUCE, 2),
    IS(GW_PLAIN_REDUCE_SCATTER, 3), IS(GW_PLAIN_IREDUCE, 4), IS(GW_PLAIN_IN_PLACE, 1),
    IS(GW_PLAIN_ON_HOST, 2), IS(GW_PLAIN_FROM_SELF, 4), IS(GW_PLAIN_NO_RESULT, 8),
    IS(GW_SEND_AS_GIVEN, 1), IS(GW_RECV_AS_GIVEN, 2),
};
// clang-format on

static void check_constants(const constant *constants, int count)
{
    for (const constant *c = constants; c < constants + count; c++)
        check_equal(c->value, c->frozen, c->name, __FILE__, __LINE__);
}

static void constants_keep_their_values(void)
{
    check_constants(statuses, LENGTH(statuses));
    check_constants(others, LENGTH(others));
    CHECK_EQ((intptr_t)GW_STREAM_NONE, -1);
    CHECK_EQ((intptr_t)GW_STREAM_ALL, -2);
}

static void statuses_are_named_as_in_the_header(void)
{
    for (int i = 0; i < LENGTH(statuses); i++)
        CHECK_TEXT(gw_status_name((gw_status)statuses[i].value), statuses[i].name);
    CHECK(gw_status_name(-1) && gw_status_name(1000));
}

static void routes_are_named_as_in_the_header(void)
{
    CHECK_TEXT(gw_route_name(GW_ROUTE_NONE), "none");
    CHECK_TEXT(gw_route_name(GW_ROUTE_DIRECT), "direct");
    CHECK_TEXT(gw_route_name(GW_ROUTE_PACKED), "packed");
    CHECK_TEXT(gw_route_name(GW_ROUTE_STAGED), "staged");
    CHECK(gw_route_name(-1) && gw_route_name(1000));
}

static void library_has_the_version_of_the_header(void)
{
    CHECK_EQ(gw_version(), GW_VERSION_MAJOR * 10000 + GW_VERSION_MINOR * 100 + GW_VERSION_PATCH);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(scalar_types_keep_their_sizes),
        TEST(view_keeps_its_layout),
        TEST(envelope_keeps_its_layout),
        TEST(init_options_keep_their_layout),
        TEST(link_keeps_its_layout),
        TEST(field_keeps_its_layout),
        TEST(box_keeps_its_layout),
        TEST(plain_structs_keep_their_layouts),
        TEST(heap_context_keeps_its_layout),
        TEST(constants_keep_their_values),
        TEST(statuses_are_named_as_in_the_header),
        TEST(routes_are_named_as_in_the_header),
        TEST(library_has_the_version_of_the_header),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
