/*
 * One driver for every operation, mode, element type, layout, kind of memory and route.
 *
 *     matrix [OPTION...] [NAME...]
 *
 *     NAME              part of an operation's name, or the whole name of a case to run it again
 *     --seed=N          which of the many choices of cases that cover all pairs (1)
 *     --share=N         cover all pairs for only one operation in N, chosen by the seed, and for
 *                       allreduce; the rest meet each value of each axis (1). With 0, all do that
 *     --protocol=NAME   ask for heap or rccl in every collective; rccl needs a GPU for each rank
 *     --only=WORDS      leave out the cases whose names lack this, such as enqueued
 *     --aware=CLASSES   the calls in which this MPI should get GPU memory, as in GANGWAY_AWARE
 *     KEY:WORDS         what gw_query must say, such as mpi.transport:ucx
 *
 * Run it on four ranks; with fewer it leaves out the cases that need more.
 */
#include <stdlib.h>

#include "gpu.h"
#include "protocols.h"

static uint64_t seed = 1;
static uint64_t share = 1;
static const char *only = "";
static long cases_run;

static void run_case(const matrix_case *c)
{
    if (!strstr(case_name(c), only))
        return;
    trial_run(c);
    cases_run++;
}

static struct sigaction earlier_handler;

/* The fault repeats on return, and then gets MPI's backtrace. */
static void name_the_crash(int signal_number)
{
    check_report_end("it crashes in");
    sigaction(signal_number, &earlier_handler, NULL);
}

static void replay(const char *name)
{
    check_begin(name);
    matrix_case c;
    if (CHECKF(case_parse(name, &c), "there is no such case on these ranks and this device"))
        run_case(&c);
    check_end();
}

static void run_operations(int argc, char **argv)
{
    for (int row = 0; row < 2 * operation_count; row++) {
        matrix_case group = {.operation = &operations[row / 2], .in_place = row % 2};
        if (group.in_place && !case_has(&group, IN_PLACE))
            continue;
        if ((case_has(&group, ONLY_STARTS) && strstr(only, "enqueued")) ||
            (!case_is_global(&group) && protocol_covered != ANY_PROTOCOL))
            continue;
        if (!check_is_chosen(case_group(&group), argc, argv))
            continue;
        check_begin(case_group(&group));
        long cases_before = cases_run;
        bool in_pairs =
            share > 0 && may_be_served(&group, protocol_covered) &&
            (((uint64_t)row + seed) % share == 0 || strcmp(case_group(&group), "allreduce") == 0);
        if (world_size == 1 && case_has(&group, TAKES_TURNS))
            check_state.skipped = "needs two ranks";
        else
            cases_cover(group.operation, group.in_place, in_pairs, seed << 16 | (uint64_t)row,
                        run_case);
        CHECKF(check_state.skipped || cases_run > cases_before, "no case ran");
        check_end();
    }
}

static void check_fact(char *fact)
{
    check_begin(fact);
    char *colon = strchr(fact, ':');
    *colon = '\0';
    CHECK_CONTAINS(query(fact), colon + 1);
    check_end();
}

static const char *option(const char *argument, const char *name)
{
    return strncmp(argument, name, strlen(name)) == 0 ? argument + strlen(name) : NULL;
}

int main(int argc, char **argv)
{
    char **facts = (char **)allocate(argc * (int64_t)sizeof *facts);
    int fact_count = 0;
    int name_count = 1;
    for (int i = 1; i < argc; i++) {
        if (option(argv[i], "--seed="))
            seed = strtoull(option(argv[i], "--seed="), NULL, 10);
        else if (option(argv[i], "--share="))
            share = strtoull(option(argv[i], "--share="), NULL, 10);
        else if (option(argv[i], "--only="))
            only = option(argv[i], "--only=");
        else if (strcmp(argv[i], "--protocol=heap") == 0)
            protocol_covered = BY_HEAP;
        else if (strcmp(argv[i], "--protocol=rccl") == 0)
            protocol_covered = BY_RCCL;
        else if (option(argv[i], "--aware="))
            aware_classes = option(argv[i], "--aware=");
        else if (argv[i][0] == '-')
            give_up("there is no option %s; test/matrix/main.c lists them", argv[i]);
        else if (strchr(argv[i], ':'))
            facts[fact_count++] = argv[i];
        else
            argv[name_count++] = argv[i];
    }

    world_start();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = name_the_crash}, &earlier_handler);
    trials_start();
    for (int i = 1; i < name_count; i++)
        if (strchr(argv[i], ',') && check_is_chosen(argv[i], name_count, argv))
            replay(argv[i]);
    run_operations(name_count, argv);
    /* Last, because some are known only once the device has been used. */
    for (int i = 0; i < fact_count; i++)
        check_fact(facts[i]);
    if (gpu_count > 0 && !sim.version) {
        check_begin("late_streams");
        check_state.skipped = "needs the controls of the simulated device";
        check_end();
    }
    if (world_rank == 0)
        printf("# %ld cases\n", cases_run);
    check_finish(name_count, argv);
    trials_stop();
    free((void *)facts);
    return world_stop();
}
