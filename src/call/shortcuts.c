#include "call/shortcuts.h"

gw_status shortcuts_make(struct call *call, const struct piece *from, const struct piece *to,
                         int32_t count)
{
    struct shortcuts *made = NULL;
    TRY(call_array(call, 1, shortcuts_bytes(count), (void **)&made));
    *made = (struct shortcuts){.count = count};
    for (int32_t i = 0; i < count; i++) {
        made->items[i] = (struct shortcut){to[i], from[i]};
        *(shortcut_on_gpu(&made->items[i]) ? &made->on_gpu : &made->on_host) = true;
    }
    call->shortcuts = made;
    return GW_OK;
}

/* The block leaves a gap on the wire, so that a side whose blocks lie back to back stays direct. */
static void leave_out(struct pieces *pieces, int32_t rank)
{
    struct piece *own = &pieces->items[rank];
    if (own->bytes == pieces->bytes)
        for (int32_t r = 0; r < pieces->count; r++)
            pieces->bytes = pieces->items[r].at = 0;
    own->bytes = 0;
}

gw_status shortcut_own_block(struct call *call)
{
    int32_t rank = call->comm->rank;
    const struct piece *from = &call->sides[SEND].pieces.items[rank];
    const struct piece *to = &call->sides[RECV].pieces.items[rank];
    /* Between contiguous blocks, MPI's copy is one too. */
    if (call->in_place || from->bytes == 0 || from->layout->axes + to->layout->axes == 0 ||
        !shortcut_is_possible(from, to))
        return GW_OK;
    TRY(shortcuts_make(call, from, to, 1));
    for (enum side side = SEND; side < SIDES; side++)
        leave_out(&call->sides[side].pieces, rank);
    return GW_OK;
}
