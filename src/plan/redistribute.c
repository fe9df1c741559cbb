#include "plan/redistribute.h"

#include "base/arguments.h"
#include "driver/blocking.h"
#include "object/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_OPINION INT64_MIN /* of a rank that has no box to go by */

/* What all ranks must have alike: for the call, and for each field. */
enum { FIELD_COUNT, HOLES, TAG, PERIOD, PERIOD_AXES = PERIOD + GW_MAX_AXES, CALL_TERMS };
enum { AXES, ELEMENT, FIELD_TERMS };

/* One rank's progress. Its steps are collective, and return the same on all ranks. */
struct survey {
    struct group group;
    struct box_links links;
    struct atlas atlas;
    int64_t terms[CALL_TERMS];
    int32_t most_axes; /* of the fields so far, for which the atlas has room */
    gw_status own;     /* a failure that the others are yet to hear of */
};

/* Two ranks whose values for one term differ. */
struct difference {
    int32_t term;
    int64_t values[2], ranks[2];
};

static int64_t negated(int64_t value)
{
    return value == NO_OPINION ? value : -value;
}

/* Replace each term by the ranks' value. Where they differ, `found->term` says which; else -1. */
static gw_status settle(struct group group, int64_t *terms, int32_t count, struct difference *found)
{
    int64_t largest[CALL_TERMS][2];
    *found = (struct difference){.term = -1};
    for (int32_t i = 0; i < count; i++) {
        largest[i][0] = terms[i];
        largest[i][1] = negated(terms[i]);
    }
    TRY(group_agree(group, *largest, 2 * count));
    for (int32_t i = 0; i < count; i++) {
        if (largest[i][0] == negated(largest[i][1])) {
            terms[i] = largest[i][0];
            continue;
        }
        *found = (struct difference){i, .values = {-largest[i][1], largest[i][0]}};
        for (int32_t end = 0; end < 2; end++)
            found->ranks[end] = terms[i] == found->values[end] ? -group.rank : NO_OPINION;
        TRY(group_agree(group, found->ranks, 2));
        found->ranks[0] = -found->ranks[0];
        found->ranks[1] = -found->ranks[1];
        break;
    }
    return GW_OK;
}

static gw_status complain(const struct difference *found, const char *what, bool is_type)
{
    char texts[2][MAX(TYPE_TEXT, 24)];
    const char *values[2] = {texts[0], texts[1]};
    for (int32_t end = 0; end < 2; end++)
        if (is_type)
            values[end] = type_name(found->values[end], texts[end]);
        else
            snprintf(texts[end], sizeof texts[end], "%" PRId64, found->values[end]);
    return fail(GW_ERR_MISMATCH,
                "the ranks differ in %s: it is %s on rank %" PRId64 ", but %s on rank %" PRId64,
                what, values[0], found->ranks[0], values[1], found->ranks[1]);
}

static gw_status read_terms(const struct boxes *boxes, int64_t terms[CALL_TERMS])
{
    if (boxes->flags & ~GW_BOXES_ALLOW_HOLES)
        return fail(GW_ERR_ARGUMENT, "flags is %d; it must be 0 or GW_BOXES_ALLOW_HOLES",
                    boxes->flags);
    if (boxes->period_axes < 0 || boxes->period_axes > GW_MAX_AXES)
        return fail(GW_ERR_ARGUMENT, "period has %d values; a box has at most %d axes",
                    boxes->period_axes, GW_MAX_AXES);
    if (boxes->period_axes > 0 && !boxes->period)
        return fail(GW_ERR_ARGUMENT, "period is null");
    for (int32_t axis = 0; axis < boxes->period_axes; axis++) {
        int64_t period = terms[PERIOD + axis] = boxes->period[axis];
        if (period < 0 || period > FARTHEST_INDEX)
            return fail(GW_ERR_ARGUMENT,
                        "a period is %" PRId64 "; it must be from 1 to 2^60, or 0 for none",
                        period);
        if (period > 0)
            terms[PERIOD_AXES] = boxes->period_axes;
    }
    bool takes_part = boxes->count > 0 && (boxes->items[SEND] || boxes->items[RECV]);
    terms[FIELD_COUNT] = takes_part ? boxes->count : NO_OPINION;
    terms[TAG] = boxes->tag;
    terms[HOLES] = boxes->flags & GW_BOXES_ALLOW_HOLES;
    return GW_OK;
}

static gw_status settle_call(struct survey *survey)
{
    static const char *const names[] = {[FIELD_COUNT] = "the number of fields",
                                        [HOLES] = "the flag that allows holes",
                                        [TAG] = "the tag",
                                        [PERIOD_AXES] = "the period, by its number of values"};
    struct difference found;
    TRY(settle(survey->group, survey->terms, CALL_TERMS, &found));
    if (found.term < 0)
        return GW_OK;
    return complain(&found, names[found.term] ? names[found.term] : "the period along an axis",
                    false);
}

/* `axes` is NO_OPINION if no rank has or wants anything. */
static gw_status settle_field(struct survey *survey, const gw_box *const pair[SIDES], int64_t *axes)
{
    const gw_box *box = pair[SEND] ? pair[SEND] : pair[RECV];
    int64_t terms[FIELD_TERMS] = {box ? box->axes : NO_OPINION,
                                  box ? view_type(box->view) : NO_OPINION};
    struct difference found;
    TRY(settle(survey->group, terms, FIELD_TERMS, &found));
    *axes = terms[AXES];
    if (found.term < 0)
        return GW_OK;
    return complain(&found, found.term == AXES ? "the number of axes" : "the element type",
                    found.term == ELEMENT);
}

static gw_status make_room(struct survey *survey, int32_t axes)
{
    struct atlas *atlas = &survey->atlas;
    if (axes <= survey->most_axes)
        return GW_OK;
    survey->most_axes = axes;
    free(atlas->entries);
    atlas->entries = malloc((size_t)(atlas_entry_words(axes) * atlas->ranks) * sizeof(int64_t));
    if (!atlas->entries && survey->own == GW_OK)
        survey->own =
            fail(GW_ERR_NO_MEMORY, "out of memory for the boxes of %d ranks", atlas->ranks);
    return group_share_failure(survey->group, survey->own);
}

/* Fill the atlas with a field's boxes, and check them. Fields on one grid share that work. */
static gw_status chart(struct survey *survey, const gw_box *const pair[SIDES], int32_t axes)
{
    struct atlas *atlas = &survey->atlas;
    int64_t entry[1 + 2 * SIDES * GW_MAX_AXES];
    int64_t words = atlas_entry_words(axes);
    atlas_make_entry(pair, axes, entry);
    int64_t is_new =
        axes != atlas->axes || memcmp(entry, atlas->entries + survey->group.rank * words,
                                      (size_t)words * sizeof *entry) != 0;
    TRY(group_agree(survey->group, &is_new, 1));
    if (!is_new)
        return GW_OK;
    TRY(make_room(survey, axes));
    atlas->axes = axes;
    TRY(group_gather(survey->group, entry, words * (int64_t)sizeof *entry, atlas->entries));
    if (survey->own == GW_OK)
        survey->own = atlas_check_owners(atlas, survey->group.rank);
    TRY(group_share_failure(survey->group, survey->own));
    return survey->terms[HOLES] ? GW_OK : atlas_check_holes(atlas);
}

static gw_status add_field(struct survey *survey, int32_t field)
{
    const gw_box *pair[SIDES];
    int64_t axes = 0;
    box_links_field(&survey->links, field, pair);
    TRY(settle_field(survey, pair, &axes));
    if (axes == NO_OPINION)
        return GW_OK;
    TRY(chart(survey, pair, (int32_t)axes));
    if (survey->own == GW_OK)
        survey->own = box_links_add(&survey->links, field, &survey->atlas, survey->group.rank);
    return GW_OK;
}

static gw_status list_links(struct survey *survey, struct links *list)
{
    TRY(group_share_failure(survey->group, survey->own));
    TRY(settle_call(survey));
    for (int32_t field = 0; field < survey->terms[FIELD_COUNT]; field++) {
        gw_status status = add_field(survey, field);
        if (status != GW_OK && survey->terms[FIELD_COUNT] > 1)
            status_add_context("fields[%d]", field);
        TRY(status);
    }
    int64_t periods = survey->terms[PERIOD_AXES];
    if (periods > 0 && survey->most_axes > 0 && periods != survey->most_axes)
        return fail(GW_ERR_ARGUMENT,
                    "period has %" PRId64 " values, but the boxes have %d axes; give one for each, "
                    "with 0 where there is none",
                    periods, survey->most_axes);
    if (survey->own == GW_OK)
        survey->own = box_links_finish(&survey->links, list);
    return group_share_failure(survey->group, survey->own);
}

gw_status redistribute_describe(struct call *call, const void *given)
{
    struct survey survey = {.group = communicator_group(call->comm)};
    struct links list = {0};
    survey.atlas = (struct atlas){.period = &survey.terms[PERIOD], .ranks = survey.group.size};
    survey.own = box_links_open(&survey.links, given);
    if (survey.own == GW_OK)
        survey.own = read_terms(given, survey.terms);
    watch_step("trading boxes with the other ranks");
    communicator_begin_mpi(call->comm);
    gw_status status = list_links(&survey, &list);
    communicator_end_mpi(call->comm);
    free(survey.atlas.entries);
    if (status == GW_OK)
        status = exchange_describe(call, &list);
    box_links_close(&survey.links);
    return status;
}
