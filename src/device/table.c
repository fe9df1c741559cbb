#include "device/table.h"

#include "device/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* A plan that swaps two arrays has four: one for each array and direction. */
enum { MOST_IDLE = 128, BUCKET_BITS = 12 };

struct table {
    struct scratch *pinned, *on_device;
    int32_t device;
    int64_t bytes; /* 0 while it is blank */
    int32_t references;
    bool resident; /* a copy to the device is known to have ended */
    LIST_ENTRY(table) in_bucket;
    TAILQ_ENTRY(table) in_idle;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Those with contents, by a hash of them; and of those the unused ones, the oldest first. */
static LIST_HEAD(bucket, table) buckets[1 << BUCKET_BITS];
static TAILQ_HEAD(, table) idle = TAILQ_HEAD_INITIALIZER(idle);
static int idle_count;

static void destroy(struct table *table)
{
    scratch_give(&table->on_device);
    scratch_give(&table->pinned);
    free(table);
}

static gw_status create(int32_t device, int64_t bytes, struct table **table)
{
    struct table *blank = malloc(sizeof *blank);
    if (!blank)
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    *blank = (struct table){.device = device, .references = 1};
    gw_status status = scratch_take(GW_MEMORY_PINNED, GW_DEVICE_AUTO, bytes, &blank->pinned);
    if (status == GW_OK)
        status = scratch_take(GW_MEMORY_DEVICE, device, bytes, &blank->on_device);
    if (status == GW_OK)
        *table = blank;
    else
        destroy(blank);
    return status;
}

gw_status table_reserve(struct table_user *user, int32_t device, int64_t bytes)
{
    if (user->draft && user->draft->bytes < bytes)
        scratch_give(&user->draft);
    if (!user->draft)
        TRY(scratch_take(GW_MEMORY_HOST, GW_DEVICE_AUTO, bytes, &user->draft));
    if (!user->spare)
        TRY(create(device, user->draft->bytes, &user->spare));
    return user->other || !user->alternates ? GW_OK
                                            : create(device, user->draft->bytes, &user->other);
}

/* The functions from here to table_publish need the lock. */

static void keep_idle(int most)
{
    for (struct table *table = TAILQ_FIRST(&idle), *next; idle_count > most; table = next) {
        next = TAILQ_NEXT(table, in_idle);
        TAILQ_REMOVE(&idle, table, in_idle);
        LIST_REMOVE(table, in_bucket);
        idle_count--;
        destroy(table);
    }
}

static void drop(struct table *table)
{
    if (!table || --table->references > 0)
        return;
    if (table->bytes == 0) {
        destroy(table);
    } else {
        TAILQ_INSERT_TAIL(&idle, table, in_idle);
        idle_count++;
    }
}

static void leave_current(struct table_user *user)
{
    if (user->uploading)
        user->current->resident = true;
    drop(user->current);
    user->current = NULL;
    user->uploading = false;
}

static void enter(struct table_user *user, struct table *table)
{
    if (table->references++ == 0) {
        TAILQ_REMOVE(&idle, table, in_idle);
        idle_count--;
    }
    user->current = table;
}

static struct bucket *bucket_of(const char *contents, int64_t bytes)
{
    uint64_t hash = 0;
    for (uint64_t word; bytes >= (int64_t)sizeof word;
         contents += sizeof word, bytes -= (int64_t)sizeof word) {
        memcpy(&word, contents, sizeof word);
        hash = (hash << 5 | hash >> 59) + word;
    }
    return &buckets[hash * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

/* Enter the table that has the draft's contents, or else the spare if it may be written. */
static bool choose(struct table_user *user, int64_t bytes)
{
    struct table *spare = user->spare;
    struct bucket *bucket = bucket_of(user->draft->data, bytes);
    struct table *table = LIST_FIRST(bucket);
    while (table && (table->device != spare->device || table->bytes != bytes ||
                     memcmp(table->pinned->data, user->draft->data, (size_t)bytes) != 0))
        table = LIST_NEXT(table, in_bucket);
    if (!table && spare->references == 1 && bytes <= spare->pinned->bytes) {
        table = spare;
        if (table->bytes > 0)
            LIST_REMOVE(table, in_bucket);
        LIST_INSERT_HEAD(bucket, table, in_bucket);
        memcpy(table->pinned->data, user->draft->data, (size_t)bytes);
        table->bytes = bytes;
        table->resident = false;
    }
    if (table)
        enter(user, table);
    return table != NULL;
}

gw_status table_publish(struct table_user *user, int64_t bytes, gw_stream stream,
                        const char **address)
{
    if (user->other) {
        struct table *last = user->spare;
        user->spare = user->other;
        user->other = last;
    }
    pthread_mutex_lock(&lock);
    leave_current(user);
    while (!choose(user, bytes)) {
        struct table *blank = NULL;
        pthread_mutex_unlock(&lock);
        TRY(create(user->spare->device, user->draft->bytes, &blank));
        pthread_mutex_lock(&lock);
        drop(user->spare);
        user->spare = blank;
    }
    const struct table *table = user->current;
    bool resident = table->resident;
    pthread_mutex_unlock(&lock);

    *address = table->on_device->data;
    if (resident)
        return GW_OK;
    /* Another user's copy may be behind a held stream. Writing the same bytes again is harmless. */
    TRY(gpu->copy(table->on_device->data, table->pinned->data, bytes, stream));
    user->uploading = true;
    return GW_OK;
}

void table_release(struct table_user *user)
{
    scratch_give(&user->draft);
    if (!user->spare)
        return;
    pthread_mutex_lock(&lock);
    leave_current(user);
    drop(user->spare);
    drop(user->other);
    keep_idle(MOST_IDLE);
    pthread_mutex_unlock(&lock);
    user->spare = user->other = NULL;
}

void tables_sweep(void)
{
    pthread_mutex_lock(&lock);
    keep_idle(0);
    pthread_mutex_unlock(&lock);
}
