/* A comparison as an SVG picture: a row for each series, and a column for each size. */
#include "tool/bench/comparison.h"

#include "tool/bench/units.h"
#include "tool/utf8.h"

#include <math.h>

enum { MARGIN = 20, HEADER = 136, LABELS = 340, CELL_WIDTH = 76, CELL_HEIGHT = 22, FOOTER = 92 };
enum { LETTER_WIDTH = 7, FULL_COLOUR_RATIO = 4 };

static void write_escaped(FILE *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = utf8_length(text, end);
        if (length == 0 || (unsigned char)*text < ' ')
            fputc('?', out);
        else if (strchr("<>&", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += MAX(length, 1);
    }
}

static void write_text(FILE *out, int x, int y, const char *attributes, const char *text)
{
    fprintf(out, "<text x=\"%d\" y=\"%d\" %s>", x, y, attributes);
    write_escaped(out, text);
    fputs("</text>\n", out);
}

/* From blue through white to orange, which those who confuse red and green can tell apart. */
static void write_cell(FILE *out, int x, int y, double ratio, bool clear)
{
    static const int ends[2][3] = {{33, 102, 172}, {179, 88, 6}};
    const int neutral = 245;
    double strength = clear ? MIN(fabs(log(ratio)) / log(FULL_COLOUR_RATIO), 1) : 0;
    fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#", x, y,
            CELL_WIDTH - 2, CELL_HEIGHT - 2);
    for (int i = 0; i < 3; i++)
        fprintf(out, "%02x", (int)(neutral + strength * (ends[ratio > 1][i] - neutral)));
    fprintf(out, "\"/>\n<text x=\"%d\" y=\"%d\" text-anchor=\"middle\" fill=\"%s\">",
            x + CELL_WIDTH / 2 - 1, y + 14,
            !clear            ? "#777"
            : strength > 0.75 ? "#fff"
                              : "#000");
    fprintf(out, ratio >= 0.01 && ratio < 1000 ? "%.2f</text>\n" : "%.2g</text>\n", ratio);
}

static int by_size(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static int distinct_sizes(const struct comparison *comparison, int64_t *sizes)
{
    int count = 0;
    for (int i = 0; i < comparison->count; i++)
        sizes[i] = comparison->pairs[i].a->bytes;
    qsort(sizes, (size_t)comparison->count, sizeof *sizes, by_size);
    for (int i = 0; i < comparison->count; i++)
        if (count == 0 || sizes[count - 1] != sizes[i])
            sizes[count++] = sizes[i];
    return count;
}

static bool starts_series(const struct comparison *comparison, int i)
{
    return i == 0 || row_compare_series(comparison->pairs[i - 1].a, comparison->pairs[i].a) != 0;
}

static void write_labels(FILE *out, int y, const char *attributes, const struct row *row)
{
    write_text(out, MARGIN, y, attributes, row->operation);
    write_text(out, MARGIN + 90, y, attributes, row->layout);
    write_text(out, MARGIN + 185, y, attributes, row->memory);
    write_text(out, MARGIN + 260, y, attributes, row->route);
}

static void write_heading(FILE *out, const struct comparison *comparison)
{
    write_text(out, MARGIN, 30, "font-size=\"16\" font-weight=\"bold\"", "Time of B / time of A");
    for (int side = 0; side < 2; side++) {
        char name[256] = "";
        APPEND(name, "", "%c: %s", "AB"[side], comparison -> paths[side]);
        write_text(out, MARGIN, 52 + 32 * side, "", name);
        write_text(out, MARGIN + 16, 66 + 32 * side, "fill=\"#555\"", comparison->systems[side]);
    }
}

static void write_legend(FILE *out, int y, bool simulated)
{
    const int steps = 5;
    write_text(out, MARGIN, y + 14, "", "B is faster");
    for (int i = 0; i < steps; i++)
        write_cell(out, MARGIN + 76 + i * CELL_WIDTH, y, pow(FULL_COLOUR_RATIO, (i - 2) / 2.0),
                   true);
    write_text(out, MARGIN + 84 + steps * CELL_WIDTH, y + 14, "", "B is slower");
    write_text(out, MARGIN, y + 40, "fill=\"#555\"",
               "Grey figures: the interquartile ranges overlap, so the difference may be noise.");
    if (simulated)
        write_text(out, MARGIN, y + 58, "font-weight=\"bold\"",
                   "A simulated device was used: times of its memory say nothing about a GPU.");
}

void heatmap_write(FILE *out, const struct comparison *comparison)
{
    int64_t *sizes = allocate((size_t)comparison->count, sizeof *sizes);
    int columns = distinct_sizes(comparison, sizes);
    int rows = 0;
    size_t letters = 80;
    for (int i = 0; i < comparison->count; i++)
        rows += starts_series(comparison, i);
    for (int side = 0; side < 2; side++)
        letters =
            MAX(letters, MAX(strlen(comparison->systems[side]), strlen(comparison->paths[side])));
    int width = 2 * MARGIN + MAX(LABELS + columns * CELL_WIDTH, (int)letters * LETTER_WIDTH);
    int height = HEADER + rows * CELL_HEIGHT + FOOTER;

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            width, height, width, height);
    write_heading(out, comparison);
    const struct row titles = {
        .operation = "operation", .layout = "layout", .memory = "memory", .route = "route"};
    write_labels(out, HEADER - 8, "font-weight=\"bold\"", &titles);
    for (int c = 0; c < columns; c++)
        write_text(out, MARGIN + LABELS + c * CELL_WIDTH + CELL_WIDTH / 2, HEADER - 8,
                   "text-anchor=\"middle\" font-weight=\"bold\"", units_bytes(sizes[c]).text);

    int y = HEADER - CELL_HEIGHT;
    for (int i = 0; i < comparison->count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        const int64_t *size =
            bsearch(&pair->a->bytes, sizes, (size_t)columns, sizeof *sizes, by_size);
        if (starts_series(comparison, i)) {
            y += CELL_HEIGHT;
            write_labels(out, y + 14, "", pair->a);
        }
        write_cell(out, MARGIN + LABELS + (int)(size - sizes) * CELL_WIDTH, y, pair->ratio,
                   pair->clear);
    }
    write_legend(out, y + CELL_HEIGHT + 16, comparison->simulated);
    fputs("</svg>\n", out);
    free(sizes);
}
