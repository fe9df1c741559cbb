/*
 * Checks, and the "ok NAME" lines that test/run reads. Needs nothing but libc.
 *
 *     static void sums_wrap(void) { CHECK_EQ(add(255, 1), 0); }
 *
 *     int main(int argc, char **argv)
 *     {
 *         static const check_test tests[] = {TEST(sums_wrap)};
 *         return check_main(argc, argv, tests, LENGTH(tests));
 *     }
 *
 * A failed check prints where and why, returns false and lets the test go on. Arguments of the
 * program choose the tests whose names contain one of them, and one that chooses none is a failure.
 * A test that hangs fails by name.
 */
#ifndef CHECK_H
#define CHECK_H

#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define CHECKF(condition, ...) check_that(condition, __FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition)       CHECKF(condition, "%s is false", #condition)
#define CHECK_EQ(actual, expected)                                                                 \
    check_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK_TEXT(text, expected)  check_text(text, expected, true, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, words) check_text(text, words, false, __FILE__, __LINE__)

/** Leave the test, which counts as skipped unless a check has failed. */
#define SKIP(reason)                                                                               \
    do {                                                                                           \
        check_state.skipped = (reason);                                                            \
        return;                                                                                    \
    } while (0)

typedef struct check_test {
    const char *name;
    void (*run)(void);
} check_test;
// clang-format off
#define TEST(function) {#function, function}
// clang-format on

enum { CHECK_HANG_SECONDS = 60, CHECK_MAX_ARGUMENTS = 64 };

struct check_state {
    int rank;                       /* only rank 0 reports */
    bool (*any_rank)(bool is_true); /* lets a failure on any rank fail the test; may be null */
    char name[256];                 /* of the test that is running */
    char detail[512];               /* of the step within it, shown with each failure */
    const char *skipped;
    int failed_checks;
    int failed_tests;
    int reported_tests;
    bool has_chosen[CHECK_MAX_ARGUMENTS];
};

/* Weak, so that all files of a program share it with no library to link. */
__attribute__((weak)) struct check_state check_state;

__attribute__((format(printf, 4, 5))) static inline bool
check_that(bool passed, const char *file, int line, const char *format, ...)
{
    if (passed)
        return true;
    char why[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "# %s:%d: rank %d: %s%s%s\n", file, line, check_state.rank,
                  check_state.detail, check_state.detail[0] ? ": " : "", why);
    check_state.failed_checks++;
    return false;
}

static inline bool check_equal(long long actual, long long expected, const char *what,
                               const char *file, int line)
{
    return check_that(actual == expected, file, line, "%s is %lld, not %lld", what, actual,
                      expected);
}

static inline bool check_text(const char *text, const char *expected, bool whole, const char *file,
                              int line)
{
    bool passed = text && (whole ? strcmp(text, expected) == 0 : strstr(text, expected) != NULL);
    return check_that(passed, file, line, "\"%s\" %s \"%s\"", text ? text : "(null)",
                      whole ? "is not" : "lacks", expected);
}

/** Report the running test as failed, from a signal handler. */
static inline void check_report_end(const char *how)
{
    const char *parts[] = {"not ok ", check_state.name, "\n# ", how, " ", check_state.detail, "\n"};
    for (int i = 0; i < LENGTH(parts); i++)
        if (write(STDOUT_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
}

static inline void check_on_hang(int signal_number)
{
    (void)signal_number;
    check_report_end("it hangs");
    _exit(1);
}

/** Name the step that comes next, and give it the whole time limit. */
__attribute__((format(printf, 1, 2))) static inline void check_step(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(check_state.detail, sizeof check_state.detail, format, arguments);
    va_end(arguments);
    alarm(CHECK_HANG_SECONDS);
}

static inline void check_begin(const char *name)
{
    (void)snprintf(check_state.name, sizeof check_state.name, "%s", name);
    check_state.detail[0] = '\0';
    check_state.skipped = NULL;
    check_state.failed_checks = 0;
    (void)signal(SIGALRM, check_on_hang);
    alarm(CHECK_HANG_SECONDS);
}

static inline void check_end(void)
{
    bool failed = check_state.failed_checks > 0;
    if (check_state.any_rank)
        failed = check_state.any_rank(failed);
    alarm(0);
    check_state.failed_tests += failed;
    check_state.reported_tests++;
    if (check_state.rank != 0)
        return;
    if (!failed && check_state.skipped)
        printf("ok %s # SKIP %s\n", check_state.name, check_state.skipped);
    else
        printf("%s %s\n", failed ? "not ok" : "ok", check_state.name);
    (void)fflush(stdout);
}

/** Ask only about a test that will then be reported. */
static inline bool check_is_chosen(const char *name, int argc, char **argv)
{
    bool chosen = argc < 2;
    for (int i = 1; i < argc && i < CHECK_MAX_ARGUMENTS; i++)
        if (strstr(name, argv[i]))
            chosen = check_state.has_chosen[i] = true;
    return chosen;
}

static inline void check_run(int argc, char **argv, const check_test *tests, int count)
{
    for (int i = 0; i < count; i++) {
        if (!check_is_chosen(tests[i].name, argc, argv))
            continue;
        check_begin(tests[i].name);
        tests[i].run();
        check_end();
    }
}

/** After the last test: print the closing line, and return the program's exit status so far. */
static inline int check_finish(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (i < CHECK_MAX_ARGUMENTS && check_state.has_chosen[i])
            continue;
        check_begin(argv[i]);
        CHECKF(false, "%s chooses no test", argv[i]);
        check_end();
    }
    if (check_state.rank == 0)
        printf("1..%d\n", check_state.reported_tests);
    (void)fflush(stdout);
    return check_state.failed_tests > 0;
}

static inline int check_main(int argc, char **argv, const check_test *tests, int count)
{
    check_run(argc, argv, tests, count);
    return check_finish(argc, argv);
}

#endif
