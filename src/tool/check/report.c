/* The results of a check, as text or JSON. */
#include "tool/check/check.h"

#include "tool/findings.h"
#include "tool/survey.h"

static const char *const way_names[] = {"configured", "staged", "direct"};
static const struct {
    const char *json, *text;
} outcomes[] = {
    [UNTRIED] = {"untried", "-"},   [SKIPPED] = {"skipped", "skipped"},
    [PASSED] = {"passed", "ok"},    [FAILED] = {"error", "ERROR"},
    [WRONG] = {"wrong", "WRONG"},   [FAULTED] = {"fault", "FAULT"},
    [HUNG] = {"hang", "HANG"},      [KILLED] = {"killed", "KILLED"},
    [CRASHED] = {"crash", "CRASH"},
};

static const struct column {
    enum way way;
    gw_memory memory;
} columns[] = {
    {CONFIGURED, GW_MEMORY_HOST},   {CONFIGURED, GW_MEMORY_PINNED}, {CONFIGURED, GW_MEMORY_MANAGED},
    {CONFIGURED, GW_MEMORY_DEVICE}, {CONFIGURED, GW_MEMORY_POOL},   {STAGED, GW_MEMORY_DEVICE},
    {DIRECT, GW_MEMORY_MANAGED},    {DIRECT, GW_MEMORY_DEVICE},     {DIRECT, GW_MEMORY_POOL},
};

static void print_cell(int column, int shown, const char *text)
{
    bool starts_way = column == 0 || columns[column].way != columns[column - 1].way;
    printf(column + 1 < shown ? "%s%-8s" : "%s%s\n", starts_way ? "| " : "", text);
}

static void print_table(const struct check *check)
{
    int shown = check->available[GW_MEMORY_DEVICE] ? COUNT_OF(columns) : 1;
    bool avoided_failure = false;
    printf("\n%-22s", "");
    printf(shown > 1 ? "| %-40s| %-8s| forced direct\n" : "| %s\n", "as configured", "staged");
    printf("%-22s", "");
    for (int c = 0; c < shown; c++)
        print_cell(c, shown, memory_names[columns[c].memory]);
    for (int i = 0; i < OPERATIONS; i++) {
        printf("%-22s", operations[i].name);
        for (int c = 0; c < shown; c++) {
            const struct result *result = &check->results[columns[c].way][columns[c].memory][i];
            /* Gangway stages some calls whatever it is told, such as a message to itself. */
            bool as_told = columns[c].way == STAGED ||
                           (columns[c].way == DIRECT && result->route == GW_ROUTE_DIRECT);
            bool routed = !as_told && result->outcome == PASSED && result->route != GW_ROUTE_NONE;
            bool avoided = columns[c].way == DIRECT && result->outcome >= FAILED &&
                           !check_relies_on(check, operations[i].class, columns[c].memory);
            char text[16] = "";
            APPEND(text, "", avoided ? "(%s)" : "%s",
                   routed    ? gw_route_name(result->route)
                   : avoided ? outcomes[result->outcome].json
                             : outcomes[result->outcome].text);
            print_cell(c, shown, text);
            avoided_failure |= avoided;
        }
    }
    puts("\nA route or \"ok\" means that the data was right, and \"-\" that it was not tried.");
    if (avoided_failure)
        puts("Failures in brackets do no harm: Gangway knows, and takes another route.");
}

static void print_verdict(const struct check *check, int status)
{
    int errors = findings_count(ERROR);
    int warnings = findings_count(WARNING);
    int direct = 0;
    for (enum call_class class = 0; class < CALL_CLASSES; class ++)
        direct += check_relies_on(check, class, GW_MEMORY_DEVICE);
    printf("\n%s", status == 0 ? "PASSED" : status == EXIT_FAULT ? "FAILED" : "CUT SHORT");
    if (errors + warnings > 0)
        printf(" with %d error%s and %d warning%s", errors, errors == 1 ? "" : "s", warnings,
               warnings == 1 ? "" : "s");
    if (status == EXIT_FAULT)
        puts(".");
    else if (!check->available[GW_MEMORY_DEVICE])
        puts(". Host memory works; no GPU was tested.");
    else if (session.ranks == 1 || check->skip)
        puts(". What was tried works.");
    else if (direct == 0)
        puts(". GPU memory works, staged through the host.");
    else
        printf(". GPU-aware MPI works, and is used for %d of %d classes of call.\n", direct,
               CALL_CLASSES);
}

static void print_json(const struct check *check, int status)
{
    struct json_writer json = json_begin(stdout, "gangway-check", 1);
    json_integer(&json, "exit_status", status);
    findings_write(&json);
    survey_write(&json);
    json_open(&json, "results", '[');
    for (const struct column *c = columns; c < columns + COUNT_OF(columns); c++)
        for (int i = 0; i < OPERATIONS && check->available[c->memory]; i++) {
            const struct result *result = &check->results[c->way][c->memory][i];
            json_open_row(&json);
            json_text(&json, "operation", operations[i].name);
            json_text(&json, "class", class_names[operations[i].class]);
            json_text(&json, "memory", memory_names[c->memory]);
            json_text(&json, "way", way_names[c->way]);
            json_text(&json, "outcome", outcomes[result->outcome].json);
            json_text(&json, "route", result->route ? gw_route_name(result->route) : NULL);
            json_text(&json, "detail", *result->detail ? result->detail : NULL);
            json_close(&json, '}');
        }
    json_close(&json, ']');
    json_close(&json, '}');
}

int check_report(const struct check *check, bool cut_short)
{
    bool failed = findings_count(ERROR) > 0 || (check->strict && findings_count(WARNING) > 0);
    int status = failed ? EXIT_FAULT : cut_short ? EXIT_CUT_SHORT : 0;
    if (check->json) {
        print_json(check, status);
        return status;
    }
    survey_print_summary();
    if (check->available[GW_MEMORY_HOST])
        print_table(check);
    findings_print();
    print_verdict(check, status);
    return status;
}
