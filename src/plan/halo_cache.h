/*
 * The plans that a communicator keeps for gw_halo_update. Which of them fit a call depends on local
 * sizes, so each rank only says which would do, and all use or replace one from the common answer.
 * The cache thus has the same plans in the same places on every rank.
 */
#ifndef GW_PLAN_HALO_CACHE_H
#define GW_PLAN_HALO_CACHE_H

#include "driver/request.h"
#include "plan/field.h"

struct cached_halo;

bool halo_cache_is_empty(const struct communicator *cart);

/*
 * Check the fields, and make their views the receiving side of `arrays`. `fits` gets a bit for each
 * plan that would do for this rank.
 */
gw_status halo_cache_search(const struct communicator *cart, const struct fields *fields,
                            struct call *arrays, uint64_t *fits);

/* Take the memory that halo_cache_add needs. The caller frees `entry` if it doesn't get so far. */
gw_status halo_cache_reserve(struct communicator *cart, const struct fields *fields,
                             struct cached_halo **entry);

/* Keep `plan`, in place of the one that has lain unused longest. Returns its bit. */
uint64_t halo_cache_add(struct communicator *cart, struct cached_halo *entry, gw_request plan);

/* A plan that `fits` on all ranks, pointed at `arrays`. */
struct request *halo_cache_use(struct communicator *cart, uint64_t fits, const struct call *arrays);

#endif
