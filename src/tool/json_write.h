/* Writing JSON. In each call, `key` is null for an element of an array or for the whole. */
#ifndef GW_TOOL_JSON_WRITE_H
#define GW_TOOL_JSON_WRITE_H

#include "tool/tool.h"

struct json_writer {
    FILE *out;
    int depth;
    int flat_from; /* the depth from which all goes on one line, or 0 */
    bool has_items;
};

/* Open the whole document. Once released, a format's fields keep their names and meanings. */
struct json_writer json_begin(FILE *out, const char *format, int version);

/* `bracket` is '{' or '[', and then '}' or ']'. A row is an object on one line. */
void json_open(struct json_writer *json, const char *key, char bracket);
void json_open_row(struct json_writer *json);
void json_close(struct json_writer *json, char bracket);

void json_text(struct json_writer *json, const char *key, const char *text); /* may be null */
void json_integer(struct json_writer *json, const char *key, int64_t value);
void json_real(struct json_writer *json, const char *key, double value);
void json_bool(struct json_writer *json, const char *key, bool value);

#endif
