/*
 * What a reduction would take by the model in docs/internals/benchmark.md, which
 * test/bench/model.py is the reference for.
 */
#ifndef GW_PROTOCOL_ESTIMATE_H
#define GW_PROTOCOL_ESTIMATE_H

#include "pipeline/route.h"

/* In seconds, if `call->protocol` is MPI's own or the exchange, and all ranks have these routes. */
double estimate_reduction(const struct call *call, const struct route routes[SIDES]);

#endif
