#include "plan/lists.h"

#include "layout/list.h"
#include "plan/combination.h"

#include <stdlib.h>

bool lists_are_used(const struct links *links)
{
    for (int32_t i = 0; i < links->count; i++) {
        gw_link link = link_at(links, i);
        if (link.send_indices || link.recv_indices)
            return true;
    }
    return links->combines;
}

/* Whether the sends and the receives each keep to a stretch of addresses of their own. */
static bool sides_lie_apart(const struct call *plan)
{
    uintptr_t low[SIDES] = {UINTPTR_MAX, UINTPTR_MAX};
    uintptr_t high[SIDES] = {0, 0};
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0; i < plan->sides[side].pieces.count; i++) {
            const struct layout *layout = plan->sides[side].pieces.items[i].layout;
            const struct run_list *list = layout->list;
            low[side] =
                MIN(low[side], (uintptr_t)(list ? layout->origin + list->low : layout->low));
            high[side] =
                MAX(high[side], (uintptr_t)(list ? layout->origin + list->high : layout->high));
        }
    return high[SEND] <= low[RECV] || high[RECV] <= low[SEND];
}

static gw_status check_distinct(const struct call *plan, const struct links *links,
                                const struct targets *targets)
{
    char texts[2][INDICES_TEXT];
    const struct target *pair[2] = {0};
    if (!targets_next_overlap(targets, pair))
        return GW_OK;
    for (int i = 0; i < 2; i++) {
        int32_t index = target_link(plan, pair[i]);
        gw_link link = link_at(links, index);
        struct selection selection = lists_selection(&link, RECV, index);
        int64_t byte = pair[i]->at - target_piece(plan, pair[i])->at +
                       (int64_t)(pair[1]->address - pair[i]->address);
        indices_name_byte(plan, &selection, byte, texts[i]);
    }
    return fail(GW_ERR_OVERLAP,
                "%s and %s have an element in common; to combine what arrives, give the plan an "
                "operator",
                texts[0], texts[1]);
}

gw_status lists_check(struct call *plan, const struct links *links)
{
    struct targets targets = {0};
    plan->in_place = !sides_lie_apart(plan);
    gw_status status = targets_list(plan, &targets);
    if (status == GW_OK)
        status = links->combines ? combination_make(plan, links->op, &targets)
                                 : check_distinct(plan, links, &targets);
    free(targets.items);
    return status;
}
