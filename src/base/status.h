/* Statuses, and the per-thread message that explains the latest failure. */
#ifndef GW_BASE_STATUS_H
#define GW_BASE_STATUS_H

#include <gangway.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#define MESSAGE_CAPACITY 1024
#define CACHE_LINE       64

#define COUNT_OF(array)     (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b)           ((a) < (b) ? (a) : (b))
#define MAX(a, b)           ((a) > (b) ? (a) : (b))
#define NEVER_INLINE        static __attribute__((noinline))
#define ALWAYS_INLINE       static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(n, m)   __attribute__((format(printf, n, m)))

static inline int64_t round_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* Return from the caller if `call` fails. Only for functions that have nothing to clean up. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        gw_status tried_ = (call);                                                                 \
        if (__builtin_expect(tried_ != GW_OK, 0))                                                  \
            return tried_;                                                                         \
    } while (0)

/* Set this thread's message and yield `status`. A macro, so that analysers see the value. */
#define fail(status, ...) (status_set_message(__VA_ARGS__), (gw_status)(status))

__attribute__((cold)) PRINTF_LIKE(1, 2) void status_set_message(const char *format, ...);

/* Put "context: " before this thread's message. If it were cold, GCC would take callers for so. */
PRINTF_LIKE(1, 2) void status_add_context(const char *format, ...);

/* The same, if `status` is a failure. Returns that. */
static inline gw_status status_within(const char *context, gw_status status)
{
    if (UNLIKELY(status != GW_OK))
        status_add_context("%s", context);
    return status;
}

/* Do `work`, which may run other calls that fail, and leave this thread's message as it was. */
#define KEEP_MESSAGE(work)                                                                         \
    do {                                                                                           \
        char kept_[MESSAGE_CAPACITY];                                                              \
        __builtin_memcpy(kept_, status_message(), sizeof kept_);                                   \
        work;                                                                                      \
        status_set_message("%s", kept_);                                                           \
    } while (0)

const char *status_message(void);
const char *status_name(gw_status status);

#endif
