/* Sends and receives of every kind, and their datatypes. */
#include <stdlib.h>

#include "layer.h"

typedef __typeof__(&MPI_Send) send_function;
typedef __typeof__(&MPI_Isend) isend_function;

enum { COUNT = 700, BYTES = 24 * COUNT + 24 };

/* Kind 0 is blocking, 1 nonblocking and 2 persistent. */
static void send_in(int mode, int kind, const void *data, MPI_Datatype type)
{
    const send_function blocking[] = {MPI_Send, MPI_Ssend, MPI_Rsend, MPI_Bsend};
    const isend_function others[][4] = {
        {MPI_Isend, MPI_Issend, MPI_Irsend, MPI_Ibsend},
        {MPI_Send_init, MPI_Ssend_init, MPI_Rsend_init, MPI_Bsend_init}};
    MPI_Request request = MPI_REQUEST_NULL;
    if (kind == 0)
        blocking[mode](data, COUNT, type, PEER, 7, ALL);
    else
        others[kind - 1][mode](data, COUNT, type, PEER, 7, ALL, &request);
    if (kind == 2)
        MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (kind == 2)
        MPI_Request_free(&request);
}

static void meet_peer(void)
{
    MPI_Sendrecv(NULL, 0, MPI_INT, PEER, 1, NULL, 0, MPI_INT, PEER, 1, ALL, MPI_STATUS_IGNORE);
}

static void check_status(const MPI_Status *status, MPI_Datatype type)
{
    int count;
    MPI_Get_count(status, type, &count);
    CHECK_EQ(count, COUNT);
    CHECK_EQ(status->MPI_SOURCE, PEER);
    CHECK_EQ(status->MPI_TAG, 7);
}

UNIT(every_kind_of_send_arrives_in_a_longer_receive)
{
    NEED_PAIR();
    static char room[4 * BYTES];
    MPI_Datatype types[] = {MPI_DOUBLE, every_third_int(2)};
    MPI_Buffer_attach(room, sizeof room);
    for (int i = 0; i < 4 * 3 * 2; i++) {
        check_step("mode %d, kind %d, type %d", i % 4, i / 4 % 3, i / 12);
        twins from = twins_new(usual_memory, BYTES, i + world_rank);
        twins to = twins_new(usual_memory, BYTES, 100);
        MPI_Request request;
        MPI_Status status;
        MPI_Irecv(to.tested, COUNT + 1, types[i / 12], i % 2 ? PEER : MPI_ANY_SOURCE, 7, ALL,
                  &request);
        meet_peer();
        send_in(i % 4, i / 4 % 3, from.tested, types[i / 12]);
        MPI_Wait(&request, &status);
        check_status(&status, types[i / 12]);
        swap_twins(&from, &to, COUNT, types[i / 12]);
        TWINS_FINISH(&from);
        TWINS_FINISH(&to);
    }
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
    MPI_Type_free(&types[1]);
}

static void receive_in(int kind, void *data, MPI_Datatype type, MPI_Status *status)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Message message;
    if (kind == 1 || kind == 2)
        MPI_Mprobe(PEER, 7, ALL, &message, MPI_STATUS_IGNORE);
    if (kind == 0)
        MPI_Recv(data, COUNT + 1, type, PEER, MPI_ANY_TAG, ALL, status);
    if (kind == 1)
        MPI_Mrecv(data, COUNT + 1, type, &message, status);
    if (kind == 2)
        MPI_Imrecv(data, COUNT + 1, type, &message, &request);
    if (kind == 3) {
        MPI_Recv_init(data, COUNT + 1, type, PEER, 7, ALL, &request);
        MPI_Startall(1, &request);
    }
    if (kind >= 2)
        MPI_Wait(&request, status);
    if (kind == 3)
        MPI_Request_free(&request);
}

UNIT(every_kind_of_receive_leaves_the_rest_alone)
{
    NEED_PAIR();
    MPI_Datatype types[] = {MPI_DOUBLE, every_third_int(2)};
    for (int i = 0; i < 4 * 2 * 2; i++) {
        check_step("kind %d, status %d, type %d", i % 4, i / 4 % 2, i / 8);
        twins from = twins_new(usual_memory, BYTES, i + world_rank);
        twins to = twins_new(usual_memory, BYTES, 100);
        MPI_Request request;
        MPI_Status status;
        MPI_Isend(from.tested, COUNT, types[i / 8], PEER, 7, ALL, &request);
        receive_in(i % 4, to.tested, types[i / 8], i / 4 % 2 ? &status : MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (i / 4 % 2)
            check_status(&status, types[i / 8]);
        swap_twins(&from, &to, COUNT, types[i / 8]);
        TWINS_FINISH(&from);
        TWINS_FINISH(&to);
    }
    MPI_Type_free(&types[1]);
}

static void swap_in(int kind, char *from, char *to, MPI_Datatype type, int dest, int source)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (kind == 0)
        MPI_Sendrecv(from, COUNT, type, dest, 7, to, COUNT + 1, type, source, 7, ALL,
                     MPI_STATUS_IGNORE);
    if (kind == 1)
        MPI_Sendrecv_replace(to, COUNT, type, dest, 7, source, 7, ALL, MPI_STATUS_IGNORE);
    if (kind == 2)
        mpi_function("Isendrecv")(from, COUNT, type, dest, 7, to, COUNT + 1, type, source, 7, ALL,
                                  &request);
    if (kind == 3)
        mpi_function("Isendrecv_replace")(to, COUNT, type, dest, 7, source, 7, ALL, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

UNIT(swaps_with_a_peer_with_itself_and_with_nobody)
{
    NEED_PAIR();
    MPI_Datatype types[] = {MPI_DOUBLE, every_third_int(2)};
    int dests[] = {PEER, world_rank, world_rank == 0 ? 1 : MPI_PROC_NULL};
    int sources[] = {PEER, world_rank, world_rank == 1 ? 0 : MPI_PROC_NULL};
    for (int i = 0; i < (mpi_function("Isendrecv") ? 4 : 2) * 12; i++) {
        check_step("kind %d, type %d, peer %d, from host %d", i / 12, i % 2, i / 2 % 3, i / 6 % 2);
        /* MPICH 4.0's nonblocking forms crash on MPI_PROC_NULL, and miscount a datatype's users. */
        if (i / 12 >= 2 && (i % 2 || i / 2 % 3 == 2))
            continue;
        twins from = twins_new(i / 6 % 2 ? GW_MEMORY_HOST : usual_memory, BYTES, i + world_rank);
        twins to = twins_new(usual_memory, BYTES, 100 + world_rank);
        swap_in(i / 12, from.tested, to.tested, types[i % 2], dests[i / 2 % 3], sources[i / 2 % 3]);
        swap_in(i / 12, from.host, to.host, types[i % 2], dests[i / 2 % 3], sources[i / 2 % 3]);
        TWINS_FINISH(&from);
        TWINS_FINISH(&to);
    }
    MPI_Type_free(&types[1]);
}

UNIT(random_datatypes_are_freed_in_flight)
{
    NEED_PAIR();
    for (uint64_t seed = 2000; seed < 2100; seed++) {
        check_step("seed %d", (int)seed);
        MPI_Datatype type = random_datatype(seed);
        MPI_Request requests[2];
        int64_t start, bytes = datatype_room(type, 2, &start);
        twins from = twins_new(usual_memory, bytes, seed + world_rank);
        twins to = twins_new(usual_memory, bytes, ~seed);
        MPI_Sendrecv(from.host + start, 2, type, PEER, 0, to.host + start, 2, type, PEER, 0, ALL,
                     MPI_STATUS_IGNORE);
        MPI_Irecv(to.tested + start, 2, type, PEER, 0, ALL, &requests[0]);
        MPI_Isend(from.tested + start, 2, type, PEER, 0, ALL, &requests[1]);
        MPI_Type_free(&type);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        TWINS_FINISH(&from);
        TWINS_FINISH(&to);
    }
}

UNIT(a_struct_at_the_bottom_mixes_host_and_device)
{
    NEED_PAIR();
    const gw_memory kinds[] = {GW_MEMORY_HOST, usual_memory, usual_memory};
    twins parts[3];
    MPI_Aint addresses[3];
    MPI_Datatype types[] = {MPI_INT, every_third_int(2), MPI_DOUBLE};
    MPI_Datatype whole;
    for (int i = 0; i < 3; i++) {
        parts[i] = twins_new(kinds[i], 240, 10 * i + world_rank);
        MPI_Get_address(parts[i].tested, &addresses[i]);
        MPI_Sendrecv_replace(parts[i].host, 10, types[i], PEER, 0, PEER, 0, ALL, MPI_STATUS_IGNORE);
    }
    MPI_Type_create_struct(3, (int[]){10, 10, 10}, addresses, types, &whole);
    MPI_Type_commit(&whole);
    MPI_Sendrecv_replace(MPI_BOTTOM, 1, whole, PEER, 0, PEER, 0, ALL, MPI_STATUS_IGNORE);
    for (int i = 0; i < 3; i++)
        TWINS_FINISH(&parts[i]);
    MPI_Type_free(&whole);
    MPI_Type_free(&types[1]);
}

UNIT(large_count_forms_and_their_datatypes)
{
#if MPI_VERSION >= 4
    NEED_PAIR();
    MPI_Datatype type;
    MPI_Comm self = MPI_COMM_SELF;
    MPI_Type_create_subarray_c(2, (MPI_Count[]){5, 6}, (MPI_Count[]){2, 3}, (MPI_Count[]){1, 2},
                               MPI_ORDER_C, MPI_INT, &type);
    MPI_Type_commit(&type);
    twins from = twins_new(usual_memory, 1200, world_rank);
    twins to = twins_new(usual_memory, 1200, 5);
    MPI_Sendrecv_c(from.tested, 2, type, PEER, 0, to.tested, 3, type, PEER, 0, ALL,
                   MPI_STATUS_IGNORE);
    swap_twins(&from, &to, 2, type);
    MPI_Gatherv_c(from.tested, 3, type, to.tested, &(MPI_Count){3}, &(MPI_Aint){4}, type, 0, self);
    MPI_Gatherv_c(from.host, 3, type, to.host, &(MPI_Count){3}, &(MPI_Aint){4}, type, 0, self);
    TWINS_FINISH(&from);
    TWINS_FINISH(&to);
    MPI_Type_free(&type);
#else
    SKIP("this mpi.h has none");
#endif
}

UNIT(pack_unpack_and_local_reductions)
{
    NEED_PAIR();
    MPI_Datatype type = every_third_int(4);
    for (int i = 0; i < 3; i++) {
        twins data = twins_new(i == 1 ? GW_MEMORY_HOST : usual_memory, 480, 1);
        twins packed = twins_new(i == 2 ? GW_MEMORY_HOST : usual_memory, 200, 2);
        int ends[2];
        for (int k = 0; k < 2; k++) {
            char *elements = k ? data.host : data.tested;
            char *bytes = k ? packed.host : packed.tested;
            ends[k] = 8;
            MPI_Pack(elements, 5, type, bytes, 200, &ends[k], ALL);
            MPI_Unpack(bytes, 200, &(int){4}, elements + 4, 6, type, ALL);
            MPI_Reduce_local(elements, bytes, 20, MPI_UNSIGNED, MPI_SUM);
        }
        CHECK_EQ(ends[0], ends[1]);
        TWINS_FINISH(&data);
        TWINS_FINISH(&packed);
    }
    MPI_Type_free(&type);
}

UNIT(a_struct_at_bottom_packs_from_host_and_device)
{
    NEED_PAIR();
    twins parts[] = {twins_new(GW_MEMORY_HOST, 40, 1), twins_new(usual_memory, 40, 2)};
    const MPI_Aint addresses[] = {(MPI_Aint)parts[0].tested, (MPI_Aint)parts[1].tested};
    char packed[80];
    MPI_Datatype whole;
    MPI_Type_create_hindexed_block(2, 40, addresses, MPI_BYTE, &whole);
    MPI_Type_commit(&whole);
    MPI_Pack(MPI_BOTTOM, 1, whole, packed, 80, &(int){0}, ALL);
    CHECK(memcmp(packed, parts[0].host, 40) == 0 && memcmp(packed + 40, parts[1].host, 40) == 0);
    for (int i = 0; i < 80; i++)
        packed[i] = parts[i / 40].host[i % 40] = (char)i;
    MPI_Unpack(packed, 80, &(int){0}, MPI_BOTTOM, 1, whole, ALL);
    MPI_Type_free(&whole);
    TWINS_FINISH(&parts[0]);
    TWINS_FINISH(&parts[1]);
}

UNIT(the_buffers_of_one_call_may_be_on_two_devices)
{
    NEED_PAIR();
    int32_t devices = 0;
    if (gw_device_count(&devices) != GW_OK || devices < 2)
        SKIP("it needs two devices");
    gw_device_select(1);
    twins from = twins_new(GW_MEMORY_DEVICE, 120, 1 + (uint64_t)world_rank);
    gw_device_select(0);
    twins to = twins_new(GW_MEMORY_DEVICE, 120, 3);
    MPI_Datatype type = every_third_int(5);
    MPI_Sendrecv(from.tested, 1, type, PEER, 0, to.tested, 1, type, PEER, 0, ALL,
                 MPI_STATUS_IGNORE);
    swap_twins(&from, &to, 1, type);
    MPI_Allreduce(from.tested, to.tested + 60, 15, MPI_INT, MPI_BXOR, ALL);
    MPI_Allreduce(from.host, to.host + 60, 15, MPI_INT, MPI_BXOR, ALL);
    MPI_Type_free(&type);
    TWINS_FINISH(&from);
    TWINS_FINISH(&to);
}
