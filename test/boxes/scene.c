#include "scene.h"

static int64_t draw(uint64_t *chance, int64_t least, int64_t most)
{
    *chance = scramble(*chance);
    return least + (int64_t)(*chance % (uint64_t)(most - least + 1));
}

static void shuffle(uint64_t *chance, int *order, int count)
{
    for (int i = 0; i < count; i++) {
        int other = (int)draw(chance, 0, i);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}

/* Halve again and again at random places, so that the blocks form no grid. Some may be empty. */
static void cut_freely(uint64_t *chance, int32_t axes, block whole, block *blocks)
{
    int ranks[MAX_RANKS] = {0};
    shuffle(chance, ranks, world_size);
    blocks[ranks[0]] = whole;
    for (int made = 1; made < world_size; made++) {
        block *old = &blocks[ranks[draw(chance, 0, made - 1)]];
        block *fresh = &blocks[ranks[made]];
        int64_t axis = draw(chance, 0, axes - 1);
        *fresh = *old;
        old->extent[axis] = draw(chance, old->extent[axis] > 1, old->extent[axis] * 2 / 3);
        fresh->first[axis] += old->extent[axis];
        fresh->extent[axis] -= old->extent[axis];
    }
}

/* An uneven grid along any axes but `kept`, whose ranks are numbered with the first axis fastest.
 */
static void cut_as_grid(uint64_t *chance, int32_t axes, int64_t kept, block whole, block *blocks)
{
    int64_t dims[SCENE_AXES] = {1, 1, 1, 1};
    for (int left = world_size, factor = 2; left > 1; factor++)
        for (; left % factor == 0; left /= factor)
            dims[(kept + draw(chance, kept >= 0, axes > 1 ? axes - 1 : 1) + axes) % axes] *= factor;
    for (int rank = 0; rank < world_size; rank++) {
        int64_t rest = rank;
        for (int axis = 0; axis < axes; rest /= dims[axis++]) {
            int64_t low = whole.extent[axis] * (rest % dims[axis]) / dims[axis];
            int64_t high = whole.extent[axis] * (rest % dims[axis] + 1) / dims[axis];
            blocks[rank].first[axis] = whole.first[axis] + low;
            blocks[rank].extent[axis] = high - low;
        }
    }
}

static void decompose(uint64_t *chance, field *f, block whole)
{
    int64_t kept = f->purpose == PENCILS ? draw(chance, 0, f->axes - 1) : -1;
    if (f->purpose == SCATTER)
        f->have[draw(chance, 0, world_size - 1)] = whole;
    else if (f->purpose == PENCILS || draw(chance, 0, 1))
        cut_as_grid(chance, f->axes, kept, whole, f->have);
    else
        cut_freely(chance, f->axes, whole, f->have);

    if (f->purpose == GATHER)
        f->want[draw(chance, 0, world_size - 1)] = whole;
    else if (f->purpose == PENCILS)
        cut_as_grid(chance, f->axes, (kept + 1) % f->axes, whole, f->want);
    else if (f->purpose == SCATTER || f->purpose == RECUT)
        cut_freely(chance, f->axes, whole, f->want);
    for (int rank = 0; rank < world_size; rank++)
        for (int axis = 0; axis < f->axes; axis++) {
            block *want = &f->want[rank];
            int64_t length = whole.extent[axis];
            int64_t widest = f->axes <= 2 && draw(chance, 0, 2) == 0 ? 2 * length + 1 : 2;
            int64_t below = draw(chance, 0, widest);
            if (f->purpose == HALO) {
                want->first[axis] = f->have[rank].first[axis] - below;
                want->extent[axis] = f->have[rank].extent[axis] + below + draw(chance, 0, widest);
            } else if (f->purpose == ANYWHERE) {
                want->first[axis] = whole.first[axis] + draw(chance, -length, length);
                want->extent[axis] = draw(chance, 0, length + widest);
            }
        }
}

/* Its axes lie in memory in any order and direction, some with gaps. */
static array new_array(uint64_t *chance, const field *f, const block *b, gw_memory memory)
{
    gw_view view = {.type = f->type, .axes = f->axes, .bytes = type_size(f->type)};
    int order[SCENE_AXES] = {0};
    shuffle(chance, order, f->axes);
    for (int turn = 0; turn < f->axes; turn++) {
        int axis = order[turn];
        view.extent[axis] = b->extent[axis];
        view.stride[axis] = view.bytes * (draw(chance, 0, 7) ? 1 : 2);
        view.bytes = view.stride[axis] * (b->extent[axis] + (draw(chance, 0, 3) == 0));
        if (draw(chance, 0, 5) == 0 && b->extent[axis] > 0) {
            view.offset += view.stride[axis] * (b->extent[axis] - 1);
            view.stride[axis] = -view.stride[axis];
        }
    }
    array a = array_new(memory, view);
    array_wrap(&a);
    return a;
}

static void give_memory(field *f, gw_memory memory)
{
    const block *have = &f->have[world_rank];
    const block *want = &f->want[world_rank];
    uint64_t chance = scramble(f->seed) + (uint64_t)world_rank;
    f->target = new_array(&chance, f, want, memory);
    f->source = new_array(&chance, f, have, draw(&chance, 0, 3) ? memory : memories[0]);
    f->had = f->purpose == HALO ? f->target.view : f->source.view;
    for (int32_t axis = 0; axis < f->axes && f->purpose == HALO; axis++)
        MUST(gw_view_slice(&f->had, axis,
                           have->extent[axis] ? have->first[axis] - want->first[axis] : 0,
                           have->extent[axis], 1));
}

void scene_open(scene *s, uint64_t seed, purpose first_purpose)
{
    static const gw_type types[] = {GW_F64, GW_F32, GW_U8, GW_I16, GW_C64, GW_OPAQUE(3)};
    static const int64_t longest[SCENE_AXES + 1] = {0, 40, 40, 9, 4};
    uint64_t chance = seed;
    *s = (scene){.count = (int)draw(&chance, 1, SCENE_FIELDS)};
    s->axes = (int32_t)draw(&chance, 1, SCENE_AXES);
    s->flags = draw(&chance, 0, 3) ? 0 : GW_BOXES_ALLOW_HOLES;
    for (int axis = 0; axis < s->axes; axis++)
        s->period[axis] = draw(&chance, 0, 1) ? draw(&chance, 1, longest[s->axes]) : 0;
    for (int i = 0; i < s->count; i++) {
        field *f = &s->fields[i];
        block whole = {{0}, {0}};
        f->purpose = i == 0 ? first_purpose : (purpose)draw(&chance, 0, PURPOSES - 1);
        f->axes = i == 0 ? s->axes : (int32_t)draw(&chance, 1, s->axes);
        for (int axis = 0; axis < f->axes; axis++) {
            whole.first[axis] = draw(&chance, -9, 9) * (draw(&chance, 0, 4) ? 1 : INT64_C(1) << 40);
            whole.extent[axis] =
                s->period[axis] ? s->period[axis] : draw(&chance, 1, longest[s->axes]);
        }
        decompose(&chance, f, whole);
        if (s->flags && world_size > 1)
            f->have[draw(&chance, 0, world_size - 1)].extent[0] /= 2;
        if (i > 0 && draw(&chance, 0, 2) == 0)
            *f = f[-1];
        f->type = types[draw(&chance, 0, LENGTH(types) - 1)];
        f->seed = chance;
        give_memory(f, memories[(seed + (uint64_t)(i * world_rank)) % (uint64_t)memory_count]);
    }
}

void scene_close(scene *s)
{
    for (field *f = s->fields; f < s->fields + s->count; f++) {
        array_free(&f->source);
        array_free(&f->target);
    }
}

static bool is_empty(const field *f, const block *b)
{
    bool empty = false;
    for (int axis = 0; axis < f->axes; axis++)
        empty |= b->extent[axis] == 0;
    return empty;
}

/* An empty box is passed as it is, or left out. */
static gw_box describe(const field *f, const block *b, const gw_view *view)
{
    gw_box box = {sizeof box, f->axes, is_empty(f, b) && f->seed % 2 ? NULL : view, {0}};
    memcpy(box.first, b->first, sizeof b->first);
    return box;
}

gw_status scene_plan(const scene *s, gw_request *plan)
{
    gw_box have[SCENE_FIELDS];
    gw_box want[SCENE_FIELDS];
    bool has = false;
    bool wants = false;
    for (int i = 0; i < s->count; i++) {
        const field *f = &s->fields[i];
        have[i] = describe(f, &f->have[world_rank], &f->had);
        want[i] = describe(f, &f->want[world_rank], &f->target.view);
        has |= have[i].view != NULL;
        wants |= want[i].view != NULL;
    }
    return gw_redistribute_init(s->count, has ? have : NULL, wants ? want : NULL, sizeof(gw_box),
                                s->axes, s->period, s->flags, GW_ANY_TAG, WORLD, plan);
}

static void locate(const field *f, const block *b, int64_t element, int64_t *index)
{
    for (int axis = 0; axis < f->axes; element /= b->extent[axis++])
        index[axis] = b->first[axis] + element % b->extent[axis];
}

static int64_t wrapped(int64_t index, int64_t period)
{
    return period ? (index % period + period) % period : index;
}

static bool holds(const field *f, const block *b, const int64_t *index, const int64_t *period)
{
    bool inside = true;
    for (int axis = 0; axis < f->axes; axis++) {
        int64_t at = wrapped(index[axis] - b->first[axis], period[axis]);
        inside &= at >= 0 && at < b->extent[axis];
    }
    return inside;
}

static void write_value(const scene *s, const field *f, const int64_t *index, int step, void *to)
{
    uint64_t key = f->seed + (uint64_t)step;
    for (int axis = 0; axis < f->axes; axis++)
        key = scramble(scramble(key) + (uint64_t)wrapped(index[axis], s->period[axis]));
    memcpy(to, (uint64_t[]){key, ~key}, (size_t)type_size(f->type));
}

static void fill_field(const scene *s, field *f, int step, gw_stream stream)
{
    static const int64_t no_period[SCENE_AXES];
    int64_t index[SCENE_AXES];
    for (int64_t i = 0; i < f->source.count; i++) {
        locate(f, &f->have[world_rank], i, index);
        write_value(s, f, index, step, array_at(&f->source, i));
    }
    for (int64_t i = 0; i < f->target.count && f->purpose == HALO; i++) {
        locate(f, &f->want[world_rank], i, index);
        if (holds(f, &f->have[world_rank], index, no_period))
            write_value(s, f, index, step, array_at(&f->target, i));
    }
    array_upload_on(&f->source, stream);
    array_upload_on(&f->target, stream);
    for (int64_t i = 0; i < f->target.count; i++) {
        locate(f, &f->want[world_rank], i, index);
        for (int rank = 0; rank < world_size; rank++)
            if (holds(f, &f->have[rank], index, s->period))
                write_value(s, f, index, step, array_at(&f->target, i));
    }
}

void scene_fill(scene *s, int step, gw_stream stream)
{
    for (field *f = s->fields; f < s->fields + s->count; f++)
        fill_field(s, f, step, stream);
}

bool scene_check(const scene *s)
{
    bool right = true;
    for (const field *f = s->fields; f < s->fields + s->count; f++)
        right = CHECK_ARRAY(&f->source) && CHECK_ARRAY(&f->target) && right;
    return right;
}

void scene_rebind(scene *s, gw_request plan)
{
    for (field *f = s->fields; f < s->fields + s->count; f++) {
        field old = *f;
        give_memory(f, old.target.memory);
        gw_view from[] = {old.target.view, old.source.view};
        gw_view to[] = {f->target.view, f->source.view};
        MUST(gw_rebind(plan, f->purpose == HALO ? 1 : 2, from, to, sizeof(gw_view)));
        array_free(&old.source);
        array_free(&old.target);
    }
}

void run_in_turn(gw_request plan, int step, gw_stream stream)
{
    driver d = new_driver(step % 3 == 1 ? PERSISTENT : PERSISTENT_ENQUEUED, stream);
    d.persistent = plan;
    if (step % 3 == 0) {
        MUST(gw_run(plan, stream, NULL));
        return;
    }
    MUST(driver_run(&d));
    MUST(driver_wait(&d));
}
