#include "base/words.h"

#include "base/status.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define LONGEST     63
#define MOST_DIGITS 12

static struct word next(const char **words)
{
    struct word word = {*words, (int)strcspn(*words, ",")};
    *words += word.length;
    *words += strspn(*words, ", ");
    return word;
}

int words_find(const char *words, const char *word, size_t length)
{
    for (int position = 0; *words; position++) {
        struct word candidate = next(&words);
        if ((size_t)candidate.length == length && strncasecmp(candidate.text, word, length) == 0)
            return position;
    }
    return -1;
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t words_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST + 1][LONGEST + 1]; /* between the first i of `a` and the first j of `b` */
    if (a_length > LONGEST || b_length > LONGEST)
        return MAX(a_length, b_length);
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    return cost[a_length][b_length];
}

struct word words_nearest(const char *words, const char *word, size_t length)
{
    struct word nearest = {"", 0};
    size_t least = SIZE_MAX;
    while (*words) {
        struct word candidate = next(&words);
        size_t shorter = MIN(length, (size_t)candidate.length);
        size_t longer = MAX(length, (size_t)candidate.length);
        size_t distance = words_distance(word, length, candidate.text, (size_t)candidate.length);
        bool same_start = shorter >= 3 && strncasecmp(word, candidate.text, shorter) == 0;
        if (distance < least && (distance <= (longer + 1) / 3 || same_start)) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

/* Digit by digit, because strtod follows the host's locale. */
static bool read_decimal(const char **text, int64_t *digits, int64_t *divisor)
{
    const char *start = *text + (**text == '+');
    const char *at = start;
    bool fraction = false;
    *digits = 0;
    *divisor = 1;
    for (; at - start < MOST_DIGITS && (isdigit((unsigned char)*at) || (*at == '.' && !fraction));
         at++) {
        *divisor *= fraction ? 10 : 1;
        *digits = *at == '.' ? *digits : 10 * *digits + (*at - '0');
        fraction |= *at == '.';
    }
    *text = at;
    return at - start > fraction;
}

struct unit {
    const char *words;
    int64_t factor;
};

/* Without a unit it has the first. A fraction is rounded down, but not to zero. */
static bool read_quantity(const char *text, const struct unit *units, size_t count, int64_t *value)
{
    int64_t digits = 0;
    int64_t divisor = 0;
    if (!read_decimal(&text, &digits, &divisor))
        return false;
    text += strspn(text, " \t");
    const struct unit *unit = units;
    while (*text && words_find(unit->words, text, strlen(text)) < 0)
        if (++unit == units + count)
            return false;
    __int128_t exact = (__int128_t)digits * unit->factor / divisor;
    *value = (int64_t)exact;
    return exact <= INT64_MAX && (exact > 0 || digits == 0);
}

bool words_size(const char *text, int64_t *bytes)
{
    static const struct unit units[] = {{"b, byte, bytes", 1},
                                        {"k, kb, ki, kib", 1 << 10},
                                        {"m, mb, mi, mib", 1 << 20},
                                        {"g, gb, gi, gib", 1 << 30}};
    return read_quantity(text, units, COUNT_OF(units), bytes);
}

bool words_time(const char *text, int64_t *milliseconds)
{
    static const struct unit units[] = {{"s, sec, secs, second, seconds", 1000},
                                        {"ms, msec, msecs, millisecond, milliseconds", 1},
                                        {"m, min, mins, minute, minutes", 60000},
                                        {"h, hr, hrs, hour, hours", 3600000}};
    return read_quantity(text, units, COUNT_OF(units), milliseconds);
}
