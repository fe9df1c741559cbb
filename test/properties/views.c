/*
 * Two random views of one small array, often damaged, go to a call. It must refuse them for a true
 * reason and write nothing, or move exactly their elements.
 *
 * All ranks have the same views, so that all or none refuse. But each chooses its own memory and
 * way of calling, so that the short path for plain host arrays meets the whole pipeline.
 */
#include "shapes.h"
#include "unit.h"
#include "verdict.h"

enum kind { SENDRECV, ALLREDUCE, ALLGATHER, ALLTOALL, KINDS };
enum { LONGEST_MESSAGE = 4096 }; /* in elements: a repeating view can have any number */

typedef struct trial {
    int64_t seed;
    enum kind kind;
    gw_view send, recv;
} trial;

static array *arenas; /* one for each kind of memory */
static int outcomes[32];

static int64_t awkward_number(chance *c)
{
    int64_t power = (int64_t)(UINT64_C(1) << ONE_OF(c, ((int[]){31, 32, 33, 60, 61, 62, 63})));
    uint64_t near = (uint64_t)power + (uint64_t)below(c, 3) - 1;
    return one_in(c, 2) ? below(c, 12) - 3 : (int64_t)(one_in(c, 3) ? -near : near);
}

/* Whatever happens to it, a view that can pass the checks never claims more memory than there is.
 */
static void damage(chance *c, gw_view *view)
{
    int axis = below(c, view->axes > 0 && view->axes <= GW_MAX_AXES ? view->axes : 1);
    switch (below(c, 12)) {
    case 0:
    case 1:
        view->extent[axis] = awkward_number(c);
        break;
    case 2:
    case 3:
    case 4:
        view->stride[axis] = awkward_number(c);
        break;
    case 5:
        view->extent[axis] = awkward_number(c);
        view->stride[axis] = 0;
        break;
    case 6:
        view->offset = awkward_number(c);
        break;
    case 7:
        view->bytes = below(c, FOOTPRINT_BYTES);
        break;
    case 8:
        view->bytes = ONE_OF(c, ((int64_t[]){-1, INT64_MIN, INT64_C(1) << 60, INT64_MAX}));
        break;
    case 9:
        view->axes = ONE_OF(c, ((int32_t[]){-1, 0, GW_MAX_AXES, GW_MAX_AXES + 1, INT32_MIN}));
        break;
    case 10:
        view->type = ONE_OF(c, ((gw_type[]){0, GW_F64_F64 + 1, INT64_MIN, INT64_C(1) << 32 | 1}));
        break;
    default:
        view->size = ONE_OF(c, ((uint32_t[]){0, sizeof *view - 8}));
    }
}

static gw_view random_view(chance *c, gw_type type, int64_t count)
{
    gw_view view = random_shape(c, type, count);
    int64_t spare = FOOTPRINT_BYTES - view.bytes;
    int64_t grain = one_in(c, 4) ? 1 : type_size(type);
    int64_t shift = spare <= 0 ? 0 : below(c, spare / grain + 1) * grain;
    view.offset += shift;
    /* Its last byte is then the buffer's last, or just beyond. */
    view.bytes = spare > 0 && one_in(c, 3) ? view.bytes + shift - one_in(c, 6) : FOOTPRINT_BYTES;
    while (one_in(c, 4))
        damage(c, &view);
    return view;
}

static trial random_trial(int64_t seed)
{
    static const gw_type types[] = {GW_U8, GW_I16, GW_U32, GW_I64, GW_OPAQUE(3), GW_C64};
    chance c = chance_of(seed, 0);
    trial t = {seed, below(&c, KINDS), {0}, {0}};
    gw_type type = types[below(&c, t.kind == ALLREDUCE ? 4 : LENGTH(types))];
    int64_t block = ONE_OF(&c, ((int[]){0, 1, 2, 3, 4, 6, 8}));
    t.send = random_view(&c, type, t.kind == ALLTOALL ? block * world_size : block);
    block += one_in(&c, 10);
    t.recv = random_view(&c, type, t.kind >= ALLGATHER ? block * world_size : block);
    if (one_in(&c, 6))
        t.send = t.recv;
    return t;
}

static bool is_in_place(const trial *t)
{
    int64_t count = view_count(&t->recv);
    bool same = count > 0 && count <= FOOTPRINT_BYTES && count == view_count(&t->send);
    for (int64_t i = 0; same && i < count; i++)
        same = view_place(&t->send, i) == view_place(&t->recv, i);
    return same;
}

static faults faults_of(const trial *t)
{
    faults found = view_faults(&t->send) | view_faults(&t->recv);
    if (found)
        return found;
    footprint send = footprint_of(&t->send), recv = footprint_of(&t->recv);
    if (footprint_repeats(&recv) || (footprints_meet(&send, &recv) && !is_in_place(t)))
        found |= FAULT(GW_ERR_OVERLAP);

    int64_t sent = view_count(&t->send), room = view_count(&t->recv);
    if (t->kind == SENDRECV)
        return found || sent <= room ? found : FAULT(GW_ERR_TRUNCATED);
    bool fits = t->kind == ALLGATHER && !is_in_place(t) ? sent == room / world_size : sent == room;
    if (!fits || (t->kind >= ALLGATHER && room % world_size != 0))
        found |= FAULT(GW_ERR_MISMATCH);
    return found;
}

static unsigned char first_value(const trial *t, int rank, int64_t place)
{
    return (unsigned char)scramble((uint64_t)((t->seed * MAX_RANKS + rank) << 16 | place));
}

static unsigned char received(const trial *t, int64_t index, int64_t byte)
{
#define SENT(rank, i) first_value(t, (int)(rank), view_place(&t->send, i) + byte)
    int64_t block = view_count(&t->recv) / world_size;
    unsigned char all = 0;
    switch (t->kind) {
    case SENDRECV:
        return SENT((world_rank + 1) % world_size, index);
    case ALLGATHER:
        return SENT(index / block, is_in_place(t) ? index : index % block);
    case ALLTOALL:
        return SENT(index / block, world_rank * block + index % block);
    default:
        for (int rank = 0; rank < world_size; rank++)
            all ^= SENT(rank, index);
        return all;
    }
}

static gw_status call(const trial *t, driver *d)
{
    int32_t before = (world_rank + world_size - 1) % world_size;
    int32_t after = (world_rank + 1) % world_size;
    switch (t->kind) {
    case SENDRECV:
        return DRIVE_RECEIVING(d, sendrecv, &t->send, before, 0, &t->recv, after, 0, WORLD);
    case ALLREDUCE:
        return DRIVE(d, allreduce, &t->send, &t->recv, GW_BXOR, WORLD);
    case ALLGATHER:
        return DRIVE(d, allgather, &t->send, &t->recv, WORLD);
    default:
        return DRIVE(d, alltoall, &t->send, &t->recv, WORLD);
    }
}

static gw_status wrap(gw_view *view)
{
    return gw_buffer_wrap(view->base, view->bytes, view->memory, view->device, 0, NULL,
                          &view->buffer);
}

static gw_status attempt(trial t, call_mode mode, bool borrows)
{
    driver d = new_driver(mode, mode_is_enqueued(mode) ? NULL : READY);
    gw_status status = borrows ? GW_OK : wrap(&t.send);
    status = borrows || status ? status : wrap(&t.recv);
    if (status && t.kind != SENDRECV) /* a rank that borrows its views does make the call */
        status = gw_comm_refuse(WORLD, mode == BLOCKING, status, NULL);
    status = status ? status : call(&t, &d);
    status = status ? status : driver_wait(&d);
    driver_release(&d);
    MUST(gw_release(t.send.buffer));
    MUST(gw_release(t.recv.buffer));
    return status;
}

static void try_views(int64_t seed)
{
    chance shared = chance_of(seed, 1), own = chance_of(seed, 2 + world_rank);
    trial t = random_trial(seed);
    array *arena = &arenas[one_in(&own, 4) ? below(&own, memory_count) : 0];
    t.send.base = t.recv.base = arena->view.base;
    t.send.memory = t.recv.memory = one_in(&own, 4) ? GW_MEMORY_AUTO : arena->memory;
    faults expected = faults_of(&t);
    if (expected == FAULT(GW_ERR_TRUNCATED) && view_count(&t.send) > LONGEST_MESSAGE)
        return;

    for (int64_t at = 0; at < FOOTPRINT_BYTES; at++)
        *(unsigned char *)array_at(arena, at) = first_value(&t, world_rank, at);
    array_upload(arena);
    call_mode mode = one_in(&shared, 4) ? 1 + below(&own, MODES - 1) : BLOCKING;
    gw_status status = attempt(t, mode, mode == BLOCKING && !one_in(&own, 4));
    if (!CHECKF(faults_allow(expected, status), "%s, where the faults are 0x%x: %s",
                gw_status_name(status), expected, status ? gw_error_message() : ""))
        return;
    outcomes[status]++;

    if (status == GW_OK || status == GW_ERR_TRUNCATED) {
        /* A message that is too long may leave anything in the view. */
        unsigned char actual[FOOTPRINT_BYTES];
        copy_now(actual, arena->view.base, sizeof actual);
        int64_t count = view_count(t.kind == SENDRECV && status == GW_OK ? &t.send : &t.recv);
        for (int64_t i = 0; i < count; i++)
            for (int64_t byte = 0; byte < type_size(t.recv.type); byte++) {
                int64_t at = view_place(&t.recv, i) + byte;
                *(unsigned char *)array_at(arena, at) = status ? actual[at] : received(&t, i, byte);
            }
    }
    CHECK_ARRAY(arena);
}

UNIT(random_views_move_their_elements_or_are_refused)
{
    arenas = allocate(memory_count * (int64_t)sizeof *arenas);
    for (int i = 0; i < memory_count; i++)
        arenas[i] = array_new(memories[i], layout_shape(CONTIGUOUS, GW_U8, FOOTPRINT_BYTES));
    run_cases(try_views, 2000);
    for (int i = 0; i < memory_count; i++)
        array_free(&arenas[i]);
    free(arenas);

    static const gw_status all[] = {GW_OK,          GW_ERR_ARGUMENT, GW_ERR_BOUNDS,
                                    GW_ERR_OVERLAP, GW_ERR_MISMATCH, GW_ERR_TRUNCATED};
    for (int i = 0; i < LENGTH(all) && !getenv("GANGWAY_TEST_CASES"); i++)
        CHECKF(outcomes[all[i]] > 0, "no case ends in %s", gw_status_name(all[i]));
}
