#include "layout/list.h"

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

/* With a constant width each memcpy is one load and one store, at any alignment. */
ALWAYS_INLINE void move_runs(struct batch batch, size_t width, char *wire, enum direction direction)
{
    wire += batch.at;
    if (direction == PACK) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < batch.runs; i++)
            memcpy(wire + i * width, batch.origin + batch.places[i], width);
    } else {
#pragma GCC unroll 4
        for (int64_t i = 0; i < batch.runs; i++)
            memcpy(batch.origin + batch.places[i], wire + i * width, width);
    }
}

void list_pack_host(const struct piece *piece, char *wire, enum direction direction)
{
    struct piece rest = *piece;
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
