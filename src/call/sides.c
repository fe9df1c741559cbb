#include "call/sides.h"

#include "call/items.h"
#include "call/views.h"

static gw_status check_count(const char *field, int64_t count)
{
    if (count < 0 || count > INT32_MAX)
        return fail(GW_ERR_ARGUMENT, "%s is %" PRId64 "; it must be from 0 to %d", field, count,
                    INT32_MAX);
    return GW_OK;
}

static gw_status cut_block(const struct call_side *own, const gw_block *block, int32_t index,
                           struct piece *piece)
{
    if (block->view == -1) {
        if (own->operand_count == 0)
            return fail(GW_ERR_ARGUMENT, "it has blocks, but no views");
        *piece = (struct piece){&own->operands->layout, 0, 0, own->pieces.bytes};
        return argument_check_length("a block's bytes", block->bytes);
    }
    if (block->view < 0 || block->view >= own->operand_count)
        return fail(GW_ERR_ARGUMENT, "blocks[%d] is of view %" PRId64 ", but there are %d views",
                    index, block->view, own->operand_count);
    const struct layout *layout = &own->operands[block->view].layout;
    if (block->bytes < 0 ||
        (block->bytes > 0 && (block->first < 0 || block->first > layout->bytes - block->bytes)))
        return fail(GW_ERR_BOUNDS,
                    "blocks[%d], %" PRId64 " bytes from %" PRId64
                    ", is outside its view, which holds %" PRId64,
                    index, block->bytes, block->first, layout->bytes);
    *piece = (struct piece){layout, block->bytes > 0 ? block->first : 0, block->bytes,
                            own->pieces.bytes};
    return GW_OK;
}

static gw_status describe(struct call *call, enum side side, const gw_side *given, bool *displaced)
{
    struct call_side *own = &call->sides[side];
    TRY(argument_check_size("it", given, given->size, sizeof *given, sizeof *given));
    TRY(check_count("view_count", given->view_count));
    TRY(check_count("block_count", given->block_count));
    if (!given->blocks && given->block_count > 0)
        return fail(GW_ERR_ARGUMENT, "blocks is null");
    TRY(check_count("item_count", given->item_count));
    if (!given->items && given->item_count > 0)
        return fail(GW_ERR_ARGUMENT, "items is null");
    if ((given->displaced || given->items) && given->view_count != 1)
        return fail(GW_ERR_ARGUMENT, "it has %" PRId64 " views, but a side %s has one",
                    given->view_count, given->items ? "with items" : "that is displaced");
    if (given->items)
        return items_describe(call, side, given, displaced);
    *displaced = given->displaced;
    if (given->view_count > 0)
        TRY(view_resolve_list(call, side, given->views, (int32_t)given->view_count,
                              given->view_size, "views"));
    int64_t count = given->blocks ? given->block_count : given->view_count;
    TRY(call_array(call, count, sizeof(struct piece), (void **)&own->pieces.items));
    for (int32_t i = 0; i < count; i++) {
        gw_block block =
            given->blocks ? given->blocks[i] : (gw_block){i, 0, own->operands[i].layout.bytes};
        TRY(cut_block(own, &block, i, &own->pieces.items[i]));
        own->pieces.count++;
        if (__builtin_add_overflow(own->pieces.bytes, block.bytes, &own->pieces.bytes) ||
            own->pieces.bytes > INT64_MAX / 8)
            return fail(GW_ERR_BOUNDS, "its size overflows the address space");
    }
    return GW_OK;
}

static int64_t bytes_moved(const struct pieces *pieces)
{
    int64_t bytes = 0;
    for (int32_t i = 0; i < pieces->count; i++)
        bytes += pieces->items[i].bytes;
    return bytes;
}

gw_status side_describe(struct call *call, enum side side, const gw_side *given,
                        const char *argument, bool *displaced)
{
    struct pieces *pieces = &call->sides[side].pieces;
    *displaced = false;
    if (given)
        TRY(status_within(argument, describe(call, side, given, displaced)));
    if (pieces->bytes > 0 && bytes_moved(pieces) == 0)
        pieces->bytes = 0;
    return GW_OK;
}

gw_status side_describe_copy(struct call *call, enum side side, const gw_side *given,
                             const gw_view *packed)
{
    const struct call_side *own = &call->sides[side];
    enum side other = side == SEND ? RECV : SEND;
    if (!given)
        return fail(GW_ERR_ARGUMENT, "side is null");
    TRY(side_describe(call, side, given, "side", &(bool){false}));
    TRY(view_resolve_one(call, other, packed, "packed"));
    if (bytes_moved(&own->pieces) < own->pieces.bytes)
        return fail(GW_ERR_ARGUMENT, "side has idle room, which only a call of MPI can have");
    const struct layout *room = &call->sides[other].operands->layout;
    if (room->bytes < own->pieces.bytes)
        return fail(GW_ERR_BOUNDS, "packed holds %" PRId64 " bytes, but the side has %" PRId64,
                    room->bytes, own->pieces.bytes);
    call_cut_one(&call->sides[other], 0, own->pieces.bytes);
    for (int32_t i = 1; i < own->operand_count; i++)
        if (memory_on_gpu(own->operands[i].layout.memory) !=
            memory_on_gpu(own->operands->layout.memory))
            return fail(GW_ERR_UNSUPPORTED,
                        "only some of side is on a GPU; copy each kind by itself");
    return GW_OK;
}
