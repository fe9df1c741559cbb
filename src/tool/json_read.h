/* Reading JSON that may be damaged or hostile. It needs nothing else of the command. */
#ifndef GW_TOOL_JSON_READ_H
#define GW_TOOL_JSON_READ_H

#include <stddef.h>

enum json_kind { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

/* Keys and texts are valid UTF-8 and safe to print: they hold no control characters. */
struct json {
    enum json_kind kind;
    int line;
    char *key; /* of a member of an object */
    char *text;
    double number; /* finite; 0 or 1 for a bool */
    struct json *first, *next;
};

enum { JSON_ERROR_TEXT = 512 };

/* Null after a failure, which `error` then explains. `data` need not end with a zero. */
struct json *json_parse(const char *data, size_t length, char error[JSON_ERROR_TEXT]);
void json_free(struct json *value);

/* Null if `object` is null or no object, or has no such member. Of several, the last counts. */
const struct json *json_member(const struct json *object, const char *key);

#endif
