#include "cases.h"

#include "elements.h"
#include "gpu.h"
#include "layouts.h"

enum { MAX_VALUES = 28, MAX_LISTED = 6, CANDIDATES = 12 };

int protocol_covered = ANY_PROTOCOL;

/* Axes without a list take their values from the tables of types, operators and so on. */
static const struct {
    const char *name;
    const char *values[MAX_LISTED];
} axes[AXES] = {
    [MODE] = {.name = "mode"},
    [TYPE] = {.name = "type"},
    [OPERATOR] = {.name = "op"},
    [RANKS] = {"ranks", {"1", "2", "3", "4"}},
    [SIZE] = {"size", {"empty", "single", "short", "medium", "long"}},
    [SEND_LAYOUT] = {.name = "send"},
    [RECV_LAYOUT] = {.name = "recv"},
    [SEND_MEMORY] = {.name = "from"},
    [RECV_MEMORY] = {.name = "to"},
    [PEERS] = {"peers", {"alike", "unlike"}},
    [BLOCKS] = {"blocks", {"even", "uneven", "some-empty", "gaps", "reordered"}},
    [CHUNKS] = {"chunks", {"one", "many"}},
    [ROUTE] = {"route", {"auto", "direct", "packed", "staged"}},
    [PROTOCOL] = {"protocol", {"auto", "exchange", "mpi", "heap", "rccl"}},
    [STREAM] = {"stream", {"none", "null", "own", "late", "all"}},
    [HOLDER] = {"holder", {"handle", "borrowed", "detected"}},
    [PLACE] = {"place", {"outside", "heap", "same", "shifted", "some"}},
    [TOPOLOGY] = {"topology", {"open", "cylinder", "torus", "multigraph", "one-edge"}},
};

const char *value_name(axis which, int value)
{
    switch (which) {
    case MODE:
        return value < MODES ? mode_name(value) : NULL;
    case TYPE:
        return value < element_type_count ? element_types[value].name : NULL;
    case OPERATOR:
        return value < reduction_count ? reductions[value].name : NULL;
    case SEND_LAYOUT:
    case RECV_LAYOUT:
        return value < (which == SEND_LAYOUT ? SEND_LAYOUTS : RECV_LAYOUTS) ? layout_name(value)
                                                                            : NULL;
    case SEND_MEMORY:
    case RECV_MEMORY:
        return GW_MEMORY_HOST + value <= GW_MEMORY_POOL ? memory_name(GW_MEMORY_HOST + value)
                                                        : NULL;
    default:
        return value < MAX_LISTED ? axes[which].values[value] : NULL;
    }
}

static bool has_axis(const matrix_case *c, axis which)
{
    switch (which) {
    case OPERATOR:
        return case_has(c, REDUCES);
    case SEND_LAYOUT:
    case SEND_MEMORY:
        return !c->in_place;
    case BLOCKS:
        return case_has(c, HAS_COUNTS);
    case CHUNKS:
    case PROTOCOL:
    case PLACE:
        return case_is_global(c);
    case TOPOLOGY:
        return c->operation->flow == EDGES;
    default:
        return true;
    }
}

/* Whether this operation can take the value, on this machine. */
static bool is_possible(const matrix_case *c, axis which, int value)
{
    if (!has_axis(c, which) || !value_name(which, value))
        return false;
    switch (which) {
    case MODE:
        return value == NONBLOCKING || value == PERSISTENT || !case_has(c, ONLY_STARTS);
    case RANKS:
        return value < world_size && (value > 0 || !case_has(c, TAKES_TURNS));
    case SEND_MEMORY:
    case RECV_MEMORY:
        return GW_MEMORY_HOST + value >= memories[0] &&
               GW_MEMORY_HOST + value <= memories[memory_count - 1];
    case BLOCKS:
        return value < GAPS || case_has(c, HAS_STARTS);
    case STREAM:
        return value == LATE_STREAM ? sim.version != NULL : value != OWN_STREAM || gpu_count > 0;
    case HOLDER:
        return value == HANDLE || !case_has(c, NEEDS_HANDLES);
    default:
        return true;
    }
}

/* Only some runs have these axes. */
static bool is_optional(const matrix_case *c, axis which)
{
    return which == PLACE || (which == PROTOCOL && !case_has(c, REDUCES));
}

static bool is_covered(const matrix_case *c, axis which, int value)
{
    if (which == PLACE)
        return protocol_covered == BY_HEAP;
    if (which == PROTOCOL && protocol_covered != ANY_PROTOCOL)
        return value == protocol_covered;
    return which != PROTOCOL || (value <= BY_MPI && !is_optional(c, which));
}

static bool may_be_used_as_it_is(const matrix_case *c)
{
    int from = c->on[SEND_MEMORY];
    int to = c->on[RECV_MEMORY];
    return c->on[SEND_LAYOUT] <= OFFSET && c->on[RECV_LAYOUT] <= OFFSET && c->on[PEERS] != UNLIKE &&
           c->on[ROUTE] <= DIRECT &&
           (from == UNUSED || to == UNUSED ||
            memory_is_on_gpu(GW_MEMORY_HOST + from) == memory_is_on_gpu(GW_MEMORY_HOST + to));
}

static bool operator_fits(const matrix_case *c)
{
    return c->on[TYPE] == UNUSED || c->on[OPERATOR] == UNUSED ||
           (reductions[c->on[OPERATOR]].classes & (int)element_types[c->on[TYPE]].class);
}

static bool is_consistent(const matrix_case *c)
{
    bool borrows = c->on[HOLDER] != UNUSED && c->on[HOLDER] != HANDLE;
    bool must_block = borrows || c->on[PROTOCOL] == BY_EXCHANGE || c->on[PROTOCOL] == BY_MPI;
    return operator_fits(c) && (!must_block || c->on[MODE] == UNUSED || c->on[MODE] == BLOCKING) &&
           (c->on[PLACE] < SAME_PLACE || may_be_used_as_it_is(c));
}

/* ---- Names ---------------------------------------------------------------------------------- */

const char *case_group(const matrix_case *c)
{
    static char name[64];
    (void)snprintf(name, sizeof name, "%s%s", c->operation->name, c->in_place ? "-in-place" : "");
    return name;
}

const char *case_name(const matrix_case *c)
{
    static char name[400];
    int length = snprintf(name, sizeof name, "%s", case_group(c));
    for (axis which = 0; which < AXES; which++)
        if (c->on[which] != UNUSED)
            length += snprintf(name + length, sizeof name - (size_t)length, ",%s=%s",
                               axes[which].name, value_name(which, c->on[which]));
    return name;
}

static int value_in(const char *name, const matrix_case *c, axis which)
{
    for (int value = 0; value < MAX_VALUES; value++) {
        if (!is_possible(c, which, value))
            continue;
        char part[64];
        int length =
            snprintf(part, sizeof part, ",%s=%s", axes[which].name, value_name(which, value));
        const char *found = strstr(name, part);
        if (found && (found[length] == ',' || found[length] == '\0'))
            return value;
    }
    return UNUSED;
}

bool case_parse(const char *name, matrix_case *c)
{
    for (int row = 0; row < 2 * operation_count; row++) {
        *c = (matrix_case){.operation = &operations[row / 2], .in_place = row % 2};
        bool complete = !c->in_place || case_has(c, IN_PLACE);
        for (axis which = 0; which < AXES; which++) {
            c->on[which] = value_in(name, c, which);
            complete &= c->on[which] != UNUSED || !has_axis(c, which) || is_optional(c, which);
        }
        if (complete && is_consistent(c) && strcmp(case_name(c), name) == 0)
            return true;
    }
    return false;
}

/* ---- Covering all pairs --------------------------------------------------------------------- */

typedef struct coverage {
    matrix_case blank;
    bool in_pairs;
    uint64_t chance;
    int possible[AXES][MAX_VALUES];
    int possible_count[AXES];
    bool seen[AXES][MAX_VALUES][AXES][MAX_VALUES]; /* a value alone is paired with itself */
} coverage;

/*
 * With one rank or few elements most values make no difference, and an enqueued call without a
 * stream blocks, so such a case vouches for less.
 */
static bool is_degenerate(const matrix_case *c, axis which)
{
    if (which == STREAM)
        return mode_is_enqueued(c->on[MODE]) &&
               (c->on[STREAM] == NO_STREAM || c->on[STREAM] == ALL_STREAMS);
    return (which == SIZE && c->on[SIZE] < MEDIUM) ||
           (which == RANKS && c->on[RANKS] == 0 && world_size > 1);
}

static axis last_partner(const coverage *cover, axis which)
{
    return cover->in_pairs ? AXES - 1 : which;
}

static int first_type_as_large(int type)
{
    int first = 0;
    while (type_size(element_types[first].type) != type_size(element_types[type].type))
        first++;
    return first;
}

/* A type vouches for the others of its size, except towards an operator or a protocol. */
static bool *seen_flag(coverage *cover, const matrix_case *c, axis a, axis b)
{
    int value = c->on[a];
    if (a == TYPE && b != OPERATOR && b != PROTOCOL)
        value = first_type_as_large(value);
    return &cover->seen[a][value][b][a == b ? value : c->on[b]];
}

/* Count the pairs that `c` is the first to vouch for, and perhaps mark them as seen. */
static int new_pairs(coverage *cover, const matrix_case *c, bool mark)
{
    int degenerate = is_degenerate(c, SIZE) + is_degenerate(c, RANKS) + is_degenerate(c, STREAM);
    int count = 0;
    for (axis a = 0; a < AXES; a++) {
        for (axis b = a; b <= last_partner(cover, a) && c->on[a] != UNUSED; b++) {
            if (c->on[b] == UNUSED ||
                is_degenerate(c, a) + (b != a && is_degenerate(c, b)) < degenerate)
                continue;
            bool *seen = seen_flag(cover, c, a, b);
            count += !*seen;
            *seen |= mark;
        }
    }
    return count;
}

/* Choose the values that `pair` leaves open: none that is degenerate, or slow. */
static matrix_case complete_by_chance(coverage *cover, const matrix_case *pair)
{
    matrix_case c = *pair;
    for (axis which = 0; which < AXES; which++) {
        uint64_t count = (uint64_t)cover->possible_count[which];
        if (pair->on[which] != UNUSED || count == 0)
            continue;
        do
            c.on[which] = cover->possible[which][scramble(cover->chance++) % count];
        while (is_degenerate(&c, which) || (which == SIZE && c.on[SIZE] == LONG) ||
               !is_consistent(&c));
    }
    return c;
}

static matrix_case best_completion(coverage *cover, const matrix_case *pair)
{
    matrix_case best = *pair;
    int most = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        matrix_case c = complete_by_chance(cover, pair);
        int count = new_pairs(cover, &c, false);
        if (count > most) {
            best = c;
            most = count;
        }
    }
    return best;
}

static void cover_axes(coverage *cover, axis a, axis b, void (*visit)(const matrix_case *c))
{
    for (int i = 0; i < cover->possible_count[a]; i++) {
        for (int j = 0; j < cover->possible_count[b]; j++) {
            matrix_case pair = cover->blank;
            pair.on[a] = cover->possible[a][i];
            pair.on[b] = cover->possible[b][j];
            if ((a == b && i != j) || *seen_flag(cover, &pair, a, b) || !is_consistent(&pair))
                continue;
            matrix_case c = best_completion(cover, &pair);
            new_pairs(cover, &c, true);
            visit(&c);
        }
    }
}

void cases_cover(const operation *row, bool in_place, bool in_pairs, uint64_t seed,
                 void (*visit)(const matrix_case *c))
{
    static coverage cover;
    memset(&cover, 0, sizeof cover);
    cover.blank = (matrix_case){.operation = row, .in_place = in_place};
    cover.in_pairs = in_pairs;
    cover.chance = scramble(seed);
    for (axis which = 0; which < AXES; which++) {
        cover.blank.on[which] = UNUSED;
        if (value_name(which, MAX_VALUES))
            give_up("the %s axis has outgrown MAX_VALUES", axes[which].name);
        for (int value = 0; value < MAX_VALUES; value++)
            if (is_possible(&cover.blank, which, value) && is_covered(&cover.blank, which, value))
                cover.possible[which][cover.possible_count[which]++] = value;
    }
    for (axis a = 0; a < AXES; a++)
        for (axis b = a; b <= last_partner(&cover, a); b++)
            cover_axes(&cover, a, b, visit);
}
