#include "call/summary.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MESSAGES_NAMED 3

static PRINTF_LIKE(2, 3) void append(char text[WATCH_TEXT], const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, WATCH_TEXT - used, format, arguments);
    va_end(arguments);
}

static void append_messages(const struct call_side *side, const char *direction,
                            char text[WATCH_TEXT])
{
    /* Of a plan's many messages, those that MPI still has are the ones to blame. */
    int32_t posted = 0;
    int32_t named = 0;
    for (int32_t i = 0; i < side->message_count; i++)
        posted += side->messages[i].request != mpi_library.facts.null_request;
    for (int32_t i = 0; i < side->message_count; i++) {
        const struct message *m = &side->messages[i];
        if ((posted > 0 && m->request == mpi_library.facts.null_request) ||
            named++ >= MESSAGES_NAMED)
            continue;
        if (m->peer == GW_ANY_SOURCE)
            append(text, ", from any rank");
        else
            append(text, ", %s rank %d", direction, m->peer);
        if (m->tag == GW_ANY_TAG)
            append(text, " with any tag");
        else
            append(text, " with tag %d", m->tag);
    }
    if (named > MESSAGES_NAMED)
        append(text, " and %d more", named - MESSAGES_NAMED);
}

void call_summarize(const struct call *call, char text[WATCH_TEXT])
{
    snprintf(text, WATCH_TEXT, "%s", call->name);
    append(text, " as rank %d of %d", call->comm->rank, call->comm->size);
    if (operation_has_root(call->operation))
        append(text, ", with root %d", call->root);
    if (operation_is_collective(call->operation) && call->block > 0)
        append(text, ", of %" PRId64 " bytes", call->block);
    append_messages(&call->sides[RECV], "from", text);
    append_messages(&call->sides[SEND], "to", text);
}

void call_update_watch(const struct call *call, const char *step)
{
    char text[WATCH_TEXT];
    if (call->comm)
        call_summarize(call, text);
    watch_update(call->comm ? text : NULL, step);
}
