/* The plain protocol as a layer uses it, against MPI on host memory. */
#include <stdlib.h>

#include "../datatypes.h"

static gw_view memory_of(const twins *t, int64_t offset)
{
    return (gw_view){sizeof(gw_view), .base = t->tested, .bytes = t->bytes, .offset = offset};
}

static gw_side side_of(const gw_view *view, const gw_items *items, int64_t count)
{
    return (gw_side){sizeof(gw_side), 0, view, 1, sizeof *view, .items = items, count};
}

static MPI_Datatype wire_type(MPI_Datatype type, int64_t *bytes)
{
    uint64_t dense = 0;
    MUST(gw_wire_datatype((uintptr_t)type, &dense, bytes));
    return (MPI_Datatype)dense;
}

/* The message is one element short, so that the rest of the receive must stay as it is. */
UNIT(random_datatypes_move_what_mpi_moves)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        check_step("seed %d", (int)seed);
        MPI_Datatype type = random_datatype(seed);
        int count = 1 + (int)(seed / 3 % 3);
        int64_t start, size, bytes = datatype_room(type, count + 1, &start);
        twins from = twins_new(memories[seed % memory_count], bytes, seed + world_rank);
        twins to = twins_new(memories[seed / 5 % memory_count], bytes, ~seed);
        gw_view views[] = {memory_of(&from, start), memory_of(&to, start)};
        gw_items items[] = {{0, count, (uintptr_t)type, 0}, {0, count + 1, (uintptr_t)type, 0}};
        gw_side sides[] = {side_of(views, items, 1), side_of(views + 1, items + 1, 1)};
        gw_wires wires = {.size = sizeof wires};
        gw_plain plain;
        MPI_Datatype dense = wire_type(type, &size);
        MUST(gw_plain_begin("swap", GW_PLAIN_MESSAGE, 0, sides, sides + 1, READY, &wires, &plain));
        CHECK_EQ(wires.send_bytes, count * size);
        MPI_Sendrecv(wires.as_given & GW_SEND_AS_GIVEN ? from.tested + start : wires.send, count,
                     dense, PEER, 0,
                     wires.as_given & GW_RECV_AS_GIVEN ? to.tested + start : wires.recv, count + 1,
                     dense, PEER, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(from.host + start, count, type, PEER, 0, to.host + start, count + 1, type,
                     PEER, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Type_free(&type);
        MUST(gw_plain_end(plain, count * size));
        TWINS_FINISH(&from);
        TWINS_FINISH(&to);
    }
}

UNIT(pack_and_unpack_agree_with_mpi)
{
    for (uint64_t seed = 1000; seed < 1060; seed++) {
        check_step("seed %d", (int)seed);
        MPI_Datatype type = random_datatype(seed);
        int64_t start, size, bytes = datatype_room(type, 2, &start);
        wire_type(type, &size);
        twins from = twins_new(memories[seed % memory_count], bytes, seed);
        twins packed = twins_new(memories[seed / 5 % memory_count], 2 * size + 8, 1);
        twins to = twins_new(usual_memory, bytes, ~seed);
        gw_view views[] = {memory_of(&from, start), memory_of(&to, start), {0}};
        gw_items items = {0, 2, (uintptr_t)type, 0};
        gw_side sides[] = {side_of(views, &items, 1), side_of(views + 1, &items, 1)};
        MUST(gw_view_dense(packed.tested, GW_U8, 1, &packed.bytes, &views[2]));
        MUST(gw_pack(sides, &views[2], READY));
        MUST(gw_unpack(&views[2], sides + 1, READY));
        MPI_Pack(from.host + start, 2, type, packed.host, (int)packed.bytes, &(int){0},
                 MPI_COMM_SELF);
        MPI_Unpack(packed.host, (int)packed.bytes, &(int){0}, to.host + start, 2, type,
                   MPI_COMM_SELF);
        MPI_Type_free(&type);
        TWINS_FINISH(&from);
        TWINS_FINISH(&packed);
        TWINS_FINISH(&to);
    }
}

UNIT(persistent_wires_follow_a_late_stream_at_each_start)
{
    NEED_SIM();
    array send = my_numbers(STEPPED, 50);
    array recv = blank(STEPPED, 50);
    gw_side sides[] = {side_of(&send.view, NULL, 0), side_of(&recv.view, NULL, 0)};
    gw_wires wires = {.size = sizeof wires};
    gw_stream stream = new_stream();
    gw_plain plain;
    MUST(gw_plain_init("swap", GW_PLAIN_MESSAGE, 0, sides, sides + 1, &wires, &plain));
    CHECK_FAILS(gw_plain_end(plain, 0), GW_ERR_STATE, "gw_plain_start");
    for (int round = 1; round < 3; round++) {
        fill_late(&send, round * from_rank(world_rank), stream, LATE_MS);
        MUST(gw_plain_start(plain, stream));
        CHECK_FAILS(gw_plain_start(plain, stream), GW_ERR_STATE, "begun already");
        MPI_Sendrecv(wires.send, 50, MPI_INT, PEER, 0, wires.recv, 50, MPI_INT, PEER, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MUST(gw_plain_end(plain, INT64_MAX));
        CHECK_HOLDS(&recv, round * from_rank(PEER));
    }
    MUST(gw_release(plain));
    MUST(gw_stream_destroy(stream));
    array_free(&send);
    array_free(&recv);
}

UNIT(idle_room_is_not_unpacked)
{
    twins to = twins_new(usual_memory, 64, 1);
    gw_view view = memory_of(&to, 0);
    MUST(gw_view_dense(to.tested, GW_U8, 1, &to.bytes, &view));
    gw_block blocks[] = {{-1, 0, 8}, {0, 40, 8}, {-1, 0, 4}, {0, 4, 4}};
    gw_side side = {sizeof side, 0, &view, 1, sizeof view, .blocks = blocks, LENGTH(blocks)};
    gw_wires wires = {.size = sizeof wires};
    gw_plain plain;
    MUST(gw_plain_begin(NULL, GW_PLAIN_MOVE, GW_PLAIN_ON_HOST, NULL, &side, READY, &wires, &plain));
    CHECK_EQ(wires.recv_bytes, 24);
    memcpy(wires.recv, "--------abcdefgh----ijkl", 24);
    MUST(gw_plain_end(plain, INT64_MAX));
    memcpy(to.host + 40, "abcdefgh", 8);
    memcpy(to.host + 4, "ijkl", 4);
    TWINS_FINISH(&to);
}

static gw_status begin_with(gw_side side, int32_t kind, int32_t flags)
{
    gw_wires wires = {.size = sizeof wires};
    gw_plain plain;
    return gw_plain_begin("MPI_Send", kind, flags, &side, NULL, READY, &wires, &plain);
}

UNIT(mistakes_are_named)
{
    twins t = twins_new(usual_memory, 64, 1);
    gw_view view = memory_of(&t, 8);
    gw_items fits = {0, 14, (uintptr_t)MPI_INT, 0};
    gw_items wrong[] = {{4, 14, (uintptr_t)MPI_INT, 0},
                        {0, -1, (uintptr_t)MPI_INT, 0},
                        {0, INT64_MAX, (uintptr_t)MPI_INT, 0},
                        {0, 1, (uintptr_t)MPI_DATATYPE_NULL, 0}};
    CHECK_FAILS(begin_with(side_of(&view, wrong, 1), 0, 0), GW_ERR_BOUNDS, "MPI_Send", "outside");
    CHECK_FAILS(begin_with(side_of(&view, wrong + 1, 1), 0, 0), GW_ERR_ARGUMENT, "count");
    CHECK_FAILS(begin_with(side_of(&view, wrong + 2, 1), 0, 0), GW_ERR_BOUNDS, "overflows");
    CHECK_FAILS(begin_with(side_of(&view, wrong + 3, 1), 0, 0), GW_ERR_MPI, "datatype");
    CHECK_FAILS(begin_with(side_of(NULL, &fits, 1), 0, 0), GW_ERR_ARGUMENT, "views is null");
    CHECK_FAILS(begin_with(side_of(&view, &fits, 1), 9, 0), GW_ERR_ARGUMENT, "kind is 9");
    CHECK_FAILS(begin_with(side_of(&view, &fits, 1), 0, 64), GW_ERR_ARGUMENT, "flags is 64");
    CHECK_FAILS(begin_with(side_of(&view, &fits, 1), 0, GW_PLAIN_IN_PLACE), GW_ERR_ARGUMENT,
                "send must be null");
    TWINS_FINISH(&t);
}
