/* Any order of making, using, forging and releasing handles, against a list of what is alive. */
#include "base/handle.h"
#include "fuzz.h"

enum { MOST = 64 };

struct object {
    struct slot slot;
    struct record *record;
};

static struct record {
    gw_handle handle;
    struct object *object;
    bool is_open;
    int references, expiries;
} records[MOST];
static int count;

static void expire(void *pointer)
{
    struct object *object = pointer;
    object->record->expiries++;
    handle_recycle(&object->slot);
}

static struct handle_table table = {
    .kind = HANDLE_BUFFER, .object_size = sizeof(struct object), .expire = expire};

static void make(bool about_to_wrap)
{
    struct record *record = &records[count];
    *record = (struct record){.is_open = true};
    REQUIRE(handle_reserve(&table, (void **)&record->object) == GW_OK);
    /* As if the slot had been used 2^32 times, which a first use can stand for. */
    if (about_to_wrap && record->object->slot.word == 0)
        record->object->slot.word = (uint64_t)(UINT32_MAX - 1) << 32;
    record->object->record = record;
    record->handle = handle_publish(&record->object->slot);
    REQUIRE(handle_kind(record->handle) == HANDLE_BUFFER);
    REQUIRE(record->handle != handle_predefined(HANDLE_BUFFER, record->object->slot.index));
    for (const struct record *other = records; other < record; other++)
        REQUIRE(other->handle != record->handle &&
                (other->expiries > 0 || other->object != record->object));
    count++;
}

static struct record *open_record(gw_handle handle)
{
    for (struct record *record = records; record < records + count; record++)
        if (record->handle == handle && record->is_open)
            return record;
    return NULL;
}

static void acquire(gw_handle handle)
{
    struct record *record = open_record(handle);
    void *object = NULL;
    REQUIRE((handle_peek(&table, handle) != NULL) == (record != NULL));
    REQUIRE(handle_acquire(&table, handle, "it", &object) == (record ? GW_OK : GW_ERR_HANDLE));
    REQUIRE(object == (record ? record->object : NULL));
    if (record)
        record->references++;
}

static void release(gw_handle handle)
{
    struct record *record = open_record(handle);
    REQUIRE(handle_close(&table, handle) == (record ? GW_OK : GW_ERR_HANDLE));
    if (record)
        record->is_open = false;
}

static void drop(struct record *record)
{
    if (record->references == 0)
        return;
    record->references--;
    handle_drop(&record->object->slot);
}

static void check_expiries(void)
{
    for (const struct record *record = records; record < records + count; record++)
        REQUIRE(record->expiries == (!record->is_open && record->references == 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = {data, size};
    count = 0;
    make(take_byte(&in) & 1);
    while (in.left > 0) {
        uint8_t action = take_byte(&in);
        struct record *record = &records[take_byte(&in) % count];
        gw_handle handle = record->handle ^ (action & 4 ? (uint64_t)take_number(&in) : 0);
        if (action % 4 == 0 && count < MOST)
            make(action & 8);
        else if (action % 4 == 1)
            acquire(handle);
        else if (action % 4 == 2)
            release(handle);
        else
            drop(record);
        check_expiries();
    }

    /* Each input starts with a new table, so that it replays alone. */
    REQUIRE(table.used <= (uint32_t)count);
    free(atomic_exchange(&table.pages[0], NULL));
    table.used = 0;
    table.free_list = 0;
    return 0;
}
