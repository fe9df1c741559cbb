#include "layouts.h"

#include <stdlib.h>

/* A section of a parent array. The lists run from the parent's fastest axis to its slowest. */
static const struct section {
    const char *name;
    int axes;
    int axis[GW_MAX_AXES];   /* the axis of the view that runs along this one */
    int step[GW_MAX_AXES];   /* in indices of the parent */
    int margin[GW_MAX_AXES]; /* indices of the parent that are left out */
    int lead_elements;       /* before the first element */
    int lead_bytes;
    int padding; /* bytes after each element */
} sections[SEND_LAYOUTS] = {
    [CONTIGUOUS] = {"contiguous", 1, {0}, .step = {1}},
    [DENSE_3D] = {"dense-3d", 3, {0, 1, 2}, .step = {1, 1, 1}},
    [OFFSET] = {"offset", 1, {0}, {1}, .lead_elements = 5},
    [STEPPED] = {"stepped", 1, {0}, {3}, .lead_elements = 1},
    [REVERSED] = {"reversed", 1, {0}, .step = {-1}},
    [FLIPPED] = {"flipped", 2, {0, 1}, .step = {1, -2}},
    [TRANSPOSED] = {"transposed", 2, {1, 0}, .step = {1, 1}},
    [PERMUTED] = {"permuted", 3, {2, 0, 1}, {1, -1, 1}, .margin = {1}},
    [BLOCK] = {"block", 3, {0, 1, 2}, {1, 1, 1}, {2, 1}, .lead_elements = 3},
    [UNALIGNED] = {"unaligned", 1, {0}, {1}, .lead_bytes = 1},
    [PADDED] = {"padded", 2, {0, 1}, {1, 1}, {1}, .padding = 3},
    [EIGHT_AXES] = {"8-axes", 8, {1, 3, 0, 2, 5, 7, 4, 6}, .step = {1, -1, 1, 2, -1, 1, 1, -1}},
    [REPEATED] = {"repeated", 2, {0, 1}, .step = {1, 0}},
    [CONSTANT] = {"constant", 1, {0}, .step = {0}},
};

const char *layout_name(layout_kind which)
{
    return sections[which].name;
}

int64_t type_size(gw_type type)
{
    static const int sizes[] = {
        [GW_I8] = 1,       [GW_I16] = 2,
        [GW_I32] = 4,      [GW_I64] = 8,
        [GW_U8] = 1,       [GW_U16] = 2,
        [GW_U32] = 4,      [GW_U64] = 8,
        [GW_F32] = 4,      [GW_F64] = 8,
        [GW_C32] = 8,      [GW_C64] = 16,
        [GW_BOOL] = 1,     [GW_F16] = 2,
        [GW_BF16] = 2,     [GW_I32_I32] = 8,
        [GW_I64_I32] = 16, [GW_F32_I32] = 8,
        [GW_F64_I32] = 16, [GW_I32_I64] = 16,
        [GW_I64_I64] = 16, [GW_F32_I64] = 16,
        [GW_F64_I64] = 16, [GW_LONG_DOUBLE] = sizeof(long double),
        [GW_F128] = 16,    [GW_LONG_DOUBLE_COMPLEX] = 2 * sizeof(long double),
        [GW_C128] = 32,    [GW_I128] = 16,
        [GW_U128] = 16,    [GW_F32_F32] = 8,
        [GW_F64_F64] = 16};
    return type < 0 ? -type : sizes[type];
}

/* Deal the prime factors of `count` out to the axes in turn. */
static void choose_extents(gw_view *shape, int64_t count)
{
    for (int axis = 0; axis < shape->axes; axis++)
        shape->extent[axis] = count == 0 ? 2 : 1;
    if (count == 0)
        shape->extent[shape->axes / 2] = 0;
    int next = 0;
    for (int64_t factor = 2; count > 1; factor++)
        for (; count % factor == 0; count /= factor)
            shape->extent[next++ % shape->axes] *= factor;
}

gw_view layout_shape(layout_kind which, gw_type type, int64_t count)
{
    const struct section *section = &sections[which];
    int64_t size = type_size(type);
    gw_view shape = {.size = sizeof shape, .type = type, .device = GW_DEVICE_AUTO};
    shape.axes = which == CONTIGUOUS && count == 1 ? 0 : section->axes;
    choose_extents(&shape, count);

    shape.offset = section->lead_elements * size + section->lead_bytes;
    shape.bytes = shape.offset + (count > 0 ? size : 0);
    int64_t pitch = size + section->padding;
    for (int k = 0; k < shape.axes; k++) {
        int64_t extent = shape.extent[section->axis[k]];
        int64_t stride = pitch * section->step[k];
        int64_t reach = count > 0 ? (extent - 1) * llabs(stride) : 0;
        shape.stride[section->axis[k]] = stride;
        shape.offset += stride < 0 ? reach : 0;
        shape.bytes += reach;
        pitch *= extent * abs(section->step[k]) + section->margin[k];
    }
    return shape;
}

int64_t shape_period(const gw_view *shape)
{
    int64_t period = 1;
    for (int axis = 0; axis < shape->axes && shape->stride[axis] != 0; axis++)
        period *= shape->extent[axis];
    return period;
}
