/* Reading what people type: words, sizes and times. The gangway command links this file too. */
#ifndef GW_BASE_WORDS_H
#define GW_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In all of these, `words` is a list separated by ", ", and letter case does not count. */

/* The position in `words` of the `length` letters at `word`, or -1. */
int words_find(const char *words, const char *word, size_t length);

/* How many letters must be added, dropped, changed or swapped to turn one into the other. */
size_t words_distance(const char *a, size_t a_length, const char *b, size_t b_length);

/* One of a list, which does not end with a zero. Its length is 0 if there is none. */
struct word {
    const char *text;
    int length;
};

/* The word that `word` is most likely a slip for. */
struct word words_nearest(const char *words, const char *word, size_t length);

/* A number of bytes such as 512, 0.5M or 64 MiB. The units are powers of 1024. */
bool words_size(const char *text, int64_t *bytes);

/* A time such as 30, which is in seconds, 0.5s or 10 minutes. */
bool words_time(const char *text, int64_t *milliseconds);

#endif
