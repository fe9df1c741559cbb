#include "sample.h"

#include "check.h"

static uint64_t state;

bool random_case(int seed, int count)
{
    state = (uint64_t)seed;
    check_step("seed %d", seed);
    return seed < count && check_state.failed_checks == 0;
}

/* SplitMix64, whose streams from neighbouring seeds are unrelated. */
int64_t random_in(int64_t least, int64_t most)
{
    uint64_t bits = state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return least + (int64_t)((bits ^ bits >> 31) % (uint64_t)(most - least + 1));
}

/* Mostly few axes, so that they can be long. */
static struct sample random_shape(void)
{
    static const int64_t sizes[] = {1, 1, 2, 3, 4, 4, 8, 8, 12, 16, 24, 32};
    struct sample sample = {.element = sizes[random_in(0, LENGTH(sizes) - 1)]};
    sample.view.axes = (int32_t)random_in(0, random_in(0, 3) ? 3 : GW_MAX_AXES);
    for (int32_t axis = 0; axis < sample.view.axes; axis++)
        sample.view.extent[axis] = random_in(1, sample.view.axes > 4 ? 3 : 9);
    return sample;
}

static void place(struct sample *sample, int64_t below, int64_t above)
{
    int64_t alignment = INT64_C(1) << random_in(0, 6);
    int64_t spare = MIN(SAMPLE_ROOM - below - above, 128);
    sample->view.offset = below + random_in(0, spare) / alignment * alignment;
}

struct sample sample_wild(void)
{
    for (;;) {
        struct sample sample = random_shape();
        gw_view *view = &sample.view;
        int64_t unit = random_in(0, 1) ? sample.element : 1;
        int64_t longest = INT64_C(4) << random_in(0, 5);
        int64_t below = 0;
        int64_t above = sample.element;
        int64_t continuing = sample.element;
        for (int32_t axis = 0; axis < view->axes; axis++) {
            view->stride[axis] = random_in(0, 4) ? unit * random_in(-longest, longest) : continuing;
            continuing = view->stride[axis] * view->extent[axis];
            int64_t reach = continuing - view->stride[axis];
            below += MAX(-reach, 0);
            above += MAX(reach, 0);
        }
        if (below + above > SAMPLE_ROOM || sample_bytes(&sample) > SAMPLE_ROOM)
            continue;
        if (view->axes > 0 && random_in(0, 40) == 0)
            view->extent[random_in(0, view->axes - 1)] = 0;
        place(&sample, below, above);
        return sample;
    }
}

struct sample sample_array(void)
{
    struct sample array = random_shape();
    while (sample_bytes(&array) > SAMPLE_ROOM)
        array = random_shape();
    int64_t bytes = array.element;
    for (int32_t axis = 0; axis < array.view.axes; axis++) {
        array.view.stride[axis] = bytes;
        bytes *= array.view.extent[axis];
    }
    place(&array, 0, bytes);
    return array;
}

static void swap(int64_t *values, int64_t i, int64_t j)
{
    int64_t kept = values[i];
    values[i] = values[j];
    values[j] = kept;
}

struct sample sample_slice(struct sample array)
{
    gw_view *view = &array.view;
    for (int32_t axis = 0; axis < view->axes; axis++) {
        if (random_in(0, 2) == 0)
            continue;
        int64_t step = random_in(1, 3);
        int64_t count = random_in(1, (view->extent[axis] + step - 1) / step);
        int64_t first = random_in(0, view->extent[axis] - 1 - (count - 1) * step);
        if (random_in(0, 2) == 0) {
            first += (count - 1) * step;
            step = -step;
        }
        view->offset += first * view->stride[axis];
        view->extent[axis] = count;
        view->stride[axis] *= step;
    }
    for (int32_t axis = 1; axis < view->axes; axis++) {
        int64_t other = random_in(0, 1) ? axis : random_in(0, axis);
        swap(view->extent, axis, other);
        swap(view->stride, axis, other);
    }
    return array;
}

struct sample sample_any(void)
{
    return random_in(0, 1) ? sample_wild() : sample_slice(sample_array());
}

int64_t sample_bytes(const struct sample *sample)
{
    int64_t bytes = sample->element;
    for (int32_t axis = 0; axis < sample->view.axes; axis++)
        bytes *= sample->view.extent[axis];
    return bytes;
}

int64_t sample_offset(const struct sample *sample, int64_t position)
{
    int64_t offset = sample->view.offset + position % sample->element;
    position /= sample->element;
    for (int32_t axis = 0; axis < sample->view.axes; axis++) {
        offset += position % sample->view.extent[axis] * sample->view.stride[axis];
        position /= sample->view.extent[axis];
    }
    return offset;
}

struct layout sample_layout(const struct sample *sample, char *base, gw_memory memory)
{
    struct region region = {base, SAMPLE_ROOM, memory, 0};
    struct layout layout = {0};
    static struct axis axes[SAMPLE_LAYOUTS][GW_MAX_AXES];
    static size_t made;
    gw_status status = layout_make(&sample->view, sample->element, &region,
                                   axes[made++ % SAMPLE_LAYOUTS], &layout);
    CHECKF(status == GW_OK, "%s", status_message());
    return layout;
}
