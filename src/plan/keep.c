#include "plan/keep.h"

#include "device/device.h"

gw_status keep_room(struct call *plan, gw_memory memory, int64_t bytes, char **room)
{
    struct scratch *block = NULL;
    gw_status status = GW_OK;
    ON_DEVICE(status, plan->device, scratch_take(memory, plan->device, bytes, &block));
    TRY(status);
    block->next = plan->blocks;
    plan->blocks = block;
    *room = block->data;
    return GW_OK;
}

static gw_status upload(int32_t device, char *to, const void *from, int64_t bytes)
{
    gw_stream stream = NULL;
    TRY(device_own_stream(device, &stream));
    return device_finish(gpu->copy(to, from, bytes, stream), stream);
}

gw_status keep_on_device(struct call *plan, const int64_t *numbers, int64_t count,
                         const int64_t **copy)
{
    int64_t bytes = count * (int64_t)sizeof *numbers;
    char *room = NULL;
    gw_status status = GW_OK;
    TRY(keep_room(plan, GW_MEMORY_DEVICE, bytes, &room));
    *copy = (const int64_t *)room;
    ON_DEVICE(status, plan->device, upload(plan->device, room, numbers, bytes));
    return status;
}
