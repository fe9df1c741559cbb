/* The geometry of plans for 65,536 ranks, as one of them works it out. It prints what that takes.
 */
#include <stdlib.h>
#include <time.h>

#include "check.h"
#include "plan/boxes.h"

enum { RANKS = 65536, AXES = 3, CELLS = 4096 };

static const int64_t cube[AXES] = {64, 32, 32};
static const int64_t x_pencils[AXES] = {1, 256, 256};
static const int64_t y_pencils[AXES] = {256, 1, 256};
static const int64_t one_block[AXES] = {1, 1, 1};
static const int64_t periodic[AXES] = {CELLS, CELLS, CELLS};
static const int64_t open_ended[AXES];

static gw_box block_of(const int64_t *dims, int64_t rank, int64_t halo, gw_view *view)
{
    gw_box box = {sizeof box, AXES, view, {0}};
    *view = (gw_view){.axes = AXES};
    for (int axis = 0; axis < AXES; rank /= dims[axis++]) {
        box.first[axis] = rank % dims[axis] * (CELLS / dims[axis]) - halo;
        view->extent[axis] = CELLS / dims[axis] + 2 * halo;
    }
    return box;
}

/* Rank `odd` has `more` further cells along the first axis. */
static struct atlas new_atlas(const int64_t *had, const int64_t *wanted, int64_t halo,
                              const int64_t *period, int64_t odd, int64_t more)
{
    int64_t words = atlas_entry_words(AXES);
    struct atlas atlas = {calloc(RANKS, (size_t)words * sizeof(int64_t)), period, RANKS, AXES};
    for (int64_t rank = 0; rank < RANKS; rank++) {
        gw_view views[SIDES];
        gw_box have = block_of(had, rank, 0, &views[SEND]);
        gw_box want = block_of(wanted, rank, halo, &views[RECV]);
        views[SEND].extent[0] += rank == odd ? more : 0;
        const gw_box *pair[SIDES] = {&have, wanted == one_block && rank > 0 ? NULL : &want};
        atlas_make_entry(pair, AXES, atlas.entries + rank * words);
    }
    return atlas;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

struct tally {
    int64_t parts[SIDES], elements[SIDES];
};

static gw_status count_part(void *context, const struct part *part)
{
    struct tally *tally = context;
    tally->parts[part->side]++;
    tally->elements[part->side] += part->count[0] * part->count[1] * part->count[2];
    return GW_OK;
}

/* Rank 0 has the most to do. */
static struct tally work_out(struct atlas atlas, gw_status expected)
{
    struct tally tally = {{0}, {0}};
    double start = milliseconds();
    gw_status status = atlas_check_owners(&atlas, 0);
    if (status == GW_OK)
        status = atlas_check_holes(&atlas);
    if (status == GW_OK)
        status = atlas_visit_parts(&atlas, 0, count_part, &tally);
    printf("# %s: %.1f ms and %.1f MB\n", check_state.name, milliseconds() - start,
           (double)(RANKS * atlas_entry_words(AXES) * 8) / 1e6);
    CHECK_EQ(status, expected);
    free(atlas.entries);
    return tally;
}

static void periodic_halo(void)
{
    struct tally tally = work_out(new_atlas(cube, cube, 2, periodic, -1, 0), GW_OK);
    for (enum side side = SEND; side < SIDES; side++) {
        CHECK_EQ(tally.parts[side], 27);
        CHECK_EQ(tally.elements[side], 68 * 132 * 132);
    }
}

static void pencil_transpose(void)
{
    struct tally tally = work_out(new_atlas(x_pencils, y_pencils, 0, open_ended, -1, 0), GW_OK);
    for (enum side side = SEND; side < SIDES; side++) {
        CHECK_EQ(tally.parts[side], 256);
        CHECK_EQ(tally.elements[side], CELLS * 16 * 16);
    }
}

static void gather(void)
{
    struct tally tally = work_out(new_atlas(cube, one_block, 0, open_ended, -1, 0), GW_OK);
    CHECK_EQ(tally.parts[SEND], 1);
    CHECK_EQ(tally.parts[RECV], RANKS);
    CHECK_EQ(tally.elements[RECV], (int64_t)CELLS * CELLS * CELLS);
}

static void finding_a_hole(void)
{
    work_out(new_atlas(cube, cube, 2, periodic, RANKS - 2, -1), GW_ERR_MISMATCH);
    CHECK_CONTAINS(status_message(), "no rank has element (4031, 3968, 3968)");
}

static void finding_two_owners(void)
{
    work_out(new_atlas(cube, cube, 2, periodic, 63, 1), GW_ERR_OVERLAP);
    CHECK_CONTAINS(status_message(), "ranks 0 and 63 both have element (0, 0, 0)");
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {TEST(periodic_halo), TEST(pencil_transpose), TEST(gather),
                                       TEST(finding_a_hole), TEST(finding_two_owners)};
    return check_main(argc, argv, tests, LENGTH(tests));
}
