#include "tool/json_write.h"

#include <uchar.h>

/* In ASCII, which comes through whatever encoding the file is saved in. */
static void write_string(FILE *out, const char *text)
{
    const char *end = text + strlen(text) + 1;
    mbstate_t state = {0};
    char16_t unit = 0;
    fputc('"', out);
    for (size_t length; (length = mbrtoc16(&unit, text, (size_t)(end - text), &state)) != 0;) {
        if (length == (size_t)-1 || length == (size_t)-2) {
            unit = u'\ufffd';
            length = 1;
            state = (mbstate_t){0};
        }
        if (unit == '"' || unit == '\\')
            fprintf(out, "\\%c", unit);
        else
            fprintf(out, unit >= ' ' && unit <= '~' ? "%c" : "\\u%04x", unit);
        if (length != (size_t)-3) /* which is the second half of a pair */
            text += length;
    }
    fputc('"', out);
}

static void start_item(struct json_writer *json, const char *key)
{
    if (json->has_items)
        fputs(json->flat_from ? ", " : ",", json->out);
    if (!json->flat_from && json->depth > 0)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    if (key) {
        write_string(json->out, key);
        fputs(": ", json->out);
    }
    json->has_items = true;
}

struct json_writer json_begin(FILE *out, const char *format, int version)
{
    struct json_writer json = {.out = out};
    json_open(&json, NULL, '{');
    json_text(&json, "format", format);
    json_integer(&json, "format_version", version);
    return json;
}

void json_open(struct json_writer *json, const char *key, char bracket)
{
    start_item(json, key);
    fputc(bracket, json->out);
    json->depth++;
    json->has_items = false;
}

void json_open_row(struct json_writer *json)
{
    json_open(json, NULL, '{');
    json->flat_from = json->depth;
}

void json_close(struct json_writer *json, char bracket)
{
    json->depth--;
    if (!json->flat_from && json->has_items)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    fprintf(json->out, "%c%s", bracket, json->depth == 0 ? "\n" : "");
    if (json->depth < json->flat_from)
        json->flat_from = 0;
    json->has_items = true;
}

void json_text(struct json_writer *json, const char *key, const char *text)
{
    start_item(json, key);
    if (text)
        write_string(json->out, text);
    else
        fputs("null", json->out);
}

void json_integer(struct json_writer *json, const char *key, int64_t value)
{
    start_item(json, key);
    fprintf(json->out, "%" PRId64, value);
}

void json_real(struct json_writer *json, const char *key, double value)
{
    start_item(json, key);
    fprintf(json->out, "%.6g", value);
}

void json_bool(struct json_writer *json, const char *key, bool value)
{
    start_item(json, key);
    fputs(value ? "true" : "false", json->out);
}
