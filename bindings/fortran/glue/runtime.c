/* Start-up, shutdown, settings and routes. */
#include <string.h>

#include "call.h"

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

void gwf_init(STAT, const int32_t *thread_level, const Descriptor *mpi_library,
              const Descriptor *exclusive)
{
    Call call;
    call_begin(&call, "gw_init", NULL, NULL);
    const gw_init_options options = {
        .size = sizeof options,
        .thread_level = thread_level ? *thread_level : GW_THREAD_DEFAULT,
        .mpi_library = call_text(&call, mpi_library),
    };
    const int32_t *promised = call_flags(&call, "exclusive", exclusive, 1);
    if (promised && *promised)
        declare_exclusive(&call);
    RUN(&call, gw_init(&options));
    call_end(&call, stat, errmsg);
}

void gwf_finalize(STAT)
{
    FORWARD(gw_finalize, );
}

void gwf_prepare_environment(STAT)
{
    FORWARD(gw_prepare_environment, );
}

void gwf_scratch_trim(STAT)
{
    FORWARD(gw_scratch_trim, );
}

void gwf_progress(STAT)
{
    FORWARD(gw_progress, );
}

void gwf_state(int32_t *state, STAT)
{
    FORWARD(gw_state, state);
}

void gwf_thread_level(int32_t *level, STAT)
{
    FORWARD(gw_thread_level, level);
}

void gwf_route_last(gw_route *send, gw_route *recv, STAT)
{
    FORWARD(gw_route_last, send, recv);
}

void gwf_abort(const Descriptor *comm, int32_t code, STAT)
{
    Call call;
    call_begin(&call, "gw_abort", comm, NULL);
    /* The program wants to stop, even if its communicator is no good. */
    call_check(&call, gw_abort(call.status == GW_OK ? call.comm : GW_COMM_WORLD, code));
    call_end(&call, stat, errmsg);
}

void gwf_configure(const Descriptor *name, const Descriptor *value, STAT)
{
    Call call;
    call_begin(&call, "gw_configure", NULL, NULL);
    const char *name_text = call_text(&call, name);
    const char *value_text = call_text(&call, value);
    RUN(&call, gw_configure(name_text, value_text));
    call_end(&call, stat, errmsg);
}

void gwf_query(const Descriptor *key, const Descriptor *text, STAT)
{
    Call call;
    call_begin(&call, "gw_query", NULL, NULL);
    const char *key_text = call_text(&call, key);
    char *answer = call_scratch(&call, text->elem_len + 1);
    RUN(&call, gw_query(key_text, (int64_t)text->elem_len + 1, answer));
    assign_text(text, call.status == GW_OK ? answer : "");
    call_end(&call, stat, errmsg);
}

void gwf_status_name(gw_status status, const Descriptor *text)
{
    assign_text(text, gw_status_name(status));
}

void gwf_route_name(gw_route route, const Descriptor *text)
{
    assign_text(text, gw_route_name(route));
}

void gwf_release_comm(gw_handle *handle, STAT)
{
    FORWARD(gw_release, *handle);
    *handle = GW_NULL;
}

void gwf_release_request(gw_handle *handle, STAT)
{
    gwf_release_comm(handle, stat, errmsg);
}

void gwf_release_message(gw_handle *handle, STAT)
{
    gwf_release_comm(handle, stat, errmsg);
}

void gwf_release_op(gw_handle *handle, STAT)
{
    gwf_release_comm(handle, stat, errmsg);
}

void gwf_release_heap(gw_handle *handle, STAT)
{
    gwf_release_comm(handle, stat, errmsg);
}
