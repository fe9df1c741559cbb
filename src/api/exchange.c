/* Exchange plans: from a list of links to one message for each peer. */
#include "api/aliasing.h"
#include "api/api.h"
#include "api/drive.h"
#include "api/view.h"
#include "engine/handshake.h"

#include <stdlib.h>

/* Each message starts on such a boundary of the wire, so that it can be packed in wide words. */
#define MESSAGE_ALIGNMENT 16

/* A view's place among those of its side. */
struct turn {
    int32_t peer, tag, link;
};

static int by_turn(const void *a, const void *b)
{
    const struct turn *x = a;
    const struct turn *y = b;
    if (x->peer != y->peer)
        return x->peer < y->peer ? -1 : 1;
    if (x->tag != y->tag)
        return x->tag < y->tag ? -1 : 1;
    return (x->link > y->link) - (x->link < y->link);
}

/* The handshake replaces an automatic one. */
static int32_t given_tag(const struct arguments *arguments)
{
    return arguments->tag == GW_ANY_TAG ? 0 : arguments->tag;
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
        return view_resolve_one(call, side, view, side == SEND ? "send" : "recv");
    own->operands[own->operand_count++] =
        (struct operand){.layout = {.memory = GW_MEMORY_HOST}, .type = GW_U8};
    return GW_OK;
}

static gw_status lay_out(struct call *call, enum side side, const struct turn *turns, int32_t count,
                         int32_t tag)
{
    struct call_side *own = &call->sides[side];
    struct pieces *pieces = &own->pieces;
    TRY(call_array(call, count, sizeof(struct piece), (void **)&pieces->items));
    TRY(call_array(call, count, sizeof(struct message), (void **)&own->messages));
    for (int32_t i = 0; i < count; i++) {
        if (i == 0 || turns[i].peer != turns[i - 1].peer) {
            TRY(describe_address(call, side, turns[i].peer, tag));
            pieces->bytes += -pieces->bytes & (MESSAGE_ALIGNMENT - 1);
            own->messages[own->message_count - 1].at = pieces->bytes;
        }
        const struct layout *layout = &own->operands[turns[i].link].layout;
        pieces->items[pieces->count++] = (struct piece){layout, 0, layout->bytes, pieces->bytes};
        if (layout->bytes > INT64_MAX / 2 - pieces->bytes)
            return fail(GW_ERR_BOUNDS, "the size of the plan overflows 64 bits");
        own->messages[own->message_count - 1].bytes += layout->bytes;
        pieces->bytes += layout->bytes;
    }
    return GW_OK;
}

static gw_status describe_side(struct call *call, enum side side, const struct arguments *arguments)
{
    struct call_side *own = &call->sides[side];
    struct turn *turns = NULL;
    int32_t count = 0;
    TRY(call_array(call, arguments->link_count, sizeof(struct operand), (void **)&own->operands));
    TRY(call_array(call, arguments->link_count, sizeof *turns, (void **)&turns));
    for (int32_t i = 0; i < arguments->link_count; i++) {
        const gw_link *link = api_element(arguments->links, i, arguments->link_size);
        gw_status status = resolve_link(call, side, link);
        if (status != GW_OK) {
            status_add_context("links[%d]", i);
            return status;
        }
        if (link->peer != GW_PROC_NULL && own->operands[i].layout.bytes > 0)
            turns[count++] =
                (struct turn){link->peer, side == SEND ? link->send_tag : link->recv_tag, i};
    }
    qsort(turns, (size_t)count, sizeof *turns, by_turn);
    return lay_out(call, side, turns, count, given_tag(arguments));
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

/*
 * On a periodic axis that isn't split, a rank is its own neighbour. On the host such views are
 * copied straight across, which spares two of three copies. On a GPU they ride in the plan's two
 * launches.
 */
static gw_status take_shortcuts(struct call *call)
{
    struct message *messages[SIDES];
    int32_t first[SIDES] = {0};
    int32_t count = find_own(call, SEND, &messages[SEND], &first[SEND]);
    if (count == 0 || call->in_place ||
        count != find_own(call, RECV, &messages[RECV], &first[RECV]))
        return GW_OK;
    TRY(call_array(call, count, sizeof *call->shortcuts, (void **)&call->shortcuts));
    for (int32_t i = 0; i < count; i++) {
        const struct piece *send = &call->sides[SEND].pieces.items[first[SEND] + i];
        const struct piece *recv = &call->sides[RECV].pieces.items[first[RECV] + i];
        if (memory_on_gpu(send->layout->memory) || memory_on_gpu(recv->layout->memory) ||
            !layout_same_shape(send->layout, recv->layout))
            return GW_OK;
        call->shortcuts[i][SEND] = call_operand_of(&call->sides[SEND], send);
        call->shortcuts[i][RECV] = call_operand_of(&call->sides[RECV], recv);
    }
    call->shortcut_count = count;
    for (enum side side = SEND; side < SIDES; side++)
        remove_message(&call->sides[side], messages[side], first[side], count);
    return GW_OK;
}

/* The peers named in the links, in ascending order, whether or not anything goes to them. */
static gw_status list_peers(struct call *call, const struct arguments *arguments, int32_t **peers,
                            int32_t *count)
{
    struct turn *turns = NULL;
    TRY(call_array(call, arguments->link_count, sizeof *turns, (void **)&turns));
    TRY(call_array(call, arguments->link_count, sizeof **peers, (void **)peers));
    for (int32_t i = 0; i < arguments->link_count; i++) {
        const gw_link *link = api_element(arguments->links, i, arguments->link_size);
        turns[i] = (struct turn){link->peer, 0, i};
    }
    qsort(turns, (size_t)arguments->link_count, sizeof *turns, by_turn);
    for (int32_t i = 0; i < arguments->link_count; i++)
        if (turns[i].peer != GW_PROC_NULL && (i == 0 || turns[i].peer != turns[i - 1].peer))
            (*peers)[(*count)++] = turns[i].peer;
    return GW_OK;
}

gw_status describe_exchange(struct call *call, const struct arguments *arguments)
{
    int32_t *peers = NULL;
    int32_t count = 0;
    TRY(api_check_array("links", arguments->links, arguments->link_count, arguments->link_size,
                        sizeof(gw_link)));
    TRY(describe_address(call, SEND, GW_PROC_NULL, given_tag(arguments)));
    TRY(describe_side(call, SEND, arguments));
    TRY(describe_side(call, RECV, arguments));
    call->in_place = aliasing_in_place(call);
    TRY(aliasing_check(call));
    TRY(views_require_buffers(call));
    TRY(list_peers(call, arguments, &peers, &count));
    TRY(handshake(call, peers, count, arguments->tag));
    return take_shortcuts(call);
}

gw_status gw_exchange_init(int64_t count, const gw_link *links, int64_t link_size, int32_t tag,
                           gw_comm comm, gw_request *plan)
{
    struct arguments arguments = {.operation = &operation_exchange,
                                  .comm = comm,
                                  .links = links,
                                  .link_count = count,
                                  .link_size = link_size,
                                  .tag = tag};
    return drive_request(__func__, MODE_PERSISTENT, &arguments, GW_STREAM_NONE, plan);
}
