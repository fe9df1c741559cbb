/*
 * The lists of indices that gw_link has been given. Its argument may be a temporary, or a work
 * array that is filled again for the next link, so it is copied at once. Fortran never says when a
 * link has gone, and an allocatable component would not do: gfortran 12 leaks it in an array
 * constructor. So equal lists share a copy, and one goes only when it has long been idle and the
 * copies take much room.
 */
#ifndef GWF_LISTS_H
#define GWF_LISTS_H

#include "array.h"

#pragma GCC visibility push(hidden)

/** What a link keeps for one side. */
typedef struct Selection {
    uint64_t copy; /* its number; 0 if the side has no list */
    int64_t origin;
    int32_t first_axis, axes;
} Selection;

/** Copy `indices`, and return the copy's number; 0 after a failure. */
uint64_t list_copy(Call *call, const char *name, const Descriptor *indices);

/** The gw_indices of a side, or null if it has none or the call fails. */
const gw_indices *list_borrow(Call *call, const Selection *selection);

/** Give back what was borrowed for one plan. `links` may be null. */
void lists_give_back(const gw_link *links, int64_t count);

#pragma GCC visibility pop

#endif
