#include "base/words.h"

#include "base/status.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LONGEST 63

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

bool words_size(const char *text, int64_t *bytes)
{
    static const char *const units[] = {"b", "k, kb, kib", "m, mb, mib", "g, gb, gib"};
    char *unit = NULL;
    errno = 0;
    *bytes = strtoll(text, &unit, 10);
    if (errno != 0 || unit == text)
        return false;
    unit += strspn(unit, " ");
    size_t power = 0;
    while (*unit && words_find(units[power], unit, strlen(unit)) < 0)
        if (++power == COUNT_OF(units))
            return false;
    return !__builtin_mul_overflow(*bytes, INT64_C(1) << (10 * power), bytes);
}
