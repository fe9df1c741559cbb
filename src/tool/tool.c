#include "tool/tool.h"

#include <errno.h>
#include <stdarg.h>

const char *const memory_names[] = {"", "host", "pinned", "managed", "device", "pool"};
const char *const class_names[] = {"p2p", "move", "reduce", "reduce_scatter", "ireduce"};

void quit(int status, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "gangway: %s\n", text);
    gw_abort(GW_COMM_WORLD, status);
    abort();
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        quit(EXIT_FAULT, "out of memory");
    return memory;
}

void append(char *text, size_t capacity, const char *separator, const char *format, ...)
{
    size_t used = strlen(text);
    snprintf(text + used, capacity - used, "%s", used ? separator : "");
    used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

FILE *open_output(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        quit(EXIT_USAGE, "can't write %s: %s", path, strerror(errno));
    return file;
}

void close_output(FILE *file, const char *name)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        quit(EXIT_USAGE, "can't write %s: %s", name, strerror(errno));
}

const char *library_version(void)
{
    static char text[40];
    int32_t version = gw_version();
    snprintf(text, sizeof text, "%d.%d.%d", version / 10000, version / 100 % 100, version % 100);
    return text;
}
