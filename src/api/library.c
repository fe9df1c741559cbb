/* Entry points for the library as a whole: its life, errors, handles, settings and facts. */
#include "api/api.h"
#include "base/log.h"
#include "device/table.h"
#include "engine/progress.h"
#include "engine/symmetric.h"
#include "mpi/ucx.h"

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

static gw_status release(gw_handle handle)
{
    static struct handle_table *const tables[HANDLE_KINDS] = {
        [HANDLE_COMM] = &communicator_table, [HANDLE_BUFFER] = &buffer_table,
        [HANDLE_REQUEST] = &request_table,   [HANDLE_OP] = &user_operator_table,
        [HANDLE_MESSAGE] = &matched_table,   [HANDLE_HEAP] = &symmetric_table,
    };
    enum handle_kind kind = handle_kind(handle);
    if (handle == GW_NULL || handle == GW_COMM_WORLD || handle == GW_COMM_SELF ||
        operator_of(handle) != OP_NONE)
        return GW_OK;
    if (kind >= HANDLE_KINDS || !tables[kind])
        return fail(GW_ERR_HANDLE, "0x%016" PRIx64 " is not a handle", handle);
    return handle_close(tables[kind], handle);
}

gw_status gw_release(gw_handle handle)
{
    return RESULT(release(handle));
}

static gw_status init(const gw_init_options *options)
{
    if (!options)
        return life_start(GW_THREAD_DEFAULT, NULL);
    TRY(api_check_size("options", options, options->size, sizeof *options, sizeof *options));
    if (options->thread_level < GW_THREAD_DEFAULT || options->thread_level > GW_THREAD_MULTIPLE)
        return fail(GW_ERR_ARGUMENT, "thread_level is %d, which is no GW_THREAD_* level",
                    options->thread_level);
    const char *path = options->mpi_library;
    return life_start(options->thread_level, path && *path ? path : NULL);
}

gw_status gw_init(const gw_init_options *options)
{
    return RESULT(init(options));
}

gw_status gw_finalize(void)
{
    return RESULT(life_stop());
}

static gw_status read_state(int32_t *state)
{
    NEED(state);
    *state = life_state;
    return GW_OK;
}

gw_status gw_state(int32_t *state)
{
    return RESULT(read_state(state));
}

static gw_status thread_level(int32_t *level)
{
    TRY(life_check());
    NEED(level);
    *level = mpi_library.facts.thread_level;
    return GW_OK;
}

gw_status gw_thread_level(int32_t *level)
{
    return RESULT(thread_level(level));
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

static gw_status configure(const char *name, const char *value)
{
    NEED(name);
    return settings_override(name, value);
}

gw_status gw_configure(const char *name, const char *value)
{
    return RESULT(configure(name, value));
}

static gw_status last_routes(gw_route *send, gw_route *recv)
{
    NEED(send);
    NEED(recv);
    *send = route_last(SEND);
    *recv = route_last(RECV);
    return GW_OK;
}

gw_status gw_route_last(gw_route *send, gw_route *recv)
{
    return RESULT(last_routes(send, recv));
}

const char *gw_route_name(gw_route route)
{
    return route_name(route);
}

gw_status gw_scratch_trim(void)
{
    symmetric_sweep();
    tables_sweep();
    return RESULT(scratch_trim());
}
