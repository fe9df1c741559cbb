/* How the exchange protocol carries out a call, from what all ranks know. */
#ifndef GW_PROTOCOL_EXCHANGE_PLAN_H
#define GW_PROTOCOL_EXCHANGE_PLAN_H

#include "call/call.h"

/* Up to a node's GPUs, a message to each costs less than the launches of log2 P steps. */
#define DIRECT_UP_TO_RANKS 8

/* How each rank comes by the total of its slice. */
enum way {
    WAY_DIRECT,  /* every rank sends it its own, and it folds them in rank order */
    WAY_BRUCK,   /* the same, but they come bundled, through other ranks, in log2 P steps */
    WAY_HALVING, /* in log2 P steps that each fold, and so in any order, with half as much to send
                  */
};

enum way exchange_way(const struct call *call);

struct exchange_plan {
    enum way way;
    bool widens;   /* partial totals of 16-bit floats travel as f32 */
    int64_t share; /* the most bytes that one rank folds, over all rounds */
    int64_t width; /* the most bytes in a slice of one round */
};

/* What a transfer holds of a call: all of it, or `block` bytes of the blocks in one of `groups`. */
struct extent {
    int64_t block;
    int32_t groups; /* 0 if it is not a chunk */
};

struct exchange_plan exchange_plan(const struct call *call, struct extent extent, bool any_on_gpu);

#endif
