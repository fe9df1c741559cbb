/* What the tests of index lists share. */
#ifndef TEST_LISTS_H
#define TEST_LISTS_H

#include "unit.h"

/** A list of indices in any memory, and the struct that points to it. Don't move it. */
typedef struct index_list {
    array numbers;
    gw_indices indices;
} index_list;

/** For all axes of an array. The list holds `origin` more than each of `values`. */
const gw_indices *list_open(index_list *list, gw_memory memory, layout_kind layout, gw_type type,
                            const int64_t *values, int64_t count, int64_t origin);

/** Overwrite the list with indices that are far out of bounds, and free it. */
void list_close(index_list *list);

/** gw_combine_init, or for GW_NULL gw_exchange_init. */
gw_status make_plan(int64_t count, const gw_link *links, gw_op op, gw_request *plan);

/** BLOCKING, PERSISTENT and PERSISTENT_ENQUEUED, in a loop from the first. */
call_mode next_mode(call_mode mode);

void run_in_mode(gw_request plan, call_mode mode, gw_stream stream);

#endif
