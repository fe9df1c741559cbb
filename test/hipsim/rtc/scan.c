/* Finds the kernels in preprocessed source, by the attributes that the prelude gives them. */
#include "rtc/rtc.h"

#include <ctype.h>
#include <string.h>

struct token {
    const char *start;
    int length;
};

/* What has been seen since the last declaration ended. */
struct declaration {
    bool is_kernel, is_template;
    struct token name, bounds;
};

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is(struct token token, const char *text)
{
    return (size_t)token.length == strlen(text) && memcmp(token.start, text, strlen(text)) == 0;
}

/* Return the word, literal or single character at `*cursor`; at the end its length is 0. */
static struct token next_token(const char **cursor)
{
    const char *at = *cursor;
    while (isspace((unsigned char)*at) || *at == '#')
        at += *at == '#' ? strcspn(at, "\n") : 1;
    const char *start = at;
    if (is_word(*at)) {
        while (is_word(*at) || (*at == '\'' && isdigit((unsigned char)*start)))
            at++;
    } else if (*at == '"' || *at == '\'') {
        for (at++; *at && *at != *start; at++)
            at += *at == '\\' && at[1];
        at += *at != '\0';
    } else if (*at) {
        at++;
    }
    *cursor = at;
    return (struct token){start, (int)(at - start)};
}

/* Skip to the end of the parentheses that have just opened, and return what they hold. */
static struct token parenthesised(const char **cursor)
{
    const char *start = *cursor;
    struct token token;
    int depth = 1;
    do {
        token = next_token(cursor);
        depth += is(token, "(") - is(token, ")");
    } while (depth > 0 && token.length > 0);
    return (struct token){start, (int)(token.start - start)};
}

static void read_attributes(struct token attributes, struct declaration *declaration)
{
    const char *cursor = attributes.start;
    while (cursor < attributes.start + attributes.length) {
        struct token token = next_token(&cursor);
        if (is(token, "hipsim_global"))
            declaration->is_kernel = true;
        else if (is(token, "hipsim_bounds") && is(next_token(&cursor), "("))
            declaration->bounds = parenthesised(&cursor);
    }
}

static void describe(const struct declaration *kernel, FILE *out)
{
    static const char no_bounds[] = "HIPSIM_MAX_THREADS";
    struct token name = kernel->name;
    struct token bounds =
        kernel->bounds.length ? kernel->bounds : (struct token){no_bounds, sizeof no_bounds - 1};
    fprintf(out,
            "extern \"C\" __attribute__((visibility(\"default\"))) const hipsim_kernel "
            "hipsim_kernel_%.*s = hipsim::describe<%.*s>(%.*s);\n",
            name.length, name.start, name.length, name.start, bounds.length, bounds.start);
}

void rtc_describe_kernels(const char *source, FILE *out)
{
    struct declaration declaration = {0};
    struct token previous = {source, 0};
    for (struct token token; (token = next_token(&source)).length > 0; previous = token) {
        if (is(token, "template")) {
            declaration.is_template = true;
        } else if (is(token, "(")) {
            struct token inside = parenthesised(&source);
            if (is(previous, "__attribute__"))
                read_attributes(inside, &declaration);
            else if (declaration.name.length == 0)
                declaration.name = previous;
        } else if (is(token, "{") || is(token, "}") || is(token, ";")) {
            if (is(token, "{") && declaration.is_kernel && !declaration.is_template)
                describe(&declaration, out);
            declaration = (struct declaration){0};
        }
    }
}
