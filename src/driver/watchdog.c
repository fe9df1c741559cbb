#include "driver/watchdog.h"

#include "base/log.h"
#include "base/thread.h"
#include "call/summary.h"
#include "driver/progress.h"

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#define EXIT_STATUS    110 /* ETIMEDOUT */
#define LONGEST_NAP_MS 500
#define REQUESTS_NAMED 8

/* Only the watchdog uses these. */
static int64_t named;
static bool stuck;

static bool name_request(struct request *request)
{
    char text[WATCH_TEXT];
    if (named++ < REQUESTS_NAMED) {
        call_summarize(&request->transfer.call, text);
        log_line("  in flight: %s, %s", text, transfer_step_name(&request->transfer));
    }
    return true;
}

/* The host may be waiting for a held stream in a call of its own, where no watch sees it. */
static bool check_held_stream(struct request *request)
{
    char text[WATCH_TEXT];
    if (!transfer_holds(&request->transfer) || request->transfer.step != STEP_COMMUNICATING)
        return true;
    int64_t waited = watch_clock() - request->extras->posted_at;
    if (request->extras->posted_at == 0 || waited < settings.timeout)
        return true;
    stuck = true;
    call_summarize(&request->transfer.call, text);
    log_line("GANGWAY_TIMEOUT: %s has been holding its stream and %s for %.1f s", text,
             transfer_step_name(&request->transfer), (double)waited / 1000);
    return false;
}

/* A thread that is stuck in MPI may hold the lock. Then its own watch says enough. */
static void visit_requests(bool (*visit)(struct request *request))
{
    if (!threads_lock_within(LONGEST_NAP_MS))
        return;
    progress_each(visit);
    threads_unlock();
}

static void *run(void *unused)
{
    (void)unused;
    int64_t limit = 0;
    while (!stuck) {
        poll(NULL, 0, limit > 0 ? (int)MIN(limit / 4 + 1, LONGEST_NAP_MS) : LONGEST_NAP_MS / 10);
        if ((limit = settings.timeout) == 0)
            continue;
        stuck = watch_report(limit);
        if (!stuck && holds_exist())
            visit_requests(check_held_stream);
    }
    visit_requests(name_request);
    if (named > REQUESTS_NAMED)
        log_line("  in flight: %" PRId64 " more", named - REQUESTS_NAMED);
    /* In a deadlock the other ranks' reports tell the rest, and the launcher will soon end them. */
    poll(NULL, 0, 2 * LONGEST_NAP_MS);
    log_flush();
    _exit(EXIT_STATUS);
}

static void create(void)
{
    pthread_t thread;
    threads.shared = true;
    if (thread_create(run, NULL, "gangway-watch", &thread))
        pthread_detach(thread);
    else
        log_line("warning: GANGWAY_TIMEOUT has no effect, because no thread can be started");
}

void watchdog_begin(struct watch *watch, const char *name, bool marked)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (settings.timeout)
        pthread_once(&once, create);
    watch_begin(watch, name, marked);
}
