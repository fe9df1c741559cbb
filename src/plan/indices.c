#include "plan/indices.h"

#include "call/views.h"
#include "driver/blocking.h"
#include "layout/list.h"
#include "plan/keep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The indices, on the host and as they were given. */
struct copy {
    char *bytes; /* to be freed */
    gw_type type;
    int64_t count;
};

static const char *suffix(int64_t ordinal)
{
    static const char *const suffixes[] = {"th", "st", "nd", "rd"};
    return suffixes[ordinal % 10 > 3 || ordinal % 100 / 10 == 1 ? 0 : ordinal % 10];
}

const char *indices_name_side(enum side side, int32_t link, char text[INDICES_TEXT])
{
    snprintf(text, INDICES_TEXT, "the %d%s link's %s", link + 1, suffix(link + 1),
             side == SEND ? "send" : "recv");
    return text;
}

/* The list may have any strides and be in any memory, so it takes the pipeline as a put would. */
static gw_status run_copy(struct transfer *transfer, const gw_indices *indices, struct copy *copy)
{
    struct call *call = &transfer->call;
    char text[TYPE_TEXT];
    TRY(view_resolve_one(call, SEND, indices->list, "its list of indices"));
    const struct operand *list = call->sides[SEND].operands;
    int64_t bytes = list->layout.bytes;
    if (!(type_facts(list->type)->class & TYPE_INTEGER) || type_is_wide(list->type))
        return fail(GW_ERR_ARGUMENT,
                    "its indices are of type %s; they must be integers of up to "
                    "64 bits",
                    type_name(list->type, text));
    *copy = (struct copy){calloc((size_t)bytes + 1, 1), list->type, bytes / type_bytes(list->type)};
    if (!copy->bytes)
        return fail(GW_ERR_NO_MEMORY, "no memory for %" PRId64 " indices", copy->count);
    if (bytes == 0)
        return GW_OK;
    gw_view view = {sizeof view,   .base = copy->bytes, .bytes = bytes,    .memory = GW_MEMORY_HOST,
                    .type = GW_U8, .axes = 1,           .extent = {bytes}, .stride = {1}};
    TRY(view_resolve_one(call, RECV, &view, "the copy"));
    for (enum side side = SEND; side < SIDES; side++)
        call_cut_one(&call->sides[side], 0, bytes);
    call->on_gpu = call->device != GW_DEVICE_AUTO;
    return blocking_run(transfer, GW_OK, call->beyond_host ? indices->stream : GW_STREAM_NONE,
                        NULL);
}

static gw_status read_indices(const struct call *plan, const gw_indices *indices, struct copy *copy)
{
    struct transfer transfer;
    int64_t room[ROOM_ON_STACK];
    call_open(&transfer.call, "reading a plan's indices", &operation_copy, room, COUNT_OF(room));
    communicator_retain(transfer.call.comm = plan->comm);
    gw_status status = run_copy(&transfer, indices, copy);
    call_close(&transfer.call);
    return status;
}

/* Wide enough for an unsigned index, and for any index less any origin. */
static __int128_t index_at(const struct copy *copy, int64_t position)
{
#define READ(T, t)                                                                                 \
    case GW_##T:                                                                                   \
        return ((const t_##t *)copy->bytes)[position]
    switch (copy->type) {
        READ(I8, i8);
        READ(I16, i16);
        READ(I32, i32);
        READ(U8, u8);
        READ(U16, u16);
        READ(U32, u32);
        READ(U64, u64);
    default:
        return ((const t_i64 *)copy->bytes)[position];
    }
#undef READ
}

static const char *name_index(const struct selection *selection, const struct copy *copy,
                              int64_t position, char text[INDICES_TEXT])
{
    char side[INDICES_TEXT];
    __int128_t index = index_at(copy, position);
    snprintf(text, INDICES_TEXT, "index %s%" PRIu64 " (the %" PRId64 "%s of %.40s)",
             index < 0 ? "-" : "", (uint64_t)(index < 0 ? -index : index), position + 1,
             suffix(position + 1), indices_name_side(selection->side, selection->link, side));
    return text;
}

/* One past the last axis that the indices count through. */
static int32_t end_axis(const struct selection *selection)
{
    const gw_indices *indices = selection->indices;
    return indices->axes ? indices->first_axis + (int32_t)indices->axes : selection->array->axes;
}

/* The elements that the axes [first, end) have together, or INT64_MAX if that is more. */
static int64_t extent_of(const gw_view *array, int32_t first, int32_t end)
{
    int64_t extent = 1;
    for (int32_t axis = first; axis < end; axis++)
        if (__builtin_mul_overflow(extent, array->extent[axis], &extent))
            extent = INT64_MAX;
    return extent;
}

static gw_status check_form(const struct selection *selection)
{
    const gw_indices *indices = selection->indices;
    const gw_view *array = selection->array;
    TRY(argument_check_size("its gw_indices", indices, indices->size, sizeof *indices,
                            sizeof *indices));
    if (!array)
        return fail(GW_ERR_ARGUMENT, "it has indices, but no array");
    if (indices->first_axis < 0 || indices->first_axis >= MAX(array->axes, 1) ||
        indices->axes < 0 || indices->axes > array->axes - indices->first_axis)
        return fail(GW_ERR_ARGUMENT,
                    "its indices have first_axis %d and axes %" PRId64
                    ", but the array has %d axes",
                    indices->first_axis, indices->axes, array->axes);
    return GW_OK;
}

static gw_status check_bounds(const struct selection *selection, const struct copy *copy)
{
    char text[INDICES_TEXT];
    int64_t origin = selection->indices->origin;
    int64_t extent =
        extent_of(selection->array, selection->indices->first_axis, end_axis(selection));
    for (int64_t i = 0; i < copy->count; i++) {
        __int128_t index = index_at(copy, i) - origin;
        if (index < 0 || index >= extent)
            return fail(GW_ERR_BOUNDS,
                        "%s is outside its array, whose indices are %" PRId64 " to %" PRId64,
                        name_index(selection, copy, i, text), origin,
                        (int64_t)((uint64_t)origin + (uint64_t)extent - 1));
    }
    return GW_OK;
}

/* How far the element that an index names is from the array's first. */
static int64_t place_of(const struct selection *selection, const struct copy *copy,
                        int64_t position)
{
    const gw_view *array = selection->array;
    int64_t index = (int64_t)(index_at(copy, position) - selection->indices->origin);
    int64_t place = 0;
    for (int32_t axis = selection->indices->first_axis; index > 0; axis++) {
        bool is_last = index < array->extent[axis];
        place += (is_last ? index : index % array->extent[axis]) * array->stride[axis];
        index = is_last ? 0 : index / array->extent[axis];
    }
    return place;
}

/* Repeat the `count` places that there are along the axes [first, end). Returns the new count. */
static int64_t repeat(int64_t *places, int64_t count, const gw_view *array, int32_t first,
                      int32_t end)
{
    for (int32_t axis = first; axis < end; count *= array->extent[axis++])
        for (int64_t i = count; i < count * array->extent[axis]; i++)
            places[i] = places[i - count] + array->stride[axis];
    return count;
}

static gw_status make_list(struct call *plan, const struct selection *selection,
                           const struct copy *copy, struct run_list *list)
{
    const gw_view *array = selection->array;
    int32_t first = selection->indices->first_axis;
    int32_t end = end_axis(selection);
    int32_t dense = 0;
    int64_t bytes = 0;
    int64_t parts = view_is_in_parts(array) ? array->extent[PARTS_AXIS] : 1;
    *list = (struct run_list){.run = type_bytes(view_type(array)) / parts};
    if (copy->count == 0 || extent_of(array, 0, array->axes) == 0)
        return GW_OK;
    while (parts == 1 && dense < first &&
           (array->stride[dense] == list->run || array->extent[dense] == 1))
        list->run *= array->extent[dense++];
    int64_t per_index = parts * extent_of(array, dense, first) * extent_of(array, end, array->axes);
    if (__builtin_mul_overflow(per_index, copy->count, &list->count) ||
        __builtin_mul_overflow(list->count, MAX(list->run, 16), &bytes))
        return fail(GW_ERR_BOUNDS, "the size of the plan overflows 64 bits");

    int64_t *places = NULL;
    TRY(call_array(plan, list->count, sizeof *places, (void **)&places));
    for (int64_t part = 0; part < parts; part++)
        places[part] = part > 0 ? part * array->stride[PARTS_AXIS] : 0;
    int64_t inner = repeat(places, parts, array, dense, first);
    for (int64_t position = copy->count - 1; position >= 0; position--) {
        int64_t place = place_of(selection, copy, position);
        for (int64_t i = 0; i < inner; i++)
            places[position * inner + i] = places[i] + place;
    }
    repeat(places, inner * copy->count, array, end, array->axes);
    list->places = places;
    list_measure(list);
    return GW_OK;
}

gw_status indices_forbid_direct(struct call *plan, struct layout *layout)
{
    struct axis *axis = NULL;
    if (layout->axes > 0)
        return GW_OK;
    TRY(call_array(plan, 1, sizeof *axis, (void **)&axis));
    *axis = (struct axis){1, layout->run};
    layout->axis = axis;
    layout->axes = 1;
    return GW_OK;
}

/* A gather-scatter receives where it sent, and then finds the places still in the cache. */
static void share_with_send(const struct call *plan, int32_t link, struct run_list *list)
{
    const struct call_side *send = &plan->sides[SEND];
    const struct run_list *sent =
        link < send->operand_count ? send->operands[link].layout.list : NULL;
    if (sent && sent->count == list->count && list->count > 0 &&
        memcmp(sent->places, list->places, (size_t)list->count * sizeof *list->places) == 0)
        list->places = sent->places;
}

static gw_status attach(struct call *plan, const struct selection *selection,
                        const struct copy *copy, bool combined)
{
    struct layout *layout = &plan->sides[selection->side].operands[selection->link].layout;
    struct run_list *list = NULL;
    TRY(call_array(plan, 1, sizeof *list, (void **)&list));
    TRY(make_list(plan, selection, copy, list));
    if (selection->side == RECV)
        share_with_send(plan, selection->link, list);
    if (list->count > 0 && memory_on_gpu(layout->memory) && !combined)
        TRY(keep_on_device(plan, list->places, list->count, &list->on_device));
    layout->list = list;
    return indices_forbid_direct(plan, layout);
}

gw_status indices_select(struct call *plan, const struct selection *selection, bool combined)
{
    char text[INDICES_TEXT];
    struct copy copy = {0};
    gw_status status = check_form(selection);
    if (status == GW_OK)
        status = read_indices(plan, selection->indices, &copy);
    if (status != GW_OK)
        status_add_context("%s", indices_name_side(selection->side, selection->link, text));
    else if ((status = check_bounds(selection, &copy)) == GW_OK)
        status = attach(plan, selection, &copy, combined);
    free(copy.bytes);
    return status;
}

/* The indices are read again, so that no plan has to keep them for the sake of a message. */
const char *indices_name_byte(const struct call *plan, const struct selection *selection,
                              int64_t byte, char text[INDICES_TEXT])
{
    const gw_view *array = selection->array;
    struct copy copy = {0};
    indices_name_side(selection->side, selection->link, text);
    if (selection->indices && read_indices(plan, selection->indices, &copy) == GW_OK &&
        copy.count > 0) {
        int64_t inner = extent_of(array, 0, selection->indices->first_axis);
        name_index(selection, &copy, byte / type_bytes(view_type(array)) / inner % copy.count,
                   text);
    }
    free(copy.bytes);
    return text;
}
