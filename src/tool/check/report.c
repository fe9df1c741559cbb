/* The results of a check, as text or JSON. */
#include "tool/check/check.h"

#include "tool/check/table.h"
#include "tool/findings.h"
#include "tool/survey.h"

static const char *const way_names[] = {"configured", "staged", "direct"};

static void print_verdict(const struct check *check, int status)
{
    int errors = findings_count(ERROR);
    int warnings = findings_count(WARNING);
    int direct = 0;
    for (enum call_class class = 0; class < CALL_CLASSES; class ++)
        direct += check_relies_on(check, class, GW_MEMORY_DEVICE);
    printf("%s", status == 0 ? "PASSED" : status == EXIT_FAULT ? "FAILED" : "CUT SHORT");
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
    for (const struct column *c = table_columns; c < table_columns + COLUMNS; c++)
        for (int i = 0; i < OPERATIONS && check->available[c->memory]; i++) {
            const struct result *result = &check->results[c->way][c->memory][i];
            json_open_row(&json);
            json_text(&json, "operation", operations[i].name);
            json_text(&json, "class", class_names[operations[i].class]);
            json_text(&json, "memory", memory_names[c->memory]);
            json_text(&json, "way", way_names[c->way]);
            json_text(&json, "outcome", outcome_name(result->outcome));
            json_text(&json, "route", result->route ? gw_route_name(result->route) : NULL);
            json_text(&json, "detail", result->outcome >= FAILED ? result->detail : NULL);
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
    print_verdict(check, status);
    for (int level = ERROR; level >= NOTE; level--)
        findings_print(level);
    putchar('\n');
    survey_print_summary();
    if (check->available[GW_MEMORY_HOST])
        table_print(check);
    return status;
}
