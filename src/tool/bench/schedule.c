#include "tool/bench/schedule.h"

#include "base/words.h"
#include "tool/survey.h"

#define ROUTE_WORDS   "auto, direct, packed, staged, rccl, heap, exchange, mpi"
#define LARGEST_ARRAY (INT64_C(256) << 20)

struct schedule {
    const struct choice *choice;
    bool usual_routes;
    struct entry *entries;
    int count, too_large, refused;
};

void choice_read_sizes(struct choice *choice, const char *list)
{
    for (char item[ITEM_TEXT]; options_next(&list, item);) {
        int64_t bytes = 0;
        if (!words_size(item, &bytes) || bytes < 8 || bytes > LARGEST_ARRAY || bytes % 8 != 0)
            quit(EXIT_USAGE, "--sizes has \"%s\"; a size is a multiple of 8 bytes, from 8 to 256M",
                 item);
        if (choice->size_count == MOST_SIZES)
            quit(EXIT_USAGE, "--sizes takes at most %d sizes", MOST_SIZES);
        int i = choice->size_count++;
        for (; i > 0 && choice->sizes[i - 1] > bytes; i--)
            choice->sizes[i] = choice->sizes[i - 1];
        choice->sizes[i] = bytes;
    }
}

void choice_read_routes(struct choice *choice, const char *list)
{
    unsigned set = options_set("--routes", list, ROUTE_WORDS);
    const char *words = ROUTE_WORDS;
    for (char word[ITEM_TEXT]; options_next(&words, word); set >>= 1)
        if (set & 1)
            memcpy(choice->routes[choice->route_count++], word, sizeof word);
}

/* The most cautious of any rank, in which a refusal counts most. */
static gw_route agreed_route(const char *setting, enum call_class class, gw_memory memory)
{
    MUST(gw_configure("route", setting));
    gw_route route = session_route(class, memory, NULL);
    int32_t caution = route == GW_ROUTE_NONE ? INT32_MAX : route;
    MUST(gw_configure("route", NULL));
    session_agree(&caution, GW_I32, 1);
    return caution == INT32_MAX ? GW_ROUTE_NONE : caution;
}

static void add_sizes(struct schedule *schedule, struct entry entry)
{
    int64_t previous = 0;
    for (int i = 0; i < schedule->choice->size_count; i++) {
        struct workload work = {
            .pattern = entry.pattern, .layout = entry.layout, .bytes = schedule->choice->sizes[i]};
        workload_plan(&work);
        entry.bytes = work.bytes;
        if (work.recv_span * (int64_t)sizeof(double) > LARGEST_ARRAY)
            schedule->too_large++;
        else if (work.bytes != previous)
            schedule->entries[schedule->count++] = entry;
        previous = work.bytes;
    }
}

static void add_routes(struct schedule *schedule, struct entry entry)
{
    enum call_class class = patterns[entry.pattern].class;
    gw_route usual = agreed_route(NULL, class, entry.memory);
    gw_route least = entry.layout == CONTIGUOUS ? GW_ROUTE_DIRECT : GW_ROUTE_PACKED;
    entry.mpi_takes_it = agreed_route("auto", class, entry.memory) == GW_ROUTE_DIRECT;
    for (int i = 0; i < schedule->choice->route_count; i++) {
        entry.route = schedule->choice->routes[i];
        const char *setting = schedule_setting(entry.route);
        gw_route route = agreed_route(setting, class, entry.memory);
        bool unasked = schedule->usual_routes && setting;
        bool adds_nothing =
            entry.memory < GW_MEMORY_MANAGED || MAX(route, least) == MAX(usual, least);
        if (route == GW_ROUTE_NONE)
            schedule->refused += !unasked;
        else if (!unasked || !adds_nothing)
            add_sizes(schedule, entry);
    }
}

static void add_layouts(struct schedule *schedule, enum pattern pattern, gw_memory memory)
{
    unsigned layouts = schedule->choice->layouts;
    if (!layouts || pattern == HALO)
        layouts = patterns[pattern].usual_layouts;
    for (enum layout layout = CONTIGUOUS; layout <= FACES; layout++)
        if (layouts >> layout & 1)
            add_routes(schedule, (struct entry){pattern, layout, memory, NULL, 0, false});
}

static unsigned choose_kinds(unsigned asked)
{
    const unsigned host = 1;
    bool has_gpu = survey.ranks_with_gpu == session.ranks;
    if (asked & ~host && !has_gpu)
        quit(EXIT_FAULT,
             "--memory asks for more than host memory, but %d of %d ranks have a GPU; "
             "`gangway info` says why",
             survey.ranks_with_gpu, session.ranks);
    if (!asked && !has_gpu && session.rank == 0)
        fputs("gangway: only host memory is measured, as not every rank has a GPU\n", stderr);
    return asked ? asked : host | (has_gpu ? 1U << (GW_MEMORY_DEVICE - GW_MEMORY_HOST) : 0);
}

struct entry *schedule_make(struct choice *choice, int *count)
{
    struct schedule schedule = {.choice = choice, .usual_routes = choice->route_count == 0};
    unsigned kinds = choose_kinds(choice->kinds);
    unsigned chosen = choice->patterns ? choice->patterns : ~0U;
    if (schedule.usual_routes)
        choice_read_routes(choice, "auto, packed, staged");
    if (session.ranks == 1) {
        fputs("gangway: there is one rank, so nothing between ranks is measured; start it with "
              "`mpiexec -n 2`\n",
              stderr);
        chosen &= ~(1U << LATENCY | 1U << BANDWIDTH | 1U << BCAST);
    }
    schedule.entries = allocate((size_t)MEMORY_KINDS * PATTERNS * FACES * MOST_ROUTES * MOST_SIZES,
                                sizeof(struct entry));
    for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++)
        for (enum pattern pattern = 0; pattern < PATTERNS; pattern++)
            if (kinds >> (memory - GW_MEMORY_HOST) & chosen >> pattern & 1)
                add_layouts(&schedule, pattern, memory);

    if (session.rank == 0 && schedule.too_large > 0)
        fprintf(stderr, "gangway: rows left out for needing an array above 256 MiB: %d\n",
                schedule.too_large);
    if (session.rank == 0 && schedule.refused > 0)
        fprintf(stderr, "gangway: series left out because MPI can't take their forced route: %d\n",
                schedule.refused);
    *count = schedule.count;
    return schedule.entries;
}
