/*
 * Global arrays that are cut up at random, and the serial reference: every rank knows all boxes,
 * and looks for the owner of each element that it wants, one element at a time.
 */
#ifndef TEST_SCENE_H
#define TEST_SCENE_H

#include "unit.h"

enum { SCENE_AXES = 4, SCENE_FIELDS = 3 };

typedef enum purpose { HALO, PENCILS, GATHER, SCATTER, RECUT, ANYWHERE, PURPOSES } purpose;

typedef struct block {
    int64_t first[SCENE_AXES], extent[SCENE_AXES];
} block;

typedef struct field {
    purpose purpose;
    gw_type type;
    int32_t axes;
    uint64_t seed;
    block have[MAX_RANKS], want[MAX_RANKS];
    array source, target; /* of this rank. In a halo, it has a part of `target` */
    gw_view had;
} field;

typedef struct scene {
    int count;
    int32_t axes, flags;
    int64_t period[SCENE_AXES];
    field fields[SCENE_FIELDS];
} scene;

/** The same on all ranks for one seed, apart from how each lays out its memory. */
void scene_open(scene *s, uint64_t seed, purpose first_purpose);
void scene_close(scene *s);

gw_status scene_plan(const scene *s, gw_request *plan);

/** Queue new values for what this rank has, and write what it should get into the images. */
void scene_fill(scene *s, int step, gw_stream stream);
bool scene_check(const scene *s);

/** Move `plan` to new arrays. */
void scene_rebind(scene *s, gw_request plan);

/** Run a plan by gw_run, gw_start or gw_enqueue, as `step` chooses, and wait for it. */
void run_in_turn(gw_request plan, int step, gw_stream stream);

#endif
