#include "tool/guard.h"

#include "tool/session.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TICK_MILLISECONDS  (1000 / TICKS_PER_SECOND)
#define TICKS_PER_SECOND   20
#define DRAIN_MILLISECONDS 200 /* some launchers drop what they have not read when a rank dies */
#define GRACE_SECONDS      10
#define EXITED             (-1)

static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM};

static last_words *report;
static int limit_ticks;
static char step[256];
static atomic_int ticks; /* since the step began; counted, so that a stopped job is no hang */
static atomic_int caught;
static atomic_bool active, terminated;

static struct cover {
    uintptr_t start, end;
    atomic_bool placed;
} covers[2];

/* Not through libc, where UCX hooks mmap with code that takes locks. */
static bool map_over(const struct cover *cover, int protection)
{
    return syscall(SYS_mmap, cover->start, cover->end - cover->start, protection,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, (off_t)0) != -1;
}

void guard_cover(const void *first, const void *second, size_t bytes)
{
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (int i = 0; i < COUNT_OF(covers); i++) {
        uintptr_t address = (uintptr_t)(i == 0 ? first : second);
        covers[i].start = address / page * page;
        covers[i].end = (address + bytes + page - 1) / page * page;
    }
}

bool guard_uncover(void)
{
    bool needed = false;
    for (struct cover *cover = covers; cover < covers + COUNT_OF(covers); cover++) {
        if (atomic_exchange(&cover->placed, false)) {
            map_over(cover, PROT_NONE);
            needed = true;
        }
        cover->start = cover->end = 0;
    }
    return needed;
}

static bool place_cover(uintptr_t address)
{
    for (struct cover *cover = covers; cover < covers + COUNT_OF(covers); cover++)
        if (address >= cover->start && address < cover->end) {
            cover->placed = true;
            return map_over(cover, PROT_READ | PROT_WRITE);
        }
    return false;
}

static _Noreturn void stand_still(int cause)
{
    int none = 0;
    atomic_compare_exchange_strong(&caught, &none, cause);
    for (;;)
        pause();
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    (void)context;
    bool forbidden = signal == SIGSEGV && info->si_code == SEGV_ACCERR;
    if (signal == SIGTERM)
        terminated = true;
    if (!forbidden || !place_cover((uintptr_t)info->si_addr))
        stand_still(signal);
}

static void on_exit_call(void)
{
    if (active)
        stand_still(EXITED);
}

static enum ending describe(char *what, size_t capacity)
{
    int cause = caught;
    if (cause == 0)
        snprintf(what, capacity, "%s did not finish within %g s.", step,
                 (double)limit_ticks / TICKS_PER_SECOND);
    else if (cause == SIGTERM)
        snprintf(what, capacity, "%s was ended from outside, as when another rank dies.", step);
    else
        snprintf(what, capacity, "%s crashed on rank %d (%s).", step, session.rank,
                 cause == EXITED ? "MPI ended the process" : strsignal(cause));
    return cause == 0 ? ENDING_HANG : cause == SIGTERM ? ENDING_KILL : ENDING_CRASH;
}

static void wait_unless_terminated(int left)
{
    for (; left > 0 && !terminated; left--)
        poll(NULL, 0, TICK_MILLISECONDS);
}

/*
 * Only rank 0 reports, so that there is one report. The others wait for it, because the launcher
 * would end it as soon as they exit. If they crash alone, it sees a hang.
 */
static void *watch(void *unused)
{
    while (active && !caught && ticks++ < limit_ticks)
        poll(NULL, 0, TICK_MILLISECONDS);
    if (!active)
        return unused;
    char what[512];
    int status = EXIT_FAULT;
    enum ending ending = describe(what, sizeof what);
    if (session.rank == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(GRACE_SECONDS); /* the crashed thread may hold a lock that printing needs */
        status = report(ending, what);
        fflush(stdout);
        poll(NULL, 0, DRAIN_MILLISECONDS);
        _exit(status);
    }
    /* If rank 0 has crashed too, the job ends before every rank repeats that. */
    wait_unless_terminated(MIN(TICKS_PER_SECOND, limit_ticks / 2));
    if (ending == ENDING_KILL ? session.rank == 1 : ending == ENDING_CRASH && !terminated)
        dprintf(STDERR_FILENO, "gangway: %s\n", what);
    wait_unless_terminated(limit_ticks + GRACE_SECONDS * TICKS_PER_SECOND);
    _exit(status);
}

static pthread_t watchdog;

void guard_start(double seconds, last_words *last)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigset_t all;
    sigset_t before;
    report = last;
    limit_ticks = (int)(seconds * TICKS_PER_SECOND);
    active = true;
    guard_step("Setting up");
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (pthread_create(&watchdog, NULL, watch, NULL) != 0)
        quit(EXIT_FAULT, "can't start a thread; is `ulimit -u` too low?");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
    atexit(on_exit_call);
}

void guard_renew(void)
{
    /* A step that ends just as its time is up must not change what is being reported. */
    if (caught || atomic_exchange(&ticks, 0) > limit_ticks)
        stand_still(0);
}

void guard_step(const char *format, ...)
{
    guard_renew();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step, sizeof step, format, arguments);
    va_end(arguments);
}

void guard_stop(void)
{
    guard_step("Finishing");
    active = false;
    pthread_join(watchdog, NULL);
    for (int i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);
}
