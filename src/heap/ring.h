/*
 * Rounds in which each rank of a node shows one cache line to the others, in memory that they
 * share. A rank may be RING_ROUNDS ahead of the slowest reader. Nothing here waits.
 *
 * Ordering needs no fence on any processor. A line is published by a release of its number and read
 * after an acquire of it. It is written again only after an acquire that follows every reader's
 * release: of its count of finished rounds, or of a later line in a round that all took in step.
 */
#ifndef GW_HEAP_RING_H
#define GW_HEAP_RING_H

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

#define RING_ROUNDS 16
#define RING_PARCEL 8192

struct ring_line {
    _Alignas(CACHE_PAIR) _Atomic uint32_t round;
    char rest[CACHE_LINE - sizeof(uint32_t)];
};

struct ring_word {
    _Alignas(CACHE_PAIR) _Atomic uint64_t value;
};

/* One rank's view. Its threads must take turns. */
struct ring {
    /* Twice the round below which all have room, plus 1 if that one has been turned away. */
    struct ring_word *gate;
    struct ring_word *counts; /* for each rank: it has read all rounds below this */

    /* These have a place for each rank, and then one for the result from other nodes. */
    struct ring_line *lines;
    char *parcels;

    int32_t rank, size;
    uint64_t next, finished;
    uint64_t room_below;
    uint32_t early; /* bit i: round finished + i is read too */
    uint32_t steps; /* rounds that were taken in step */
};

int64_t ring_bytes(int32_t size);

/* `memory` is zeroed at first, and is where `gate` then points. */
struct ring ring_open(void *memory, int32_t rank, int32_t size);

/* Whether the next round's line is free. That comes about once the others read on. */
bool ring_has_room(const struct ring *ring);

bool ring_ask_gate(struct ring *ring);

/*
 * For a rank that can't wait for room: whether it may take the next round. All ranks get the same
 * answer. After a no, that is so until they have taken a round in step.
 */
static inline bool ring_admits(struct ring *ring)
{
    return ring->next < ring->room_below || ring_ask_gate(ring);
}

static inline uint64_t ring_take(struct ring *ring)
{
    return ring->next++;
}

static inline struct ring_line *ring_line(const struct ring *ring, int32_t place, uint64_t round)
{
    return &ring->lines[(int64_t)(round % RING_ROUNDS) * (ring->size + 1) + place];
}

/* Publish a cache line from `data`, but for its first four bytes. */
static inline void ring_show(const struct ring *ring, int32_t place, uint64_t round,
                             const void *data)
{
    struct ring_line *line = ring_line(ring, place, round);
    memcpy(line->rest, (const char *)data + sizeof line->round, sizeof line->rest);
    atomic_store_explicit(&line->round, (uint32_t)round + 1, memory_order_release);
}

/* The line of `place`, or null if it has not shown this round yet. */
static inline const void *ring_look(const struct ring *ring, int32_t place, uint64_t round)
{
    struct ring_line *line = ring_line(ring, place, round);
    return atomic_load_explicit(&line->round, memory_order_acquire) == (uint32_t)round + 1 ? line
                                                                                           : NULL;
}

/* This rank has read a round. Rounds may be finished in any order. */
static inline void ring_finish(struct ring *ring, uint64_t round)
{
    /* Taking the next line back from its readers now spares the next round a trip. */
    prefetch_to_write(ring_line(ring, ring->rank, ring->next));
    for (ring->early |= 1U << (round - ring->finished); ring->early & 1; ring->early >>= 1)
        ring->finished++;
    atomic_store_explicit(&ring->counts[ring->rank].value, ring->finished, memory_order_release);
}

/* Say, on all ranks, that each had finished all earlier rounds when it showed this one. */
static inline void ring_in_step(struct ring *ring, uint64_t round)
{
    ring->room_below = round + RING_ROUNDS;
    ring->steps++;
}

/*
 * Room for more data, which goes with a round that is taken in step: it is written before the line
 * is shown, and read after ring_in_step, until the next line is. Two sets take turns. Each is
 * mirrored whenever it is used again, since a core is quickest to write what it last read.
 */
struct parcels {
    char *first, *result;
    int64_t stride; /* from one rank's to the next */
};

static inline struct parcels ring_parcels_of(const struct ring *ring, uint32_t step)
{
    char *set = ring->parcels + (int64_t)(step % 2) * (ring->size + 1) * RING_PARCEL;
    char *result = set + (int64_t)ring->size * RING_PARCEL;
    return step & 2 ? (struct parcels){result - RING_PARCEL, result, -RING_PARCEL}
                    : (struct parcels){set, result, RING_PARCEL};
}

static inline struct parcels ring_parcels_to_come(const struct ring *ring)
{
    return ring_parcels_of(ring, ring->steps);
}

static inline struct parcels ring_parcels(const struct ring *ring)
{
    return ring_parcels_of(ring, ring->steps - 1);
}

static inline char *parcel_of(struct parcels parcels, int32_t rank)
{
    return parcels.first + rank * parcels.stride;
}

#endif
