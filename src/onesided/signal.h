/* Signals, waits and barriers on a symmetric heap, in the order of the caller's stream. */
#ifndef GW_ONESIDED_SIGNAL_H
#define GW_ONESIDED_SIGNAL_H

#include "heap/words.h"
#include "object/symmetric.h"

/* `rank` is one of the node. */
gw_status signal_send(struct symmetric *symmetric, enum signal signal, uint64_t *word,
                      uint64_t value, int32_t rank, gw_stream stream);

gw_status signal_wait(struct symmetric *symmetric, const uint64_t *word, uint64_t value,
                      gw_stream stream);

/* Collective. */
gw_status signal_barrier(struct symmetric *symmetric, gw_stream stream);

#endif
