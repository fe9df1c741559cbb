#include "plan/targets.h"

#include "layout/list.h"

#include <stdlib.h>

gw_status targets_allocate(int64_t count, struct targets *targets)
{
    *targets = (struct targets){calloc((size_t)count + 1, sizeof *targets->items), 0};
    if (!targets->items)
        return fail(GW_ERR_NO_MEMORY, "no memory to sort the %" PRId64 " runs that are received",
                    count);
    return GW_OK;
}

static int by_address(const void *a, const void *b)
{
    const struct target *x = a;
    const struct target *y = b;
    if (x->group != y->group)
        return x->group < y->group ? -1 : 1;
    if (x->address != y->address)
        return x->address < y->address ? -1 : 1;
    return (x->at > y->at) - (x->at < y->at);
}

void targets_sort(struct targets *targets)
{
    qsort(targets->items, (size_t)targets->count, sizeof *targets->items, by_address);
}

gw_status targets_list(const struct call *plan, struct targets *targets)
{
    const struct pieces *pieces = &plan->sides[RECV].pieces;
    int64_t count = 0;
    for (int32_t i = 0; i < pieces->count; i++) {
        const struct layout *layout = pieces->items[i].layout;
        count += layout->list ? layout->list->count : layout->bytes / layout->run;
    }
    TRY(targets_allocate(count, targets));
    for (int32_t i = 0; i < pieces->count; i++) {
        struct batches batches;
        batches_start(&batches, &pieces->items[i]);
        for (struct batch batch; batches_next(&batches, &batch);)
            for (int64_t run = 0; run < batch.runs; run++)
                targets->items[targets->count++] =
                    (struct target){(uintptr_t)(batch.origin + batch.places[run]), batch.width,
                                    batch.at + run * batch.width, i, 0};
    }
    targets_sort(targets);
    return GW_OK;
}

static uintptr_t end_of(const struct target *target)
{
    return target->address + (uintptr_t)target->bytes;
}

bool targets_next_overlap(const struct targets *targets, const struct target *pair[2])
{
    if (!pair[0])
        pair[0] = pair[1] = targets->items;
    while (pair[1] + 1 < targets->items + targets->count) {
        if (end_of(pair[1]) > end_of(pair[0]))
            pair[0] = pair[1];
        if ((++pair[1])->address < end_of(pair[0]))
            return true;
    }
    return false;
}
