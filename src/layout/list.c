#include "layout/list.h"

#include "base/fetch.h"

#include <string.h>

void list_measure(struct run_list *list)
{
    list->bits = (uint64_t)list->run;
    list->low = list->high = list->count > 0 ? list->places[0] : 0;
    for (int64_t i = 0; i < list->count; i++) {
        list->bits |= (uint64_t)list->places[i];
        list->low = MIN(list->low, list->places[i]);
        list->high = MAX(list->high, list->places[i] + list->run);
    }
}

void batches_start(struct batches *batches, const struct piece *piece)
{
    batches->rest = *piece;
    batches->row.runs = 0;
    if (!piece->layout->list)
        walk_start(&batches->walk, piece);
}

/* All the whole runs, or part of one where the piece cuts through it. */
bool list_next(struct piece *rest, struct batch *batch)
{
    const struct run_list *list = rest->layout->list;
    if (rest->bytes == 0)
        return false;
    int64_t into = rest->first % list->run;
    int64_t width = MIN(list->run - into, rest->bytes);
    *batch = (struct batch){rest->layout->origin + into, list->places + rest->first / list->run,
                            width, width == list->run ? rest->bytes / width : 1, rest->at};
    rest->first += batch->runs * width;
    rest->at += batch->runs * width;
    rest->bytes -= batch->runs * width;
    return true;
}

bool batches_next(struct batches *batches, struct batch *batch)
{
    struct row *row = &batches->row;
    if (batches->rest.layout->list)
        return list_next(&batches->rest, batch);
    if (row->runs == 0 && !walk_next(&batches->walk, row))
        return false;
    *batch = (struct batch){row->memory, batches->places, row->width,
                            MIN(row->runs, (int64_t)COUNT_OF(batches->places)), row->at};
    for (int64_t i = 0; i < batch->runs; i++)
        batches->places[i] = i * row->stride;
    if ((row->runs -= batch->runs) > 0) {
        row->memory += batch->runs * row->stride;
        row->at += batch->runs * row->width;
    }
    return true;
}

ALWAYS_INLINE void move_run(char *memory, char *wire, size_t width, enum direction direction)
{
    memcpy(direction == PACK ? wire : memory, direction == PACK ? memory : wire, width);
}

/* In one store, since a core can load more often than it can store. */
ALWAYS_INLINE void gather_two_words(const char *origin, const int64_t *places, char *wire)
{
    typedef uint64_t pair __attribute__((vector_size(16)));
    uint64_t words[2];
    memcpy(&words[0], origin + places[0], sizeof *words);
    memcpy(&words[1], origin + places[1], sizeof *words);
    memcpy(wire, &(pair){words[0], words[1]}, sizeof(pair));
}

/* With a constant width each memcpy is one load and one store, at any alignment. */
ALWAYS_INLINE void move_runs(struct batch batch, size_t width, char *wire, enum direction direction)
{
    enum { GROUP = 8 };
    const int64_t *place = batch.places;
    const int64_t *end = place + batch.runs;
    wire += batch.at;
    for (; width <= CACHE_LINE && end - place >= GROUP; place += GROUP, wire += GROUP * width) {
        if ((size_t)(end - place) * width > FETCH_AHEAD) /* what follows may be the peer's to use */
            fetch_ahead(wire, GROUP * width, direction == PACK);
#pragma GCC unroll 8
        for (int i = 0; i < GROUP; i++)
            if (direction == UNPACK || width != sizeof(uint64_t))
                move_run(batch.origin + place[i], wire + i * width, width, direction);
            else if (i % 2 == 0)
                gather_two_words(batch.origin, place + i, wire + i * width);
    }
    for (; place < end; place++, wire += width)
        move_run(batch.origin + *place, wire, width, direction);
}

ALWAYS_INLINE void move_list(const struct piece *piece, char *wire, enum direction direction)
{
    struct piece rest = *piece;
    fetch_first(wire + piece->at, piece->bytes, direction == PACK);
    for (struct batch batch; list_next(&rest, &batch);)
        switch (batch.width) {
#define WIDTH(bytes)                                                                               \
    case bytes:                                                                                    \
        move_runs(batch, bytes, wire, direction);                                                  \
        break
            /* Up to five components of f32 or f64, and the narrow integers. */
            WIDTH(1);
            WIDTH(2);
            WIDTH(4);
            WIDTH(8);
            WIDTH(12);
            WIDTH(16);
            WIDTH(20);
            WIDTH(24);
            WIDTH(32);
            WIDTH(40);
#undef WIDTH
        default:
            move_runs(batch, (size_t)batch.width, wire, direction);
        }
}

void list_pack_host(const struct piece *piece, char *wire, enum direction direction)
{
    direction == PACK ? move_list(piece, wire, PACK) : move_list(piece, wire, UNPACK);
}
