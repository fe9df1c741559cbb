#include "plan/trade.h"

#include "call/describe.h"
#include "call/views.h"
#include "driver/blocking.h"

/* Make the records one side of an exchange. */
static gw_status describe(struct call *call, enum side side, const struct traders *traders,
                          const void *records, int64_t each)
{
    struct call_side *own = &call->sides[side];
    int64_t bytes = traders->count * each;
    gw_view view = {sizeof view,       .base = (void *)records,
                    .bytes = bytes,    .memory = GW_MEMORY_HOST,
                    .type = GW_U8,     .axes = 1,
                    .extent = {bytes}, .stride = {1}};
    TRY(view_resolve_one(call, side, &view, "the offers"));
    call_cut_one(own, 0, bytes);
    TRY(call_array(call, traders->count, sizeof *own->messages, (void **)&own->messages));
    for (int32_t i = 0; i < traders->count; i++) {
        TRY(describe_address(call, side, traders->ranks[i], traders->tag));
        own->messages[i].at = i * each;
        own->messages[i].bytes = each;
    }
    return GW_OK;
}

gw_status trade(const struct traders *traders, const void *mine, void *theirs, int64_t bytes)
{
    struct transfer transfer;
    struct call *call = &transfer.call;
    int64_t room[ROOM_ON_STACK];
    if (traders->count == 0)
        return GW_OK;
    call_open(call, "comparing a plan's sizes", &operation_exchange, room, COUNT_OF(room));
    call->comm = traders->channel;
    communicator_retain(call->comm);
    gw_status status = describe(call, SEND, traders, mine, bytes);
    if (status == GW_OK)
        status = describe(call, RECV, traders, theirs, bytes);
    if (status == GW_OK)
        status = blocking_run(&transfer, GW_OK, GW_STREAM_NONE, NULL);
    call_close(call);
    return status;
}
