#include "shapes.h"

#include "layouts.h"

static void deal_extents(chance *c, gw_view *shape, int64_t count)
{
    shape->axes = count == 1 ? below(c, GW_MAX_AXES + 1) : 1 + below(c, GW_MAX_AXES);
    for (int axis = 0; axis < shape->axes; axis++)
        shape->extent[axis] = count == 0 ? below(c, 3) : 1;
    if (count == 0)
        shape->extent[below(c, shape->axes)] = 0;
    for (int64_t factor = 2; count > 1; factor++)
        for (; count % factor == 0; count /= factor)
            shape->extent[below(c, shape->axes)] *= factor;
}

gw_view random_shape(chance *c, gw_type type, int64_t count)
{
    int64_t size = type_size(type);
    gw_view shape = {.size = sizeof shape, .type = type, .device = GW_DEVICE_AUTO};
    deal_extents(c, &shape, count);

    bool dense = one_in(c, 3);
    int64_t grain = one_in(c, 4) ? 1 : size; /* of the gaps */
    int order[GW_MAX_AXES] = {0};
    for (int k = 0; k < shape.axes; k++) {
        int other = dense ? k : below(c, k + 1);
        order[k] = order[other];
        order[other] = k;
    }

    shape.offset = grain * below(c, 4);
    shape.bytes = shape.offset + (count > 0 ? size : 0);
    int64_t pitch = size;
    for (int k = 0; k < shape.axes; k++) {
        int64_t extent = shape.extent[order[k]];
        pitch += !dense && one_in(c, 3) ? grain * (1 + below(c, 3)) : 0;
        bool reversed = !dense && one_in(c, 3);
        int64_t reach = count > 0 ? (extent - 1) * pitch : 0;
        shape.stride[order[k]] = reversed ? -pitch : pitch;
        shape.offset += reversed ? reach : 0;
        shape.bytes += reach;
        pitch *= extent;
    }
    return shape;
}
