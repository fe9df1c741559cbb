#include "engine/watch.h"

#include "base/log.h"
#include "engine/watchdog.h"

#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define MESSAGES_NAMED 3
#define LONGEST_GAP_MS 250

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watch *watches;
static _Thread_local struct watch *own;

/* A run of tests in vain, by any threads, since a host's tasks may move between them. */
static struct {
    int64_t first, last; /* 0 if there is none */
} polls;

int64_t watch_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void watch_begin(struct watch *watch, const char *name, bool marked)
{
    if (own)
        return;
    if (settings.timeout)
        watchdog_start();
    *watch = (struct watch){true, marked ? roctx_start(name) : (struct range){0}, name, "waiting",
                            .since = watch_clock()};
    pthread_mutex_lock(&lock);
    watch->next = watches;
    watches = own = watch;
    pthread_mutex_unlock(&lock);
}

void watch_end(struct watch *watch)
{
    pthread_mutex_lock(&lock);
    struct watch **place = &watches;
    while (*place != watch)
        place = &(*place)->next;
    *place = watch->next;
    own = NULL;
    if (!watch->in_vain)
        polls.last = 0;
    pthread_mutex_unlock(&lock);
    roctx_stop(&watch->range);
}

void watch_update(const struct call *call, const char *step)
{
    if (!own)
        return;
    pthread_mutex_lock(&lock);
    own->step = step;
    own->since = watch_clock();
    if (call && call->comm)
        watch_describe(call, own->subject);
    pthread_mutex_unlock(&lock);
}

void watch_in_vain(void)
{
    if (!own)
        return;
    int64_t now = watch_clock();
    pthread_mutex_lock(&lock);
    if (now - polls.last > LONGEST_GAP_MS)
        polls.first = now;
    polls.last = now;
    own->in_vain = true;
    own->since = polls.first;
    pthread_mutex_unlock(&lock);
    /* The watchdog looks only now and then, so stay where it will find us. */
    for (int naps = 0; now - own->since >= settings.timeout && naps < 100; naps++)
        poll(NULL, 0, 100);
}

void watch_idle(void)
{
    if (own)
        own->in_vain = true;
}

static PRINTF_LIKE(2, 3) void append(char text[WATCH_TEXT], const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, WATCH_TEXT - used, format, arguments);
    va_end(arguments);
}

static void describe_messages(const struct call_side *side, const char *direction,
                              char text[WATCH_TEXT])
{
    /* Of a plan's many messages, those that MPI still has are the ones to blame. */
    int32_t posted = 0;
    int32_t named = 0;
    for (int32_t i = 0; i < side->message_count; i++)
        posted += side->messages[i].request != mpi_library.facts.null_request;
    for (const struct message *m = side->messages; m < side->messages + side->message_count; m++) {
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

void watch_describe(const struct call *call, char text[WATCH_TEXT])
{
    snprintf(text, WATCH_TEXT, "%s", call->name);
    if (!call->comm)
        return;
    append(text, " as rank %d of %d", call->comm->rank, call->comm->size);
    if (operation_has_root(call->operation))
        append(text, ", with root %d", call->root);
    if (operation_is_collective(call->operation) && call->block > 0)
        append(text, ", of %" PRId64 " bytes", call->block);
    describe_messages(&call->sides[RECV], "from", text);
    describe_messages(&call->sides[SEND], "to", text);
}

bool watch_report(int64_t milliseconds)
{
    bool any = false;
    pthread_mutex_lock(&lock);
    for (const struct watch *watch = watches; watch; watch = watch->next) {
        int64_t waited = watch_clock() - watch->since;
        if (waited < milliseconds)
            continue;
        any = true;
        bool names_itself = strncmp(watch->subject, watch->name, strlen(watch->name)) == 0;
        log_line("GANGWAY_TIMEOUT: %s%s%s has been %s for %.1f s", names_itself ? "" : watch->name,
                 names_itself || !*watch->subject ? "" : " for ", watch->subject, watch->step,
                 (double)waited / 1000);
    }
    pthread_mutex_unlock(&lock);
    return any;
}
