#include "tool/bench/results.h"

#include <math.h>

#define REFUSE(...) (snprintf(error, JSON_ERROR_TEXT, __VA_ARGS__), false)

/* Wide enough for any clock, and narrow enough that no ratio overflows. */
#define LEAST_SECONDS 1e-15
#define MOST_SECONDS  1e9
#define LONGEST_WORD  64

static void write_timing(struct json_writer *json, const char *key, const struct timing *timing,
                         const char *method)
{
    json_open(json, key, '{');
    if (method)
        json_text(json, "method", method);
    json_real(json, "median", timing->median);
    json_real(json, "q1", timing->q1);
    json_real(json, "q3", timing->q3);
    json_integer(json, "samples", timing->samples);
    json_integer(json, "iterations", timing->iterations);
    json_close(json, '}');
}

void row_write_names(struct json_writer *json, const struct row *row)
{
    json_text(json, "operation", row->operation);
    json_text(json, "layout", row->layout);
    json_text(json, "memory", row->memory);
    json_text(json, "route", row->route);
    json_integer(json, "bytes", row->bytes);
}

void row_write(struct json_writer *json, const struct row *row)
{
    json_open_row(json);
    row_write_names(json, row);
    json_text(json, "taken", row->taken);
    json_text(json, "protocol", row->protocol);
    write_timing(json, "gangway", &row->gangway, NULL);
    if (row->method)
        write_timing(json, "plain", &row->plain, row->method);
    else
        json_text(json, "plain", NULL);
    json_close(json, '}');
}

int row_compare_series(const struct row *a, const struct row *b)
{
    int order = strcmp(a->operation, b->operation);
    order = order ? order : strcmp(a->layout, b->layout);
    order = order ? order : strcmp(a->memory, b->memory);
    return order ? order : strcmp(a->route, b->route);
}

int row_compare(const struct row *a, const struct row *b)
{
    int order = row_compare_series(a, b);
    return order ? order : (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

static int by_row(const void *a, const void *b)
{
    return row_compare(*(const struct row *const *)a, *(const struct row *const *)b);
}

static bool read_word(const struct json *object, const char *key, const char **word, char *error)
{
    const struct json *value = json_member(object, key);
    if (!value || value->kind != JSON_STRING || !*value->text || strlen(value->text) > LONGEST_WORD)
        return REFUSE("line %d: \"%s\" %s", (value ? value : object)->line, key,
                      value ? "must be a short text" : "is missing");
    *word = value->text;
    return true;
}

static bool read_number(const struct json *object, const char *key, double least, double most,
                        double *number, char *error)
{
    const struct json *value = json_member(object, key);
    if (!value)
        return REFUSE("line %d: \"%s\" is missing", object->line, key);
    if (value->kind != JSON_NUMBER || value->number < least || value->number > most)
        return REFUSE("line %d: \"%s\" must be a number from %g to %g", value->line, key, least,
                      most);
    *number = value->number;
    return true;
}

static bool read_whole(const struct json *object, const char *key, int64_t *whole, char *error)
{
    double number = 0;
    if (!read_number(object, key, 1, 1e15, &number, error))
        return false;
    *whole = (int64_t)number;
    return number == floor(number) ||
           REFUSE("line %d: \"%s\" must be a whole number", json_member(object, key)->line, key);
}

static bool read_row(const struct json *object, struct row *row, char *error)
{
    const struct json *timing = json_member(object, "gangway");
    struct timing *t = &row->gangway;
    if (!timing || timing->kind != JSON_OBJECT)
        return REFUSE("line %d: a result must be an object, with its times in \"gangway\"",
                      object->line);
    return read_word(object, "operation", &row->operation, error) &&
           read_word(object, "layout", &row->layout, error) &&
           read_word(object, "memory", &row->memory, error) &&
           read_word(object, "route", &row->route, error) &&
           read_whole(object, "bytes", &row->bytes, error) &&
           read_number(timing, "median", LEAST_SECONDS, MOST_SECONDS, &t->median, error) &&
           read_number(timing, "q1", 0, t->median, &t->q1, error) &&
           read_number(timing, "q3", t->median, MOST_SECONDS, &t->q3, error);
}

static bool read_header(const struct json *document, char *error)
{
    const struct json *format = json_member(document, "format");
    int64_t version = 0;
    if (!format || format->kind != JSON_STRING || strlen(format->text) > LONGEST_WORD)
        return REFUSE("it is JSON, but has no \"format\"; `gangway bench --output FILE` writes "
                      "what is needed");
    if (strcmp(format->text, RESULTS_FORMAT) != 0)
        return REFUSE("its format is \"%s\", not \"" RESULTS_FORMAT "\"; `gangway bench "
                      "--output FILE` writes that",
                      format->text);
    if (!read_whole(document, "format_version", &version, error))
        return false;
    return version <= RESULTS_VERSION ||
           REFUSE("its format version is %" PRId64 ", and this Gangway reads up to %d; use a "
                  "newer one",
                  version, RESULTS_VERSION);
}

bool results_parse(const char *data, size_t length, struct results *results,
                   char error[JSON_ERROR_TEXT])
{
    *results = (struct results){.document = json_parse(data, length, error)};
    if (!results->document || !read_header(results->document, error))
        return false;
    const struct json *list = json_member(results->document, "results");
    if (!list || list->kind != JSON_ARRAY || !list->first)
        return REFUSE("it has no \"results\"");
    size_t count = 0;
    for (const struct json *item = list->first; item; item = item->next)
        count++;
    results->rows = calloc(count, sizeof(struct row));
    results->sorted = calloc(count, sizeof(struct row *));
    if (!results->rows || !results->sorted)
        return REFUSE("out of memory");
    for (const struct json *item = list->first; item; item = item->next) {
        struct row *row = &results->rows[results->count];
        results->sorted[results->count++] = row;
        if (!read_row(item, row, error))
            return false;
    }
    qsort(results->sorted, count, sizeof(struct row *), by_row);
    for (size_t i = 1; i < count; i++) {
        const struct row *row = results->sorted[i];
        if (row_compare(results->sorted[i - 1], row) == 0)
            return REFUSE("it has two results for %s, %s, %s, %s at %" PRId64 " bytes",
                          row->operation, row->layout, row->memory, row->route, row->bytes);
    }
    return true;
}

void results_free(struct results *results)
{
    json_free(results->document);
    free(results->rows);
    free(results->sorted);
    *results = (struct results){0};
}

const struct row *results_find(const struct results *results, const struct row *like)
{
    const struct row *const *found =
        bsearch(&like, results->sorted, (size_t)results->count, sizeof(struct row *), by_row);
    return found ? *found : NULL;
}
