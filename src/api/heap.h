/* What the entry points for the symmetric heap share. */
#ifndef GW_API_HEAP_H
#define GW_API_HEAP_H

#include "api/api.h"
#include "object/symmetric.h"

/* The body of an entry point: evaluate `work`, in which `on` is the heap of `handle`. */
#define RETURN_ON_HEAP(handle, work)                                                               \
    WATCH(__func__);                                                                               \
    struct symmetric *on = NULL;                                                                   \
    gw_status status = life_check();                                                               \
    if (status == GW_OK)                                                                           \
        status = handle_acquire(&symmetric_table, handle, "heap", (void **)&on);                   \
    if (status == GW_OK) {                                                                         \
        status = (work);                                                                           \
        handle_drop(&on->slot);                                                                    \
    }                                                                                              \
    return RESULT(status)

/* Check `rank`, and find its number on this node: -1 if it is on another. */
gw_status heap_find_rank(const struct symmetric *on, int32_t rank, int32_t *local);

/* Fail unless `bytes` at `low`, which `argument` names, lie in this rank's part of the heap. */
gw_status heap_check_inside(const struct symmetric *on, const char *argument, const void *low,
                            int64_t bytes);

#endif
