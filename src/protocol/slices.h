/* A wire that holds a slice for each of some ranks, in rank order. */
#ifndef GW_PROTOCOL_SLICES_H
#define GW_PROTOCOL_SLICES_H

#include "pipeline/transfer.h"

#define ALL_PEERS ((struct peers){0, 1})

static inline struct peers peers_of(const struct transfer *transfer)
{
    return transfer->is_chunk ? transfer->peers : ALL_PEERS;
}

/* How many of them have a lower rank. That is also the place of `rank`, if it is one of them. */
static inline int32_t peers_below(struct peers peers, int32_t rank)
{
    return (rank - peers.first + peers.every - 1) / peers.every;
}

static inline bool peers_include(struct peers peers, int32_t rank)
{
    return rank % peers.every == peers.first;
}

struct slices {
    int32_t ranks;
    struct peers owners; /* the other ranks' slices are empty */
    int64_t width;
    int64_t bytes; /* of the wire, which may end before the last slices are full */
};

/* Some bytes of a wire. */
struct span {
    int64_t at, bytes;
};

/* The slices of the ranks from `first` up to `end`. */
static inline struct span slices_between(const struct slices *slices, int32_t first, int32_t end)
{
    int64_t at = MIN(slices->width * peers_below(slices->owners, first), slices->bytes);
    return (struct span){at,
                         MIN(slices->width * peers_below(slices->owners, end), slices->bytes) - at};
}

/* Those of `count` ranks from `first` on, where rank 0 follows the last: so in up to two parts. */
struct arc {
    struct span parts[2];
};

static inline struct arc slices_arc(const struct slices *slices, int32_t first, int32_t count)
{
    first %= slices->ranks;
    int32_t before_the_end = MIN(count, slices->ranks - first);
    return (struct arc){{slices_between(slices, first, first + before_the_end),
                         slices_between(slices, 0, count - before_the_end)}};
}

static inline int64_t arc_bytes(struct arc arc)
{
    return arc.parts[0].bytes + arc.parts[1].bytes;
}

/* How often `ranks` must be halved, rounding up, to come to 1. */
static inline int32_t halvings(int32_t ranks)
{
    return ranks > 1 ? 32 - __builtin_clz((unsigned)ranks - 1) : 0;
}

/* What is left of `ranks` after so many. */
static inline int32_t halved(int32_t ranks, int32_t times)
{
    return ((ranks - 1) >> times) + 1;
}

#endif
