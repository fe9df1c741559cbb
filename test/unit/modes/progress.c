/* The progress thread works while there is work, and only then. */
#include <glob.h>
#include <stdlib.h>

#include "unit.h"

/* The number after `key` in a file under /proc. */
static long long read_field(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : 0;
}

/* How often the progress thread has left a core; -1 unless it is asleep. */
static long long switches_if_asleep(void)
{
    glob_t threads;
    if (glob("/proc/self/task/*/status", 0, NULL, &threads) != 0)
        give_up("/proc lists no threads");
    int found = 0;
    long long switches = -1;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char text[4096] = "";
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (!file)
            continue;
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
        if (!strstr(text, "Name:\tgangway\n"))
            continue;
        found++;
        if (strstr(text, "State:\tS"))
            switches = read_field(text, "\nvoluntary_ctxt_switches:") +
                       read_field(text, "\nnonvoluntary_ctxt_switches:");
    }
    globfree(&threads);
    if (found != 1)
        give_up("%d threads are called gangway", found);
    return switches;
}

/* A thread that polls, however slowly it starts or naps, is never still for a whole interval. */
static bool falls_asleep(void)
{
    for (int attempt = 0; attempt < 20; attempt++) {
        long long before = switches_if_asleep();
        usleep(before < 0 ? 20000 : 150000);
        if (before >= 0 && switches_if_asleep() == before)
            return true;
    }
    return false;
}

UNIT(thread_finishes_dropped_requests_and_then_sleeps)
{
    enum { TOKEN = 81 };
    array inactive = blank(STEPPED, 4);
    gw_request persistent;
    MUST(gw_recv_init(&inactive.view, PEER, 0, WORLD, &persistent));
    const call_mode modes[] = {ENQUEUED, NONBLOCKING};
    for (int i = 0; i < LENGTH(modes); i++) {
        check_step("%s", mode_name(modes[i]));
        array a = my_numbers(BLOCK, 30000);
        array dropped = owned_by(a, TOKEN);
        driver d = new_driver(modes[i], NULL);
        MUST(drive_swap(&d, &dropped, &dropped, 0));
        MUST(gw_release(dropped.view.buffer));
        driver_release(&d);
        uint64_t tokens = 0;
        while ((tokens = collect()) == 0)
            usleep(200);
        CHECK_EQ(tokens, TOKEN);
        CHECK_HOLDS(&a, from_rank(PEER));
        CHECK(falls_asleep());
        array_free(&a);
    }
    MUST(gw_release(persistent));
    FINISH(&inactive);
}
