/* A test of the simulator runs in a process of its own, with a fresh runtime and its own settings.
 */
#ifndef HIPSIM_CHECK_H
#define HIPSIM_CHECK_H

#include "hip.h"
#include "hipsim.h"

#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct test {
    struct test *next;
    const char *name;
    void (*run)(void);
    int signal;          /* that must end it, or 0 */
    const char *message; /* that it must print */
};

void add_test(struct test *test);

#define DEATH_TEST(name, signal, message)                                                          \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        static struct test test = {NULL, #name, name, signal, message};                            \
        add_test(&test);                                                                           \
    }                                                                                              \
    static void name(void)
#define TEST(name) DEATH_TEST(name, 0, "")

_Noreturn void fail(const char *file, int line, const char *text, int64_t found);

#define EQUAL(found, expected)                                                                     \
    do {                                                                                           \
        int64_t found_ = (int64_t)(found);                                                         \
        if (found_ != (int64_t)(expected))                                                         \
            fail(__FILE__, __LINE__, #found " == " #expected, found_);                             \
    } while (0)
#define CHECK(condition) EQUAL(!!(condition), 1)
#define OK(call)         EQUAL(call, 0)

#define BY_VERSION(five, six, seven) (((const int[]){five, six, seven})[hipsim_version() - 5])

int *device_ints(size_t count);
int *pinned_ints(size_t count);
hipStream_t new_stream(unsigned flags);

/* Read an int now, and write one in stream order. */
int peek(const int *where);
void write_late(hipStream_t stream, int *where, int value);

/* Wait without calling HIP. */
void await_value(const int *word, int value);

#endif
