/* Lines on standard error, each marked with the rank that wrote it. */
#ifndef GW_BASE_LOG_H
#define GW_BASE_LOG_H

#include "base/settings.h"

/* Print a line if GANGWAY_LOG includes `topic`; the arguments are evaluated only then. */
#define LOG(topic, ...)                                                                            \
    do {                                                                                           \
        if (__builtin_expect((settings.log & (topic)) != 0, 0))                                    \
            log_line(__VA_ARGS__);                                                                 \
    } while (0)

PRINTF_LIKE(1, 2) void log_line(const char *format, ...);
void log_set_rank(int32_t rank);

/* Before an abort: see that what the process has printed gets out. Waits a second at most. */
void log_flush(void);

#endif
