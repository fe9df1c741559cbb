#include "tool/json_read.h"

#include "tool/utf8.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEEPEST     64
#define REPLACEMENT 0xfffd

struct parser {
    const char *at, *end;
    int line;
    char *error;
};

static bool refuse(struct parser *p, const char *problem)
{
    snprintf(p->error, JSON_ERROR_TEXT, "line %d: %s", p->line, problem);
    return false;
}

static bool expected(struct parser *p, const char *what)
{
    char found[25] = "";
    for (size_t i = 0; i + 1 < sizeof found && p->at + i < p->end; i++) {
        if (i > 0 && (p->at[i] == '\n' || p->at[i] == '\r'))
            break;
        found[i] = isprint((unsigned char)p->at[i]) ? p->at[i] : '?';
    }
    if (p->at == p->end)
        return refuse(p, "it ends too early; it may have been cut off");
    snprintf(p->error, JSON_ERROR_TEXT, "line %d: expected %s, but found `%s`", p->line, what,
             found);
    return false;
}

static bool take(struct parser *p, const char *text)
{
    size_t length = strlen(text);
    bool there = (size_t)(p->end - p->at) >= length && memcmp(p->at, text, length) == 0;
    p->at += there ? length : 0;
    return there;
}

static void skip_blanks(struct parser *p)
{
    for (; p->at < p->end && *p->at && strchr(" \t\r\n", *p->at); p->at++)
        p->line += *p->at == '\n';
}

static bool take_digits(struct parser *p)
{
    const char *start = p->at;
    while (p->at < p->end && isdigit((unsigned char)*p->at))
        p->at++;
    return p->at > start;
}

static bool parse_number(struct parser *p, double *number)
{
    const char *start = p->at;
    take(p, "-");
    if (!take(p, "0") && !take_digits(p))
        return expected(p, "a value");
    if (take(p, ".") && !take_digits(p))
        return expected(p, "a digit");
    if (take(p, "e") || take(p, "E")) {
        if (!take(p, "+"))
            take(p, "-");
        if (!take_digits(p))
            return expected(p, "an exponent");
    }
    char *text = strndup(start, (size_t)(p->at - start));
    if (!text)
        return refuse(p, "out of memory");
    *number = strtod(text, NULL);
    free(text);
    return isfinite(*number) || refuse(p, "a number is too large");
}

static bool parse_hex(struct parser *p, uint32_t *code)
{
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (p->at == p->end || !isxdigit((unsigned char)*p->at))
            return expected(p, "four hexadecimal digits");
        digits[i] = *p->at++;
    }
    *code = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

/* What follows a backslash. */
static bool parse_escape(struct parser *p, uint32_t *code)
{
    if (p->at < p->end && *p->at && strchr("\"\\/bfnrt", *p->at)) {
        *code = isalpha((unsigned char)*p->at) ? ' ' : (unsigned char)*p->at;
        p->at++;
        return true;
    }
    if (!take(p, "u"))
        return expected(p, "an escape");
    if (!parse_hex(p, code))
        return false;
    uint32_t low = 0;
    if (*code >> 10 == 0xd800 >> 10 && take(p, "\\u") && !parse_hex(p, &low))
        return false;
    if (low >> 10 == 0xdc00 >> 10)
        *code = 0x10000 + ((*code & 0x3ff) << 10 | (low & 0x3ff));
    bool control = *code < ' ' || (*code >= 0x7f && *code < 0xa0);
    if (control || *code >> 11 == 0xd800 >> 11 || *code == 0xfffe || *code == 0xffff)
        *code = REPLACEMENT;
    return true;
}

/* Of DEL, the C1 controls, U+FFFE and U+FFFF, which terminals or XML take badly. */
static bool is_unprintable(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] == 0x7f || (length == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0) ||
           (length == 3 && bytes[0] == 0xef && bytes[1] == 0xbf && bytes[2] >= 0xbe);
}

/* What follows the opening quote. */
static bool parse_string(struct parser *p, char **text)
{
    size_t span = 0;
    while (span < (size_t)(p->end - p->at) && p->at[span] != '"')
        span += p->at[span] == '\\' ? 2 : 1;
    char *out = *text = calloc(span + 1, 3); /* a replacement takes three bytes */
    if (!out)
        return refuse(p, "out of memory");
    while (!take(p, "\"")) {
        uint32_t code = REPLACEMENT;
        if (p->at == p->end)
            return expected(p, "a quote");
        if ((unsigned char)*p->at < ' ')
            return refuse(p, "a string is not closed, or holds a control character");
        size_t length = utf8_length(p->at, p->end);
        if (take(p, "\\")) {
            if (!parse_escape(p, &code))
                return false;
            out = utf8_write(out, code);
        } else {
            bool keep = length > 0 && !is_unprintable(p->at, length);
            out = keep ? mempcpy(out, p->at, length) : utf8_write(out, code);
            p->at += length ? length : 1;
        }
    }
    return true;
}

static bool parse_value(struct parser *p, struct json *value, int depth);

static bool parse_key(struct parser *p, char **key)
{
    skip_blanks(p);
    if (!take(p, "\""))
        return expected(p, "a name in double quotes");
    if (!parse_string(p, key))
        return false;
    skip_blanks(p);
    return take(p, ":") || expected(p, "a colon");
}

static bool parse_items(struct parser *p, struct json *parent, enum json_kind kind, int depth)
{
    const char *close = kind == JSON_OBJECT ? "}" : "]";
    parent->kind = kind;
    if (depth == DEEPEST)
        return refuse(p, "it is nested too deeply");
    skip_blanks(p);
    if (take(p, close))
        return true;
    for (struct json **link = &parent->first;; link = &(*link)->next) {
        if (!(*link = calloc(1, sizeof **link)))
            return refuse(p, "out of memory");
        if (kind == JSON_OBJECT && !parse_key(p, &(*link)->key))
            return false;
        if (!parse_value(p, *link, depth + 1))
            return false;
        skip_blanks(p);
        if (!take(p, ","))
            return take(p, close) ||
                   expected(p, kind == JSON_OBJECT ? "a comma or }" : "a comma or ]");
    }
}

static bool parse_value(struct parser *p, struct json *value, int depth)
{
    skip_blanks(p);
    value->line = p->line;
    if (take(p, "{"))
        return parse_items(p, value, JSON_OBJECT, depth);
    if (take(p, "["))
        return parse_items(p, value, JSON_ARRAY, depth);
    if (take(p, "null"))
        return true;
    if (take(p, "\"")) {
        value->kind = JSON_STRING;
        return parse_string(p, &value->text);
    }
    value->kind = JSON_BOOL;
    value->number = take(p, "true");
    if (value->number != 0 || take(p, "false"))
        return true;
    value->kind = JSON_NUMBER;
    return parse_number(p, &value->number);
}

static bool parse_document(struct parser *p, struct json *root)
{
    if (p->end - p->at >= INT_MAX)
        return refuse(p, "it is too long");
    if (take(p, "\xff\xfe") || take(p, "\xfe\xff"))
        return refuse(p, "it is in UTF-16; save it as UTF-8");
    if (take(p, "\x1f\x8b"))
        return refuse(p, "it is compressed; unpack it with gunzip");
    take(p, "\xef\xbb\xbf");
    skip_blanks(p);
    if (p->at == p->end)
        return refuse(p, "it is empty");
    if (!parse_value(p, root, 0))
        return false;
    skip_blanks(p);
    return p->at == p->end || expected(p, "the end");
}

struct json *json_parse(const char *data, size_t length, char error[JSON_ERROR_TEXT])
{
    struct parser parser = {data, data + length, 1, error};
    struct json *root = calloc(1, sizeof *root);
    if (root ? parse_document(&parser, root) : refuse(&parser, "out of memory"))
        return root;
    json_free(root);
    return NULL;
}

void json_free(struct json *value)
{
    while (value) {
        struct json *next = value->next;
        json_free(value->first);
        free(value->key);
        free(value->text);
        free(value);
        value = next;
    }
}

const struct json *json_member(const struct json *object, const char *key)
{
    const struct json *found = NULL;
    if (object && object->kind == JSON_OBJECT)
        for (const struct json *member = object->first; member; member = member->next)
            if (strcmp(member->key, key) == 0)
                found = member;
    return found;
}
