/* Any bytes as a stored benchmark, against what json_read.h and results.h promise. */
#include <locale.h>
#include <math.h>
#include <wchar.h>

#include "fuzz.h"
#include "tool/bench/results.h"

static void check_printable(const char *text)
{
    mbstate_t state = {0};
    for (size_t left = text ? strlen(text) : 0, length = 0; left > 0; left -= length) {
        wchar_t code = 0;
        length = mbrtowc(&code, text, left, &state);
        REQUIRE(length <= 4 && code <= 0x10ffff);
        REQUIRE(code >= ' ' && (code < 0x7f || code >= 0xa0));
        text += length;
    }
}

static void check_value(const struct json *value)
{
    REQUIRE(value->line >= 1 && isfinite(value->number));
    REQUIRE((value->kind == JSON_STRING) == (value->text != NULL));
    check_printable(value->key);
    check_printable(value->text);
    for (const struct json *item = value->first; item; item = item->next) {
        REQUIRE(value->kind == (item->key ? JSON_OBJECT : JSON_ARRAY));
        check_value(item);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool has_locale;
    REQUIRE(has_locale || (has_locale = setlocale(LC_CTYPE, "C.UTF-8")));

    struct results results;
    char error[JSON_ERROR_TEXT] = "";
    bool valid = results_parse((const char *)data, size, &results, error);
    REQUIRE(valid == (*error == '\0'));
    check_printable(error);
    if (results.document)
        check_value(results.document);
    for (int i = 0; valid && i < results.count; i++) {
        const struct row *row = &results.rows[i];
        const struct timing *t = &row->gangway;
        REQUIRE(results_find(&results, row) == row && row->bytes > 0);
        REQUIRE(t->median > 0 && t->q1 >= 0 && t->q1 <= t->median && t->median <= t->q3);
    }
    results_free(&results);
    return 0;
}
