/* The handle table: stale handles, double releases and reuse, alone and among racing threads. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "base/handle.h"
#include "check.h"

enum { THREADS = 4, ROUNDS = 100000, SHARED = 4, PAGE = 1 << HANDLE_PAGE_BITS };

struct object {
    struct slot slot;
    _Atomic gw_handle handle; /* GW_NULL once it has expired */
};

static _Atomic long made, closed, expired, faults;

static void expire(void *pointer)
{
    struct object *object = pointer;
    faults += atomic_exchange(&object->handle, GW_NULL) == GW_NULL;
    expired++;
    handle_recycle(&object->slot);
}

/* A table can't be emptied, so each test gets a new one. */
static struct handle_table *table;

static void new_table(void)
{
    table = calloc(1, sizeof *table);
    if (!table)
        abort();
    table->kind = HANDLE_BUFFER;
    table->object_size = sizeof(struct object);
    table->expire = expire;
    made = closed = expired = faults = 0;
}

static gw_handle make(void)
{
    void *pointer = NULL;
    if (handle_reserve(table, &pointer) != GW_OK)
        return GW_NULL;
    struct object *object = pointer;
    gw_handle handle = handle_publish(&object->slot);
    faults += atomic_exchange(&object->handle, handle) != GW_NULL; /* a slot given out twice */
    made++;
    return handle;
}

static struct object *acquire(gw_handle handle)
{
    void *object = NULL;
    return handle_acquire(table, handle, "it", &object) == GW_OK ? object : NULL;
}

static void release(gw_handle handle)
{
    closed += handle_close(table, handle) == GW_OK;
}

static void reference_outlives_the_handle(void)
{
    new_table();
    gw_handle handle = make();
    struct object *object = acquire(handle);
    CHECK_EQ(handle_close(table, handle), GW_OK);
    CHECK_EQ(handle_close(table, handle), GW_ERR_HANDLE);
    CHECK(!acquire(handle));
    CHECK_CONTAINS(status_message(), "was released");
    if (CHECK(object != NULL) && CHECK_EQ(expired, 0))
        handle_drop(&object->slot);
    CHECK_EQ(expired, 1);
}

static void reused_slot_refuses_its_old_handle(void)
{
    new_table();
    gw_handle old = make();
    release(old);
    gw_handle fresh = make();
    CHECK_EQ(table->used, 1);
    CHECK(!acquire(old));
    CHECK_EQ(handle_close(table, old), GW_ERR_HANDLE);
    CHECK_EQ(handle_close(table, fresh), GW_OK);
}

static void handle_with_any_bit_changed_is_refused(void)
{
    new_table();
    gw_handle handle = make();
    for (int bit = 0; bit < 64; bit++)
        CHECKF(!acquire(handle ^ UINT64_C(1) << bit), "bit %d is ignored", bit);
    CHECK_EQ(handle_close(table, handle), GW_OK);
}

static void generation_wraps_past_the_predefined_handles(void)
{
    new_table();
    gw_handle handle = make();
    struct object *object = acquire(handle);
    CHECK(object != NULL);
    if (!object)
        return;
    handle_drop(&object->slot);
    release(handle);
    object->slot.word = (uint64_t)UINT32_MAX << 32;
    handle = make();
    CHECK(handle != handle_predefined(HANDLE_BUFFER, 0));
    CHECK_EQ(handle_close(table, handle), GW_OK);
}

static void race(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    int started = 0;
    while (started < THREADS && CHECK_EQ(pthread_create(&threads[started], NULL, work, NULL), 0))
        started++;
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static void check_each_expired_once(long count)
{
    CHECK_EQ(made, count);
    CHECK_EQ(closed, count);
    CHECK_EQ(expired, count);
    CHECK_EQ(faults, 0);
}

static _Atomic gw_handle shared[SHARED];

/* Use, release and replace handles that the other threads are doing the same to. */
static void *contend(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        _Atomic gw_handle *cell = &shared[round % SHARED];
        gw_handle seen = *cell;
        struct object *object = acquire(seen);
        if (round % 64 == 0)
            sched_yield(); /* so that they also interleave on one core */
        if (round % 3 == 0)
            release(seen);
        release(atomic_exchange(cell, make()));
        if (object) {
            faults += object->handle != seen;
            handle_drop(&object->slot);
        }
    }
    return unused;
}

static void racing_releases_expire_each_object_once(void)
{
    new_table();
    race(contend);
    for (int i = 0; i < SHARED; i++)
        release(shared[i]);
    check_each_expired_once(THREADS * ROUNDS);
    CHECKF(table->used <= SHARED + 3 * THREADS, "%u slots: they are not reused", table->used);
}

static void *fill_pages(void *unused)
{
    gw_handle handles[8 * PAGE];
    for (int i = 0; i < LENGTH(handles); i++)
        handles[i] = make();
    for (int i = 0; i < LENGTH(handles); i++)
        release(handles[i]);
    return unused;
}

static void racing_growth_gives_each_thread_its_own_slots(void)
{
    new_table();
    race(fill_pages);
    check_each_expired_once(THREADS * 8 * PAGE);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(reference_outlives_the_handle),
        TEST(reused_slot_refuses_its_old_handle),
        TEST(handle_with_any_bit_changed_is_refused),
        TEST(generation_wraps_past_the_predefined_handles),
        TEST(racing_releases_expire_each_object_once),
        TEST(racing_growth_gives_each_thread_its_own_slots),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
