/* Entry points for the library as a whole: its life, errors, handles, settings and facts. */
#include "api/api.h"
#include "api/life.h"
#include "base/log.h"
#include "device/table.h"
#include "driver/plain.h"
#include "driver/request.h"
#include "mpi/ucx.h"
#include "object/mailbox.h"
#include "onesided/heaps.h"

#include <unistd.h>

int32_t gw_version(void)
{
    return GW_VERSION_MAJOR * 10000 + GW_VERSION_MINOR * 100 + GW_VERSION_PATCH;
}

const char *gw_error_message(void)
{
    return status_message();
}

const char *gw_status_name(gw_status status)
{
    return status_name(status);
}

gw_status gw_release(gw_handle handle)
{
    static struct handle_table *const tables[HANDLE_KINDS] = {
        [HANDLE_COMM] = &communicator_table, [HANDLE_BUFFER] = &buffer_table,
        [HANDLE_REQUEST] = &request_table,   [HANDLE_OP] = &user_operator_table,
        [HANDLE_MESSAGE] = &matched_table,   [HANDLE_HEAP] = &symmetric_table,
        [HANDLE_PLAIN] = &plain_table,
    };
    enum handle_kind kind = handle_kind(handle);
    if (handle == GW_NULL || handle == GW_COMM_WORLD || handle == GW_COMM_SELF ||
        operator_of(handle) != OP_NONE)
        return GW_OK;
    if (kind >= HANDLE_KINDS || !tables[kind])
        return RESULT(fail(GW_ERR_HANDLE, "0x%016" PRIx64 " is not a handle", handle));
    return RESULT(handle_close(tables[kind], handle));
}

gw_status gw_init(const gw_init_options *options)
{
    if (!options)
        return RESULT(life_start(GW_THREAD_DEFAULT, NULL));
    ENTRY_TRY(
        argument_check_size("options", options, options->size, sizeof *options, sizeof *options));
    if (options->thread_level < GW_THREAD_DEFAULT || options->thread_level > GW_THREAD_MULTIPLE)
        return RESULT(fail(GW_ERR_ARGUMENT, "thread_level is %d, which is no GW_THREAD_* level",
                           options->thread_level));
    const char *path = options->mpi_library;
    return RESULT(life_start(options->thread_level, path && *path ? path : NULL));
}

gw_status gw_finalize(void)
{
    return RESULT(life_stop());
}

gw_status gw_state(int32_t *state)
{
    ENTRY_NEED(state);
    *state = life_state;
    return GW_OK;
}

gw_status gw_thread_level(int32_t *level)
{
    ENTRY_TRY(life_check());
    ENTRY_NEED(level);
    *level = threads.level;
    return GW_OK;
}

/* A bad handle is no reason to keep a failing job alive, and the whole job ends in any case. */
gw_status gw_abort(gw_comm comm, int32_t code)
{
    (void)comm;
    log_flush();
    if (life_state == GW_STATE_RUNNING)
        mpi->abort(mpi_library.facts.world, code);
    _exit(code);
}

gw_status gw_prepare_environment(void)
{
    ucx_prepare_environment();
    return GW_OK;
}

gw_status gw_configure(const char *name, const char *value)
{
    ENTRY_NEED(name);
    return RESULT(settings_override(name, value));
}

gw_status gw_route_last(gw_route *send, gw_route *recv)
{
    ENTRY_NEED(send);
    ENTRY_NEED(recv);
    *send = last_choice.routes[SEND];
    *recv = last_choice.routes[RECV];
    return GW_OK;
}

const char *gw_route_name(gw_route route)
{
    return route_name(route);
}

gw_status gw_scratch_trim(void)
{
    WATCH(__func__);
    watch_step("waiting for the device");
    plains_sweep();
    symmetric_sweep();
    tables_sweep();
    mailboxes_trim();
    return RESULT(scratch_trim());
}
