#include "base/log.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define FLUSH_MILLISECONDS 1000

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

/* MPICH's launcher drops what it has not yet read from the pipe. */
void log_flush(void)
{
    struct stat file;
    int unread = 0;
    fflush(NULL);
    if (fstat(STDERR_FILENO, &file) != 0 || !S_ISFIFO(file.st_mode))
        return;
    for (int waited = 0; waited < FLUSH_MILLISECONDS; waited++) {
        if (ioctl(STDERR_FILENO, FIONREAD, &unread) != 0 || unread == 0)
            return;
        poll(NULL, 0, 1);
    }
}
