#include "plan/field.h"

#include <stddef.h>

#define FIELD_SIZE_1_0 offsetof(gw_field, layers)

gw_status fields_check(const struct fields *fields)
{
    return argument_check_grown_array("fields", fields->items, fields->count, fields->size,
                                      FIELD_SIZE_1_0, sizeof(gw_field));
}

gw_status fields_overlap(void)
{
    return fail(GW_ERR_OVERLAP, "a field overlaps itself or another; pass each array once");
}

static gw_status check_mapping(const gw_field *field, int32_t grid_axes)
{
    int32_t axes = field->view->axes;
    if (field->mapped && field->first_axis != 0)
        return fail(GW_ERR_ARGUMENT, "its axes are mapped, so it can't have a first_axis too");
    if (field->first_axis < 0 || field->first_axis > axes)
        return fail(GW_ERR_ARGUMENT, "first_axis is %d, but the view has %d axes",
                    field->first_axis, axes);
    for (int32_t g = 0; field->mapped && g < grid_axes; g++) {
        if (field->axis[g] == GW_UNDEFINED)
            continue;
        if (field->axis[g] < 0 || field->axis[g] >= axes)
            return fail(GW_ERR_ARGUMENT, "axis[%d] is %d, but the view has %d axes", g,
                        field->axis[g], axes);
        for (int32_t h = 0; h < g; h++)
            if (field->axis[h] == field->axis[g])
                return fail(GW_ERR_ARGUMENT, "two axes of the grid are mapped to one of the array");
    }
    return GW_OK;
}

static gw_status check_numbers(const gw_field *field, int32_t g)
{
    const struct {
        const char *name;
        int64_t value;
    } numbers[] = {{"width", field->width[g]},
                   {"layers", field->layers[g]},
                   {"grid_size", field->grid_size[g]}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].value < 0)
            return fail(GW_ERR_ARGUMENT, "%s[%d] is %" PRId64 "; it can't be negative",
                        numbers[i].name, g, numbers[i].value);
    if (field->layers[g] > field->width[g])
        return fail(GW_ERR_ARGUMENT,
                    "layers[%d] is %" PRId64 ", but the halo's width is only %" PRId64, g,
                    field->layers[g], field->width[g]);
    return GW_OK;
}

/* What the field says of an axis, before any check. Its width is 0 if it has no halo there. */
static struct split read_axis(const gw_field *field, int32_t g)
{
    int32_t in_view = field->mapped ? field->axis[g] : field->first_axis + g;
    int64_t width = field->width[g];
    if (width <= 0 || in_view == GW_UNDEFINED || in_view >= field->view->axes)
        return (struct split){0};
    int64_t extent = field->view->extent[in_view];
    int64_t overlap = field->overlap[g] ? field->overlap[g] : 2 * MIN(width, INT64_MAX / 2);
    if (field->grid_size[g] > 0 && overlap / 2 >= width) {
        if (__builtin_add_overflow(overlap, extent - field->grid_size[g], &overlap))
            overlap = INT64_MAX;
        if (overlap / 2 < width)
            return (struct split){0};
    }
    return (struct split){in_view, extent, width, overlap,
                          field->layers[g] ? field->layers[g] : width};
}

static gw_status check_axis(const struct split *axis, int32_t g)
{
    if (axis->width <= axis->extent && axis->overlap / 2 < axis->width)
        return fail(GW_ERR_ARGUMENT,
                    "overlap[%d] is %" PRId64 "; it must be at least twice the width, %" PRId64, g,
                    axis->overlap, axis->width);
    if (axis->width > axis->extent || axis->overlap > axis->extent - axis->layers)
        return fail(GW_ERR_BOUNDS,
                    "the halo is too wide for the array: %s %" PRId64 " and overlap %" PRId64
                    " must add up to no more than the extent along axis %d, which is %" PRId64,
                    axis->layers < axis->width ? "layers" : "width", axis->layers, axis->overlap,
                    axis->in_view, axis->extent);
    return GW_OK;
}

gw_status field_split(const gw_field *field, const struct grid *grid, int32_t flags,
                      struct split axes[GW_HALO_AXES])
{
    bool wants_halo = false;
    bool has_halo = false;
    memset(axes, 0, GW_HALO_AXES * sizeof *axes);
    TRY(check_mapping(field, grid->axes));
    for (int32_t g = 0; g < grid->axes; g++) {
        struct split axis = read_axis(field, g);
        has_halo |= axis.width > 0;
        if (!(flags >> g & 1) || field->width[g] == 0)
            continue;
        wants_halo = true;
        TRY(check_numbers(field, g));
        if (axis.width > 0 && (grid->dims[g] > 1 || grid->periodic[g])) {
            TRY(check_axis(&axis, g));
            axes[g] = axis;
        }
    }
    if (wants_halo && !has_halo)
        return fail(GW_ERR_ARGUMENT,
                    "it has no halo: it lacks the grid's axes, or is smaller along them than "
                    "grid_size allows; leave it out");
    return GW_OK;
}
