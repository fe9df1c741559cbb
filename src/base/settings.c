#include "base/settings.h"

#include "base/log.h"
#include "base/words.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PREFIX    "GANGWAY_"
#define LIST_TEXT 256
#define MIB       (INT64_C(1) << 20)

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
    const char *off, *on; /* what the words for those mean here, if anything */
    const char **path;    /* for free text, instead of all the above */

    const char *text;
    bool overridden;
};

#define OFF_WORDS  "off, 0, false, no, n, f, .false., none, never, disable, disabled"
#define ON_WORDS   "on, 1, true, yes, y, t, .true., always, enable, enabled"
#define SEPARATORS ",;+ \t"

/* Other names for the settings' words. */
static const struct {
    const char *word, *others;
} synonyms[] = {
    {"hip", "rocm, amd"},
    {"cuda", "nvidia"},
    {"openmpi", "ompi, open mpi, open-mpi, open_mpi"},
    {"mpich", "cray, cray mpich, cray-mpich, cray_mpich"},
    {"abi", "mpi-abi, mpi_abi"},
    {"rccl", "nccl"},
    {"avx512", "avx-512, avx_512, avx 512, native"},
    {"avx2", "avx-2"},
    {"portable", "scalar, generic"},
    {"route", "routes"},
    {"reduce_scatter", "reduce-scatter"},
};

static bool is_one_of(const char *words, const char *text)
{
    return words_find(words, text, strlen(text)) >= 0;
}

static int find_word(const struct setting *setting, const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (words_find(synonyms[i].others, text, length) >= 0)
            return words_find(setting->words, synonyms[i].word, strlen(synonyms[i].word));
    return words_find(setting->words, text, length);
}

static bool parse_choice(const struct setting *setting, const char *text, int64_t *value)
{
    *value = find_word(setting, text, strlen(text));
    return *value >= 0;
}

static bool parse_set(const struct setting *setting, const char *text, int64_t *value)
{
    *value = strcasecmp(text, "all") == 0 ? INT32_MAX : 0;
    if (*value != 0 || strcasecmp(text, "none") == 0)
        return true;
    while (*text) {
        size_t length = strcspn(text, SEPARATORS);
        int position = find_word(setting, text, length);
        if (position < 0)
            return false;
        *value |= INT64_C(1) << position;
        text += length;
        text += strspn(text, SEPARATORS);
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
    return words_size(text, value) && *value >= setting->least && *value <= setting->most;
}

static bool parse_time(const struct setting *setting, const char *text, int64_t *value)
{
    (void)setting;
    *value = 0;
    return is_one_of("none, inf, infinite, infinity, unlimited", text) || words_time(text, value);
}

#define SWITCH_WORDS "off, on", .off = "off", .on = "on"

static struct setting table[] = {
    {"ROUTE", "auto", parse_route, &settings.route,
     .words = "auto, direct, packed, staged, rccl, heap, exchange, mpi",
     .expected = "a route, a protocol or one of each, from "},
    {"SIMD", "avx512", parse_choice, &settings.simd, .words = "portable, avx2, avx512",
     .off = "portable", .on = "avx512"},
    {"LOG", "none", parse_set, &settings.log, .words = "route, init, roctx",
     .expected = "none, all, or a list of ", .off = "none", .on = "all"},
    {"AWARE", "auto", parse_set_or_auto, &settings.aware, .words = CALL_CLASS_WORDS,
     .expected = "auto, none, all, or a list of ", .off = "none", .on = "all"},
    /* A collective holds up to twelve chunks, so by default it stays within 64 MiB. */
    {"CHUNK", "4M", parse_size, &settings.chunk, .least = 64, .most = 256 * MIB,
     .expected = "a size from 64 to 256M"},
    {"KERNELS", "on", parse_choice, &settings.kernels, .words = SWITCH_WORDS},
    {"CHECK", "on", parse_choice, &settings.check, .words = SWITCH_WORDS},
    {"ALONE", "on", parse_choice, &settings.alone, .words = SWITCH_WORDS},
    {"REPORT", "off", parse_choice, &settings.report, .words = SWITCH_WORDS},
    {"TIMEOUT", "none", parse_time, &settings.timeout,
     .expected = "none, or a time such as 30, 0.5s or 10min", .off = "none"},
    {"WARN_AFTER", "1min", parse_time, &settings.warn_after,
     .expected = "none, or a time such as 30, 0.5s or 10min", .off = "none"},
    {"PROGRESS", "auto", parse_choice, &settings.progress, .words = "auto, exclusive, off",
     .off = "off", .on = "auto"},
    {"MPI", "auto", parse_choice, &settings.mpi, .words = "auto, openmpi, mpich, abi"},
    {"MPI_LIBRARY", "", .path = &settings.mpi_library},
    {"RUNTIME", "auto", parse_choice, &settings.runtime, .words = "auto, hip, cuda"},
    {"HIP_LIBRARY", "", .path = &settings.hip_library},
    {"CACHE_DIR", "", .path = &settings.cache_dir},
};

/* Not settings, but no mistakes: the bindings', the build's, and what environment modules set. */
static const char other_names[] = "LIBRARY, BUILD, DEPS, ROOT, DIR, HOME, PREFIX, VERSION";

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

static gw_status refuse(const struct setting *setting, const char *text)
{
    const char *words = setting->words ? setting->words : "";
    const char *also = setting->parse == parse_set           ? ", none, all"
                       : setting->parse == parse_set_or_auto ? ", none, all, auto"
                                                             : "";
    char valid[LIST_TEXT];
    char hint[64] = "";
    snprintf(valid, sizeof valid, "%s%s", words, also);
    for (const char *word = text; *word && !*hint; word += strspn(word, SEPARATORS)) {
        size_t length = strcspn(word, SEPARATORS);
        struct word nearest = words_nearest(valid, word, length);
        if (nearest.length > 0 && words_find(valid, word, length) < 0)
            snprintf(hint, sizeof hint, " (did you mean %.*s?)", nearest.length, nearest.text);
        word += length;
    }
    return fail(GW_ERR_SETTING, PREFIX "%s is \"%s\"%s; it must be %s%s", setting->name, text, hint,
                setting->expected ? setting->expected : "one of ", words);
}

/* Quotes stay on a value that came from a file which no shell has read. Null if out of memory. */
static const char *unquoted(const char *text)
{
    size_t length = strlen(text);
    bool quoted = length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0];
    return quoted ? keep(text + 1, length - 2) : text;
}

/* A value in the setting's own words. */
static const char *plain(const struct setting *setting, const char *text)
{
    if (!*text || is_one_of("auto, default", text))
        return setting->fallback;
    if (setting->off && is_one_of(OFF_WORDS, text))
        return setting->off;
    return setting->on && is_one_of(ON_WORDS, text) ? setting->on : text;
}

static gw_status apply(struct setting *setting, const char *given)
{
    static const char blanks[] = " \t\r\n";
    given = given ? given + strspn(given, blanks) : "";
    size_t length = strlen(given);
    while (length > 0 && strchr(blanks, given[length - 1]))
        length--;
    const char *text = length > 0 ? keep(given, length) : setting->fallback;
    const char *bare = text ? unquoted(text) : NULL;
    if (!bare)
        return fail(GW_ERR_NO_MEMORY, "out of memory for " PREFIX "%s", setting->name);
    if (text == setting->text)
        return GW_OK;

    int64_t value = 0;
    if (setting->path)
        *setting->path = *bare ? bare : NULL;
    else if (setting->parse(setting, plain(setting, bare), &value))
        __atomic_store_n(setting->value, value, __ATOMIC_RELAXED); /* the watchdog is reading */
    else
        return refuse(setting, bare);
    setting->text = text;
    return GW_OK;
}

static gw_status apply_environment(struct setting *setting)
{
    char variable[64];
    size_t length = (size_t)snprintf(variable, sizeof variable, PREFIX "%s", setting->name);
    const char *value = getenv(variable);
    for (char **entry = environ; !value && entry && *entry; entry++)
        if (strncasecmp(*entry, variable, length) == 0 && (*entry)[length] == '=')
            value = *entry + length + 1;
    return apply(setting, value);
}

static const char *without_prefix(const char *name)
{
    return strncasecmp(name, PREFIX, strlen(PREFIX)) == 0 ? name + strlen(PREFIX) : name;
}

static struct setting *find(const char *name)
{
    name = without_prefix(name);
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
    if (!setting) {
        char names[LIST_TEXT];
        settings_names(names, sizeof names);
        const char *bare = without_prefix(name);
        struct word nearest = words_nearest(names, bare, strlen(bare));
        return fail(GW_ERR_SETTING, "there is no setting \"%s\"; %s%.*s%s", name,
                    nearest.length ? "did you mean " : "the settings are ", nearest.length,
                    nearest.text, nearest.length ? "?" : names);
    }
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

void settings_names(char *text, size_t capacity)
{
    size_t used = 0;
    for (size_t i = 0; i < COUNT_OF(table) && used < capacity; i++)
        used +=
            (size_t)snprintf(text + used, capacity - used, "%s%s", i ? ", " : "", table[i].name);
}

/* Whether an entry of the environment looks meant for Gangway, which does not know its name. */
static bool is_stray(const char *entry, const char *known, struct word *nearest)
{
    const char *name = without_prefix(entry);
    if (name == entry) {
        /* The slip may be in the prefix. */
        size_t length = strcspn(entry, "_=") + 1;
        if (entry[length - 1] != '_' || words_distance(entry, length, PREFIX, strlen(PREFIX)) > 1)
            return false;
        *nearest = words_nearest(known, entry + length, strcspn(entry + length, "="));
        return nearest->length > 0;
    }
    size_t length = strcspn(name, "=");
    *nearest = words_nearest(known, name, length);
    return words_find(known, name, length) < 0 && words_find(other_names, name, length) < 0 &&
           strncmp(name, "TEST_", strlen("TEST_")) != 0;
}

void settings_strays(char *text, size_t capacity)
{
    char names[LIST_TEXT];
    char known[LIST_TEXT + sizeof ", LIBRARY"];
    struct word nearest;
    size_t used = 0;
    settings_names(names, sizeof names);
    snprintf(known, sizeof known, "%s, LIBRARY", names);
    *text = '\0';
    for (char **entry = environ; entry && *entry && used < capacity; entry++)
        if (is_stray(*entry, known, &nearest))
            used += (size_t)snprintf(text + used, capacity - used, "%s%.*s%s%.*s%s",
                                     used ? ", " : "", (int)strcspn(*entry, "="), *entry,
                                     nearest.length ? " (did you mean " PREFIX : "", nearest.length,
                                     nearest.text, nearest.length ? "?)" : "");
}

void settings_warn_of_strays(void)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    char strays[MESSAGE_CAPACITY];
    settings_strays(strays, sizeof strays);
    if (*strays && !atomic_flag_test_and_set(&warned))
        log_line("warning: unknown settings are ignored: %s", strays);
}
