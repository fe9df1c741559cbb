#include "object/sequence.h"

#include "object/state.h"
#include "object/watch.h"

gw_status sequence_follow(const struct sequence *sequence, int32_t device, gw_stream stream)
{
    gw_status status = GW_OK;
    bool done = !sequence->last;
    if (!done && stream != GW_STREAM_NONE) {
        ON_DEVICE(status, device, gpu->stream_wait_event(stream, sequence->last->handle));
        return status;
    }
    if (!done)
        watch_step("waiting for an earlier enqueued call");
    for (unsigned polls = 0; !done; waiting.idle(&polls))
        TRY(gpu->event_query(sequence->last->handle, &done));
    return GW_OK;
}

gw_status sequence_mark(struct sequence *sequence, int32_t device, gw_stream stream)
{
    if (sequence->last && sequence->last->device != device)
        sequence_close(sequence);
    if (!sequence->last)
        TRY(event_take(device, &sequence->last));
    return gpu->event_record(sequence->last->handle, stream);
}

void sequence_close(struct sequence *sequence)
{
    if (sequence->last)
        event_give(sequence->last);
    sequence->last = NULL;
}
