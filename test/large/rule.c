/*
 * Prints whether the exchange protocol bids for each of many calls, which it is shown as one rank
 * of a job of up to 65,536. Nothing is moved, so the views need no memory of their size. suite.py
 * has the model's say.
 */
#include <stdio.h>
#include <stdlib.h>

#include "device/device.h"
#include "mpi/library.h"
#include "protocol/protocols.h"

#define MOST_RANKS 65536
#define MOVES      (1 << CLASS_P2P | 1 << CLASS_MOVE)
#define REDUCES    (MOVES | 1 << CLASS_REDUCE | 1 << CLASS_REDUCE_SCATTER)

static const struct place {
    const char *name;
    int64_t aware, route;
    gw_memory memory;
    enum implementation implementation;
} places[] = {
    {"host", 0, ROUTE_AUTO, GW_MEMORY_HOST, MPICH_OR_KIN},
    {"unaware", 0, ROUTE_AUTO, GW_MEMORY_DEVICE, MPICH_OR_KIN},
    {"told-to-stage", REDUCES, GW_ROUTE_STAGED, GW_MEMORY_MANAGED, CRAY_MPICH},
    {"moves", MOVES, ROUTE_AUTO, GW_MEMORY_POOL, MPICH_OR_KIN},
    {"reduces-on-host", REDUCES, ROUTE_AUTO, GW_MEMORY_DEVICE, MPICH_OR_KIN},
    {"reduces-on-gpu", REDUCES, ROUTE_AUTO, GW_MEMORY_DEVICE, CRAY_MPICH},
};

static const struct {
    const char *name;
    const struct operation *operation;
} kinds[] = {{"allreduce", &operation_allreduce},
             {"reduce", &operation_reduce},
             {"reduce_scatter_block", &operation_reduce_scatter_block},
             {"reduce_scatter", &operation_reduce_scatter},
             {"scan", &operation_scan}};

static char *somewhere; /* on the device, since a route may ask the runtime about it */
static struct piece pieces[SIDES][MOST_RANKS];

static void ask(const struct place *place, size_t kind, int32_t ranks, int64_t bytes, gw_type type,
                bool strided)
{
    struct communicator comm = {.size = ranks, .chunk = settings.chunk};
    struct operand operands[SIDES];
    struct axis axis = {2, 2 * bytes};
    struct call call;
    call_open(&call, "", kinds[kind].operation, NULL, 0);
    int64_t element = type_bytes(type);
    int32_t blocks = call.operation->class == CLASS_REDUCE_SCATTER ? ranks : 1;
    call.comm = &comm;
    call.type = type;
    call.op = OP_SUM;
    call.block = MAX(bytes / blocks / element, 1) * element;
    call.device = place->memory == GW_MEMORY_HOST ? GW_DEVICE_AUTO : 0;
    for (enum side side = SEND; side < SIDES; side++) {
        int64_t held = call.block * (side == SEND ? blocks : 1);
        struct region region = {somewhere, 0, place->memory, call.device};
        struct layout *layout = &operands[side].layout;
        operands[side] = (struct operand){layout_of_run(&region, 0, 0), type, NULL};
        layout->bytes = held;
        layout->axis = &axis;
        layout->axes = strided;
        int32_t count = call.operation->sides[side].shape == SHAPE_VARIED ? blocks : 1;
        for (int64_t i = 0, each = held / count; i < count; i++)
            pieces[side][i] = (struct piece){layout, i * each, each, i * each};
        call.sides[side] = (struct call_side){&operands[side], .operand_count = 1,
                                              .pieces = {pieces[side], count, held}};
    }
    struct bid bid = {0};
    if (protocol_exchange.bid(&call, &bid) != GW_OK)
        exit(1);
    printf("%s %d %s %d %" PRId64 " %" PRId64 " %d\n", place->name, strided, kinds[kind].name,
           ranks, call.block, element, (int)bid.vote);
}

static void ask_about_job(int32_t ranks, uint64_t *chance)
{
    for (const struct place *place = places; place < places + COUNT_OF(places); place++) {
        settings.aware = place->aware;
        settings.route = place->route;
        mpi_library.implementation = place->implementation;
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            for (int variant = 0; variant < 4; variant++)
                for (int64_t least = 256 << 10; least < INT64_C(1) << 31; least *= 8) {
                    *chance = *chance * UINT64_C(6364136223846793005) + 1;
                    int64_t power = least << (*chance >> 62) % 3;
                    int64_t extra = *chance >> 61 & 1 ? (int64_t)(*chance >> 20) % power : 0;
                    ask(place, kind, ranks, MIN(power + extra, INT32_MAX),
                        variant & 1 ? GW_F16 : GW_F64, variant & 2);
                }
    }
}

int main(void)
{
    uint64_t chance = 1;
    if (device_require() != GW_OK ||
        device_allocate(GW_MEMORY_DEVICE, 64, (void **)&somewhere) != GW_OK)
        return 1;
    for (int32_t ranks = 2; ranks < 16; ranks++)
        ask_about_job(ranks, &chance);
    for (int32_t power = 16; power <= MOST_RANKS; power *= 2) {
        ask_about_job(power, &chance);
        if (power < MOST_RANKS) {
            ask_about_job(power + 1, &chance);
            ask_about_job(power * 3 / 2 + 1, &chance);
        }
    }
    return 0;
}
