/* Checking, merging and comparing views, against a list of every byte that they name. */
#include "check.h"
#include "sample.h"

enum { CASES = 10000 };

static char buffer[SAMPLE_ROOM];

struct footprint {
    bool named[SAMPLE_ROOM];
    bool repeats;
    int64_t low, high;
};

static void trace(const struct sample *sample, struct footprint *footprint)
{
    *footprint = (struct footprint){.low = SAMPLE_ROOM};
    for (int64_t position = sample_bytes(sample); position-- > 0;) {
        int64_t offset = sample_offset(sample, position);
        footprint->repeats |= footprint->named[offset];
        footprint->named[offset] = true;
        footprint->low = MIN(footprint->low, offset);
        footprint->high = MAX(footprint->high, offset + 1);
    }
}

static struct layout layout_of(const struct sample *sample)
{
    return sample_layout(sample, buffer, GW_MEMORY_HOST);
}

static gw_status make_within(const struct sample *sample, int64_t bytes)
{
    struct layout layout;
    struct axis axes[GW_MAX_AXES];
    struct region region = {buffer, bytes, GW_MEMORY_HOST, 0};
    return layout_make(&sample->view, sample->element, &region, axes, &layout);
}

static void layouts_name_the_views_bytes_in_order(void)
{
    for (int seed = 0; random_case(seed, CASES); seed++) {
        struct sample sample = sample_any();
        struct layout layout = layout_of(&sample);
        bool same = CHECK_EQ(layout.bytes, sample_bytes(&sample));
        for (int64_t position = 0; same && position < layout.bytes; position++) {
            int64_t index[GW_MAX_AXES];
            char *run = layout_seek(&layout, position / layout.run, index);
            same = CHECK_EQ(run + position % layout.run - buffer, sample_offset(&sample, position));
        }
    }
}

static void no_axis_is_left_that_could_be_merged(void)
{
    for (int seed = 0; random_case(seed, CASES); seed++) {
        struct sample sample = sample_any();
        struct layout layout = layout_of(&sample);
        int64_t continuing = layout.run;
        for (const struct axis *axis = layout.axis; axis < layout.axis + layout.axes; axis++) {
            CHECK(axis->extent > 1 && axis->stride != continuing);
            continuing = axis->stride * axis->extent;
        }
    }
}

static void bounds_are_exact_to_the_byte(void)
{
    for (int seed = 0; random_case(seed, CASES); seed++) {
        struct sample sample = sample_any();
        if (sample_bytes(&sample) == 0) {
            CHECK_EQ(make_within(&sample, 0), GW_OK);
            continue;
        }
        struct footprint footprint;
        trace(&sample, &footprint);
        struct layout layout = layout_of(&sample);
        CHECK_EQ(layout.low - buffer, footprint.low);
        CHECK_EQ(layout.high - buffer, footprint.high);

        int64_t span = footprint.high - footprint.low;
        sample.view.offset -= footprint.low;
        CHECK_EQ(make_within(&sample, span), GW_OK);
        CHECK_EQ(make_within(&sample, span - 1), GW_ERR_BOUNDS);
        sample.view.offset--;
        CHECK_EQ(make_within(&sample, span), GW_ERR_BOUNDS);
    }
}

static void arithmetic_that_wraps_is_out_of_bounds(void)
{
    const int64_t quarter = INT64_C(1) << 62;
    const gw_view views[] = {
        {.axes = 1, .extent = {5}, .stride = {quarter}},
        {.axes = 1, .extent = {3}, .stride = {INT64_MIN}},
        {.axes = 2, .extent = {2, 2}, .stride = {INT64_MAX, INT64_MAX}},
        {.axes = 2, .extent = {2, 2}, .stride = {INT64_MIN, INT64_MIN}},
        {.axes = 2, .extent = {quarter, 4}, .stride = {0, 0}},
        {.offset = INT64_MAX},
    };
    for (int i = 0; i < LENGTH(views); i++) {
        check_step("view %d", i);
        CHECK_EQ(make_within(&(struct sample){views[i], 8}, SAMPLE_ROOM), GW_ERR_BOUNDS);
    }
}

static void self_overlap_is_found_exactly(void)
{
    int searched[2] = {0};
    for (int seed = 0; random_case(seed, CASES); seed++) {
        struct sample sample = sample_any();
        struct footprint footprint;
        trace(&sample, &footprint);
        struct layout layout = layout_of(&sample);
        CHECK_EQ(layout_overlaps_itself(&layout), footprint.repeats);
        searched[footprint.repeats] += layout.axes > 1 && layout.bytes < layout.high - layout.low;
    }
    CHECKF(MIN(searched[0], searched[1]) > CASES / 50, "too few cases were hard");
}

static void overlap_of_two_views_is_found_exactly(void)
{
    int interleaved[2] = {0};
    for (int seed = 0; random_case(seed, CASES); seed++) {
        struct sample array = sample_array();
        struct sample samples[2];
        struct footprint footprints[2];
        for (int i = 0; i < 2; i++) {
            samples[i] = seed % 2 ? sample_any() : sample_slice(array);
            trace(&samples[i], &footprints[i]);
        }
        int64_t low = MAX(footprints[0].low, footprints[1].low);
        int64_t high = MIN(footprints[0].high, footprints[1].high);
        bool shared = false;
        for (int64_t offset = low; offset < high; offset++)
            shared |= footprints[0].named[offset] && footprints[1].named[offset];

        struct layout a = layout_of(&samples[0]);
        struct layout b = layout_of(&samples[1]);
        CHECK_EQ(layouts_overlap(&a, &b), shared);
        CHECK_EQ(layouts_overlap(&b, &a), shared);
        interleaved[shared] += low < high;
    }
    CHECKF(MIN(interleaved[0], interleaved[1]) > CASES / 50, "too few cases were hard");
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(layouts_name_the_views_bytes_in_order), TEST(no_axis_is_left_that_could_be_merged),
        TEST(bounds_are_exact_to_the_byte),          TEST(arithmetic_that_wraps_is_out_of_bounds),
        TEST(self_overlap_is_found_exactly),         TEST(overlap_of_two_views_is_found_exactly),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
