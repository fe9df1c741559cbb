#include "world.h"

#include <stdlib.h>

#include "gpu.h"

int32_t world_rank, world_size;
int32_t world_most_ranks = MAX_RANKS;

void give_up(const char *format, ...)
{
    char why[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    printf("not ok %s\n# rank %d: %s: %s\n", check_state.name[0] ? check_state.name : "start-up",
           check_state.rank, check_state.detail, why);
    (void)fflush(stdout);
    _exit(1);
}

void must_succeed(gw_status status, const char *call, const char *file, int line)
{
    if (status != GW_OK)
        give_up("%s:%d: %s failed with status %d: %s", file, line, call, status,
                gw_error_message());
}

void check_failure(gw_status status, gw_status expected, const char *const *words, const char *file,
                   int line)
{
    char message[1024];
    (void)snprintf(message, sizeof message, "%s", status == GW_OK ? "" : gw_error_message());
    if (!check_that(status == expected, file, line, "the status is %s, not %s: %s",
                    gw_status_name(status), gw_status_name(expected), message))
        return;
    for (; *words; words++)
        check_text(message, *words, false, file, line);
}

const char *query(const char *key)
{
    static _Thread_local char text[512];
    MUST(gw_query(key, sizeof text, text));
    return text;
}

void *allocate(int64_t bytes)
{
    void *memory = calloc(1, (size_t)bytes + 1);
    if (!memory)
        give_up("out of memory");
    return memory;
}

static bool any_rank(bool is_true)
{
    int32_t count = is_true;
    gw_view view;
    MUST(gw_view_dense(&count, GW_I32, 0, NULL, &view));
    view.memory = GW_MEMORY_HOST;
    MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, GW_STREAM_NONE));
    /* A broken allreduce must not be able to hide a failure. */
    return is_true || count != 0;
}

static int32_t wanted_thread_level(void)
{
    static const char *const names[] = {"", "single", "funneled", "serialized", "multiple"};
    const char *wanted = getenv("GANGWAY_TEST_THREADS");
    for (int32_t level = 0; level < LENGTH(names); level++)
        if (strcmp(wanted ? wanted : "", names[level]) == 0)
            return level;
    give_up("GANGWAY_TEST_THREADS is %s, which is no thread level", wanted);
}

void world_start(void)
{
    gpu_open();
    if (gpu_count > 0)
        MUST(gw_device_select(GW_DEVICE_AUTO));
    MUST(gw_init(&(gw_init_options){sizeof(gw_init_options), wanted_thread_level(), NULL}));
    MUST(gw_comm_rank(WORLD, &world_rank));
    MUST(gw_comm_size(WORLD, &world_size));
    if (world_size > world_most_ranks)
        give_up("the tests run on at most %d ranks", world_most_ranks);
    check_state.rank = world_rank;
    check_state.any_rank = any_rank;
}

int world_stop(void)
{
    check_state.any_rank = NULL;
    check_step("in gw_finalize");
    MUST(gw_finalize());
    return check_state.failed_tests > 0;
}
