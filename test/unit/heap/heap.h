/*
 * A heap on the world for one test, in each kind of memory in turn.
 *
 *     for (fixture f = {0}; next_heap(&f);) { ... }
 */
#ifndef TEST_HEAP_H
#define TEST_HEAP_H

#include "sample.h"

#define LEFT  ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)
#define LAST  (world_size - 1)

#define NEED_PEERS()                                                                               \
    if (world_size < 2)                                                                            \
    SKIP("needs two ranks")

enum { HEAP_BYTES = 1 << 20 };

typedef struct fixture {
    gw_comm comm; /* the world, unless it is set first */
    gw_memory memory;
    gw_heap heap;
    gw_stream stream; /* READY without a GPU */
    gw_buffer buffers[16];
    int buffer_count;
} fixture;

/** Collective, as are the rest but for the last two. */
void open_heap(fixture *f, gw_memory memory);
void close_heap(fixture *f);

/** Close the heap that `f` has, and open the next kind if there is one. */
bool next_heap(fixture *f);

/** An allocation that lasts until the heap is closed. */
void *heap_memory(fixture *f, int64_t bytes);

/** As numbers_in, in an allocation of its own. On return every rank has filled its array. */
array shared_numbers(const fixture *f, layout_kind layout, int64_t count, int32_t first);

/** Keep `stream` busy for a while, if it is a simulated one. */
void delay(gw_stream stream, int milliseconds);

uint64_t word_now(const uint64_t *word);

#endif
