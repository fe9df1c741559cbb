/* The checks on a pair of views, and slicing. */
#include "call/views.h"
#include "../properties/verdict.h"
#include "fuzz.h"

/* With no more elements than this, the search for an overlap never gives up. */
enum { FEW_ELEMENTS = 64 };

/* Nothing reads it, so a view may claim more. */
static char memory[FOOTPRINT_BYTES];

static gw_view take_view(input *in)
{
    uint8_t oddities = take_byte(in);
    gw_view view = {.size = oddities == 0xff ? sizeof view - 8 : sizeof view,
                    .base = oddities == 0xfe ? NULL : memory,
                    .memory = GW_MEMORY_HOST};
    view.bytes = oddities & 1 ? take_number(in) : FOOTPRINT_BYTES;
    view.type = oddities & 2 ? take_number(in) : GW_I32;
    view.axes = (int32_t)take_number(in);
    view.offset = take_number(in);
    for (int axis = 0; axis < view.axes && axis < GW_MAX_AXES; axis++) {
        view.extent[axis] = take_number(in);
        view.stride[axis] = take_number(in);
    }
    return view;
}

static bool resolve(const gw_view *view, struct layout *layout, struct axis axes[GW_MAX_AXES])
{
    struct call call;
    call_open(&call, "", &operation_exchange, NULL, 0);
    gw_status status = view_resolve_one(&call, SEND, view, "send");
    REQUIRE(faults_allow(view_faults(view), status));
    if (status == GW_OK) {
        *layout = call.sides[SEND].operands->layout;
        for (int32_t i = 0; i < layout->axes; i++)
            axes[i] = layout->axis[i];
        layout->axis = axes;
    }
    call_close(&call);
    return status == GW_OK;
}

static void check_element(const gw_view *view, const struct layout *layout, uint64_t choice)
{
    int64_t count = view_count(view), index[GW_MAX_AXES];
    REQUIRE(layout->bytes == count * type_bytes(view->type));
    if (count == 0)
        return;
    int64_t element = (int64_t)(choice % (uint64_t)count);
    int64_t byte = element * type_bytes(view->type);
    char *address = layout_seek(layout, byte / layout->run, index) + byte % layout->run;
    REQUIRE(address - memory == view_place(view, element));
    REQUIRE(address >= layout->low && address < layout->high);
}

static void check_overlap(const gw_view views[2], const struct layout layouts[2])
{
    bool repeats = layout_overlaps_itself(&layouts[0]);
    bool meet = layouts_overlap(&layouts[0], &layouts[1]);
    if (views[0].bytes > FOOTPRINT_BYTES || views[1].bytes > FOOTPRINT_BYTES)
        return;
    footprint a = footprint_of(&views[0]), b = footprint_of(&views[1]);
    bool exact = view_count(&views[0]) <= FEW_ELEMENTS && view_count(&views[1]) <= FEW_ELEMENTS;
    REQUIRE(repeats == footprint_repeats(&a) || (!repeats && !exact));
    REQUIRE(meet == footprints_meet(&a, &b) || (!meet && !exact));
}

static void check_slice(const gw_view *whole, input *in)
{
    gw_view part = *whole;
    int32_t axis = (int32_t)take_number(in);
    int64_t first = take_number(in);
    int64_t count = take_number(in);
    int64_t step = take_number(in);
    gw_status status = view_slice(&part, axis, first, count, step);
    if (status != GW_OK)
        REQUIRE(memcmp(&part, whole, sizeof part) == 0);
    if (view_faults(whole) || view_count(whole) == 0)
        return;

    __int128 last = first + ((__int128)count - 1) * step;
    bool valid = axis >= 0 && axis < whole->axes && count >= 0 &&
                 (count == 0 || (MIN(first, last) >= 0 && MAX(first, last) < whole->extent[axis]));
    REQUIRE(valid == (status == GW_OK));
    if (valid && count > 0)
        REQUIRE(part.extent[axis] == count &&
                part.offset == whole->offset + first * whole->stride[axis] &&
                (count == 1 || part.stride[axis] == step * whole->stride[axis]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = {data, size};
    gw_view views[2];
    struct layout layouts[2];
    struct axis axes[2][GW_MAX_AXES];
    int valid = 0;
    for (int i = 0; i < 2; i++) {
        views[i] = take_view(&in);
        if (resolve(&views[i], &layouts[i], axes[i])) {
            check_element(&views[i], &layouts[i], (uint64_t)take_number(&in));
            valid++;
        }
    }
    if (valid == 2)
        check_overlap(views, layouts);
    check_slice(&views[0], &in);
    return 0;
}
