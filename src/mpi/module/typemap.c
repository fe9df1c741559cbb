/* Taking a datatype apart into strips, which are kept as an attribute of it. */
#include "mpi/module/native.h"

#include <pthread.h>
#include <stdlib.h>

#if MPI_VERSION >= 4
#pragma weak MPI_Type_get_envelope_c
#pragma weak MPI_Type_get_contents_c
#endif

/* A constructor's arguments: its integers, then its addresses, then its large counts. */
struct contents {
    int combiner;
    MPI_Count integers, addresses, large, type_count;
    int64_t *numbers;
    MPI_Datatype *types;
};

struct builder {
    struct typemap map;
    int64_t room;
    bool owns_dense;
};

/* The predefined datatypes that may have padding: a value, and an int at the end. */
#define PADDED_PAIRS                                                                               \
    {                                                                                              \
        {MPI_SHORT_INT, MPI_SHORT}, {MPI_LONG_INT, MPI_LONG}, {MPI_DOUBLE_INT, MPI_DOUBLE},        \
            {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE},                                                \
    }

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int keyval = MPI_KEYVAL_INVALID;

static int read_envelope(MPI_Datatype type, struct contents *c)
{
#if MPI_VERSION >= 4
    if (MPI_Type_get_envelope_c)
        return MPI_Type_get_envelope_c(type, &c->integers, &c->addresses, &c->large, &c->type_count,
                                       &c->combiner);
#endif
    int counts[3] = {0};
    int code = MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &c->combiner);
    *c = (struct contents){c->combiner, counts[0], counts[1], .type_count = counts[2]};
    return code;
}

/* Those of MPI_Type_create_f90_real and its kin are predefined too. */
static bool is_predefined(const struct contents *c)
{
    return c->type_count == 0;
}

static int get_contents(MPI_Datatype type, const struct contents *c, int *integers,
                        MPI_Aint *addresses)
{
#if MPI_VERSION >= 4
    if (MPI_Type_get_contents_c)
        return MPI_Type_get_contents_c(type, c->integers, c->addresses, c->large, c->type_count,
                                       integers, addresses, (MPI_Count *)(addresses + c->addresses),
                                       c->types);
#endif
    return MPI_Type_get_contents(type, (int)c->integers, (int)c->addresses, (int)c->type_count,
                                 integers, addresses, c->types);
}

static int read_contents(MPI_Datatype type, struct contents *c)
{
    _Static_assert(sizeof(MPI_Aint) == 8 && sizeof(MPI_Count) == 8, "they are read in place");
    int *integers = calloc((size_t)c->integers + 1, sizeof *integers);
    c->numbers = calloc((size_t)(c->integers + c->addresses + c->large) + 1, sizeof *c->numbers);
    c->types = calloc((size_t)c->type_count, sizeof(MPI_Datatype));
    int code = integers && c->numbers && c->types
                   ? get_contents(type, c, integers, (MPI_Aint *)(c->numbers + c->integers))
                   : MPI_ERR_NO_MEM;
    if (code != MPI_SUCCESS)
        c->type_count = 0;
    for (MPI_Count i = 0; code == MPI_SUCCESS && i < c->integers; i++)
        c->numbers[i] = integers[i];
    free(integers);
    return code;
}

static void free_contents(struct contents *c)
{
    for (MPI_Count i = 0; i < c->type_count; i++) {
        struct contents inner = {0};
        if (read_envelope(c->types[i], &inner) == MPI_SUCCESS && !is_predefined(&inner))
            MPI_Type_free(&c->types[i]);
    }
    free(c->numbers);
    free(c->types);
}

static void free_builder(struct builder *builder)
{
    MPI_Datatype dense = (MPI_Datatype)builder->map.dense;
    if (builder->owns_dense)
        MPI_Type_free(&dense);
    free(builder->map.strips);
}

/* Whether `last` could take in `next`, as a longer run or as one more run along its axis. */
static bool joins(struct strip *last, const struct strip *next)
{
    int64_t step = next->offset - last->offset;
    if (next->axes > 0 || last->axes > 1)
        return false;
    if (last->axes == 0 && step == last->run) {
        last->run += next->run;
        return true;
    }
    if (last->run != next->run || (last->axes == 1 && step != last->extent[0] * last->stride[0]))
        return false;
    if (last->axes == 0)
        return strip_repeat(last, 2, step);
    last->extent[0]++;
    return true;
}

static int append(struct builder *to, struct strip strip, int64_t offset)
{
    struct typemap *map = &to->map;
    strip.offset += offset;
    map->scattered |= llabs(strip.offset) >= TYPEMAP_FAR;
    if (map->count > 0 && !map->scattered && joins(&map->strips[map->count - 1], &strip))
        return MPI_SUCCESS;
    if (!map->strips || map->count == to->room) {
        struct strip *more = realloc(map->strips, (size_t)(2 * to->room + 1) * sizeof *more);
        if (!more)
            return MPI_ERR_NO_MEM;
        map->strips = more;
        to->room = 2 * to->room + 1;
    }
    map->strips[map->count++] = strip;
    return MPI_SUCCESS;
}

/* Add `count` copies of `part`, `stride` bytes apart, from `offset` on. */
static int add(struct builder *to, const struct typemap *part, int64_t offset, int64_t count,
               int64_t stride)
{
    if (count == 0 || part->count == 0)
        return MPI_SUCCESS;
    struct strip only = *part->strips;
    to->map.scattered |= part->scattered;
    if (part->count == 1 && llabs(stride) < TYPEMAP_FAR && strip_repeat(&only, count, stride))
        return append(to, only, offset);
    for (int64_t i = 0; i < count; i++)
        for (int64_t k = 0; k < part->count; k++)
            TRY_MPI(append(to, part->strips[k], offset + i * stride));
    return MPI_SUCCESS;
}

/* The indices that are taken along one axis: blocks of `length`, `every` apart, below `end`. */
struct selection {
    int64_t first, length, every, end;
};

/* Replace the strips of `to` by those indices of an array of them. */
static int select_from(struct builder *to, struct selection s, int64_t stride)
{
    struct builder part = {.map = {.count = to->map.count, .strips = to->map.strips}};
    struct builder block = {0};
    int64_t whole = s.end - s.first < s.length ? 0 : (s.end - s.first - s.length) / s.every + 1;
    int64_t rest = s.first + whole * s.every;
    to->map.strips = NULL;
    to->map.count = to->room = 0;
    int code = add(&block, &part.map, 0, whole > 0 ? s.length : 0, stride);
    if (code == MPI_SUCCESS)
        code = add(to, &block.map, s.first * stride, whole, s.every * stride);
    if (code == MPI_SUCCESS && rest < s.end)
        code = add(to, &part.map, rest * stride, s.end - rest, stride);
    free_builder(&part);
    free_builder(&block);
    return code;
}

/* MPI deals out the processes of a distributed array with the last axis fastest. */
static struct selection distributed(const int64_t *kinds, int64_t axes, int64_t axis, int64_t rank,
                                    int64_t size)
{
    const int64_t *lengths = kinds + axes;
    const int64_t *grid = lengths + axes;
    for (int64_t later = axis + 1; later < axes; later++)
        rank /= grid[later];
    int64_t length = lengths[axis];
    if (kinds[axis] == MPI_DISTRIBUTE_NONE)
        return (struct selection){0, size, size, size};
    if (length == MPI_DISTRIBUTE_DFLT_DARG)
        length = kinds[axis] == MPI_DISTRIBUTE_CYCLIC ? 1 : (size + grid[axis] - 1) / grid[axis];
    return (struct selection){rank % grid[axis] * length, length, grid[axis] * length, size};
}

/* A subarray or a darray. With large counts, the sizes come last and not after the axes' number. */
static int add_array(struct builder *to, const struct contents *c, const struct typemap *part)
{
    bool is_subarray = c->combiner == MPI_COMBINER_SUBARRAY;
    const int64_t *head = c->numbers + (is_subarray ? 0 : 2);
    int64_t axes = *head;
    const int64_t *sizes = c->large ? c->numbers + c->integers : head + 1;
    bool reversed = c->numbers[c->integers - 1] == MPI_ORDER_C;
    int64_t stride = part->extent;
    TRY_MPI(add(to, part, 0, 1, 0));
    for (int64_t i = 0; i < axes; i++) {
        int64_t axis = reversed ? axes - 1 - i : i;
        const int64_t *size = &sizes[axis];
        TRY_MPI(select_from(
            to,
            is_subarray
                ? (struct selection){size[2 * axes], size[axes], *size, size[2 * axes] + size[axes]}
                : distributed(head + 1 + (c->large ? 0 : axes), axes, axis, c->numbers[1], *size),
            stride));
        stride *= *size;
    }
    return MPI_SUCCESS;
}

/* What a constructor of one inner datatype makes of it. */
static int add_constructed(struct builder *to, const struct contents *c, const struct typemap *part)
{
    const int64_t *n = c->numbers;
    int kind = c->combiner;
    int64_t unit = kind == MPI_COMBINER_VECTOR || kind == MPI_COMBINER_INDEXED ||
                           kind == MPI_COMBINER_INDEXED_BLOCK
                       ? part->extent
                       : 1;
    bool one_length = kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_HINDEXED_BLOCK;
    if (kind == MPI_COMBINER_DUP || kind == MPI_COMBINER_RESIZED)
        return add(to, part, 0, 1, 0);
    if (kind == MPI_COMBINER_CONTIGUOUS)
        return add(to, part, 0, n[0], part->extent);
    if (kind == MPI_COMBINER_SUBARRAY || kind == MPI_COMBINER_DARRAY)
        return add_array(to, c, part);
    if (kind == MPI_COMBINER_VECTOR || kind == MPI_COMBINER_HVECTOR) {
        TRY_MPI(add(to, part, 0, n[1], part->extent));
        return select_from(to, (struct selection){0, 1, 1, n[0]}, n[2] * unit);
    }
    if (!one_length && kind != MPI_COMBINER_INDEXED && kind != MPI_COMBINER_HINDEXED)
        return MPI_ERR_TYPE;
    const int64_t *starts = n + 1 + (one_length ? 1 : n[0]);
    for (int64_t i = 0; i < n[0]; i++)
        TRY_MPI(add(to, part, starts[i] * unit, n[one_length ? 1 : 1 + i], part->extent));
    return MPI_SUCCESS;
}

static int build(MPI_Datatype type, struct builder *to);

static int set_dense(struct builder *to, MPI_Datatype made)
{
    TRY_MPI(commit_type(&made));
    to->map.dense = (uintptr_t)made;
    to->owns_dense = true;
    return MPI_SUCCESS;
}

/* Until it is resized, MPI pads a struct to its alignment. */
static int set_dense_struct(struct builder *to, int count, const int *lengths,
                            const MPI_Aint *starts, const MPI_Datatype *types)
{
    MPI_Datatype padded = MPI_DATATYPE_NULL;
    MPI_Datatype dense = MPI_DATATYPE_NULL;
    TRY_MPI(MPI_Type_create_struct(count, lengths, starts, types, &padded));
    int code = MPI_Type_create_resized(padded, 0, to->map.bytes, &dense);
    MPI_Type_free(&padded);
    return code == MPI_SUCCESS ? set_dense(to, dense) : code;
}

static int repeated(int64_t count, uintptr_t element, MPI_Datatype *made)
{
    return count > INT_MAX ? large_type(count, (MPI_Datatype)element, 0, made)
                           : MPI_Type_contiguous((int)count, (MPI_Datatype)element, made);
}

static bool settle_if_dense(MPI_Datatype type, struct typemap *map)
{
    const struct strip *only = map->strips;
    map->is_dense = map->bytes == 0 || (map->count == 1 && only->axes == 0 && only->offset == 0 &&
                                        map->extent == map->bytes);
    map->dense = (uintptr_t)type;
    return map->is_dense;
}

static int build_struct(MPI_Datatype type, const struct contents *c, struct builder *to)
{
    size_t count = (size_t)c->type_count;
    int *ones = malloc(count * sizeof *ones);
    MPI_Aint *starts = calloc(count + 1, sizeof *starts);
    MPI_Datatype *fields = malloc(count * sizeof(MPI_Datatype));
    int code = ones && starts && fields ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    size_t made = 0;
    while (code == MPI_SUCCESS && made < count) {
        struct builder part = {0};
        int64_t length = c->numbers[1 + made];
        code = build(c->types[made], &part);
        if (code == MPI_SUCCESS)
            code = add(to, &part.map, c->numbers[1 + count + made], length, part.map.extent);
        if (code == MPI_SUCCESS)
            code = repeated(length, part.map.dense, &fields[made]);
        ones[made] = 1;
        starts[made + 1] = starts[made] + length * part.map.bytes;
        made += code == MPI_SUCCESS;
        free_builder(&part);
    }
    if (code == MPI_SUCCESS && !settle_if_dense(type, &to->map))
        code = set_dense_struct(to, (int)count, ones, starts, fields);
    while (made > 0)
        MPI_Type_free(&fields[--made]);
    free(ones);
    free(starts);
    free(fields);
    return code;
}

static int build_constructed(MPI_Datatype type, const struct contents *c, struct builder *to)
{
    struct builder part = {0};
    MPI_Datatype dense = MPI_DATATYPE_NULL;
    int code = build(*c->types, &part);
    if (code == MPI_SUCCESS)
        code = add_constructed(to, c, &part.map);
    if (code == MPI_SUCCESS && !settle_if_dense(type, &to->map) &&
        (code = repeated(to->map.bytes / part.map.bytes, part.map.dense, &dense)) == MPI_SUCCESS)
        code = set_dense(to, dense);
    free_builder(&part);
    return code;
}

static int build_predefined(MPI_Datatype type, struct builder *to)
{
    const MPI_Datatype pairs[][2] = PADDED_PAIRS;
    int64_t value = to->map.bytes - (int64_t)sizeof(int);
    for (size_t i = 0; i < COUNT_OF(pairs) && to->map.bytes < to->map.extent; i++)
        if (type == pairs[i][0]) {
            TRY_MPI(append(to, (struct strip){.run = value}, 0));
            TRY_MPI(
                append(to, (struct strip){.run = sizeof(int)}, MAX(value, (int64_t)sizeof(int))));
            return set_dense_struct(to, 2, (int[]){1, 1}, (MPI_Aint[]){0, value},
                                    (MPI_Datatype[]){pairs[i][1], MPI_INT});
        }
    if (to->map.bytes > 0)
        TRY_MPI(append(to, (struct strip){.run = to->map.bytes}, 0));
    return settle_if_dense(type, &to->map) ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int measure(MPI_Datatype type, struct typemap *map, struct contents *c)
{
    MPI_Count bytes = 0;
    MPI_Count low = 0;
    MPI_Count extent = 0;
    TRY_MPI(MPI_Type_size_x(type, &bytes));
    TRY_MPI(MPI_Type_get_extent_x(type, &low, &extent));
    *map = (struct typemap){.bytes = bytes, .extent = extent};
    return read_envelope(type, c);
}

static int build(MPI_Datatype type, struct builder *to)
{
    struct contents c = {0};
    TRY_MPI(measure(type, &to->map, &c));
    if (is_predefined(&c))
        return build_predefined(type, to);
    int code = read_contents(type, &c);
    if (code == MPI_SUCCESS)
        code = (c.combiner == MPI_COMBINER_STRUCT ? build_struct : build_constructed)(type, &c, to);
    free_contents(&c);
    return code;
}

static int forget(MPI_Datatype type, int key, void *builder, void *context)
{
    (void)type, (void)key, (void)context;
    free_builder(builder);
    free(builder);
    return MPI_SUCCESS;
}

static int find_or_build(MPI_Datatype type, struct builder **kept)
{
    int found = 0;
    if (keyval == MPI_KEYVAL_INVALID)
        TRY_MPI(MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget, &keyval, NULL));
    TRY_MPI(MPI_Type_get_attr(type, keyval, kept, &found));
    if (found)
        return MPI_SUCCESS;
    if (!(*kept = calloc(1, sizeof **kept)))
        return MPI_ERR_NO_MEM;
    int code = build(type, *kept);
    if (code == MPI_SUCCESS)
        code = MPI_Type_set_attr(type, keyval, *kept);
    if (code != MPI_SUCCESS)
        forget(type, keyval, *kept, NULL);
    return code;
}

static int typemap(mpi_handle datatype, struct typemap_room *room, const struct typemap **map)
{
    MPI_Datatype type = (MPI_Datatype)datatype;
    struct contents c = {0};
    struct builder *kept = NULL;
    if (type == MPI_DATATYPE_NULL || !datatype)
        return MPI_ERR_TYPE;
    TRY_MPI(measure(type, &room->map, &c));
    room->strip.offset = room->strip.axes = 0;
    room->strip.run = room->map.bytes;
    room->map.strips = &room->strip;
    room->map.count = room->map.bytes > 0;
    *map = &room->map;
    if (is_predefined(&c) && settle_if_dense(type, &room->map))
        return MPI_SUCCESS;
    pthread_mutex_lock(&lock);
    int code = find_or_build(type, &kept);
    pthread_mutex_unlock(&lock);
    if (code == MPI_SUCCESS)
        *map = &kept->map;
    return code;
}

static void typemaps_free(void)
{
    const MPI_Datatype pairs[][2] = PADDED_PAIRS;
    for (size_t i = 0; i < COUNT_OF(pairs) && keyval != MPI_KEYVAL_INVALID; i++) {
        void *kept = NULL;
        int found = 0;
        if (MPI_Type_get_attr(pairs[i][0], keyval, &kept, &found) == MPI_SUCCESS && found)
            MPI_Type_delete_attr(pairs[i][0], keyval);
    }
}

void export_typemap(struct mpi_module *module)
{
    module->typemap = typemap;
    module->typemaps_free = typemaps_free;
}
