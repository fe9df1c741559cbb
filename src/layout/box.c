#include "layout/box.h"

#include <stdlib.h>

/* How far a box can grow within one layout, whose run counts as axis -1. */
struct scope {
    const struct layout *layout;
    int32_t axis;
    int64_t stride, steps;
    bool fills; /* those steps would cover the axis from end to end */
    int64_t index[GW_MAX_AXES];
};

static char *scope_open(struct scope *scope, const struct piece *piece)
{
    const struct layout *layout = piece->layout;
    int64_t run = piece->first ? piece->first / layout->run : 0;
    int64_t into = piece->first - run * layout->run;
    scope->layout = layout;
    scope->axis = -1;
    scope->stride = 1;
    scope->steps = layout->run - into;
    scope->fills = into == 0;
    return layout_seek(layout, run, scope->index) + into;
}

/* What `steps` steps cover becomes one step. */
static void scope_widen(struct scope *scope, int64_t steps)
{
    if (steps < scope->steps) {
        scope->fills &= scope->steps % steps == 0;
        scope->steps /= steps;
        scope->stride *= steps;
    } else if (scope->fills && ++scope->axis < scope->layout->axes) {
        const struct axis *axis = &scope->layout->axis[scope->axis];
        scope->stride = axis->stride;
        scope->steps = axis->extent - scope->index[scope->axis];
        scope->fills = scope->index[scope->axis] == 0;
    } else {
        scope->steps = 1;
        scope->fills = false;
    }
}

bool box_take(struct shortcut *copy, struct box *box)
{
    struct scope to;
    struct scope from;
    int64_t left = copy->to.bytes;
    if (left == 0)
        return false;
    box->to = scope_open(&to, &copy->to);
    box->from = scope_open(&from, &copy->from);
    box->axes = 0;
    int64_t steps = box->run = box->bytes = MIN(MIN(to.steps, from.steps), left);
    while (2 * (uint64_t)box->bytes <= (uint64_t)left) {
        scope_widen(&to, steps);
        scope_widen(&from, steps);
        steps = MIN(to.steps, from.steps);
        if (steps * box->bytes > left)
            steps = left / box->bytes;
        if (steps == 1)
            break;
        box->axis[box->axes++] = (struct box_axis){steps, to.stride, from.stride};
        box->bytes *= steps;
    }
    copy->to.first += box->bytes;
    copy->from.first += box->bytes;
    copy->to.bytes = copy->from.bytes = left - box->bytes;
    return true;
}

int32_t box_densest(const struct box *box, bool at_to)
{
    int32_t densest = -1;
    int64_t least = INT64_MAX;
    for (int32_t axis = 0; axis < box->axes; axis++) {
        int64_t step = llabs(at_to ? box->axis[axis].to : box->axis[axis].from);
        if (step != 0 && step < least) {
            least = step;
            densest = axis;
        }
    }
    return densest;
}

int32_t layout_permuted_axis(const struct layout *layout)
{
    int32_t densest = 0;
    for (int32_t axis = 1; axis < layout->axes && layout->run <= LONGEST_TILED_RUN; axis++)
        if (layout->axis[axis].stride != 0 &&
            llabs(layout->axis[axis].stride) < llabs(layout->axis[densest].stride))
            densest = axis;
    return densest;
}
