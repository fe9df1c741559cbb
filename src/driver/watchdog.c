#include "driver/watchdog.h"

#include "base/log.h"
#include "base/thread.h"
#include "call/summary.h"
#include "driver/progress.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#define EXIT_STATUS    110 /* ETIMEDOUT */
#define LONGEST_NAP_MS 500
#define LONGEST_GAP_MS 250 /* between the tests of one wait */
#define REQUESTS_NAMED 8

/* Only the watchdog uses these. */
static int64_t now, timeout, warn_after;
static int64_t named;
static bool stuck;

/* A run of tests in vain, by any threads, since a host's tasks may move between them. */
static struct {
    bool worked, polled; /* since the last look */
    int64_t first, last; /* when it was seen; 0 if there is none */
    bool reported;
} tests;

/* A thread that tests changes its watch all the time, so it is asked for a copy. */
_Atomic bool watchdog_asks;
static struct watch answer;
static bool answered;
static pthread_mutex_t answer_lock = PTHREAD_MUTEX_INITIALIZER;

static bool outlasts(int64_t since, int64_t limit)
{
    return limit > 0 && now - since >= limit;
}

static bool is_due(int64_t since, bool reported)
{
    return outlasts(since, timeout) || (!reported && outlasts(since, warn_after));
}

static void report(const char *text, int64_t since, bool *reported)
{
    *reported = true;
    stuck |= outlasts(since, timeout);
    if (outlasts(since, timeout))
        log_line("GANGWAY_TIMEOUT: %s", text);
    else
        log_line("warning: %s (still waiting; GANGWAY_TIMEOUT can end such a job)", text);
}

static void report_watch(const struct watch *watch, int64_t since, bool *reported)
{
    char text[SUMMARY_TEXT];
    watch_summarize(watch, now - since, text);
    report(text, since, reported);
}

static void check_thread(struct watch *watch)
{
    bool inside = watch->name != NULL;
    tests.worked |= atomic_exchange(&watch->worked, false);
    tests.polled |= atomic_exchange(&watch->polled, false);
    if (atomic_exchange(&watch->moved, false) || !inside) {
        watch->since = now;
        watch->reported = false;
    } else if (is_due(watch->since, watch->reported)) {
        report_watch(watch, watch->since, &watch->reported);
    }
}

void watchdog_answer(void)
{
    const struct watch *own = watch_own();
    pthread_mutex_lock(&answer_lock);
    answer.name = own->name;
    answer.step = own->step;
    answer.call = own->call;
    answer.peer = own->peer;
    answer.subject = own->subject;
    answered = true;
    watchdog_asks = false;
    pthread_mutex_unlock(&answer_lock);
}

static void check_tests(void)
{
    if (tests.worked || (!tests.polled && now - tests.last >= LONGEST_GAP_MS)) {
        tests.first = 0;
        tests.reported = false;
    } else if (tests.polled) {
        tests.first = tests.first ? tests.first : now;
        tests.last = now;
    }
    tests.worked = tests.polled = false;
    pthread_mutex_lock(&answer_lock);
    if (answered && tests.first && is_due(tests.first, tests.reported))
        report_watch(&answer, tests.first, &tests.reported);
    answered = false;
    watchdog_asks = tests.first && is_due(tests.first, tests.reported);
    pthread_mutex_unlock(&answer_lock);
}

/* The host may be waiting for a held stream in a call of its own, where no watch sees it. */
static bool check_held_stream(struct request *request)
{
    char call[SUMMARY_TEXT];
    char text[2 * SUMMARY_TEXT];
    struct request_extras *extras = request->extras;
    if (!transfer_holds(&request->transfer) || request->transfer.step != STEP_COMMUNICATING)
        return true;
    if (extras->posted_at == 0)
        extras->posted_at = now;
    if (!is_due(extras->posted_at, extras->reported))
        return true;
    call_summarize(&request->transfer.call, call);
    snprintf(text, sizeof text, "%s has been holding its stream and %s for %.1f s", call,
             transfer_step_name(&request->transfer), (double)(now - extras->posted_at) / 1000);
    report(text, extras->posted_at, &extras->reported);
    return !stuck;
}

static bool name_request(struct request *request)
{
    char text[SUMMARY_TEXT];
    if (named++ < REQUESTS_NAMED && request->transfer.call.comm) {
        call_summarize(&request->transfer.call, text);
        log_line("  in flight: %s, %s", text, transfer_step_name(&request->transfer));
    }
    return true;
}

/*
 * The requests are shared wherever a stream can be held, and once there is a time limit. A thread
 * that is stuck in MPI may hold their lock. Then its own watch says enough.
 */
static void visit_requests(bool (*visit)(struct request *request))
{
    if (!threads.shared || !threads_lock_within(LONGEST_NAP_MS))
        return;
    progress_each(visit);
    threads_unlock();
}

/* The limits are read afterwards, so that one which has been lifted meanwhile ends nothing. */
static void nap(void)
{
    int64_t length = timeout ? MIN(timeout / 4 + 1, LONGEST_GAP_MS / 2) : LONGEST_NAP_MS;
    poll(NULL, 0, now == 0 ? 0 : (int)(warn_after ? MIN(warn_after / 4 + 1, length) : length));
    timeout = __atomic_load_n(&settings.timeout, __ATOMIC_RELAXED);
    warn_after = __atomic_load_n(&settings.warn_after, __ATOMIC_RELAXED);
    now = watch_clock();
}

static void *run(void *unused)
{
    (void)unused;
    while (!stuck) {
        nap();
        watch_each(check_thread);
        check_tests();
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
    if (thread_create(run, NULL, "gangway-watch", &thread))
        pthread_detach(thread);
    else
        log_line("warning: a hang won't be reported, because no thread can be started");
}

struct watch *watchdog_join(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create);
    return watch_join();
}

struct range watchdog_begin_more(const char *name, bool is_test)
{
    if (settings.timeout && !threads.shared)
        threads.shared = true;
    return is_test ? (struct range){0} : roctx_start(name);
}
