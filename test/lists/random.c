/*
 * Random plans against a serial reference. Every rank works out the whole case from its seed: the
 * fields of all ranks as doubles, and the transfers between them. A field has the four axes
 * [component, row, column, layer], and an index counts through rows and columns.
 */
#include <math.h>
#include <stdlib.h>

#include "lists.h"
#include "numbers.h"

enum { FIELDS = 2, AXES = 4, TRANSFERS = 14, MOST_INDICES = 300, SEND = 0, RECV = 1 };

typedef struct transfer {
    int field;
    int64_t count;
    struct end {
        int32_t rank;
        int64_t step; /* of a strided view within one column, or 0 for a list */
        int64_t indices[MOST_INDICES];
    } ends[2];
} transfer;

typedef struct field {
    gw_type type;
    int64_t extent[AXES];
    double *values[MAX_RANKS];
    bool *taken[MAX_RANKS]; /* for each index, whether some transfer receives it */
} field;

typedef struct scenario {
    uint64_t state;
    gw_op op;
    field fields[FIELDS];
    transfer transfers[TRANSFERS];
} scenario;

static int64_t pick(uint64_t *state, int64_t choices)
{
    return (int64_t)((*state = scramble(*state)) % (uint64_t)choices);
}

static int64_t indices_of(const field *f)
{
    return f->extent[1] * f->extent[2];
}

static int64_t elements_of(const field *f)
{
    return f->extent[0] * indices_of(f) * f->extent[3];
}

/* The number in the field of element `i` of a transfer's end. */
static int64_t element_of(const field *f, const transfer *t, int side, int64_t i)
{
    int64_t index = t->ends[side].indices[i / f->extent[0] % t->count];
    return i % f->extent[0] +
           f->extent[0] * (index + indices_of(f) * (i / f->extent[0] / t->count));
}

static double rounded(gw_type type, double value)
{
    char element[8];
    number_store(type, value, element);
    return number_load(type, element);
}

/* Without an operator, an index may be received only once. */
static bool choose_end(scenario *s, const transfer *t, struct end *end, bool distinct)
{
    const field *f = &s->fields[t->field];
    const bool *taken = f->taken[end->rank];
    bool *mine = allocate(indices_of(f));
    int64_t rows = f->extent[1];
    int64_t step = (int64_t[]){0, 0, 0, 1, 1, -1, 2}[pick(&s->state, 7)];
    int64_t reach = (t->count - 1) * llabs(step);
    end->step = t->count > 0 && reach < rows ? step : 0;
    int64_t first = end->step ? pick(&s->state, rows - reach) + (step < 0 ? reach : 0) +
                                    rows * pick(&s->state, f->extent[2])
                              : 0;
    bool fits = true;
    for (int64_t i = 0; i < t->count && fits; i++) {
        int64_t index = end->step ? first + i * step : pick(&s->state, indices_of(f));
        for (int tries = 0; distinct && !end->step && tries < 9 && (taken[index] || mine[index]);
             tries++)
            index = pick(&s->state, indices_of(f));
        fits = !distinct || !(taken[index] || mine[index]);
        mine[end->indices[i] = index] = true;
    }
    free(mine);
    return fits;
}

static void choose_transfer(scenario *s, transfer *t)
{
    t->field = (int)pick(&s->state, FIELDS);
    const field *f = &s->fields[t->field];
    int64_t most = pick(&s->state, 2) ? f->extent[1] : MOST_INDICES;
    t->count = pick(&s->state, most + 1);
    for (int side = SEND; side <= RECV; side++)
        t->ends[side].rank = (int32_t)pick(&s->state, world_size);
    while (!choose_end(s, t, &t->ends[RECV], !s->op))
        t->count /= 2;
    choose_end(s, t, &t->ends[SEND], false);
    for (int64_t i = 0; i < t->count; i++)
        f->taken[t->ends[RECV].rank][t->ends[RECV].indices[i]] = true;
}

static scenario *new_scenario(uint64_t seed)
{
    static const gw_type types[] = {GW_F64, GW_F32, GW_F16, GW_BF16, GW_I32, GW_I64};
    scenario *s = allocate(sizeof *s);
    s->state = seed;
    s->op = (gw_op[]){GW_SUM, GW_NULL, GW_SUM, GW_MIN, GW_NULL, GW_MAX}[seed % 6];
    for (field *f = s->fields; f < s->fields + FIELDS; f++) {
        f->type = types[pick(&s->state, LENGTH(types))];
        f->extent[0] = (int64_t[]){1, 1, 3, 4, 20}[pick(&s->state, 5)];
        f->extent[1] = 1 + pick(&s->state, 60);
        f->extent[2] = 1 + pick(&s->state, 4);
        f->extent[3] = 1 + pick(&s->state, 3) / 2;
        for (int rank = 0; rank < world_size; rank++) {
            f->values[rank] = allocate(elements_of(f) * (int64_t)sizeof(double));
            f->taken[rank] = allocate(indices_of(f));
        }
    }
    for (int i = 0; i < TRANSFERS; i++)
        choose_transfer(s, &s->transfers[i]);
    return s;
}

static void free_scenario(scenario *s)
{
    for (field *f = s->fields; f < s->fields + FIELDS; f++)
        for (int rank = 0; rank < world_size; rank++) {
            free(f->values[rank]);
            free(f->taken[rank]);
        }
    free(s);
}

/* Their sums are inexact in every real type, so that another order gives other bits. */
static void choose_values(scenario *s)
{
    for (field *f = s->fields; f < s->fields + FIELDS; f++)
        for (int rank = 0; rank < world_size; rank++)
            for (int64_t i = 0; i < elements_of(f); i++)
                f->values[rank][i] = rounded(f->type, (double)(pick(&s->state, 100000) + 1) / 7001 *
                                                          (pick(&s->state, 2) ? 1 : -1));
}

static double combine(gw_op op, double a, double b)
{
    return op == GW_SUM ? a + b : op == GW_MIN ? fmin(a, b) : op == GW_MAX ? fmax(a, b) : b;
}

/* Everything is read before anything is written, and arrives by sender, link and position. */
static void run_serially(scenario *s)
{
    double *sent[TRANSFERS];
    int64_t lengths[TRANSFERS];
    for (int k = 0; k < TRANSFERS; k++) {
        const transfer *t = &s->transfers[k];
        const field *f = &s->fields[t->field];
        lengths[k] = f->extent[0] * t->count * f->extent[3];
        sent[k] = allocate((lengths[k] + 1) * (int64_t)sizeof(double));
        for (int64_t i = 0; i < lengths[k]; i++)
            sent[k][i] = f->values[t->ends[SEND].rank][element_of(f, t, SEND, i)];
    }
    for (int sender = 0; sender < world_size; sender++)
        for (int k = 0; k < TRANSFERS; k++) {
            const transfer *t = &s->transfers[k];
            const field *f = &s->fields[t->field];
            for (int64_t i = 0; t->ends[SEND].rank == sender && i < lengths[k]; i++) {
                double *target = &f->values[t->ends[RECV].rank][element_of(f, t, RECV, i)];
                *target = rounded(f->type, combine(s->op, *target, sent[k][i]));
            }
        }
    for (int k = 0; k < TRANSFERS; k++)
        free(sent[k]);
}

/* Dense half of the time; otherwise with its axes turned, padded or reversed, or out of line. */
static gw_view choose_shape(const field *f, uint64_t *own)
{
    gw_view view = {.type = f->type, .axes = AXES, .bytes = type_size(f->type)};
    bool dense = pick(own, 2);
    int turn = dense ? 0 : (int)pick(own, AXES);
    for (int i = 0; i < AXES; i++) {
        int axis = (i + turn) % AXES;
        view.extent[axis] = f->extent[axis];
        view.stride[axis] = view.bytes;
        if (!dense && pick(own, 4) == 0) {
            view.offset += (f->extent[axis] - 1) * view.bytes;
            view.stride[axis] = -view.bytes;
        }
        view.bytes *= f->extent[axis] + (!dense && pick(own, 3) == 0);
    }
    int64_t skew = dense ? 0 : pick(own, 3);
    view.offset += skew;
    view.bytes += skew;
    return view;
}

static gw_request make_own_plan(const scenario *s, const array *arrays, uint64_t *own)
{
    gw_link links[2 * TRANSFERS + 1];
    gw_view slices[2 * TRANSFERS];
    index_list lists[2 * TRANSFERS + 1];
    int count = 0;
    int listed = 0;
    for (const transfer *t = s->transfers; t < s->transfers + TRANSFERS; t++)
        for (int side = SEND; side <= RECV; side++) {
            const struct end *end = &t->ends[side];
            if (end->rank != world_rank)
                continue;
            gw_view *view = &slices[count];
            const gw_indices *indices = NULL;
            *view = arrays[t->field].view;
            if (end->step) {
                int64_t rows = view->extent[1];
                MUST(gw_view_slice(view, 1, end->indices[0] % rows, t->count, end->step));
                MUST(gw_view_slice(view, 2, end->indices[0] / rows, 1, 1));
            } else {
                indices = list_open(
                    &lists[listed], memories[pick(own, memory_count)],
                    pick(own, 2) ? CONTIGUOUS : (layout_kind)pick(own, RECV_LAYOUTS),
                    pick(own, 2) ? GW_I32 : GW_I64, end->indices, t->count, pick(own, 5) - 3);
                lists[listed].indices.first_axis = 1;
                lists[listed++].indices.axes = 2;
            }
            int32_t peer = t->ends[!side].rank;
            links[count++] =
                side == SEND
                    ? (gw_link){sizeof(gw_link), peer, .send = view, .send_indices = indices}
                    : (gw_link){sizeof(gw_link), peer, .recv = view, .recv_indices = indices};
        }
    /* With a list, a plan may send what it also receives. */
    links[count++] = (gw_link){sizeof(gw_link), GW_PROC_NULL, .send = &arrays[0].view,
                               .send_indices = list_open(&lists[listed++], GW_MEMORY_HOST,
                                                         CONTIGUOUS, GW_I32, NULL, 0, 0)};
    gw_request plan = GW_NULL;
    MUST(make_plan(count, links, s->op, &plan));
    while (listed > 0)
        list_close(&lists[--listed]);
    return plan;
}

static void write_images(const scenario *s, array *arrays)
{
    for (int f = 0; f < FIELDS; f++)
        for (int64_t i = 0; i < arrays[f].count; i++)
            number_store(s->fields[f].type, s->fields[f].values[world_rank][i],
                         array_at(&arrays[f], i));
}

static void run_case(uint64_t seed, gw_stream stream)
{
    scenario *s = new_scenario(seed);
    uint64_t own = seed * MAX_RANKS + (uint64_t)world_rank;
    array arrays[2][FIELDS];
    for (int f = 0; f < FIELDS; f++) {
        gw_view shape = choose_shape(&s->fields[f], &own);
        /* In turn: all on the host, all in the usual memory, and each field where it likes. */
        gw_memory memory = (gw_memory[]){memories[0], usual_memory, usual_memory,
                                         memories[pick(&own, memory_count)]}[seed / 2 % 4];
        for (int copy = 0; copy < 2; copy++) {
            arrays[copy][f] = array_new(memory, shape);
            array_wrap(&arrays[copy][f]);
            array_upload(&arrays[copy][f]);
        }
    }
    gw_request plan = make_own_plan(s, arrays[0], &own);
    int now = 0;
    for (call_mode mode = BLOCKING; mode < MODES; mode = next_mode(mode), now = !now) {
        check_step("seed %d, %s", (int)seed, mode_name(mode));
        choose_values(s);
        write_images(s, arrays[now]);
        for (int f = 0; f < FIELDS; f++)
            array_upload_on(&arrays[now][f], stream);
        run_in_mode(plan, mode, stream);
        run_serially(s);
        write_images(s, arrays[now]);
        MUST(gw_rebind(plan, 1, &arrays[now][0].view, &arrays[!now][0].view, sizeof(gw_view)));
        /* A rank may have no transfer of the second field. */
        gw_status status =
            gw_rebind(plan, 1, &arrays[now][1].view, &arrays[!now][1].view, sizeof(gw_view));
        CHECK(status == GW_OK || strstr(gw_error_message(), "uses nothing"));
        if (stream != READY)
            MUST(gw_stream_synchronize(stream));
        for (int f = 0; f < FIELDS; f++) {
            CHECK_ARRAY(&arrays[0][f]);
            CHECK_ARRAY(&arrays[1][f]);
        }
    }
    MUST(gw_release(plan));
    for (int f = 0; f < 2 * FIELDS; f++)
        array_free(&arrays[f / FIELDS][f % FIELDS]);
    free_scenario(s);
}

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

UNIT(plans_give_the_bits_of_the_serial_reference)
{
    gw_stream stream = gpu_count > 0 ? new_stream() : READY;
    uint64_t first = setting("GANGWAY_TEST_SEED", 0);
    for (uint64_t seed = first; seed < first + setting("GANGWAY_TEST_CASES", 24); seed++)
        run_case(seed, stream);
    if (gpu_count > 0)
        MUST(gw_stream_destroy(stream));
}
