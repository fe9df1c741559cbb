/* What the results of a check mean, and which settings follow from them. */
#include "tool/check/check.h"

#include "tool/check/group.h"
#include "tool/findings.h"
#include "tool/survey.h"

static const char *class_list(unsigned classes)
{
    static char text[64];
    *text = '\0';
    for (enum call_class class = 0; class < CALL_CLASSES; class ++)
        if (classes >> class & 1)
            APPEND(text, ",", "%s", class_names[class]);
    return classes ? text : "none";
}

/*
 * GANGWAY_AWARE covers every kind of GPU memory, so a class must have passed with all of them. One
 * that Gangway stages whatever it is told has proved nothing.
 */
static unsigned proven_classes(const struct check *check)
{
    unsigned proven = check->available[GW_MEMORY_DEVICE] ? (1U << CALL_CLASSES) - 1 : 0;
    unsigned handed = 0;
    for (gw_memory memory = GW_MEMORY_MANAGED; memory < MEMORY_KINDS; memory++)
        for (int i = 0; i < OPERATIONS && check->available[memory]; i++) {
            const struct result *result = &check->results[DIRECT][memory][i];
            if (result->outcome != PASSED)
                proven &= ~(1U << operations[i].class);
            if (result->route != GW_ROUTE_STAGED)
                handed |= 1U << operations[i].class;
        }
    return proven & handed;
}

static void advise_on_failures(const struct check *check)
{
    struct group failed = {0};
    bool staging_works = true;
    for (enum way way = CONFIGURED; way <= STAGED; way++)
        for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++)
            for (int i = 0; i < OPERATIONS; i++)
                if (check->results[way][memory][i].outcome >= FAILED) {
                    group_join(&failed, &check->results[way][memory][i], memory, i);
                    staging_works &= way != STAGED && memory >= GW_MEMORY_MANAGED;
                }
    if (!failed.first)
        return;
    findings_add(ERROR, "operations-fail", "These fail: %s. First, %s.", group_members(&failed),
                 failed.first->detail);
    if (strstr(failed.first->detail, "protocol can't be used")) {
        findings_remedy("GANGWAY_ROUTE forces that protocol. Remove the cause, or force none:");
        findings_command("unset GANGWAY_ROUTE");
    } else if (staging_works) {
        findings_remedy("Staging through the host has passed, so force that:");
        findings_command("export GANGWAY_ROUTE=staged,mpi");
    } else {
        findings_remedy("MPI got only host memory, so suspect MPI itself, the network or the GPU "
                        "runtime. Try another transport, and MPI's own tests.");
    }
}

static void advise_on_awareness(const struct check *check)
{
    struct group failed = {0};
    struct group skipped = {0};
    unsigned trusted = 0;
    for (gw_memory memory = GW_MEMORY_MANAGED; memory < MEMORY_KINDS; memory++)
        for (int i = 0; i < OPERATIONS; i++) {
            const struct result *result = &check->results[DIRECT][memory][i];
            if (!check_relies_on(check, operations[i].class, memory))
                continue;
            trusted |= 1U << operations[i].class;
            if (result->outcome >= FAILED || result->outcome == SKIPPED)
                group_join(result->outcome == SKIPPED ? &skipped : &failed, result, memory, i);
        }

    unsigned proven = proven_classes(check);
    if (failed.first) {
        findings_add(ERROR, "too-bold",
                     "Gangway gives MPI GPU memory in calls that fail on it: %s. First, %s.",
                     group_members(&failed), failed.first->detail);
        findings_remedy("Allow only what has passed, and the rest is staged:");
    } else if (skipped.first) {
        findings_add(WARNING, "skipped",
                     "Gangway gives MPI GPU memory in calls that were skipped: %s.",
                     group_members(&skipped));
        findings_remedy("If they crash or hang, allow only what has passed:");
    } else if (proven != trusted && (proven & trusted) == trusted && session.ranks > 1) {
        findings_add(NOTE, "too-shy",
                     "MPI took GPU memory correctly in calls that Gangway stages: %s.",
                     class_list(proven & ~trusted));
        findings_remedy("MPI picks its algorithms by size and by the number of ranks, so check at "
                        "your job's scale. Where the CPU can reach GPU memory, it may work and "
                        "still be slower, so compare with `gangway bench`. To allow it, with "
                        "GANGWAY_ROUTE unset:");
        trusted = proven;
    } else {
        return;
    }
    findings_command("export GANGWAY_AWARE=%s", class_list(proven & trusted));
}

void check_advise(const struct check *check)
{
    if (session.ranks == 1) {
        findings_add(WARNING, "one-rank",
                     "There is one rank, so nothing between ranks was tested.");
        findings_remedy("Start it with your launcher:");
        findings_command("mpiexec -n 2 gangway check");
    } else if (survey.nodes == 1) {
        findings_add(NOTE, "one-node", "All ranks are on one node, so the network was not tested.");
    }
    advise_on_failures(check);
    advise_on_awareness(check);
}
