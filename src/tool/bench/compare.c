/* gangway compare */
#include "tool/bench/comparison.h"
#include "tool/bench/units.h"
#include "tool/options.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

#define LARGEST_FILE  ((size_t)64 << 20)
#define USUAL_PICTURE "gangway-compare.svg"

struct summary {
    int unmatched[2];
    int faster, slower, failing;
    double mean;
};

static void load(const char *path, struct results *results)
{
    char error[JSON_ERROR_TEXT];
    char *data = allocate(LARGEST_FILE + 1, 1); /* only the pages that are used cost anything */
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(data, 1, LARGEST_FILE + 1, file) : 0;
    if (!file || ferror(file))
        quit(EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    fclose(file);
    if (length > LARGEST_FILE)
        quit(EXIT_USAGE, "%s is no benchmark: it is larger than 64 MiB", path);
    if (!results_parse(data, length, results, error))
        quit(EXIT_USAGE, "%s is no usable benchmark: %s%s", path, error,
             results->document ? "" : " (`gangway bench --output FILE` writes clean JSON)");
    free(data);
}

static void describe(const struct results *results, struct comparison *comparison, int side)
{
    static const char *const keys[] = {"gangway.version", "mpi.library", "mpi.transport",
                                       "host.cpu", "device.name"};
    static const char *const counts[] = {"ranks", "nodes"};
    const struct json *system = json_member(results->document, "system");
    const struct json *simulated = json_member(system, "simulated");
    for (int i = 0; i < COUNT_OF(keys); i++) {
        const struct json *fact = json_member(json_member(system, "facts"), keys[i]);
        if (fact && fact->kind == JSON_STRING)
            APPEND(comparison->systems[side], ", ", "%s%s", i ? "" : "Gangway ", fact->text);
    }
    for (int i = 0; i < COUNT_OF(counts); i++) {
        const struct json *count = json_member(system, counts[i]);
        if (count && count->kind == JSON_NUMBER)
            APPEND(comparison->systems[side], ", ", "%g %.*s", count->number,
                   (int)strlen(counts[i]) - (count->number == 1), counts[i]);
    }
    comparison->simulated |= simulated && simulated->number != 0;
}

/* Each series comes where the first file first has it. */
static void match(const struct results files[2], struct comparison *comparison)
{
    const struct results *a = &files[0];
    int *series_start = allocate((size_t)a->count, sizeof(int)); /* of each row, in `sorted` */
    bool *done = allocate((size_t)a->count, sizeof(bool));
    for (int i = 0, start = 0; i < a->count; i++) {
        start = row_compare_series(a->sorted[start], a->sorted[i]) == 0 ? start : i;
        series_start[a->sorted[i] - a->rows] = start;
    }
    comparison->pairs = allocate((size_t)a->count, sizeof(struct pair));
    for (int r = 0; r < a->count; r++)
        for (int i = series_start[r];
             i < a->count && !done[i] && row_compare_series(a->sorted[i], &a->rows[r]) == 0; i++) {
            const struct row *x = a->sorted[i];
            const struct row *y = results_find(&files[1], x);
            done[i] = true;
            if (y)
                comparison->pairs[comparison->count++] =
                    (struct pair){x, y, y->gangway.median / x->gangway.median,
                                  y->gangway.q1 > x->gangway.q3 || y->gangway.q3 < x->gangway.q1};
        }
    free(series_start);
    free(done);
}

static struct summary summarise(const struct results files[2], const struct comparison *comparison,
                                double limit)
{
    struct summary summary = {
        .unmatched = {files[0].count - comparison->count, files[1].count - comparison->count}};
    double logarithms = 0;
    for (const struct pair *p = comparison->pairs; p < comparison->pairs + comparison->count; p++) {
        logarithms += log(p->ratio);
        summary.faster += p->clear && p->ratio < 1;
        summary.slower += p->clear && p->ratio > 1;
        summary.failing += p->clear && p->ratio > limit;
    }
    summary.mean = exp(logarithms / comparison->count);
    return summary;
}

static void print_text(const struct comparison *comparison, const struct summary *summary)
{
    for (int side = 0; side < 2; side++)
        printf("%c: %s\n   %s\n", "AB"[side], comparison -> paths[side],
               comparison -> systems[side]);
    printf("\n%-10s %-10s %-7s %-8s %10s %10s %10s %7s\n", "operation", "layout", "memory", "route",
           "size", "A us", "B us", "B/A");
    for (const struct pair *p = comparison->pairs; p < comparison->pairs + comparison->count; p++)
        printf("%-10s %-10s %-7s %-8s %10s %10s %10s %7.2f%s\n", p->a->operation, p->a->layout,
               p->a->memory, p->a->route, units_bytes(p->a->bytes).text,
               units_microseconds(p->a->gangway.median).text,
               units_microseconds(p->b->gangway.median).text, p->ratio,
               !p->clear      ? ""
               : p->ratio < 1 ? "  faster"
                              : "  slower");
    printf("\nB takes %.2f times as long as A (geometric mean). Of %d rows, it is faster in %d and "
           "slower in %d;\nin the rest, the interquartile ranges overlap.\n",
           summary->mean, comparison->count, summary->faster, summary->slower);
    if (summary->unmatched[0] + summary->unmatched[1] > 0)
        printf("Rows left out: %d that only A has, and %d that only B has.\n",
               summary->unmatched[0], summary->unmatched[1]);
    if (strcmp(comparison->systems[0], comparison->systems[1]) != 0)
        puts("The two differ in hardware or software, as shown at the top.");
    if (comparison->simulated)
        puts("A simulated device was used: times of its memory say nothing about a GPU.");
}

static void print_json(const struct comparison *comparison, const struct summary *summary)
{
    struct json_writer json = json_begin(stdout, "gangway-compare", 1);
    for (int side = 0; side < 2; side++) {
        json_open(&json, side ? "b" : "a", '{');
        json_text(&json, "path", comparison->paths[side]);
        json_text(&json, "system", comparison->systems[side]);
        json_integer(&json, "unmatched", summary->unmatched[side]);
        json_close(&json, '}');
    }
    json_bool(&json, "simulated", comparison->simulated);
    json_real(&json, "geometric_mean", summary->mean);
    json_open(&json, "results", '[');
    for (const struct pair *p = comparison->pairs; p < comparison->pairs + comparison->count; p++) {
        json_open_row(&json);
        row_write_names(&json, p->a);
        json_real(&json, "a", p->a->gangway.median);
        json_real(&json, "b", p->b->gangway.median);
        json_real(&json, "ratio", p->ratio);
        json_bool(&json, "clear", p->clear);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

static void draw(const struct comparison *comparison, const char *path)
{
    struct stat picture;
    struct stat input;
    for (int side = 0; side < 2 && stat(path, &picture) == 0; side++)
        if (stat(comparison->paths[side], &input) == 0 && input.st_dev == picture.st_dev &&
            input.st_ino == picture.st_ino)
            quit(EXIT_USAGE, "the heatmap would overwrite the benchmark %s", path);
    FILE *file = open_output(path);
    heatmap_write(file, comparison);
    close_output(file, path);
}

int compare_main(char **arguments)
{
    const char *output = USUAL_PICTURE;
    const char *above = NULL;
    const char *json = NULL;
    const struct option options[] = {
        {"--heatmap", "FILE", "Where the SVG heatmap goes (" USUAL_PICTURE ")", &output},
        {"--fail-above", "RATIO", "Exit with 1 if B is clearly slower than that in any row",
         &above},
        {"--json", NULL, "Print JSON instead of text", &json},
        {0}};
    const struct syntax syntax = {
        "compare", "A.json B.json", 2,
        "Print the ratio of B's times to A's, and draw it by operation and size.\n"
        "The files come from `gangway bench --output FILE`. It needs no MPI.",
        options};
    struct comparison comparison = {0};
    struct results files[2];
    options_parse(&syntax, arguments, comparison.paths);
    double limit = above ? options_number("--fail-above", above, 1, 1000) : INFINITY;
    for (int side = 0; side < 2; side++) {
        load(comparison.paths[side], &files[side]);
        describe(&files[side], &comparison, side);
    }
    match(files, &comparison);
    if (comparison.count == 0)
        quit(EXIT_USAGE, "%s and %s have no row in common; run both with the same options",
             comparison.paths[0], comparison.paths[1]);

    struct summary summary = summarise(files, &comparison, limit);
    (json ? print_json : print_text)(&comparison, &summary);
    draw(&comparison, output);
    if (!json)
        printf("The heatmap is in %s\n", output);
    if (summary.failing > 0)
        quit(EXIT_FAULT, "B takes more than %g times as long as A in %d of %d rows", limit,
             summary.failing, comparison.count);
    free(comparison.pairs);
    results_free(&files[0]);
    results_free(&files[1]);
    return 0;
}
