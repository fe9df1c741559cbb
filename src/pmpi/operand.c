#include "pmpi/operand.h"

#include "pmpi/topology.h"

#include <limits.h>
#include <stdlib.h>

/* A displacement this large is an address, or the distance from one allocation to another. */
#define FAR (INT64_C(1) << 32)

#define TYPE_OF(items) ((MPI_Datatype)(items)->datatype)

void *call_array(struct call *call, int count, size_t size, int *code)
{
    void *array = arena_take(&call->pending.arena, (size_t)count, size);
    if (!array)
        *code = layer_error(MPI_ERR_NO_MEM, "%s: out of memory", call->name);
    return array;
}

int place_find(const struct call *call, struct place *place)
{
    int inter = 0;
    TRY(NATIVE(Comm_test_inter)(call->comm, &inter));
    TRY(NATIVE(Comm_rank)(call->comm, &place->rank));
    TRY(NATIVE(Comm_size)(call->comm, &place->size));
    place->inter = inter;
    place->peers = place->size;
    return inter ? NATIVE(Comm_remote_size)(call->comm, &place->peers) : MPI_SUCCESS;
}

static bool is_type(MPI_Datatype type)
{
    return type && type != MPI_DATATYPE_NULL;
}

gw_status buffer_locate(const void *address, MPI_Datatype type, bool may_scatter, gw_view *view)
{
    MPI_Count low = 0;
    MPI_Count span = 1;
    if (is_type(type))
        NATIVE(Type_get_true_extent_x)(type, &low, &span);
    view->device = GW_DEVICE_AUTO;
    view->memory = GW_MEMORY_AUTO;
    if (may_scatter && (llabs(low) >= FAR || span >= FAR))
        return GW_OK;
    uintptr_t first = (uintptr_t)address + (uintptr_t)low;
    return gw_memory_query(span > 0 ? (const void *)first : NULL, &view->memory, &view->device);
}

static int64_t count_at(const struct call *call, const struct buffer *buffer, int i)
{
    if (!buffer->counts)
        return buffer->count;
    return call->large ? ((const MPI_Count *)buffer->counts)[i] : ((const int *)buffer->counts)[i];
}

static bool has_wide_starts(const struct call *call)
{
    return call->large || call->wide_starts;
}

static int64_t start_at(const struct call *call, const struct buffer *buffer, int i)
{
    if (!buffer->starts)
        return i * buffer->count;
    return has_wide_starts(call) ? ((const MPI_Aint *)buffer->starts)[i]
                                 : ((const int *)buffer->starts)[i];
}

/* One item for each peer. A block is idle if it is the root's own in place, or is nobody's. */
static int list_blocks(struct call *call, struct operand *operand, const int *peers, int idle_rank)
{
    const struct buffer *buffer = operand->buffer;
    MPI_Count low = 0;
    MPI_Count unit = 1;
    int code = MPI_SUCCESS;
    if (!buffer->types && is_type(buffer->type))
        TRY(NATIVE(Type_get_extent_x)(buffer->type, &low, &unit));
    if (!(operand->items = call_array(call, operand->count, sizeof *operand->items, &code)))
        return code;
    for (int i = 0; i < operand->count; i++)
        operand->items[i] = (gw_items){start_at(call, buffer, i) * unit, count_at(call, buffer, i),
                                       (uintptr_t)(buffer->types ? buffer->types[i] : buffer->type),
                                       peers ? peers[i] == MPI_PROC_NULL : i == idle_rank};
    return MPI_SUCCESS;
}

static int list_items(struct call *call, const struct place *place, enum side side,
                      struct operand *operand)
{
    const struct buffer *buffer = operand->buffer;
    enum blocks blocks = call->rule->sides[side].blocks;
    bool in_place = call->sides[SEND].address == MPI_IN_PLACE;
    bool keeps_own = in_place && call->rule->sides[side].who == ROOT && blocks == PER_RANK;
    int *neighbours = NULL;
    operand->only = (gw_items){0, buffer->count, (uintptr_t)buffer->type, 0};
    operand->items = &operand->only;
    operand->count = 1;
    if (blocks == PER_NEIGHBOUR) {
        TRY(topology_neighbours(call, side, &operand->count, &neighbours));
        return list_blocks(call, operand, side == RECV ? neighbours : NULL, -1);
    }
    if (blocks == PER_RANK && (buffer->counts || keeps_own)) {
        operand->count = place->peers;
        return list_blocks(call, operand, NULL, keeps_own ? place->rank : -1);
    }
    if (blocks == PER_RANK)
        operand->only.count *= place->peers;
    if (blocks == OWN_SHARE || blocks == ALL_SHARES)
        operand->only.count = count_at(call, buffer, place->rank);
    for (int i = 0; (blocks == ALL_SHARES || (blocks == OWN_SHARE && in_place)) && i < place->size;
         i++)
        operand->only.count += i == place->rank ? 0 : count_at(call, buffer, i);
    return MPI_SUCCESS;
}

int operand_describe(struct call *call, const struct place *place, enum side side,
                     struct buffer *buffer, struct operand *operand)
{
    const gw_items *first = NULL;
    bool valid = true;
    operand->buffer = buffer;
    TRY(list_items(call, place, side, operand));
    for (const gw_items *items = operand->items + operand->count; items-- > operand->items;) {
        valid &= items->count == 0 || (items->count > 0 && is_type(TYPE_OF(items)));
        first = items->count > 0 && !items->idle ? items : first;
    }
    if (!valid || !first) {
        operand->buffer = NULL;
        return MPI_SUCCESS;
    }
    gw_view *view = &operand->view;
    *view = (gw_view){sizeof *view, .base = (void *)buffer->address, .device = GW_DEVICE_AUTO};
    operand->side = (gw_side){sizeof(gw_side), 0, view, 1, sizeof *view, .items = operand->items,
                              operand->count};
    if (buffer->types && buffer->address == MPI_BOTTOM)
        return MPI_SUCCESS;
    uintptr_t start = (uintptr_t)buffer->address + (uintptr_t)first->offset;
    return layer_check(call->name,
                       buffer_locate((const void *)start, TYPE_OF(first), !call->has_op, view));
}

int64_t operand_bytes(const struct operand *operand)
{
    int64_t bytes = 0;
    for (const gw_items *items = operand->items; items < operand->items + operand->count; items++) {
        MPI_Count size = 0;
        if (items->count > 0 && !items->idle)
            NATIVE(Type_size_x)(TYPE_OF(items), &size);
        bytes += items->count * size;
    }
    return bytes;
}

static int make_dense(const struct call *call, MPI_Datatype *type, int64_t *bytes)
{
    uint64_t dense = 0;
    TRY(layer_check(call->name, gw_wire_datatype((uintptr_t)*type, &dense, bytes)));
    *type = (MPI_Datatype)dense;
    return MPI_SUCCESS;
}

int operand_move(struct call *call, const struct operand *operand, void *wire)
{
    struct buffer *buffer = operand->buffer;
    int64_t unit = 1;
    int code = MPI_SUCCESS;
    buffer->address = wire;
    if (call->has_op)
        return MPI_SUCCESS;
    if (!buffer->types)
        TRY(make_dense(call, &buffer->type, &(int64_t){0}));
    if (!buffer->starts)
        return MPI_SUCCESS;
    void *starts = call_array(call, operand->count, sizeof(MPI_Aint), &code);
    MPI_Datatype *types =
        buffer->types ? call_array(call, operand->count, sizeof(MPI_Datatype), &code) : NULL;
    int64_t at = 0;
    for (int i = 0; code == MPI_SUCCESS && i < operand->count; i++) {
        int64_t count = operand->items[i].count;
        if (has_wide_starts(call))
            ((MPI_Aint *)starts)[i] = at;
        else if (at <= INT_MAX || count == 0)
            ((int *)starts)[i] = count == 0 ? 0 : (int)at;
        else
            return layer_error(MPI_ERR_COUNT,
                               "%s: once its blocks are packed, their displacements overflow an "
                               "int; split the call, or use its large-count form",
                               call->name);
        if (types && (types[i] = buffer->types[i], count > 0))
            code = make_dense(call, &types[i], &unit);
        at += count * unit;
    }
    buffer->starts = starts;
    buffer->types = types;
    return code;
}
