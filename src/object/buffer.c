#include "object/buffer.h"

/* An expired buffer keeps its slot until its token is collected, so expiring allocates nothing. */
static struct inbox expired;

static void expire(void *object)
{
    struct buffer *buffer = object;
    if (buffer->owner != 0 && !buffer->callback) {
        inbox_put(&expired, &buffer->link);
        return;
    }
    if (buffer->callback)
        buffer->callback(buffer->owner);
    handle_recycle(&buffer->slot);
}

struct handle_table buffer_table = {
    .kind = HANDLE_BUFFER, .object_size = sizeof(struct buffer), .expire = expire};

gw_status buffer_create(const struct region *region, uint64_t owner, gw_owner_callback callback,
                        gw_buffer *handle)
{
    struct buffer *buffer = NULL;
    TRY(handle_reserve(&buffer_table, (void **)&buffer));
    buffer->region = *region;
    buffer->owner = owner;
    buffer->callback = callback;
    *handle = handle_publish(&buffer->slot);
    return GW_OK;
}

int64_t buffer_collect(int64_t capacity, uint64_t *owners)
{
    static struct inbox_link *backlog;
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&busy))
        return 0; /* another thread is collecting */

    int64_t count = 0;
    while (count < capacity && (backlog || (backlog = inbox_take(&expired)))) {
        struct buffer *buffer = CONTAINER_OF(backlog, struct buffer, link);
        backlog = backlog->next;
        owners[count++] = buffer->owner;
        handle_recycle(&buffer->slot);
    }
    atomic_flag_clear(&busy);
    return count;
}
