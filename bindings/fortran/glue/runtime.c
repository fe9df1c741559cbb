/* Start-up, shutdown, settings and routes. */
#define _POSIX_C_SOURCE 200809L
#include <string.h>
#include <time.h>

#include "constants.h"

/* The program's promise allows a progress thread, but leaves GANGWAY_PROGRESS=off in force. */
static void declare_exclusive(Call *call)
{
    char progress[16] = "";
    int32_t state = GW_STATE_NEW;
    RUN(call, gw_state(&state));
    RUN(call, gw_query("progress", sizeof progress, progress));
    if (state == GW_STATE_NEW && strcmp(progress, "off") != 0)
        RUN(call, gw_configure("progress", "exclusive"));
}

void gwf2_init(STAT, const Descriptor *thread_level, const Descriptor *mpi_library,
               const Descriptor *exclusive)
{
    Call call;
    call_begin(&call, "gw_init", NULL, NULL);
    const int32_t level = call_optional_int(&call, "thread_level", thread_level,
                                            GW_THREAD_DEFAULT + FORTRAN_THREAD_OFFSET);
    const gw_init_options options = {
        .size = sizeof options,
        .thread_level = level == INT32_MAX ? level : level - FORTRAN_THREAD_OFFSET,
        .mpi_library = call_text(&call, mpi_library),
    };
    const int32_t *promised = call_flags(&call, "exclusive", exclusive, 1);
    if (promised && *promised)
        declare_exclusive(&call);
    RUN(&call, gw_init(&options));
    call_end(&call, stat, errmsg);
}

void gwf2_finalize(STAT)
{
    FORWARD(gw_finalize, );
}

void gwf2_prepare_environment(STAT)
{
    FORWARD(gw_prepare_environment, );
}

void gwf2_scratch_trim(STAT)
{
    FORWARD(gw_scratch_trim, );
}

void gwf2_progress(STAT)
{
    FORWARD(gw_progress, );
}

void gwf2_state(const Descriptor *state, STAT)
{
    Call call;
    call_begin(&call, "gw_state", NULL, NULL);
    int32_t *result = call_result(&call, "state", state);
    RUN(&call, gw_state(result));
    call_end(&call, stat, errmsg);
}

void gwf2_thread_level(const Descriptor *level, STAT)
{
    Call call;
    call_begin(&call, "gw_thread_level", NULL, NULL);
    int32_t *result = call_result(&call, "level", level);
    RUN(&call, gw_thread_level(result));
    if (call.status == GW_OK)
        *result += FORTRAN_THREAD_OFFSET;
    call_end(&call, stat, errmsg);
}

void gwf2_route_last(const Descriptor *send, const Descriptor *recv, STAT)
{
    Call call;
    call_begin(&call, "gw_route_last", NULL, NULL);
    int32_t *out = call_result(&call, "send", send);
    int32_t *in = call_result(&call, "recv", recv);
    RUN(&call, gw_route_last(out, in));
    call_end(&call, stat, errmsg);
}

void gwf2_abort(const Descriptor *comm, const Descriptor *code, STAT)
{
    Call call;
    call_begin(&call, "gw_abort", comm, NULL);
    const gw_comm on = call.status == GW_OK ? call.comm : GW_COMM_WORLD;
    const int32_t status = call_int(&call, "code", code);
    /* The program wants to stop, even if its arguments are no good. */
    call_check(&call, gw_abort(on, status || call.status == GW_OK ? status : 1));
    call_end(&call, stat, errmsg);
}

void gwf2_configure(const Descriptor *name, const Descriptor *value, STAT)
{
    Call call;
    call_begin(&call, "gw_configure", NULL, NULL);
    const char *name_text = call_text(&call, name);
    const char *value_text = call_text(&call, value);
    RUN(&call, gw_configure(name_text, value_text));
    call_end(&call, stat, errmsg);
}

void gwf2_query(const Descriptor *key, const Descriptor *text, STAT)
{
    Call call;
    call_begin(&call, "gw_query", NULL, NULL);
    const char *key_text = call_text(&call, key);
    char *answer = call_scratch(&call, text->elem_len + 1);
    RUN(&call, gw_query(key_text, (int64_t)text->elem_len + 1, answer));
    assign_text(text, call.status == GW_OK ? answer : "");
    call_end(&call, stat, errmsg);
}

double gwf2_wtime(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void gwf2_status_name(gw_status status, const Descriptor *text)
{
    assign_text(text, gw_status_name(status));
}

void gwf2_route_name(gw_route route, const Descriptor *text)
{
    assign_text(text, gw_route_name(route));
}

void gwf2_release_comm(gw_handle *handle, STAT)
{
    if (origins_exist())
        origin_forget(*handle);
    FORWARD(gw_release, *handle);
    *handle = GW_NULL;
}

void gwf2_release_request(gw_handle *handle, STAT)
{
    gwf2_release_comm(handle, stat, errmsg);
}

void gwf2_release_message(gw_handle *handle, STAT)
{
    gwf2_release_comm(handle, stat, errmsg);
}

void gwf2_release_op(gw_handle *handle, STAT)
{
    gwf2_release_comm(handle, stat, errmsg);
}

void gwf2_release_heap(gw_handle *handle, STAT)
{
    gwf2_release_comm(handle, stat, errmsg);
}
