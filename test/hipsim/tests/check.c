#include "tests/check.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The status of a test that has reached its end. 0 could come from any exit on the way. */
enum { FINISHED = 99 };

static struct test *tests, **end = &tests;

void add_test(struct test *test)
{
    *end = test;
    end = &test->next;
}

void fail(const char *file, int line, const char *text, int64_t found)
{
    fprintf(stderr, "%s:%d: expected %s, found %lld\n", file, line, text, (long long)found);
    _exit(1);
}

void await_value(const int *word, int value)
{
    while (__atomic_load_n(word, __ATOMIC_ACQUIRE) != value)
        usleep(100);
}

static _Noreturn void run_child(const struct test *test, int output)
{
    dup2(output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL); /* a sanitizer's handler would turn the signal into an exit */
    alarm(60);
    /* So late that only a wait starts work, however slow this machine is. */
    setenv("HIPSIM_LATE_MS", "3600000", 1);
    setenv("HIPSIM_DEVICES", "2", 1);
    const char *inherited[] = {"HIPSIM_SEED",         "HIPSIM_NO_HIPRTC",
                               "HIPSIM_MEMORY_MB",    "ROCR_VISIBLE_DEVICES",
                               "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"};
    for (size_t i = 0; i < sizeof inherited / sizeof *inherited; i++)
        unsetenv(inherited[i]);
    pid_t self = getpid();
    test->run();
    _exit(getpid() == self ? FINISHED : 0); /* a test may fork */
}

static bool run(const struct test *test)
{
    int ends[2];
    OK(pipe(ends));
    fflush(stdout);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0)
        run_child(test, ends[1]);
    close(ends[1]);

    /* The pipe closes only when the helper has gone too, so one that lingers hangs the test. */
    static char output[1 << 16];
    FILE *from_child = fdopen(ends[0], "r");
    CHECK(from_child);
    output[fread(output, 1, sizeof output - 1, from_child)] = '\0';
    fclose(from_child);
    int status;
    EQUAL(waitpid(child, &status, 0), child);
    while (wait(NULL) > 0)
        continue;

    bool ended_well = test->signal ? WIFSIGNALED(status) && WTERMSIG(status) == test->signal
                                   : WIFEXITED(status) && WEXITSTATUS(status) == FINISHED;
    bool passed = ended_well && strstr(output, test->message);
    if (!passed)
        printf("%s# wait status %d\n", output, status);
    printf("%s %s\n", passed ? "ok" : "not ok", test->name);
    return passed;
}

int main(int argc, char **argv)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    CHECK(argc <= 2);
    int count = 0;
    int failures = 0;
    for (const struct test *test = tests; test; test = test->next)
        if (argc < 2 || strstr(test->name, argv[1])) {
            failures += !run(test);
            count++;
        }
    printf("1..%d\n", count);
    return failures > 0;
}
