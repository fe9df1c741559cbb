/* From a link's list of indices to the places of its runs. */
#ifndef GW_PLAN_INDICES_H
#define GW_PLAN_INDICES_H

#include "call/call.h"

#define INDICES_TEXT 128

/* One side of a link. Messages count links and indices in words, which suits every language. */
struct selection {
    const gw_view *array;
    const gw_indices *indices; /* null if it has none */
    enum side side;
    int32_t link;
};

/*
 * Read and check the indices, and give the array's operand their list. The pack kernel gets a copy
 * of that, unless the side is `combined`.
 */
gw_status indices_select(struct call *plan, const struct selection *selection, bool combined);

/* Such as "the 2nd link's recv". Returns `text`. */
const char *indices_name_side(enum side side, int32_t link, char text[INDICES_TEXT]);

/* The same, after the index that selects the `byte`th byte to travel. */
const char *indices_name_byte(const struct call *plan, const struct selection *selection,
                              int64_t byte, char text[INDICES_TEXT]);

/* Give a contiguous layout an axis of extent 1, so that nothing takes it for its own wire. */
gw_status indices_forbid_direct(struct call *plan, struct layout *layout);

#endif
