#include "tool/findings.h"

#include <stdarg.h>

#define WIDTH 96

static const char *const level_names[] = {"note", "warning", "error"};

static struct finding {
    enum level level;
    const char *id;
    char message[2048], remedy[1024], command[256];
} findings[32];
static int count;

#define FORMAT_INTO(text, capacity)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(text, capacity, format, arguments);                                              \
        va_end(arguments);                                                                         \
    } while (0)

void findings_add(enum level level, const char *id, const char *format, ...)
{
    count = MIN(count + 1, COUNT_OF(findings));
    struct finding *finding = &findings[count - 1];
    *finding = (struct finding){.level = level, .id = id};
    FORMAT_INTO(finding->message, sizeof finding->message);
}

void findings_remedy(const char *format, ...)
{
    char sentence[sizeof findings->remedy];
    FORMAT_INTO(sentence, sizeof sentence);
    APPEND(findings[count - 1].remedy, " ", "%s", sentence);
}

void findings_command(const char *format, ...)
{
    FORMAT_INTO(findings[count - 1].command, sizeof findings->command);
}

int findings_count(enum level level)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        found += findings[i].level == level;
    return found;
}

void print_wrapped(int column, const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > WIDTH)
            column = printf("\n ") - 1;
        column += printf(" %.*s", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

void findings_print(enum level level)
{
    for (const struct finding *f = findings; f < findings + count; f++) {
        if (f->level != level)
            continue;
        print_wrapped(printf("\n%s:", level_names[level]), f->message);
        if (*f->remedy)
            print_wrapped(printf(" "), f->remedy);
        if (*f->command)
            printf("      %s\n", f->command);
    }
}

void findings_write(struct json_writer *json)
{
    json_open(json, "findings", '[');
    for (const struct finding *f = findings; f < findings + count; f++) {
        json_open(json, NULL, '{');
        json_text(json, "id", f->id);
        json_text(json, "level", level_names[f->level]);
        json_text(json, "message", f->message);
        json_text(json, "remedy", *f->remedy ? f->remedy : NULL);
        json_text(json, "command", *f->command ? f->command : NULL);
        json_close(json, '}');
    }
    json_close(json, ']');
}
