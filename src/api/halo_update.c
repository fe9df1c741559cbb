/* The entry point that fills halos in one call, with a plan that it finds or makes. */
#include "api/api.h"
#include "api/drive.h"
#include "api/persistent.h"
#include "driver/blocking.h"
#include "plan/halo.h"
#include "plan/halo_cache.h"

#include <stdlib.h>

#define NAME "gw_halo_update"

NEVER_INLINE gw_status add_plan(gw_comm handle, struct communicator *cart,
                                const struct fields *fields, uint64_t *fits)
{
    static const struct planner planner = {NAME, halo_describe, true, .only_blocks = true};
    struct cached_halo *entry = NULL;
    gw_request plan = GW_NULL;
    /* The first operation on a communicator sets up the quick way for its ranks to agree. */
    if (halo_cache_is_empty(cart))
        TRY(drive_blocking("a barrier", &(struct arguments){&operation_barrier, .comm = handle},
                           GW_STREAM_NONE, NULL));
    gw_status status = blocking_meet(cart, MEETING_PLAN, halo_cache_reserve(cart, fields, &entry));
    if (status == GW_OK)
        status = drive_plan(handle, &planner, fields, &plan);
    if (status == GW_OK)
        *fits = halo_cache_add(cart, entry, plan);
    else
        free(entry);
    return status;
}

/* `arrays` only holds the checked views, and their buffers. */
static gw_status update(gw_comm handle, struct communicator *cart, const struct fields *fields,
                        struct transfer *arrays, gw_stream stream)
{
    uint64_t fits = 0;
    gw_status status = halo_cache_search(cart, fields, &arrays->call, &fits);
    if (status == GW_OK) /* a run that fails on one rank alone would leave its neighbours waiting */
        status = transfer_resolve_stream(arrays, &stream);
    TRY(blocking_combine(cart, MEETING_HALOS, status, OP_BAND, &fits));
    if (UNLIKELY(fits == 0))
        TRY(add_plan(handle, cart, fields, &fits));
    return persistent_run(NAME, halo_cache_use(cart, fits, &arrays->call), stream, NULL);
}

gw_status gw_halo_update(int64_t count, const gw_field *fields, int64_t field_size, int32_t flags,
                         gw_comm cart, gw_stream stream)
{
    struct fields given = {fields, count, field_size, flags, GW_ANY_TAG, .borrows = true};
    struct communicator *comm = NULL;
    struct transfer arrays;
    int64_t room[ROOM_ON_STACK];
    WATCH(NAME);
    ENTRY_TRY(life_check());
    ENTRY_TRY(communicator_acquire(cart, &comm));
    call_open(&arrays.call, NAME, &operation_exchange, room, COUNT_OF(room));
    arrays.call.comm = comm;
    gw_status status = update(cart, comm, &given, &arrays, stream);
    call_close(&arrays.call);
    return RESULT(status);
}
