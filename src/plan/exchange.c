#include "plan/exchange.h"

#include "base/arguments.h"
#include "call/aliasing.h"
#include "call/describe.h"
#include "call/shortcuts.h"
#include "call/views.h"
#include "layout/list.h"
#include "plan/handshake.h"
#include "plan/lists.h"

#include <stdlib.h>
#include <string.h>

/* Each message starts on such a boundary of the wire, so that it can be packed in wide words. */
#define MESSAGE_ALIGNMENT 16

/* A view's place among those of its side. */
struct place {
    int32_t peer, tag, link;
};

static int by_place(const void *a, const void *b)
{
    const struct place *x = a;
    const struct place *y = b;
    if (x->peer != y->peer)
        return x->peer < y->peer ? -1 : 1;
    if (x->tag != y->tag)
        return x->tag < y->tag ? -1 : 1;
    return (x->link > y->link) - (x->link < y->link);
}

/* The handshake replaces it. */
static int32_t given_tag(const struct links *links)
{
    return links->tag == GW_ANY_TAG ? 0 : links->tag;
}

/* Every link gets an operand, so that the two have the same index. */
static gw_status resolve_link(struct call *call, enum side side, const gw_link *link)
{
    struct call_side *own = &call->sides[side];
    const gw_view *view = side == SEND ? link->send : link->recv;
    if (link->peer != GW_PROC_NULL && (link->peer < 0 || link->peer >= call->comm->size))
        return fail(GW_ERR_RANK, "peer is %d, but the communicator has ranks 0 to %d", link->peer,
                    call->comm->size - 1);
    if (view)
        return status_within(side == SEND ? "send" : "recv",
                             view_resolve(call, own, view, view->size));
    own->operands[own->operand_count++] =
        (struct operand){.layout = {.memory = GW_MEMORY_HOST}, .type = GW_U8};
    return GW_OK;
}

static gw_status lay_out(struct call *call, enum side side, const struct place *places,
                         int32_t count, int32_t tag)
{
    struct call_side *own = &call->sides[side];
    struct pieces *pieces = &own->pieces;
    TRY(call_array(call, count, sizeof(struct piece), (void **)&pieces->items));
    TRY(call_array(call, count, sizeof(struct message), (void **)&own->messages));
    for (int32_t i = 0; i < count; i++) {
        if (i == 0 || places[i].peer != places[i - 1].peer) {
            TRY(describe_address(call, side, places[i].peer, tag));
            pieces->bytes += -pieces->bytes & (MESSAGE_ALIGNMENT - 1);
            own->messages[own->message_count - 1].at = pieces->bytes;
        }
        const struct layout *layout = &own->operands[places[i].link].layout;
        int64_t bytes = list_or_layout_bytes(layout);
        pieces->items[pieces->count++] = (struct piece){layout, 0, bytes, pieces->bytes};
        if (bytes > INT64_MAX / 2 - pieces->bytes)
            return fail(GW_ERR_BOUNDS, "the size of the plan overflows 64 bits");
        own->messages[own->message_count - 1].bytes += bytes;
        pieces->bytes += bytes;
    }
    return GW_OK;
}

static gw_status describe_side(struct call *call, enum side side, const struct links *links)
{
    struct call_side *own = &call->sides[side];
    struct place *places = NULL;
    int32_t count = 0;
    TRY(call_array(call, links->count, sizeof(struct operand), (void **)&own->operands));
    TRY(call_array(call, links->count, sizeof *places, (void **)&places));
    for (int32_t i = 0; i < links->count; i++) {
        const gw_link link = link_at(links, i);
        const struct selection selection = lists_selection(&link, side, i);
        gw_status status = resolve_link(call, side, &link);
        if (status != GW_OK) {
            status_add_context("links[%d]", i);
            return status;
        }
        if (selection.indices)
            TRY(indices_select(call, &selection, side == RECV && links->combines));
        if (link.peer != GW_PROC_NULL && list_or_layout_bytes(&own->operands[i].layout) > 0)
            places[count++] =
                (struct place){link.peer, side == SEND ? link.send_tag : link.recv_tag, i};
    }
    qsort(places, (size_t)count, sizeof *places, by_place);
    return lay_out(call, side, places, count, given_tag(links));
}

/* The pieces of a side's message to this rank itself: [*first, *first + the result). */
static int32_t find_own(const struct call *call, enum side side, struct message **message,
                        int32_t *first)
{
    const struct call_side *own = &call->sides[side];
    int32_t count = 0;
    for (*message = own->messages; *message < own->messages + own->message_count; ++*message) {
        if ((*message)->peer != call->comm->rank)
            continue;
        for (*first = 0; own->pieces.items[*first].at < (*message)->at;)
            ++*first;
        while (*first + count < own->pieces.count &&
               own->pieces.items[*first + count].at < (*message)->at + (*message)->bytes)
            count++;
        break;
    }
    return count;
}

/* Take a message and its pieces off the wire, and close the gap. */
static void remove_message(struct call_side *own, struct message *message, int32_t first,
                           int32_t count)
{
    struct pieces *pieces = &own->pieces;
    struct message *end = own->messages + --own->message_count;
    int64_t gap = (message < end ? message[1].at : pieces->bytes) - message->at;
    for (; message < end; message++) {
        *message = message[1];
        message->at -= gap;
    }
    pieces->count -= count;
    pieces->bytes -= gap;
    for (struct piece *piece = pieces->items + first; piece < pieces->items + pieces->count;
         piece++) {
        *piece = piece[count];
        piece->at -= gap;
    }
}

static gw_type type_of(const struct call *call, enum side side, const struct piece *piece)
{
    return call->sides[side].operands[call_operand_of(&call->sides[side], piece)].type;
}

/* On a periodic axis that isn't split, a rank is its own neighbour. */
static gw_status take_shortcuts(struct call *call)
{
    struct message *messages[SIDES];
    int32_t first[SIDES] = {0};
    int32_t count = find_own(call, SEND, &messages[SEND], &first[SEND]);
    if (count == 0 || call->in_place ||
        count != find_own(call, RECV, &messages[RECV], &first[RECV]))
        return GW_OK;
    const struct piece *from = &call->sides[SEND].pieces.items[first[SEND]];
    const struct piece *to = &call->sides[RECV].pieces.items[first[RECV]];
    for (int32_t i = 0; i < count; i++) /* the handshake compares those that stay */
        if (!shortcut_is_possible(&from[i], &to[i]) || from[i].bytes != to[i].bytes ||
            type_of(call, SEND, &from[i]) != type_of(call, RECV, &to[i]))
            return GW_OK;
    TRY(shortcuts_make(call, from, to, count));
    for (enum side side = SEND; side < SIDES; side++)
        remove_message(&call->sides[side], messages[side], first[side], count);
    return GW_OK;
}

/* The peers named in the links, in ascending order, whether or not anything goes to them. */
static gw_status list_peers(struct call *call, const struct links *links, int32_t **peers,
                            int32_t *count)
{
    struct place *places = NULL;
    TRY(call_array(call, links->count, sizeof *places, (void **)&places));
    TRY(call_array(call, links->count, sizeof **peers, (void **)peers));
    for (int32_t i = 0; i < links->count; i++) {
        const gw_link *link = argument_element(links->items, i, links->size);
        places[i] = (struct place){link->peer, 0, i};
    }
    qsort(places, (size_t)links->count, sizeof *places, by_place);
    for (int32_t i = 0; i < links->count; i++)
        if (places[i].peer >= 0 && places[i].peer < call->comm->size &&
            (i == 0 || places[i].peer != places[i - 1].peer))
            (*peers)[(*count)++] = places[i].peer;
    return GW_OK;
}

static gw_status note_givens(struct call *call, const struct links *links)
{
    int64_t most = 0;
    struct givens *givens = NULL;
    for (int32_t i = 0; i < links->count; i++) {
        const gw_link *link = argument_element(links->items, i, links->size);
        most += !links->derived || link->peer == GW_PROC_NULL ? SIDES : 0;
    }
    TRY(call_array(call, 1, sizeof *givens + (size_t)most * sizeof *givens->items,
                   (void **)&givens));
    *givens = (struct givens){links->derived, 0};
    for (int32_t i = 0; i < links->count; i++) {
        const gw_link *link = argument_element(links->items, i, links->size);
        for (enum side side = SEND; side < SIDES; side++) {
            const gw_view *view = side == SEND ? link->send : link->recv;
            if (!view || (links->derived && link->peer != GW_PROC_NULL))
                continue;
            struct given *given = &givens->items[givens->count++];
            *given = (struct given){side, i, view->axes, {0}};
            memcpy(given->extent, view->extent, (size_t)view->axes * sizeof *view->extent);
        }
    }
    call->givens = givens;
    return GW_OK;
}

static gw_status describe_links(struct call *call, const struct links *links)
{
    TRY(describe_address(call, SEND, GW_PROC_NULL, given_tag(links)));
    TRY(describe_side(call, SEND, links));
    TRY(describe_side(call, RECV, links));
    call->in_place = links->overwrites || aliasing_in_place(call);
    TRY(lists_are_used(links) ? lists_check(call, links) : aliasing_check(call));
    TRY(note_givens(call, links));
    return links->borrows ? GW_OK : views_require_buffers(call);
}

gw_status exchange_describe(struct call *call, const void *given)
{
    const struct links *links = given;
    int32_t *peers = NULL;
    int32_t count = 0;
    TRY(argument_check_grown_array("links", links->items, links->count, links->size,
                                   offsetof(gw_link, send_indices), sizeof(gw_link)));
    TRY(list_peers(call, links, &peers, &count));
    gw_status status = describe_links(call, links);
    /* A shortcut can neither follow a list, nor wait to see whether the run will fail. */
    if (status == GW_OK && !lists_are_used(links))
        status = take_shortcuts(call);
    return handshake(call, status, peers, count, links);
}
