#include "tool/check/table.h"

#include "tool/check/group.h"
#include "tool/findings.h"

static const struct {
    const char *json, *text;
} outcomes[] = {
    [UNTRIED] = {"untried", "-"},   [SKIPPED] = {"skipped", "skipped"},
    [PASSED] = {"passed", "ok"},    [FAILED] = {"error", "ERROR"},
    [WRONG] = {"wrong", "WRONG"},   [FAULTED] = {"fault", "FAULT"},
    [HUNG] = {"hang", "HANG"},      [KILLED] = {"killed", "KILLED"},
    [CRASHED] = {"crash", "CRASH"},
};

const struct column table_columns[COLUMNS] = {
    {CONFIGURED, GW_MEMORY_HOST},   {CONFIGURED, GW_MEMORY_PINNED}, {CONFIGURED, GW_MEMORY_MANAGED},
    {CONFIGURED, GW_MEMORY_DEVICE}, {CONFIGURED, GW_MEMORY_POOL},   {STAGED, GW_MEMORY_DEVICE},
    {DIRECT, GW_MEMORY_MANAGED},    {DIRECT, GW_MEMORY_DEVICE},     {DIRECT, GW_MEMORY_POOL},
};

struct row {
    char cells[COLUMNS][16];
};

const char *outcome_name(enum outcome outcome)
{
    return outcomes[outcome].json;
}

static const struct result *result_at(const struct check *check, int column, int index)
{
    return &check->results[table_columns[column].way][table_columns[column].memory][index];
}

/* Gangway copies in some calls whatever it is told, such as a message to itself. */
static bool is_diverted(const struct check *check, int column, int index)
{
    const struct result *result = result_at(check, column, index);
    return table_columns[column].way == DIRECT && result->outcome == PASSED &&
           result->route > GW_ROUTE_DIRECT;
}

static bool is_avoided_failure(const struct check *check, int column, int index)
{
    return table_columns[column].way == DIRECT &&
           result_at(check, column, index)->outcome >= FAILED &&
           !check_relies_on(check, operations[index].class, table_columns[column].memory);
}

static struct row row_of(const struct check *check, int index)
{
    struct row row = {0};
    for (int c = 0; c < COLUMNS; c++) {
        const struct result *result = result_at(check, c, index);
        bool routed = table_columns[c].way == CONFIGURED && result->outcome == PASSED &&
                      result->route != GW_ROUTE_NONE;
        if (routed || is_diverted(check, c, index))
            APPEND(row.cells[c], "", "%s", gw_route_name(result->route));
        else if (is_avoided_failure(check, c, index))
            APPEND(row.cells[c], "", "(%s)", outcome_name(result->outcome));
        else
            APPEND(row.cells[c], "", "%s", outcomes[result->outcome].text);
    }
    return row;
}

static void print_row(const char *label, const struct row *row, int shown)
{
    printf("%-22s", label);
    for (int c = 0; c < shown; c++) {
        bool starts_way = c == 0 || table_columns[c].way != table_columns[c - 1].way;
        printf(c + 1 < shown ? "%s%-8s" : "%s%s\n", starts_way ? "| " : "", row->cells[c]);
    }
}

static void print_heading(int shown)
{
    struct row kinds = {0};
    printf("\n%-22s", "");
    printf(shown > 1 ? "| %-40s| %-8s| forced direct\n" : "| %s\n", "as configured", "staged");
    for (int c = 0; c < shown; c++)
        APPEND(kinds.cells[c], "", "%s", memory_names[table_columns[c].memory]);
    print_row("", &kinds, shown);
}

/* Each set of like rows stands under its first. The largest comes last, and needs no names. */
static void print_folded(const struct row rows[OPERATIONS], int shown)
{
    int firsts[OPERATIONS];
    int sizes[OPERATIONS] = {0};
    int largest = 0;
    for (int i = 0; i < OPERATIONS; i++) {
        for (firsts[i] = 0; memcmp(&rows[firsts[i]], &rows[i], sizeof *rows) != 0;)
            firsts[i]++;
        if (++sizes[firsts[i]] > sizes[largest])
            largest = firsts[i];
    }
    for (int first = 0; first < OPERATIONS; first++) {
        char names[1024] = "";
        if (sizes[first] == 0 || first == largest)
            continue;
        print_row(operations[first].name, &rows[first], shown);
        for (int i = first + 1; i < OPERATIONS; i++)
            if (firsts[i] == first)
                APPEND(names, ", ", "%s", operations[i].name);
        if (*names)
            print_wrapped(printf("  and"), names);
    }
    char label[32] = "";
    APPEND(label, "", sizes[largest] == OPERATIONS ? "all %d operations" : "the other %d",
           sizes[largest]);
    print_row(label, &rows[largest], shown);
}

/* One paragraph for each reason that the library gave. */
static void explain_diversions(const struct check *check)
{
    bool explained[COLUMNS][OPERATIONS] = {0};
    for (;;) {
        struct group group = {0};
        for (int c = 0; c < COLUMNS; c++)
            for (int i = 0; i < OPERATIONS; i++) {
                const struct result *result = result_at(check, c, i);
                if (explained[c][i] || !is_diverted(check, c, i) ||
                    (group.first && strcmp(group.first->detail, result->detail) != 0))
                    continue;
                group_join(&group, result, table_columns[c].memory, i);
                explained[c][i] = true;
            }
        if (!group.first)
            return;
        char text[2048] = "";
        APPEND(text, "", "%s. Even when forced, that is %s.", group_members(&group),
               group.first->detail);
        print_wrapped(printf("Not direct:"), text);
    }
}

void table_print(const struct check *check)
{
    struct row rows[OPERATIONS];
    int shown = check->available[GW_MEMORY_DEVICE] ? COLUMNS : 1;
    bool avoided_failure = false;
    for (int i = 0; i < OPERATIONS; i++) {
        rows[i] = row_of(check, i);
        for (int c = 0; c < COLUMNS; c++) {
            avoided_failure |= is_avoided_failure(check, c, i);
            if (c >= shown)
                memset(rows[i].cells[c], 0, sizeof rows[i].cells[c]);
        }
    }
    print_heading(shown);
    for (int i = 0; i < OPERATIONS && check->verbose; i++)
        print_row(operations[i].name, &rows[i], shown);
    if (!check->verbose)
        print_folded(rows, shown);
    puts("\nA route or \"ok\" means that the data was right, and \"-\" that it was not tried.");
    if (avoided_failure)
        puts("Failures in brackets do no harm: Gangway knows, and takes another route.");
    explain_diversions(check);
    if (!check->verbose)
        puts("--verbose shows a row for each operation.");
}
