#include "driver/backlog.h"

#include <stdlib.h>

/* In a key, for all peers or tags. It differs from a receive's own wildcards. */
#define EVERY INT32_MIN

enum topic { ANYTHING, COLLECTIVES, SENDS, RECEIVES };

struct key {
    const struct communicator *comm;
    enum topic topic;
    int32_t peer, tag;
};

/* A bucket lists its entries in call order. */
struct entry {
    struct entry *previous, *next;
    const struct request *request;
    struct key key;
};

struct bucket {
    struct entry *first, *last;
};

/* What a request's `entries` holds. */
struct entries {
    uint64_t turn;
    int64_t count;
    struct entry items[];
};

enum { FIRST_BUCKETS = 64, KEYS_FOR_RECEIVE = 4 };

static struct bucket first_buckets[FIRST_BUCKETS];
static struct bucket *buckets = first_buckets;
static int64_t bucket_count = FIRST_BUCKETS, entry_count;
static uint64_t turns;

static struct entries *entries_of(const struct request *request)
{
    return (struct entries *)request->entries->data;
}

static struct bucket *bucket_of(struct key key)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((uintptr_t)key.comm + key.topic) * odd;
    hash = (hash + (uint32_t)key.peer) * odd;
    hash = (hash + (uint32_t)key.tag) * odd;
    return &buckets[hash >> (64 - __builtin_ctzll((uint64_t)bucket_count))];
}

static void append(struct entry *entry)
{
    struct bucket *bucket = bucket_of(entry->key);
    entry->previous = bucket->last;
    entry->next = NULL;
    *(bucket->last ? &bucket->last->next : &bucket->first) = entry;
    bucket->last = entry;
}

/* Each bucket splits, and so stays in order. Without memory the chains only get longer. */
static void grow(void)
{
    struct bucket *old = buckets;
    int64_t old_count = bucket_count;
    struct bucket *fresh = calloc(4 * (size_t)old_count, sizeof *fresh);
    if (!fresh)
        return;
    buckets = fresh;
    bucket_count = 4 * old_count;
    for (int64_t i = 0; i < old_count; i++)
        for (struct entry *entry = old[i].first, *next; entry; entry = next) {
            next = entry->next;
            append(entry);
        }
    if (old != first_buckets)
        free(old);
}

static void enter(const struct request *request, enum topic topic, int32_t peer, int32_t tag)
{
    struct entries *own = entries_of(request);
    struct entry *entry = &own->items[own->count++];
    entry->request = request;
    entry->key = (struct key){request->transfer.call.comm, topic, peer, tag};
    append(entry);
    if (++entry_count > bucket_count)
        grow();
}

static bool add(struct request *request)
{
    const struct call *call = &request->transfer.call;
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    int64_t most = 2 + send->message_count + KEYS_FOR_RECEIVE * (int64_t)recv->message_count;
    int64_t bytes = (int64_t)sizeof(struct entries) + most * (int64_t)sizeof(struct entry);
    if (scratch_take(GW_MEMORY_HOST, GW_DEVICE_AUTO, bytes, &request->entries) != GW_OK)
        return false;
    *entries_of(request) = (struct entries){.turn = turns++};
    enter(request, ANYTHING, EVERY, EVERY);
    if (operation_is_collective(call->operation))
        enter(request, COLLECTIVES, EVERY, EVERY);
    for (int32_t i = 0; i < send->message_count; i++)
        enter(request, SENDS, send->messages[i].peer, EVERY);
    for (int32_t i = 0; i < recv->message_count; i++)
        for (int k = 0; k < KEYS_FOR_RECEIVE; k++)
            enter(request, RECEIVES, k & 1 ? EVERY : recv->messages[i].peer,
                  k & 2 ? EVERY : recv->messages[i].tag);
    return true;
}

bool backlog_catch_up(struct request *last)
{
    struct request *request = NULL;
    for (; last && !last->entries; last = last->previous)
        request = last;
    while (request && add(request))
        request = request->next;
    return !request;
}

void backlog_remove(struct request *request)
{
    struct entries *own = entries_of(request);
    for (const struct entry *entry = own->items; entry < own->items + own->count; entry++) {
        struct bucket *bucket = bucket_of(entry->key);
        *(entry->previous ? &entry->previous->next : &bucket->first) = entry->next;
        *(entry->next ? &entry->next->previous : &bucket->last) = entry->previous;
    }
    entry_count -= own->count;
    scratch_give(&request->entries);
}

/* Whether a request with `key` came before `turn`, and conflicts with `call` if that is given. */
static bool finds(struct key key, uint64_t turn, const struct call *call)
{
    for (const struct entry *entry = bucket_of(key)->first;
         entry && entries_of(entry->request)->turn < turn; entry = entry->next)
        if (entry->key.comm == key.comm && entry->key.topic == key.topic &&
            entry->key.peer == key.peer && entry->key.tag == key.tag &&
            (!call || calls_conflict(&entry->request->transfer.call, call)))
            return true;
    return false;
}

/* A wildcard meets every value, and a value meets itself and the wildcard. */
static bool finds_receive(const struct call *call, const struct message *message, uint64_t turn)
{
    const int32_t peers[] = {message->peer == GW_ANY_SOURCE ? EVERY : message->peer, GW_ANY_SOURCE};
    const int32_t tags[] = {message->tag == GW_ANY_TAG ? EVERY : message->tag, GW_ANY_TAG};
    for (int k = 0; k < KEYS_FOR_RECEIVE; k++)
        if (finds((struct key){call->comm, RECEIVES, peers[k & 1], tags[k >> 1]}, turn, call))
            return true;
    return false;
}

bool backlog_holds_back(const struct call *call, const struct request *end)
{
    const struct call_side *send = &call->sides[SEND];
    const struct call_side *recv = &call->sides[RECV];
    uint64_t turn = end && end->entries ? entries_of(end)->turn : UINT64_MAX;
    if (call->matched)
        return false;
    bool held = operation_is_collective(call->operation) &&
                finds((struct key){call->comm, COLLECTIVES, EVERY, EVERY}, turn, call);
    for (int32_t i = 0; i < send->message_count && !held; i++)
        held = finds((struct key){call->comm, SENDS, send->messages[i].peer, EVERY}, turn, call);
    for (int32_t i = 0; i < recv->message_count && !held; i++)
        held = finds_receive(call, &recv->messages[i], turn);
    return held;
}

bool backlog_has(const struct communicator *comm)
{
    return finds((struct key){comm, ANYTHING, EVERY, EVERY}, UINT64_MAX, NULL);
}
