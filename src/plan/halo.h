/* Halos: from fields on a Cartesian grid to the links of an exchange plan. */
#ifndef GW_PLAN_HALO_H
#define GW_PLAN_HALO_H

#include "call/call.h"

/* As gw_halo_init got them. */
struct fields {
    const gw_field *items;
    int64_t count, size;
    int32_t flags, tag;
};

/* exchange_describe, for a `struct fields`. */
gw_status halo_describe(struct call *call, const void *given);

#endif
