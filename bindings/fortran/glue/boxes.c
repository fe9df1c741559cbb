/* Plans made from boxes, which are values that Fortran keeps until a plan is made. */
#include <inttypes.h>

#include "array.h"

enum { BOX_ABSENT, BOX_MADE, BOX_REFUSED };

/* The module's type(gw_box), which keeps room for what later versions add to the C structs. */
typedef union Box {
    struct {
        int64_t state;
        gw_box box; /* without its `view` */
        gw_view view;
    };
    int64_t words[64];
} Box;
_Static_assert(sizeof(Box) == sizeof((Box *)0)->words, "a box must fit the module's type");

/* The number of values in a scalar or a vector, which are copied. */
static int32_t read_indices(Call *call, const char *name, const Descriptor *list, int64_t *values)
{
    const int64_t length = list && list->base_addr ? descriptor_length(list) : 0;
    if (length > GW_MAX_AXES)
        call_fail(call, GW_ERR_ARGUMENT,
                  "%s holds %" PRId64 " elements, but a box has at most %d dimensions", name,
                  length, GW_MAX_AXES);
    const int64_t *given = length > 0 ? call_integers(call, name, list, length) : NULL;
    if (!given || call->status != GW_OK)
        return 0;
    memcpy(values, given, (size_t)length * sizeof *values);
    return (int32_t)length;
}

Box gwf2_box(const Descriptor *buffer, const Descriptor *first, STAT)
{
    Call call;
    Array array = {0};
    Box made = {.words = {BOX_ABSENT}};
    call_begin(&call, "gw_box", NULL, NULL);
    if (buffer && buffer->base_addr) {
        made.view = *array_shaped(&call, "array", buffer, &array);
        made.box.axes = read_indices(&call, "first", first, made.box.first);
        made.state = call.status == GW_OK ? BOX_MADE : BOX_REFUSED;
    }
    call_end(&call, stat, errmsg);
    return made;
}

/* One box that is absent stands for any number of them. */
static int64_t count_boxes(Call *call, const char *name, const Descriptor *list)
{
    if (list->rank > 1 || descriptor_is_assumed_size(list)) {
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a scalar, or a vector of known length", name);
        return 0;
    }
    return list->rank == 0 ? ((const Box *)list->base_addr)->state != BOX_ABSENT
                           : descriptor_length(list);
}

/* Null if there are none, or after a failure. */
static gw_box *read_boxes(Call *call, const char *name, const Descriptor *list, int64_t count)
{
    gw_box *boxes = count > 0 ? call_scratch(call, (size_t)count * sizeof *boxes) : NULL;
    gw_view *views = call_scratch(call, (size_t)count * sizeof *views);
    for (int64_t i = 0; boxes && views && i < count; i++) {
        const Box *given = (const Box *)descriptor_element(list, i);
        if (given->state != BOX_ABSENT && given->state != BOX_MADE)
            call_fail(call, GW_ERR_ARGUMENT, "%s(%" PRId64 ") comes from a gw_box that failed",
                      name, i + 1);
        boxes[i] = given->box;
        views[i] = given->view;
        boxes[i].view = given->state == BOX_MADE ? call_keep(call, &views[i]) : NULL;
    }
    return boxes;
}

void gwf2_redistribute_init(const Descriptor *have, const Descriptor *want, const Descriptor *tag,
                            const Descriptor *comm, gw_request *plan, STAT,
                            const Descriptor *period, const Descriptor *allow_holes)
{
    Call call;
    int64_t periods[GW_MAX_AXES];
    call_begin(&call, "gw_redistribute_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, plan);
    const int64_t had = count_boxes(&call, "have", have);
    const int64_t wanted = count_boxes(&call, "want", want);
    if (had > 0 && wanted > 0 && had != wanted)
        call_fail(&call, GW_ERR_ARGUMENT, "have holds %" PRId64 " boxes, but want holds %" PRId64,
                  had, wanted);
    const gw_box *from = read_boxes(&call, "have", have, had);
    const gw_box *to = read_boxes(&call, "want", want, wanted);
    const int32_t axes = read_indices(&call, "period", period, periods);
    const int32_t *holes = call_flags(&call, "allow_holes", allow_holes, 1);
    const int32_t flags = holes && *holes ? GW_BOXES_ALLOW_HOLES : 0;
    const int32_t label = call_tag(&call, "tag", tag);
    if (call.status != GW_OK)
        call_refuse(&call, true);
    RUN(&call, gw_redistribute_init(had > 0 ? had : wanted, from, to, sizeof(gw_box), axes, periods,
                                    flags, label, call.comm, plan));
    call_end(&call, stat, errmsg);
}
