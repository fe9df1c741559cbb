/* Entry points for layers under programs that call MPI themselves. */
#include "driver/plain.h"
#include "api/api.h"
#include "base/library.h"
#include "call/items.h"
#include "call/sides.h"
#include "device/choice.h"
#include "driver/blocking.h"
#include "driver/progress_thread.h"
#include "protocol/plain.h"

/* Unless it is null: only a library that is loaded, and so shows there, could bring a GPU. */
static struct link_map *const *_Atomic idle_until;

NEVER_INLINE gw_status look_for_work(int32_t *wanted)
{
    static _Atomic bool marked;
    int32_t devices = 0;
    NEED(wanted);
    if (!marked && !atomic_exchange(&marked, true))
        library_mark_end();
    struct link_map *const *after_end = library_after_end();
    gw_status status = device_find(false, &devices);
    bool has_work = devices > 0 || status != GW_OK;
    if (!has_work && !choice_has_sleeper() && idle_until != after_end)
        idle_until = after_end;
    *wanted = (has_work || settings.report) && !WATCH_GET(watch_own()->name) &&
              !progress_thread_is_this();
    return status;
}

/* It comes before each of a program's calls, where even a few nanoseconds show. */
gw_status gw_plain_wanted(int32_t *wanted)
{
    struct link_map *const *next = idle_until;
    if (UNLIKELY(!wanted || !next || __atomic_load_n(next, __ATOMIC_ACQUIRE) || settings.report))
        return RESULT(look_for_work(wanted));
    *wanted = 0;
    return GW_OK;
}

static gw_status create(struct plain_arguments arguments, gw_wires *wires, gw_plain *plain)
{
    NEED(plain);
    *plain = GW_NULL;
    NEED(wires);
    TRY(argument_check_size("wires", NULL, wires->size, sizeof *wires, sizeof *wires));
    TRY(life_check());
    watch_step("waiting for the device");
    return plain_create(&arguments, wires, plain);
}

gw_status gw_plain_begin(const char *name, int32_t kind, int32_t flags, const gw_side *send,
                         const gw_side *recv, gw_stream stream, gw_wires *wires, gw_plain *plain)
{
    WATCH(__func__);
    name = name ? name : __func__;
    return status_within(
        name, create((struct plain_arguments){name, kind, flags, send, recv, false, stream}, wires,
                     plain));
}

gw_status gw_plain_init(const char *name, int32_t kind, int32_t flags, const gw_side *send,
                        const gw_side *recv, gw_wires *wires, gw_plain *plain)
{
    WATCH(__func__);
    name = name ? name : __func__;
    return status_within(
        name, create((struct plain_arguments){name, kind, flags, send, recv, .persistent = true},
                     wires, plain));
}

gw_status gw_plain_start(gw_plain plain, gw_stream stream)
{
    struct plain *call = NULL;
    WATCH(__func__);
    ENTRY_TRY(life_check());
    ENTRY_TRY(handle_acquire(&plain_table, plain, "plain", (void **)&call));
    watch_step("waiting for the device");
    gw_status status = status_within(call->name, plain_start(call, stream));
    handle_drop(&call->slot);
    return status;
}

/* It needs no running Gangway: MPI's request may outlast gw_finalize. */
gw_status gw_plain_end(gw_plain plain, int64_t bytes)
{
    struct plain *call = NULL;
    WATCH(__func__);
    ENTRY_TRY(argument_check_length("bytes", bytes));
    ENTRY_TRY(handle_acquire(&plain_table, plain, "plain", (void **)&call));
    device_adopt();
    watch_step("waiting for the device");
    gw_status status = status_within(call->name, plain_end(call, bytes));
    (call->persistent ? handle_drop : handle_close_and_drop)(&call->slot);
    plains_sweep();
    return status;
}

gw_status gw_plain_usage(int32_t index, gw_route *route, const char **reason, int64_t *sides,
                         int64_t *bytes)
{
    ENTRY_TRY(argument_check_length("index", index));
    ENTRY_NEED(route);
    ENTRY_NEED(reason);
    ENTRY_NEED(sides);
    ENTRY_NEED(bytes);
    struct plain_usage usage = plain_usage(index);
    *route = usage.route;
    *reason = usage.reason;
    *sides = usage.sides;
    *bytes = usage.bytes;
    return GW_OK;
}

gw_status gw_wire_datatype(uint64_t datatype, uint64_t *dense, int64_t *bytes)
{
    struct typemap_room room;
    const struct typemap *map = NULL;
    ENTRY_NEED(dense);
    ENTRY_NEED(bytes);
    ENTRY_TRY(life_check());
    ENTRY_TRY(items_typemap(datatype, &room, &map));
    *dense = map->dense;
    *bytes = map->bytes;
    return GW_OK;
}

static gw_status copy(const char *name, enum side side, const gw_side *given, const gw_view *packed,
                      gw_stream stream)
{
    struct transfer transfer;
    int64_t room[ROOM_ON_STACK];
    WATCH(name);
    TRY(life_check());
    call_open(&transfer.call, name, &operation_copy, room, COUNT_OF(room));
    gw_status status = side_describe_copy(&transfer.call, side, given, packed);
    if (status == GW_OK && transfer.call.sides[side].pieces.bytes > 0)
        status = blocking_run(&transfer, GW_OK, stream, NULL);
    call_close(&transfer.call);
    return status;
}

gw_status gw_pack(const gw_side *side, const gw_view *packed, gw_stream stream)
{
    return RESULT(copy(__func__, SEND, side, packed, stream));
}

gw_status gw_unpack(const gw_view *packed, const gw_side *side, gw_stream stream)
{
    return RESULT(copy(__func__, RECV, side, packed, stream));
}
