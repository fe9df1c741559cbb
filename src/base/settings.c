#include "base/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PREFIX "GANGWAY_"
#define MIB    (INT64_C(1) << 20)

struct settings settings = {
    .aware = AWARE_AUTO, .chunk = 4 * MIB, .kernels = 1, .simd = SIMD_AVX512};

struct setting {
    const char *name;
    const char *fallback;
    bool (*parse)(const struct setting *, const char *text, int64_t *value);
    int64_t *value;
    const char *words;    /* for a choice or a set, separated by ", " */
    int64_t least, most;  /* for a size */
    const char *expected; /* for the error message, where `words` doesn't say it all */
    const char **path;    /* for free text, instead of all the above */

    const char *text;
    bool overridden;
};

/* The position in `words` of the `length` letters at `word`, or -1. */
static int find_word(const char *words, const char *word, size_t length)
{
    for (int position = 0; *words; position++) {
        size_t candidate = strcspn(words, ",");
        if (candidate == length && strncasecmp(words, word, length) == 0)
            return position;
        words += candidate;
        words += strspn(words, ", ");
    }
    return -1;
}

static bool parse_choice(const struct setting *setting, const char *text, int64_t *value)
{
    *value = find_word(setting->words, text, strlen(text));
    return *value >= 0;
}

static bool parse_set(const struct setting *setting, const char *text, int64_t *value)
{
    *value = strcasecmp(text, "all") == 0 ? INT32_MAX : 0;
    if (*value != 0 || strcasecmp(text, "none") == 0)
        return true;
    while (*text) {
        size_t length = strcspn(text, ", ");
        int position = find_word(setting->words, text, length);
        if (position < 0)
            return false;
        *value |= INT64_C(1) << position;
        text += length;
        text += strspn(text, ", ");
    }
    return true;
}

static bool parse_set_or_auto(const struct setting *setting, const char *text, int64_t *value)
{
    *value = AWARE_AUTO;
    return strcasecmp(text, "auto") == 0 || parse_set(setting, text, value);
}

/* One variable forces both. Its words are "auto", the routes, and then the protocols. */
static bool parse_route(const struct setting *setting, const char *text, int64_t *value)
{
    int64_t words = 0;
    if (!parse_set(setting, text, &words) || words == 0)
        return false;
    uint64_t routes = (uint64_t)words & ((2U << GW_ROUTE_STAGED) - 1);
    uint64_t protocols = (uint64_t)words >> (GW_ROUTE_STAGED + 1);
    if (__builtin_popcountll(routes) > 1 || __builtin_popcountll(protocols) > 1)
        return false;
    *value = routes ? __builtin_ctzll(routes) : ROUTE_AUTO;
    settings.protocol = protocols ? 1 + __builtin_ctzll(protocols) : GW_PROTOCOL_AUTO;
    return true;
}

static bool parse_size(const struct setting *setting, const char *text, int64_t *value)
{
    static const char *const units[] = {"b", "k, kb, kib", "m, mb, mib", "g, gb, gib"};
    char *unit = NULL;
    errno = 0;
    *value = strtoll(text, &unit, 10);
    if (errno != 0 || unit == text)
        return false;
    unit += strspn(unit, " ");
    size_t power = 0;
    while (*unit && find_word(units[power], unit, strlen(unit)) < 0)
        if (++power == COUNT_OF(units))
            return false;
    return !__builtin_mul_overflow(*value, INT64_C(1) << (10 * power), value) &&
           *value >= setting->least && *value <= setting->most;
}

static struct setting table[] = {
    {"ROUTE", "auto", parse_route, &settings.route,
     .words = "auto, direct, packed, staged, rccl, heap, exchange, mpi",
     .expected = "a route, a protocol or one of each, from "},
    {"SIMD", "avx512", parse_choice, &settings.simd, .words = "portable, avx2, avx512"},
    {"LOG", "none", parse_set, &settings.log, .words = "route, init",
     .expected = "none, all, or a list of "},
    {"AWARE", "auto", parse_set_or_auto, &settings.aware,
     .words = "p2p, move, reduce, reduce_scatter, ireduce",
     .expected = "auto, none, all, or a list of "},
    /* A collective holds up to twelve chunks, and promises to stay within 64 MiB. */
    {"CHUNK", "4M", parse_size, &settings.chunk, .least = 64, .most = 4 * MIB,
     .expected = "a size from 64 to 4M"},
    {"KERNELS", "on", parse_choice, &settings.kernels, .words = "off, on"},
    {"PROGRESS", "auto", parse_choice, &settings.progress, .words = "auto, exclusive, off"},
    {"MPI", "auto", parse_choice, &settings.mpi, .words = "auto, openmpi, mpich"},
    {"MPI_LIBRARY", "", .path = &settings.mpi_library},
    {"HIP_LIBRARY", "", .path = &settings.hip_library},
    {"CACHE_DIR", "", .path = &settings.cache_dir},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Texts are kept for good, because other threads read them without the lock. */
static const char *keep(const char *text, size_t length)
{
    static struct kept {
        struct kept *next;
        char text[];
    } * all;
    struct kept *entry = all;
    while (entry && !(strlen(entry->text) == length && memcmp(entry->text, text, length) == 0))
        entry = entry->next;
    if (!entry && (entry = calloc(1, sizeof *entry + length + 1))) {
        memcpy(entry->text, text, length);
        entry->next = all;
        all = entry;
    }
    return entry ? entry->text : NULL;
}

static gw_status apply(struct setting *setting, const char *given)
{
    static const char blanks[] = " \t\r\n";
    given = given ? given + strspn(given, blanks) : "";
    size_t length = strlen(given);
    while (length > 0 && strchr(blanks, given[length - 1]))
        length--;
    const char *text = length > 0 ? keep(given, length) : setting->fallback;
    if (!text)
        return fail(GW_ERR_NO_MEMORY, "out of memory for " PREFIX "%s", setting->name);
    if (text == setting->text)
        return GW_OK;

    int64_t value = 0;
    if (setting->path)
        *setting->path = *text ? text : NULL;
    else if (setting->parse(setting, text, &value))
        *setting->value = value;
    else
        return fail(GW_ERR_SETTING, PREFIX "%s is \"%s\"; it must be %s%s", setting->name, text,
                    setting->expected ? setting->expected : "one of ",
                    setting->words ? setting->words : "");
    setting->text = text;
    return GW_OK;
}

static gw_status apply_environment(struct setting *setting)
{
    char variable[64];
    snprintf(variable, sizeof variable, PREFIX "%s", setting->name);
    return apply(setting, getenv(variable));
}

static struct setting *find(const char *name)
{
    if (strncasecmp(name, PREFIX, strlen(PREFIX)) == 0)
        name += strlen(PREFIX);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcasecmp(name, table[i].name) == 0)
            return &table[i];
    return NULL;
}

gw_status settings_load(void)
{
    gw_status status = GW_OK;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT_OF(table) && status == GW_OK; i++)
        if (!table[i].overridden)
            status = apply_environment(&table[i]);
    pthread_mutex_unlock(&lock);
    return status;
}

gw_status settings_override(const char *name, const char *value)
{
    struct setting *setting = find(name);
    if (!setting)
        return fail(GW_ERR_SETTING, "there is no setting \"%s\"; docs/settings.md lists them",
                    name);
    pthread_mutex_lock(&lock);
    gw_status status = value ? apply(setting, value) : apply_environment(setting);
    if (status == GW_OK)
        setting->overridden = value != NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

const char *settings_text(const char *name)
{
    const struct setting *setting = find(name);
    if (!setting)
        return NULL;
    return setting->text ? setting->text : setting->fallback;
}
