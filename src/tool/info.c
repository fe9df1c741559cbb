/* gangway info */
#include "tool/findings.h"
#include "tool/options.h"
#include "tool/survey.h"

#define SHOWN_RANKS 32

static const char *route_word(gw_route route)
{
    return route == GW_ROUTE_NONE ? "refused" : gw_route_name(route);
}

static void print_facts(void)
{
    bool has_ucx = strcmp(survey_fact("ucx.version"), "none") != 0;
    for (int i = 0; i < survey.facts.count; i++) {
        const struct fact *fact = &survey.facts.items[i];
        bool about_ucx = strncmp(fact->key, "ucx.", strlen("ucx.")) == 0;
        if (fact->value && (has_ucx || !about_ucx || strcmp(fact->key, "ucx.version") == 0))
            printf("%-21s %s\n", fact->key, fact->value);
    }
}

static void print_places(void)
{
    printf("\n%5s  %-16s %-8s %-14s %s\n", "rank", "host", "device", "address", "name");
    for (int32_t rank = 0; rank < MIN(session.ranks, SHOWN_RANKS); rank++) {
        const struct place *place = &survey.places[rank];
        char device[32] = "";
        APPEND(device, "", "%d of %d", place->device, place->visible_devices);
        if (place->device < 0)
            printf("%5d  %-16s none\n", rank, place->host);
        else
            printf("%5d  %-16s %-8s %-14s %s\n", rank, place->host, device, place->address,
                   place->name);
    }
    if (session.ranks > SHOWN_RANKS)
        printf("  and %d more, which --json lists\n", session.ranks - SHOWN_RANKS);
}

/* The devices that this rank sees, whether or not any rank has chosen them. */
static void list_devices(struct json_writer *json)
{
    const struct place *own = &survey.places[session.rank];
    for (int32_t device = 0; device < own->visible_devices; device++) {
        MUST(gw_device_select(device));
        char *name = session_ask("device.name");
        char *address = session_ask("device.address");
        if (json) {
            json_open_row(json);
            json_integer(json, "device", device);
            json_text(json, "address", address);
            json_text(json, "name", name);
            json_close(json, '}');
        } else if (name && address) {
            printf("device %-14d %s at %s\n", device, name, address);
        }
        free(name);
        free(address);
    }
    if (own->device >= 0)
        MUST(gw_device_select(own->device));
}

static void print_routes(void)
{
    static const char *const calls[] = {"messages, plans and halos", "bcast, gathers, all-to-alls",
                                        "reductions and scans", "", "both, when not blocking"};
    static char reasons[CALL_CLASSES * MEMORY_KINDS][FACT_TEXT];
    int count = 0;
    printf("\nRoutes of contiguous views; strided ones are packed first\n%-15s", "");
    for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++)
        printf(" %-*s", memory == GW_MEMORY_POOL ? 0 : 10, memory_names[memory]);
    for (enum call_class class = 0; class < CALL_CLASSES; class ++) {
        printf("\n%-15s", class_names[class]);
        for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++) {
            gw_route route = session_route(class, memory, reasons[count]);
            int number = 0;
            while (strcmp(reasons[number], reasons[count]) != 0)
                number++;
            count += number == count;
            char cell[32] = "";
            APPEND(cell, "", "%s [%d]", route_word(route), number + 1);
            printf(" %-10s", cell);
        }
        printf("%s%s", *calls[class] ? "  " : "", calls[class]);
    }
    putchar('\n');
    for (int i = 0; i < count; i++)
        printf("  [%d] %s\n", i + 1, reasons[i]);
}

static void print_text(void)
{
    print_facts();
    list_devices(NULL);
    print_places();
    if (session.running)
        print_routes();
    putchar('\n');
    for (int i = 0; i < survey.settings.count; i++) {
        const struct fact *setting = &survey.settings.items[i];
        printf("%-21s %s%s\n", setting->key,
               setting->value && *setting->value ? setting->value : "-",
               getenv(setting->key) ? "  (set)" : "");
    }
    /* The worst come last, where a terminal leaves them in view. */
    for (enum level level = NOTE; level <= ERROR; level++)
        findings_print(level);
}

static void print_json(void)
{
    struct json_writer json = json_begin(stdout, "gangway-info", 1);
    survey_write(&json);
    json_open(&json, "devices", '[');
    list_devices(&json);
    json_close(&json, ']');
    json_open(&json, "routes", '[');
    for (enum call_class class = 0; class < CALL_CLASSES && session.running; class ++)
        for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++) {
            char reason[FACT_TEXT];
            json_open_row(&json);
            json_text(&json, "class", class_names[class]);
            json_text(&json, "memory", memory_names[memory]);
            json_text(&json, "route", route_word(session_route(class, memory, reason)));
            json_text(&json, "reason", reason);
            json_close(&json, '}');
        }
    json_close(&json, ']');
    findings_write(&json);
    json_close(&json, '}');
}

int info_main(char **arguments)
{
    const char *json = NULL;
    const struct option options[] = {{"--json", NULL, "Print JSON instead of text", &json}, {0}};
    const struct syntax syntax = {
        .command = "info",
        .description =
            "Show the MPI, UCX and GPUs that Gangway finds, the route of each call with\n"
            "its reason, and the settings. Under a launcher it shows each rank's GPU.",
        .options = options};
    options_parse(&syntax, arguments, NULL);

    session_open();
    survey_take();
    if (session.rank == 0) {
        findings_diagnose(WARNING);
        (json ? print_json : print_text)();
    }
    session_close();
    return findings_count(ERROR) ? EXIT_FAULT : 0;
}
