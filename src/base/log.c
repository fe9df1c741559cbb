#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

static char prefix[32] = "gangway";

void log_set_rank(int32_t rank)
{
    snprintf(prefix, sizeof prefix, "gangway[%d]", rank);
}

void log_line(const char *format, ...)
{
    char text[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", prefix, text); /* one write, so that ranks' lines don't mix */
}
