/* gangway bench */
#include "tool/bench/measure.h"
#include "tool/bench/schedule.h"
#include "tool/bench/units.h"
#include "tool/guard.h"
#include "tool/survey.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#define USUAL_SIZES  "8, 128, 2K, 32K, 512K, 8M" /* each fills a square face of a halo */
#define QUICK_SIZES  "8, 2K, 128K"
#define HANG_SECONDS 300
#define PLAIN_PATIENCE                                                                             \
    0.25 /* seconds for a call; datatypes on a GPU can take a copy per element                     \
          */

#define SIMULATED "The device is simulated: times of its memory say nothing about a GPU."

static double spread(const struct timing *timing)
{
    return 100 * (timing->q3 - timing->q1) / 2 / timing->median;
}

static void print_row(const struct row *row, bool starts_series)
{
    if (starts_series) {
        bool simulated = survey.simulated && strcmp(row->memory, "host") != 0;
        printf("\n%s, %s, %s%s memory, route %s\n", row->operation, row->layout,
               simulated ? "SIMULATED " : "", row->memory, row->route);
        printf("%10s  %-16s %10s %6s %8s %10s %6s %7s  %s\n", "size", "taken", "Gangway us", "+-",
               "GB/s", "plain us", "+-", "ratio", "plain by");
    }
    char taken[48] = "";
    APPEND(taken, "", "%s", row->taken);
    if (strcmp(row->protocol, "mpi") != 0)
        APPEND(taken, ",", "%s", row->protocol);
    printf("%10s  %-16s %10s %5.0f%% %8.3f", units_bytes(row->bytes).text, taken,
           units_microseconds(row->gangway.median).text, spread(&row->gangway),
           (double)row->bytes / row->gangway.median * 1e-9);
    if (row->method)
        printf(" %10s %5.0f%% %7.2f  %s\n", units_microseconds(row->plain.median).text,
               spread(&row->plain), row->gangway.median / row->plain.median, row->method);
    else
        printf(" %10s\n", "-");
}

static void print_table(const struct row *rows, int count)
{
    survey_print_summary();
    for (int i = 0; i < count; i++)
        print_row(&rows[i], i == 0 || !rows_share_series(&rows[i - 1], &rows[i]));
    printf("\nMedians of %d samples, +- half the interquartile range. A ratio below 1 means that "
           "Gangway was faster.\n",
           rows->gangway.samples);
    if (survey.simulated)
        puts(SIMULATED);
}

static void write_json(FILE *out, const struct row *rows, int count)
{
    char date[32];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    struct json_writer json = json_begin(out, RESULTS_FORMAT, RESULTS_VERSION);
    json_text(&json, "created", date);
    if (survey.simulated)
        json_text(&json, "warning", SIMULATED);
    survey_write(&json);
    json_open(&json, "results", '[');
    for (int i = 0; i < count; i++)
        row_write(&json, &rows[i]);
    json_close(&json, ']');
    json_close(&json, '}');
}

/* A terminal gets one line that changes, and a log a line for each series. */
static void show_progress(int done, int count, const char *name, bool starts_series)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, done < count ? "\r\033[K[%d/%d] %s" : "\r\033[K", done + 1, count, name);
    else if (starts_series)
        fprintf(stderr, "[%d/%d] %s\n", done + 1, count, name);
}

static int report_ending(enum ending ending, const char *what)
{
    dprintf(STDERR_FILENO, "\ngangway: %s%s\n", what,
            ending == ENDING_KILL ? "" : " Run `gangway check`.");
    return EXIT_FAULT;
}

static struct row *run(const struct entry *entries, int count, struct effort effort, bool quiet)
{
    struct row *rows = allocate((size_t)count, sizeof *rows);
    gw_comm comm = GW_NULL;
    guard_start(HANG_SECONDS, report_ending);
    for (int i = 0; i < count; i++) {
        const struct entry *entry = &entries[i];
        struct row *row = &rows[i];
        *row = (struct row){.operation = patterns[entry->pattern].name,
                            .layout = layout_names[entry->layout],
                            .memory = memory_names[entry->memory],
                            .route = entry->route,
                            .bytes = entry->bytes};
        bool starts_series = i == 0 || !rows_share_series(row - 1, row);
        char name[128] = "";
        APPEND(name, "", "%s, %s, %s memory, route %s", row->operation, row->layout, row->memory,
               row->route);
        guard_step("%s at %s", name, units_bytes(row->bytes).text);
        if (!quiet)
            show_progress(i, count, name, starts_series);
        if (starts_series) {
            MUST(gw_release(comm));
            comm = session_communicator(schedule_setting(entry->route));
        }

        struct workload work = {.pattern = entry->pattern,
                                .layout = entry->layout,
                                .memory = entry->memory,
                                .bytes = entry->bytes,
                                .comm = comm};
        workload_plan(&work);
        /* Below 1 KiB, the time is overhead that does not grow. */
        double growth = starts_series ? 0 : (double)row->bytes / (double)MAX(row[-1].bytes, 1024);
        if (starts_series || (row[-1].method && row[-1].plain.median * growth < PLAIN_PATIENCE))
            row->method = measure_method(&work, entry->mpi_takes_it);
        measure(&work, effort, row);
    }
    guard_stop();
    MUST(gw_release(comm));
    if (!quiet)
        show_progress(count, count, "", false);
    return rows;
}

/* Before the run, so that none is wasted, and without harming what the file holds. */
static void check_writable(const char *path)
{
    bool existed = access(path, F_OK) == 0;
    FILE *file = fopen(path, "a");
    if (!file)
        quit(EXIT_USAGE, "can't write %s: %s", path, strerror(errno));
    fclose(file);
    if (!existed)
        remove(path);
}

static void report(const struct row *rows, int count, const char *output, bool json)
{
    if (json)
        write_json(stdout, rows, count);
    else
        print_table(rows, count);
    if (output) {
        FILE *file = open_output(output);
        write_json(file, rows, count);
        close_output(file, output);
    }
}

int bench_main(char **arguments)
{
    struct {
        const char *quick, *operations, *layouts, *memory, *routes, *sizes, *samples;
        const char *output, *json, *quiet;
    } given = {0};
    const struct option options[] = {
        {"--quick", NULL, "Fewer sizes and shorter samples", &given.quick},
        {"--operations", "LIST", PATTERN_WORDS " (all)", &given.operations},
        {"--layouts", "LIST", LAYOUT_WORDS " (some for each operation)", &given.layouts},
        {"--memory", "LIST", MEMORY_WORDS " (host, and device if there is one)", &given.memory},
        {"--routes", "LIST", "Words of GANGWAY_ROUTE (auto, and packed and staged if they differ)",
         &given.routes},
        {"--sizes", "LIST", "Bytes for each peer (" USUAL_SIZES ")", &given.sizes},
        {"--samples", "N", "Samples in each median (15, or 5 if quick)", &given.samples},
        {"--output", "FILE", "Also save the JSON, for `gangway compare`", &given.output},
        {"--json", NULL, "Print JSON instead of text", &given.json},
        {"--quiet", NULL, "Show no progress on standard error", &given.quiet},
        {0}};
    const struct syntax syntax = {
        .command = "bench",
        .description = "Time transfers through Gangway and, in turns, through plain MPI.\n"
                       "Start it as you would your program: mpiexec -n 2 gangway bench",
        .options = options};
    options_parse(&syntax, arguments, NULL);

    struct choice choice = {0};
    struct effort effort = given.quick ? (struct effort){5, 5e-4} : (struct effort){15, 4e-3};
    choice_read_sizes(&choice, given.sizes ? given.sizes : given.quick ? QUICK_SIZES : USUAL_SIZES);
    if (given.operations)
        choice.patterns = options_set("--operations", given.operations, PATTERN_WORDS);
    if (given.layouts)
        choice.layouts = options_set("--layouts", given.layouts, LAYOUT_WORDS);
    if (given.memory)
        choice.kinds = options_set("--memory", given.memory, MEMORY_WORDS);
    if (given.routes)
        choice_read_routes(&choice, given.routes);
    if (given.samples)
        effort.samples = (int)options_number("--samples", given.samples, 1, MOST_SAMPLES);

    session_open();
    if (!session.running)
        quit(EXIT_FAULT, "MPI did not start: %s", session.failure);
    if (given.output && session.rank == 0)
        check_writable(given.output);
    survey_take();
    measure_prepare();
    int count = 0;
    struct entry *entries = schedule_make(&choice, &count);
    struct row *rows = run(entries, count, effort, given.quiet || session.rank != 0);
    if (session.rank == 0 && count > 0)
        report(rows, count, given.output, given.json);
    else if (session.rank == 0)
        fputs("gangway: that leaves nothing to measure\n", stderr);
    free(rows);
    free(entries);
    session_close();
    return count > 0 ? 0 : EXIT_USAGE;
}
