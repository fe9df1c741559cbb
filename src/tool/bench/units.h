/* Sizes and times for people. */
#ifndef GW_TOOL_BENCH_UNITS_H
#define GW_TOOL_BENCH_UNITS_H

#include "tool/tool.h"

struct label {
    char text[32];
};

static inline struct label units_bytes(int64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    struct label label;
    int unit = 0;
    for (; bytes >= 1024 && bytes % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    snprintf(label.text, sizeof label.text, "%" PRId64 " %s", bytes, units[unit]);
    return label;
}

/* Always microseconds, so that a column can be read down. */
static inline struct label units_microseconds(double seconds)
{
    struct label label;
    double value = seconds * 1e6;
    snprintf(label.text, sizeof label.text, "%.*f", (value < 10) + (value < 100), value);
    return label;
}

#endif
