/* What is refused, on all ranks alike. */
#include <stdlib.h>

#include "scene.h"

enum { OWN = 4, ROWS = 3 };

#define IS_LAST (world_rank == world_size - 1)
#define NEED_PEERS()                                                                               \
    if (world_size == 1)                                                                           \
    SKIP("needs two ranks")

/* Each rank has ROWS x OWN elements, and wants one more column on each side. */
typedef struct strip {
    array whole;
    gw_view inner;
    gw_box have[2], want[2];
    int64_t count, period[GW_MAX_AXES];
    int32_t period_axes, flags, tag;
} strip;

static void open_strip(strip *s)
{
    gw_view shape = {
        .type = GW_I32, .axes = 2, .extent = {ROWS, OWN + 2}, .stride = {4, 4L * ROWS}};
    shape.bytes = 4L * ROWS * (OWN + 2);
    *s = (strip){array_new(usual_memory, shape), .count = 1, .period_axes = 2};
    array_wrap(&s->whole);
    s->inner = s->whole.view;
    MUST(gw_view_slice(&s->inner, 1, 1, OWN, 1));
    s->have[0] = (gw_box){sizeof(gw_box), 2, &s->inner, {1, 1 + (int64_t)OWN * world_rank}};
    s->want[0] = (gw_box){sizeof(gw_box), 2, &s->whole.view, {1, (int64_t)OWN * world_rank}};
}

static gw_status try_strip(strip *s)
{
    gw_request plan = GW_NULL;
    gw_status status =
        gw_redistribute_init(s->count, s->have, s->want, sizeof(gw_box), s->period_axes, s->period,
                             s->flags, s->tag, WORLD, &plan);
    CHECK((status == GW_OK) == (plan != GW_NULL));
    if (status == GW_OK)
        MUST(gw_release(plan));
    return status;
}

/* Make `change` on the ranks that `where` holds for, and expect one failure on all. */
#define REFUSED(where, change, ...)                                                                \
    do {                                                                                           \
        strip s;                                                                                   \
        open_strip(&s);                                                                            \
        if (where)                                                                                 \
            change;                                                                                \
        CHECK_FAILS(try_strip(&s), __VA_ARGS__);                                                   \
        array_free(&s.whole);                                                                      \
    } while (0)

static const char *text(const char *format, int a, int b, int c)
{
    static char made[200];
    (void)snprintf(made, sizeof made, format, a, b, c);
    return made;
}

UNIT(an_element_with_two_owners_is_named_with_them)
{
    const int last = world_size - 1;
    REFUSED(true, s.period[0] = ROWS - 1, GW_ERR_OVERLAP, "rank 0 has both (1, 1) and (3, 1)");
    NEED_PEERS();
    REFUSED(IS_LAST, s.have->first[1]--, GW_ERR_OVERLAP,
            text("ranks %d and %d both have element (1, %d)", last - 1, last, OWN * last));
    REFUSED(
        true, s.period[1] = OWN * world_size - 1, GW_ERR_OVERLAP,
        text("ranks 0 and %d both have element (1, 1), which through the period is also (1, %d)",
             last, OWN * world_size, 0));
    REFUSED(true, (s.have[0] = s.want[0], s.flags = GW_BOXES_ALLOW_HOLES), GW_ERR_OVERLAP,
            "ranks 0 and 1 both have");
}

UNIT(a_hole_is_named)
{
    REFUSED(true, s.period[1] = OWN * world_size + 1, GW_ERR_MISMATCH,
            text("no rank has element (1, %d)", OWN * world_size + 1, 0, 0));
    NEED_PEERS();
    REFUSED(IS_LAST, s.inner.extent[0]--, GW_ERR_MISMATCH,
            text("no rank has element (3, %d)", OWN * (world_size - 1) + 1, 0, 0));
    /* Their bounding box has more than 2^64 elements. */
    REFUSED(IS_LAST, s.have->first[0] = s.have->first[1] = INT64_C(1) << 59, GW_ERR_MISMATCH,
            "no rank has element");
}

static void change_type(strip *s)
{
    s->inner.type = s->whole.view.type = GW_F32;
}

static void drop_axis(strip *s)
{
    s->inner.axes = s->whole.view.axes = s->have->axes = s->want->axes = 1;
}

UNIT(ranks_that_differ_are_named)
{
    NEED_PEERS();
    const int last = world_size - 1;
    REFUSED(IS_LAST, s.count = 2, GW_ERR_MISMATCH, "number of fields",
            text("1 on rank 0, but 2 on rank %d", last, 0, 0));
    REFUSED(true, s.period[1] = 100 + IS_LAST, GW_ERR_MISMATCH, "period",
            text("100 on rank 0, but 101 on rank %d", last, 0, 0));
    REFUSED(IS_LAST, s.period[0] = ROWS, GW_ERR_MISMATCH, "period along an axis", "0 on rank 0");
    REFUSED(IS_LAST, s.tag = 5, GW_ERR_MISMATCH, "the tag", "0 on rank 0, but 5");
    REFUSED(IS_LAST, s.flags = GW_BOXES_ALLOW_HOLES, GW_ERR_MISMATCH, "holes");
    REFUSED(IS_LAST, change_type(&s), GW_ERR_MISMATCH, "element type", "i32 on rank 0", "f32");
    REFUSED(IS_LAST, drop_axis(&s), GW_ERR_MISMATCH, "number of axes", "2 on rank 0");
}

UNIT(one_ranks_bad_argument_fails_all)
{
    REFUSED(IS_LAST, s.count = -1, GW_ERR_ARGUMENT, "-1 fields");
    REFUSED(IS_LAST, s.flags = 2, GW_ERR_ARGUMENT, "flags is 2");
    REFUSED(IS_LAST, s.period[1] = -4, GW_ERR_ARGUMENT, "period is -4");
    REFUSED(IS_LAST, s.period_axes = 9, GW_ERR_ARGUMENT, "period has 9 values");
    REFUSED(true, (s.period_axes = 1, s.period[0] = ROWS), GW_ERR_ARGUMENT, "boxes have 2 axes");
    REFUSED(IS_LAST, s.want->axes = 3, GW_ERR_ARGUMENT, "want[0]", "3 indices");
    REFUSED(IS_LAST, s.have->first[0] = INT64_MAX, GW_ERR_BOUNDS, "have[0]", "2^60");
    REFUSED(IS_LAST, s.want->first[0] = INT64_MIN, GW_ERR_BOUNDS, "want[0]", "2^60");
    REFUSED(IS_LAST, s.inner.extent[1] = 99, GW_ERR_BOUNDS, "have[0]", "outside its buffer");
    REFUSED(IS_LAST, s.inner.buffer = GW_NULL, GW_ERR_ARGUMENT, "have[0]", "gw_buffer_wrap");
    REFUSED(IS_LAST, s.inner.type = GW_F32, GW_ERR_MISMATCH, "type f32", "type i32");
    REFUSED(IS_LAST, s.whole.view.stride[0] = 0, GW_ERR_OVERLAP, "want[0]", "overlaps itself");
    REFUSED(true, (s.count = 2, s.want[1] = s.want[0]), GW_ERR_OVERLAP, "want[1] overlaps want[0]");
}

UNIT(a_refusal_fails_all_and_leaves_the_communicator_usable)
{
    if (strcmp(query("check"), "0") == 0 || strcmp(query("check"), "off") == 0)
        SKIP("the ranks don't compare");
    strip s;
    open_strip(&s);
    CHECK_FAILS(IS_LAST ? gw_comm_refuse(WORLD, 1, GW_ERR_ARGUMENT, "not an array") : try_strip(&s),
                GW_ERR_ARGUMENT, "not an array");
    CHECK_FAILS(IS_LAST ? gw_redistribute_init(0, NULL, NULL, 0, 0, NULL, 0, 0, WORLD, NULL)
                        : try_strip(&s),
                GW_ERR_ARGUMENT, "is null");
    CHECK_EQ(try_strip(&s), GW_OK);
    array_free(&s.whole);
}

UNIT(a_rank_without_boxes_need_not_know_the_fields)
{
    strip s;
    open_strip(&s);
    s.count = IS_LAST ? 0 : 2;
    CHECK_EQ(try_strip(&s), GW_OK);
    array_free(&s.whole);
}

UNIT(boxes_that_share_an_array_are_rebound_only_together)
{
    strip s[3];
    gw_request plan = GW_NULL;
    for (int i = 0; i < LENGTH(s); i++)
        open_strip(&s[i]);
    MUST(gw_redistribute_init(1, s->have, s->want, sizeof(gw_box), 0, NULL, 0, 0, WORLD, &plan));
    gw_view from[] = {s[0].inner, s[0].whole.view};
    gw_view apart[] = {s[1].inner, s[2].whole.view};
    gw_view together[] = {s[1].inner, s[1].whole.view};
    CHECK_FAILS(gw_rebind(plan, 1, from, apart, sizeof(gw_view)), GW_ERR_BOUNDS, "only part");
    CHECK_FAILS(gw_rebind(plan, 2, from, apart, sizeof(gw_view)), GW_ERR_OVERLAP, "must overlap");
    CHECK_FAILS(gw_rebind(plan, 2, NULL, apart, sizeof(gw_view)), GW_ERR_OVERLAP, "must overlap");
    CHECK_EQ(gw_rebind(plan, 2, NULL, together, sizeof(gw_view)), GW_OK);
    MUST(gw_release(plan));
    for (int i = 0; i < LENGTH(s); i++)
        array_free(&s[i].whole);
}

UNIT(too_many_images_of_a_period_are_refused)
{
    if (!getenv("GANGWAY_TEST_THOROUGH"))
        SKIP("takes 200 MB");
    gw_view shape = {
        .type = GW_U8, .axes = 1, .bytes = 1 << 20, .extent = {1 << 20}, .stride = {1}};
    array a = array_new(GW_MEMORY_HOST, shape);
    array_wrap(&a);
    gw_view one = a.view;
    one.extent[0] = world_rank == 0;
    gw_request plan = GW_NULL;
    CHECK_FAILS(gw_redistribute_init(1, &(gw_box){sizeof(gw_box), 1, &one, {0}},
                                     &(gw_box){sizeof(gw_box), 1, &a.view, {0}}, sizeof(gw_box), 1,
                                     (int64_t[]){1}, 0, 0, WORLD, &plan),
                GW_ERR_UNSUPPORTED, "more than 1048576 parts");
    array_free(&a);
}
