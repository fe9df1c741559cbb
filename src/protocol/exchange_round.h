/*
 * One round of the exchange protocol, in which each rank
 *
 *   1. comes by its slice of every rank's data, in one of three ways,
 *   2. folds that wherever its wires are: on the GPU or on the host,
 *   3. and hands the result to the ranks that want it.
 */
#ifndef GW_PROTOCOL_EXCHANGE_ROUND_H
#define GW_PROTOCOL_EXCHANGE_ROUND_H

#include "protocol/exchange_plan.h"
#include "protocol/local.h"
#include "protocol/relay.h"

struct exchange {
    const struct call *call;
    struct exchange_plan plan;
    struct peers owners; /* of a reduce_scatter's blocks */
    struct local local;
    struct relay relay;
    char *send, *recv;    /* the wires, or null */
    char *work;           /* exchange_work_bytes of scratch, where the wires are */
    struct piece *pieces; /* if exchange_needs_pieces, one for each rank */
};

/* These two need only the first three members. */
int64_t exchange_work_bytes(const struct exchange *x);
bool exchange_needs_pieces(const struct exchange *x);

/* The round that starts `at` bytes into each rank's share. */
gw_status exchange_round(struct exchange *x, int64_t at);

#endif
