#include "call/items.h"

#include "call/views.h"
#include "mpi/library.h"

#include <stdlib.h>

/*
 * A side is cut twice: once to count its pieces and find their span, and once to make them. Its
 * first operand is that span, of which every plain run is a piece; each other strip has its own.
 */
struct cutting {
    struct call *call;
    struct call_side *own; /* null while counting */
    uintptr_t address;
    bool by_strip; /* each is looked up by itself, since the span is not one allocation */
    bool dense, scattered;
    int64_t pieces, strided, at, low, high;
};

gw_status items_typemap(uint64_t datatype, struct typemap_room *room, const struct typemap **map)
{
    return status_within("datatype", mpi_check(mpi->typemap(datatype, room, map)));
}

/* A view of a strip, which borrows just what it spans. */
static gw_status view_of(const struct strip *strip, int64_t offset, gw_view *view, int64_t *low)
{
    int64_t high = strip->run;
    int64_t below = 0;
    bool overflow = false;
    *view = (gw_view){.axes = strip->axes, .type = GW_OPAQUE(strip->run), .device = GW_DEVICE_AUTO};
    for (int32_t axis = 0; axis < strip->axes; axis++) {
        int64_t reach = 0;
        view->extent[axis] = strip->extent[axis];
        view->stride[axis] = strip->stride[axis];
        overflow |= __builtin_mul_overflow(strip->extent[axis] - 1, strip->stride[axis], &reach);
        int64_t *end = reach < 0 ? &below : &high;
        overflow |= __builtin_add_overflow(*end, reach, end);
    }
    view->offset = -below;
    if (overflow || __builtin_sub_overflow(high, below, &view->bytes) ||
        __builtin_add_overflow(offset, strip->offset + below, low) ||
        __builtin_add_overflow(*low, view->bytes, &high))
        return fail(GW_ERR_BOUNDS, "its strides overflow 64 bits");
    return GW_OK;
}

static gw_status add_operand(struct cutting *cut, gw_view *view, struct layout **layout)
{
    struct operand *operand = &cut->own->operands[cut->own->operand_count];
    *operand = (struct operand){.type = view->type};
    *layout = &operand->layout;
    if (!cut->by_strip) {
        view->memory = cut->own->operands->layout.memory;
        view->device = cut->own->operands->layout.device;
    }
    cut->own->operand_count++;
    return view_lay_out(cut->call, view, operand);
}

static gw_status cut_strip(struct cutting *cut, const struct strip *strip, int64_t offset)
{
    gw_view view;
    int64_t low = 0;
    TRY(view_of(strip, offset, &view, &low));
    if (!cut->own) {
        cut->low = MIN(cut->low, low);
        cut->high = MAX(cut->high, low + view.bytes);
        cut->strided += strip->axes > 0;
        return ++cut->pieces < INT32_MAX / 2
                   ? GW_OK
                   : fail(GW_ERR_UNSUPPORTED, "its datatypes have too many irregular blocks");
    }
    struct layout *layout = &cut->own->operands->layout;
    struct piece piece = {layout, low - cut->low, strip->run, cut->at};
    if (strip->axes > 0 || cut->by_strip) {
        view.base = (void *)(cut->address + (uintptr_t)low);
        TRY(add_operand(cut, &view, &layout));
        piece = (struct piece){layout, 0, layout->bytes, cut->at};
    }
    cut->own->pieces.items[cut->own->pieces.count++] = piece;
    cut->at += piece.bytes;
    return GW_OK;
}

static gw_status cut_items(struct cutting *cut, const gw_items *items, const struct typemap *map)
{
    struct strip only = *map->strips;
    if (map->count == 1 && strip_repeat(&only, items->count, map->extent))
        return cut_strip(cut, &only, items->offset);
    for (int64_t i = 0; i < items->count; i++)
        for (int64_t k = 0; k < map->count; k++)
            TRY(cut_strip(cut, &map->strips[k], items->offset + i * map->extent));
    return GW_OK;
}

static gw_status cut_all(struct cutting *cut, const gw_side *given)
{
    struct typemap_room room;
    const struct typemap *map = NULL;
    uint64_t mapped = 0;
    for (const gw_items *items = given->items; items < given->items + given->item_count; items++) {
        int64_t end = 0;
        TRY(argument_check_length("count", items->count));
        if (items->count == 0)
            continue;
        if (!map || items->datatype != mapped)
            TRY(items_typemap(mapped = items->datatype, &room, &map));
        if (__builtin_mul_overflow(items->count, MAX(map->bytes, llabs(map->extent)), &end) ||
            end > INT64_MAX / 8 - cut->at || llabs(items->offset / 8) > INT64_MAX / 64)
            return fail(GW_ERR_BOUNDS, "its size overflows the address space");
        end = cut->at + items->count * map->bytes;
        cut->dense &= map->is_dense;
        cut->scattered |= map->scattered || llabs(items->offset) >= TYPEMAP_FAR;
        if (!items->idle && map->bytes > 0)
            TRY(cut_items(cut, items, map));
        cut->at = end;
    }
    return GW_OK;
}

static gw_status find_address(const gw_side *given, struct buffer **buffer, uintptr_t *address)
{
    const gw_view *view = given->views;
    if (view->buffer != GW_NULL)
        TRY(handle_acquire(&buffer_table, view->buffer, "buffer", (void **)buffer));
    *address = (uintptr_t)(*buffer ? (*buffer)->region.base : view->base) + (uintptr_t)view->offset;
    return GW_OK;
}

/* The span, as a view within the memory that `given` names. */
static gw_view span_of(const struct cutting *cut, const gw_view *given, bool bounded)
{
    gw_view span = *given;
    span.axes = span.stride[0] = 1;
    span.type = GW_U8;
    span.extent[0] = cut->by_strip ? 0 : cut->high - cut->low;
    span.offset = bounded ? given->offset + cut->low : 0;
    if (!bounded) {
        span.base = (void *)(cut->address + (uintptr_t)cut->low);
        span.bytes = span.extent[0];
    }
    return span;
}

gw_status items_describe(struct call *call, enum side side, const gw_side *given, bool *dense)
{
    struct call_side *own = &call->sides[side];
    struct cutting cut = {call, .dense = true, .low = INT64_MAX, .high = INT64_MIN};
    const gw_view *view = given->views;
    if (!view)
        return fail(GW_ERR_ARGUMENT, "views is null");
    TRY(argument_check_size("view_size", NULL, given->view_size, sizeof *view, sizeof *view));
    TRY(cut_all(&cut, given));
    if (cut.pieces == 0)
        cut.low = cut.high = 0;
    bool bounded = view->buffer != GW_NULL || view->bytes != 0;
    cut.by_strip = cut.scattered && !bounded && view->memory == GW_MEMORY_AUTO;
    TRY(call_array(call, 1 + (cut.by_strip ? cut.pieces : cut.strided), sizeof *own->operands,
                   (void **)&own->operands));
    TRY(call_array(call, cut.pieces + 1, sizeof(struct piece), (void **)&own->pieces.items));
    *own->operands = (struct operand){.type = GW_U8};
    TRY(find_address(given, &own->operands->buffer, &cut.address));
    own->operand_count = 1;
    gw_view span = span_of(&cut, view, bounded);
    TRY(view_lay_out(call, &span, own->operands));
    *dense = cut.dense && !cut.by_strip;
    cut.own = own;
    cut.at = 0;
    TRY(cut_all(&cut, given));
    own->pieces.bytes = cut.at;
    if (cut.by_strip && cut.pieces > 0)
        own->operands->layout.memory = own->operands[1].layout.memory;
    /* A side of one piece is taken to fill its wire. */
    if (cut.pieces == 1 && own->pieces.items->bytes < cut.at)
        own->pieces.items[own->pieces.count++] =
            (struct piece){&own->operands->layout, .at = cut.at};
    return GW_OK;
}

gw_status replica_make(struct call *call, enum side side, const gw_side *given,
                       struct replica *replica)
{
    const struct call_side *own = &call->sides[side];
    const struct buffer *buffer = own->operands->buffer;
    uintptr_t address =
        (uintptr_t)(buffer ? buffer->region.base : given->views->base) + given->views->offset;
    uintptr_t low = UINTPTR_MAX;
    uintptr_t high = 0;
    struct layout *layouts = NULL;
    char *room = NULL;
    if (own->pieces.bytes == 0)
        return GW_OK;
    for (int32_t i = 0; i < own->operand_count; i++)
        if (own->operands[i].layout.bytes > 0) {
            low = MIN(low, (uintptr_t)own->operands[i].layout.low);
            high = MAX(high, (uintptr_t)own->operands[i].layout.high);
        }
    replica->pieces = own->pieces;
    /* An operator may assign whole structs, with the padding after the last one. */
    TRY(call_array(call, (int64_t)(high - low) + 2 * CACHE_LINE, 1, (void **)&room));
    TRY(call_array(call, own->operand_count, sizeof *layouts, (void **)&layouts));
    TRY(call_array(call, own->pieces.count, sizeof(struct piece), (void **)&replica->pieces.items));
    uintptr_t shift = ((uintptr_t)room - low + CACHE_LINE - 1) & -(uintptr_t)CACHE_LINE;
    for (int32_t i = 0; i < own->operand_count; i++) {
        layouts[i] = own->operands[i].layout;
        layouts[i].origin = (char *)((uintptr_t)layouts[i].origin + shift);
        layouts[i].low = (char *)((uintptr_t)layouts[i].low + shift);
        layouts[i].high = (char *)((uintptr_t)layouts[i].high + shift);
        layouts[i].base = room;
        layouts[i].memory = GW_MEMORY_HOST;
    }
    for (int32_t i = 0; i < own->pieces.count; i++) {
        replica->pieces.items[i] = own->pieces.items[i];
        replica->pieces.items[i].layout = &layouts[call_operand_of(own, &own->pieces.items[i])];
    }
    replica->buffer = (char *)(address + shift);
    return GW_OK;
}
