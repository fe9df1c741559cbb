/* gangway check: what is tried, and in which order. What may end the job comes last. */
#include "tool/check/check.h"

#include "tool/findings.h"
#include "tool/guard.h"
#include "tool/options.h"
#include "tool/survey.h"

#define SKIP_WORDS CLASS_WORDS ", managed, device, pool"

/* Device memory first, since MPI gets the other kinds as that when they are packed. */
static const gw_memory gpu_kinds[] = {GW_MEMORY_DEVICE, GW_MEMORY_MANAGED, GW_MEMORY_POOL};

static struct check check;
static unsigned skipped; /* of SKIP_WORDS */
static gw_comm comms[WAYS];

static struct {
    struct result *result; /* null between trials */
    enum way way;
    gw_memory memory;
    enum call_class class;
} current;

static const struct {
    const char *name, *route, *aware;
} ways[] = {
    {"as configured", NULL, NULL}, {"staged", "staged,mpi", NULL}, {"direct", "mpi", "all"}};

static void take_way(enum way way)
{
    MUST(gw_configure("aware", ways[way].aware));
    MUST(gw_configure("route", ways[way].route));
    if (!comms[way])
        comms[way] = session_communicator(ways[way].route);
}

static void try(enum way way, gw_memory memory, int index)
{
    struct result *result = &check.results[way][memory][index];
    current.way = way;
    current.memory = memory;
    current.class = operations[index].class;
    current.result = result;
    *result = trial_run(&operations[index], memory, comms[way], ways[way].name, way == DIRECT,
                        check.verbose);
    MUST(gw_configure("route", ways[way].route));
    current.result = NULL;
}

static void try_direct(bool relied_on)
{
    take_way(DIRECT);
    for (int k = 0; k < COUNT_OF(gpu_kinds); k++)
        for (enum call_class class = 0; class < CALL_CLASSES; class ++) {
            gw_memory memory = gpu_kinds[k];
            if (!check.available[memory] || check_relies_on(&check, class, memory) != relied_on)
                continue;
            bool skip = skipped & (1U << class | 1U << (CALL_CLASSES + memory - GW_MEMORY_MANAGED));
            for (int i = 0; i < OPERATIONS; i++)
                if (operations[i].class == class && skip)
                    check.results[DIRECT][memory][i].outcome = SKIPPED;
                else if (operations[i].class == class)
                    try(DIRECT, memory, i);
        }
}

/* Whether it would only repeat a failure, and in scratch memory, where a fault ends the job. */
static bool is_doomed(gw_memory memory, int index)
{
    enum call_class own = operations[index].class;
    for (int i = 0; i < OPERATIONS; i++) {
        enum call_class class = operations[i].class;
        bool by_exchange = class == MOVE && (own == REDUCE || own == REDUCE_SCATTER);
        gw_memory handed = check.handed[class][memory];
        if ((i != index && !by_exchange) || handed == GW_MEMORY_AUTO)
            continue;
        const gw_memory kinds[] = {handed, GW_MEMORY_DEVICE}; /* the second for a strided view */
        for (int k = 0; k < COUNT_OF(kinds); k++) {
            enum outcome outcome = check.results[DIRECT][kinds[k]][i].outcome;
            if (outcome == SKIPPED || outcome >= FAILED)
                return true;
        }
    }
    return false;
}

static void try_all(enum way way, gw_memory memory)
{
    take_way(way);
    for (int i = 0; i < OPERATIONS && check.available[memory]; i++)
        if (way == STAGED || !is_doomed(memory, i))
            try(way, memory, i);
}

static void prepare(void)
{
    gw_memory last = survey.ranks_with_gpu == session.ranks ? GW_MEMORY_POOL : GW_MEMORY_HOST;
    for (gw_memory memory = GW_MEMORY_HOST; memory <= last; memory++) {
        char why[FACT_TEXT];
        bool essential = memory != GW_MEMORY_MANAGED && memory != GW_MEMORY_POOL;
        check.available[memory] = trial_prepare(memory, why, sizeof why);
        if (!check.available[memory])
            findings_add(essential ? ERROR : NOTE, "memory-untested",
                         "Nothing was tried on %s memory: %s.", memory_names[memory], why);
        for (enum call_class class = 0; class < CALL_CLASSES && memory >= GW_MEMORY_MANAGED;
             class ++) {
            gw_route route = session_route(class, memory, NULL);
            check.handed[class][memory] = route == GW_ROUTE_DIRECT   ? memory
                                          : route == GW_ROUTE_PACKED ? GW_MEMORY_DEVICE
                                                                     : GW_MEMORY_AUTO;
        }
    }
    session_agree(check.handed, GW_I32, (int64_t)CALL_CLASSES * MEMORY_KINDS);
}

static int report_ending(enum ending ending, const char *what)
{
    static const enum outcome outcomes[] = {
        [ENDING_CRASH] = CRASHED, [ENDING_HANG] = HUNG, [ENDING_KILL] = KILLED};
    bool direct = current.result && current.way == DIRECT;
    bool harmless = direct && !check_relies_on(&check, current.class, current.memory);
    findings_add(
        harmless ? WARNING : ERROR, "cut-short", "%s%s", what,
        harmless
            ? " Gangway avoids that route, so programs are not affected, and --safe leaves it out."
            : "");
    if (ending == ENDING_HANG)
        findings_remedy("If another rank has crashed, standard error says so; on a slow machine, "
                        "raise --timeout.");
    if (direct) {
        findings_remedy("To try the rest, run this under the launcher:");
        findings_command("gangway check --skip %s%s%s", check.skip ? check.skip : "",
                         check.skip ? "," : "",
                         current.memory == GW_MEMORY_DEVICE ? class_names[current.class]
                                                            : memory_names[current.memory]);
    }
    if (current.result) {
        *current.result = (struct result){.outcome = outcomes[ending]};
        APPEND(current.result->detail, "", "%.*s", (int)strlen(what) - 1, what);
    }
    check_advise(&check);
    return check_report(&check, true);
}

static void run(double seconds, bool safe)
{
    guard_start(seconds, report_ending);
    prepare();
    try_all(CONFIGURED, GW_MEMORY_HOST);
    try_all(CONFIGURED, GW_MEMORY_PINNED);
    try_all(STAGED, GW_MEMORY_DEVICE);
    try_direct(true);
    for (int k = 0; k < COUNT_OF(gpu_kinds); k++)
        try_all(CONFIGURED, gpu_kinds[k]);
    if (!safe)
        try_direct(false);
    take_way(CONFIGURED);
    trial_finish();
    guard_stop();
    check_advise(&check);
}

int check_main(char **arguments)
{
    const char *json = NULL;
    const char *safe = NULL;
    const char *strict = NULL;
    const char *talk = NULL;
    const char *timeout = "30";
    const struct option options[] = {
        {"--safe", NULL, "Try only the routes that Gangway would take", &safe},
        {"--skip", "LIST",
         "Give MPI no GPU memory in these classes of call, or of these kinds:\n"
         "                      " SKIP_WORDS,
         &check.skip},
        {"--strict", NULL, "Fail on warnings too, such as having no GPU", &strict},
        {"--timeout", "SECONDS", "How long a call may take before it has hung (30)", &timeout},
        {"--verbose", NULL, "Show every row, and first name each call on standard error", &talk},
        {"--json", NULL, "Print JSON instead of text", &json},
        {0}};
    const struct syntax syntax = {
        .command = "check",
        .description =
            "Try every operation on every kind of memory, verify the data, and say what to fix.\n"
            "Start it as you would your program, best on two nodes: mpiexec -n 2 gangway check",
        .options = options};
    options_parse(&syntax, arguments, NULL);
    double seconds = options_number("--timeout", timeout, 0.1, 86400);
    skipped = check.skip ? options_set("--skip", check.skip, SKIP_WORDS) : 0;
    check.verbose = talk;
    check.json = json;
    check.strict = strict;

    static char buffer[BUFSIZ]; /* so that a report after a crash allocates nothing */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    session_open();
    survey_take();
    if (session.rank == 0)
        findings_diagnose(ERROR);
    if (session.running)
        run(seconds, safe);
    int status = session.rank == 0 ? check_report(&check, false) : 0;
    session_close();
    return status;
}
