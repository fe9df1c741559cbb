#include "tool/bench/results.h"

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

void row_write(struct json_writer *json, const struct row *row)
{
    json_open_row(json);
    json_text(json, "operation", row->operation);
    json_text(json, "layout", row->layout);
    json_text(json, "memory", row->memory);
    json_text(json, "route", row->route);
    json_integer(json, "bytes", row->bytes);
    json_text(json, "taken", row->taken);
    json_text(json, "protocol", row->protocol);
    write_timing(json, "gangway", &row->gangway, NULL);
    if (row->method)
        write_timing(json, "plain", &row->plain, row->method);
    else
        json_text(json, "plain", NULL);
    json_close(json, '}');
}

bool rows_share_series(const struct row *a, const struct row *b)
{
    return strcmp(a->operation, b->operation) == 0 && strcmp(a->layout, b->layout) == 0 &&
           strcmp(a->memory, b->memory) == 0 && strcmp(a->route, b->route) == 0;
}
