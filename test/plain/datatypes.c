#include "datatypes.h"

#include <stdlib.h>

enum { MOST = 4, GUARD = 32, DEPTH = 3 };

/* From 1 to `most`. */
static int roll(uint64_t *state, int most)
{
    return 1 + (int)((*state = scramble(*state)) % (uint64_t)most);
}

static void drop(MPI_Datatype type)
{
    int unused[3];
    int combiner;
    MPI_Type_get_envelope(type, &unused[0], &unused[1], &unused[2], &combiner);
    if (combiner != MPI_COMBINER_NAMED)
        MPI_Type_free(&type);
}

static MPI_Datatype nested(uint64_t *state, int depth);

static MPI_Datatype make_struct(uint64_t *state, int depth)
{
    int count = roll(state, MOST);
    int lengths[MOST];
    MPI_Aint starts[MOST];
    MPI_Datatype types[MOST];
    MPI_Aint end = 0;
    MPI_Datatype made;
    bool backwards = roll(state, 3) == 1;
    for (int k = 0; k < count; k++) {
        int i = backwards ? count - 1 - k : k;
        MPI_Aint low;
        MPI_Aint extent;
        types[i] = nested(state, roll(state, depth) - 1);
        lengths[i] = roll(state, 3);
        MPI_Type_get_extent(types[i], &low, &extent);
        end += (roll(state, 3) - 1) * 4L;
        starts[i] = end - low;
        end += lengths[i] * extent;
    }
    MPI_Type_create_struct(count, lengths, starts, types, &made);
    for (int i = 0; i < count; i++)
        drop(types[i]);
    return made;
}

static MPI_Datatype make_array(uint64_t *state, MPI_Datatype inner, bool distributed)
{
    const int kinds[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
    int axes = roll(state, 3);
    int order = roll(state, 2) == 1 ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    int sizes[3], parts[3], starts[3], ways[3], lengths[3], grid[3];
    int ranks = 1;
    MPI_Datatype made;
    for (int i = 0; i < axes; i++) {
        sizes[i] = 2 + roll(state, 3);
        parts[i] = roll(state, sizes[i]);
        starts[i] = roll(state, sizes[i] - parts[i] + 1) - 1;
        ways[i] = kinds[roll(state, 3) - 1];
        lengths[i] = ways[i] == MPI_DISTRIBUTE_CYCLIC ? roll(state, 2) : MPI_DISTRIBUTE_DFLT_DARG;
        ranks *= grid[i] = ways[i] == MPI_DISTRIBUTE_NONE ? 1 : 2;
    }
    if (distributed)
        MPI_Type_create_darray(ranks, roll(state, ranks) - 1, axes, sizes, ways, lengths, grid,
                               order, inner, &made);
    else
        MPI_Type_create_subarray(axes, sizes, parts, starts, order, inner, &made);
    return made;
}

static MPI_Datatype construct(uint64_t *state, MPI_Datatype inner)
{
    int count = roll(state, MOST);
    int length = roll(state, 3);
    int stride = (length + roll(state, 3) - 1) * (roll(state, 4) == 1 ? -1 : 1);
    int lengths[MOST], starts[MOST];
    MPI_Aint places[MOST], low, extent;
    MPI_Datatype made = MPI_DATATYPE_NULL;
    MPI_Type_get_extent(inner, &low, &extent);
    for (int i = 0, turn = roll(state, count); i < count; i++) {
        lengths[i] = i == 0 ? length : roll(state, 4) - 1;
        starts[i] = (i + turn) % count * 4 + roll(state, 2) - 1;
        places[i] = starts[i] * extent;
    }
    switch (roll(state, 11)) {
    case 1:
        MPI_Type_contiguous(count, inner, &made);
        break;
    case 2:
        MPI_Type_vector(count, length, stride == -1 ? -2 : stride, inner, &made);
        break;
    case 3:
        MPI_Type_create_hvector(count, length, length * extent + roll(state, 9) - 1, inner, &made);
        break;
    case 4:
        MPI_Type_indexed(count, lengths, starts, inner, &made);
        break;
    case 5:
        MPI_Type_create_hindexed(count, lengths, places, inner, &made);
        break;
    case 6:
        MPI_Type_create_indexed_block(count, length, starts, inner, &made);
        break;
    case 7:
        MPI_Type_create_hindexed_block(count, length, places, inner, &made);
        break;
    case 8:
        MPI_Type_create_resized(inner, low - 8, extent + 16, &made);
        break;
    case 9:
        MPI_Type_dup(inner, &made);
        break;
    default:
        made = make_array(state, inner, roll(state, 2) == 1);
    }
    return made;
}

/* Bounds that hold all its data, which MPIs would otherwise each work out in their own way. */
static MPI_Datatype with_true_bounds(MPI_Datatype type)
{
    MPI_Aint low, extent, true_low, true_extent;
    MPI_Datatype bounded;
    MPI_Type_get_extent(type, &low, &extent);
    MPI_Type_get_true_extent(type, &true_low, &true_extent);
    if (low <= true_low && true_low + true_extent <= low + extent)
        return type;
    MPI_Type_create_resized(type, true_low, true_extent, &bounded);
    drop(type);
    return bounded;
}

static MPI_Datatype nested(uint64_t *state, int depth)
{
    const MPI_Datatype basic[] = {MPI_CHAR,   MPI_SHORT,      MPI_INT,      MPI_DOUBLE,
                                  MPI_DOUBLE, MPI_DOUBLE_INT, MPI_SHORT_INT};
    if (depth == 0)
        return basic[roll(state, LENGTH(basic)) - 1];
    if (roll(state, 5) == 1)
        return with_true_bounds(make_struct(state, depth));
    MPI_Datatype inner = nested(state, depth - 1);
    MPI_Datatype made = construct(state, inner);
    drop(inner);
    return with_true_bounds(made);
}

MPI_Datatype random_datatype(uint64_t seed)
{
    MPI_Datatype type = nested(&seed, 1 + (int)(seed % DEPTH));
    MPI_Type_commit(&type);
    return type;
}

int64_t datatype_room(MPI_Datatype type, int64_t count, int64_t *start)
{
    MPI_Aint low, extent;
    MPI_Type_get_extent(type, &low, &extent);
    *start = GUARD - low;
    return count * extent + 2L * GUARD;
}

twins twins_new(gw_memory memory, int64_t bytes, uint64_t seed)
{
    twins t = {memory, bytes, .host = allocate(bytes)};
    MUST(gw_malloc(memory, bytes, (void **)&t.tested));
    for (int64_t i = 0; i < bytes; i++)
        t.host[i] = (char)scramble(seed << 32 ^ (uint64_t)i);
    twins_upload(&t);
    return t;
}

void twins_upload(const twins *t)
{
    copy_now(t->tested, t->host, t->bytes);
}

void twins_finish(twins *t, const char *name, const char *file, int line)
{
    char *seen = allocate(t->bytes);
    int64_t i = 0;
    copy_now(seen, t->tested, t->bytes);
    while (i < t->bytes && seen[i] == t->host[i])
        i++;
    check_that(i == t->bytes, file, line, "%s in %s memory differs from byte %lld of %lld", name,
               memory_name(t->memory), (long long)i, (long long)t->bytes);
    MUST(gw_free(t->memory, t->tested));
    free(seen);
    free(t->host);
}
