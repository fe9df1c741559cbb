/* Halos: from fields on a Cartesian grid to the links of an exchange plan. */
#ifndef GW_PLAN_HALO_H
#define GW_PLAN_HALO_H

#include "call/call.h"
#include "plan/field.h"

/*
 * exchange_describe, for a `struct fields`. Each field is one of the plan's givens, and comes right
 * after the operands that are cut from it.
 */
gw_status halo_describe(struct call *call, const void *given);

#endif
