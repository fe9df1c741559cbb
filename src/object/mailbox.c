#include "object/mailbox.h"

#include "device/device.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Retired mailboxes that are looked at for each new one, so that a crowd of them costs no more. */
#define SWEPT 4

enum { HOST_BLOCK, DEVICE_BLOCK };

_Static_assert(sizeof(struct mailbox_flags) <= CACHE_LINE, "one fetch must bring all flags");
_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "a lock would not be shared between processes");

/* For the holders, the keys and the queue of those whose peers have yet to leave. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_key;
static struct mailbox *retired, **retired_end = &retired;
static int64_t retired_count;

static int compare_keys(const void *a, const void *b)
{
    uint64_t x = ((const struct mailbox *)a)->key;
    uint64_t y = ((const struct mailbox *)b)->key;
    return (x > y) - (x < y);
}

static void destroy(struct mailbox *mailbox)
{
    mailbox_disconnect(mailbox);
    pthread_mutex_destroy(&mailbox->numbering);
    free(mailbox);
}

/* With the lock. */
static void retire(struct mailbox *mailbox)
{
    if (!mailbox->own || atomic_load_explicit(&mailbox->own->left, memory_order_acquire)) {
        destroy(mailbox);
        return;
    }
    mailbox->next_retired = NULL;
    *retired_end = mailbox;
    retired_end = &mailbox->next_retired;
    retired_count++;
}

static void sweep(int64_t most)
{
    pthread_mutex_lock(&lock);
    for (int64_t left = MIN(most, retired_count); left > 0; left--) {
        struct mailbox *mailbox = retired;
        retired = mailbox->next_retired;
        if (--retired_count == 0)
            retired_end = &retired;
        retire(mailbox);
    }
    pthread_mutex_unlock(&lock);
}

gw_status mailbox_create(uint64_t key, struct mailbox **mailbox)
{
    sweep(SWEPT);
    struct mailbox *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    fresh->key = key;
    fresh->holders = 1;
    pthread_mutex_init(&fresh->numbering, NULL);
    pthread_mutex_lock(&lock);
    bool listed = !key || tsearch(fresh, &by_key, compare_keys);
    pthread_mutex_unlock(&lock);
    if (!listed) {
        destroy(fresh);
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    }
    *mailbox = fresh;
    return GW_OK;
}

struct mailbox *mailbox_find(uint64_t key)
{
    pthread_mutex_lock(&lock);
    struct mailbox **entry = tfind(&(struct mailbox){.key = key}, &by_key, compare_keys);
    struct mailbox *found = entry ? *entry : NULL;
    if (found)
        found->holders++;
    pthread_mutex_unlock(&lock);
    return found;
}

void mailbox_drop(struct mailbox *mailbox)
{
    if (!mailbox)
        return;
    pthread_mutex_lock(&lock);
    if (--mailbox->holders == 0) {
        if (mailbox->key)
            tdelete(mailbox, &by_key, compare_keys);
        if (mailbox->peers)
            atomic_store_explicit(&mailbox->peers->left, true, memory_order_release);
        import_close(&mailbox->imported[HOST_BLOCK]);
        import_close(&mailbox->imported[DEVICE_BLOCK]);
        retire(mailbox);
    }
    pthread_mutex_unlock(&lock);
}

static bool is_on_device(const struct mailbox_way *way)
{
    return way->bytes > 0 && way->device != GW_DEVICE_AUTO;
}

static int64_t slot_bytes(const struct mailbox_way *way)
{
    return round_up(way->bytes, CACHE_PAIR);
}

static void place_slots(struct mailbox_way *way, char *on_host, char *on_device)
{
    way->slots[0] = is_on_device(way) ? on_device : on_host + CACHE_PAIR;
    way->slots[1] = way->slots[0] + slot_bytes(way);
}

gw_status mailbox_export(struct mailbox *mailbox, struct mailbox_address *address)
{
    struct mailbox_way *in = &mailbox->ways[INWARD];
    struct exported **blocks = mailbox->exported;
    int64_t bytes = 2 * slot_bytes(in);
    gw_status status = export_take(GW_DEVICE_AUTO, CACHE_PAIR + (is_on_device(in) ? 0 : bytes),
                                   &blocks[HOST_BLOCK]);
    if (status == GW_OK && is_on_device(in))
        ON_DEVICE(status, in->device, export_take(in->device, bytes, &blocks[DEVICE_BLOCK]));
    TRY(status);
    memset(blocks[HOST_BLOCK]->data, 0, sizeof *mailbox->own);
    place_slots(in, blocks[HOST_BLOCK]->data,
                blocks[DEVICE_BLOCK] ? blocks[DEVICE_BLOCK]->data : NULL);
    for (int block = HOST_BLOCK; block <= DEVICE_BLOCK && blocks[block]; block++)
        address->blocks[block] = export_address(blocks[block]);
    return GW_OK;
}

gw_status mailbox_connect(struct mailbox *mailbox, const struct mailbox_address *peers)
{
    struct mailbox_way *out = &mailbox->ways[OUTWARD];
    struct imported *blocks = mailbox->imported;
    gw_status status = import_open(&peers->blocks[HOST_BLOCK], GW_DEVICE_AUTO, &blocks[HOST_BLOCK]);
    if (status == GW_OK && is_on_device(out))
        ON_DEVICE(status, out->device,
                  import_open(&peers->blocks[DEVICE_BLOCK], out->device, &blocks[DEVICE_BLOCK]));
    TRY(status);
    place_slots(out, blocks[HOST_BLOCK].data, blocks[DEVICE_BLOCK].data);
    mailbox->own = (struct mailbox_flags *)mailbox->exported[HOST_BLOCK]->data;
    mailbox->peers = (struct mailbox_flags *)blocks[HOST_BLOCK].data;
    for (enum way way = OUTWARD; way < WAYS; way++)
        mailbox->ways[way].last = mailbox->ways[way].bytes > 0 ? UINT64_MAX : 0;
    return GW_OK;
}

void mailbox_disconnect(struct mailbox *mailbox)
{
    for (int block = HOST_BLOCK; block <= DEVICE_BLOCK; block++) {
        import_close(&mailbox->imported[block]);
        export_give(&mailbox->exported[block]);
    }
    mailbox->own = mailbox->peers = NULL;
    mailbox->ways[OUTWARD] = mailbox->ways[INWARD] = (struct mailbox_way){0};
}

/* Below that level no plan can be started while another is being made. */
static void lock_numbering(struct mailbox *mailbox, int (*action)(pthread_mutex_t *))
{
    if (threads.level == GW_THREAD_MULTIPLE)
        action(&mailbox->numbering);
}

void mailbox_begin_closing(struct mailbox *mailbox, uint64_t started[WAYS])
{
    lock_numbering(mailbox, pthread_mutex_lock);
    for (enum way way = OUTWARD; way < WAYS; way++)
        started[way] = mailbox->ways[way].started;
}

void mailbox_close(struct mailbox *mailbox, const uint64_t *peers)
{
    struct mailbox_way *out = &mailbox->ways[OUTWARD];
    struct mailbox_way *in = &mailbox->ways[INWARD];
    if (mailbox->own && !mailbox->closed) {
        const _Atomic uint64_t *filled = mailbox->own->filled;
        out->last = MAX(out->started, peers ? peers[INWARD] : 0);
        in->last = peers ? MAX(in->started, peers[OUTWARD]) : MAX(filled[0], filled[1]);
        mailbox->closed = true;
    }
    lock_numbering(mailbox, pthread_mutex_unlock);
}

bool mailbox_carries(struct mailbox *mailbox, enum way way)
{
    lock_numbering(mailbox, pthread_mutex_lock);
    bool carries = mailbox->ways[way].started < mailbox->ways[way].last;
    lock_numbering(mailbox, pthread_mutex_unlock);
    return carries;
}

uint64_t mailbox_number_shared(struct mailbox *mailbox, enum way way)
{
    struct mailbox_way *own = &mailbox->ways[way];
    lock_numbering(mailbox, pthread_mutex_lock);
    uint64_t number = own->started < own->last ? ++own->started : 0;
    lock_numbering(mailbox, pthread_mutex_unlock);
    return number;
}

void mailbox_withdraw(struct mailbox *mailbox, enum way way, uint64_t number)
{
    lock_numbering(mailbox, pthread_mutex_lock);
    mailbox->ways[way].started = MIN(mailbox->ways[way].started, number - 1);
    lock_numbering(mailbox, pthread_mutex_unlock);
}

/* The progress thread may come to the end of an enqueued run after later runs have ended. */
void mailbox_empty_among_threads(struct mailbox *mailbox, uint64_t number)
{
    _Atomic uint64_t *word = &mailbox->peers->emptied[number % 2];
    uint64_t seen = number - 2;
    while (!atomic_compare_exchange_weak_explicit(word, &seen, number, memory_order_release,
                                                  memory_order_relaxed) &&
           seen < number)
        continue;
}

void mailboxes_trim(void)
{
    sweep(INT64_MAX);
    imports_trim();
    exports_trim();
}
