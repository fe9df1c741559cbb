#include "tool/session.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define START_SECONDS 300

struct session session = {.ranks = 1};

char *session_ask(const char *key)
{
    char *text = allocate(FACT_TEXT, 1);
    if (gw_query(key, FACT_TEXT, text) == GW_OK)
        return text;
    free(text);
    return NULL;
}

static void give_up(int signal)
{
    static const char text[] = "gangway: MPI has not started after five minutes; check that the "
                               "launcher belongs to this MPI, and that all ranks were started\n";
    (void)signal;
    (void)!write(STDERR_FILENO, text, sizeof text - 1);
    _exit(EXIT_FAULT);
}

static void start(void)
{
    signal(SIGALRM, give_up);
    alarm(START_SECONDS);
    gw_prepare_environment();
    gw_device_select(GW_DEVICE_AUTO); /* the survey tells why, if there is none */
    session.status = gw_init(NULL);
    session.running = session.status == GW_OK;
    if (session.running) {
        MUST(gw_comm_rank(GW_COMM_WORLD, &session.rank));
        MUST(gw_comm_size(GW_COMM_WORLD, &session.ranks));
        /* The command's own messages must arrive even if GANGWAY_ROUTE's protocol is unusable. */
        MUST(gw_comm_set_protocol(GW_COMM_WORLD, GW_PROTOCOL_MPI));
        MUST(gw_barrier(GW_COMM_WORLD, GW_STREAM_NONE));
    } else {
        APPEND(session.failure, "", "%s", gw_error_message());
    }
    alarm(0);
}

/*
 * Some MPIs, as on a login node, end a process that no launcher started. So a child does all the
 * work, and this process reports in its place if it dies before MPI has started.
 */
static void start_in_child(void)
{
    int started[2];
    char byte = 0;
    int status = 0;
    pid_t child = pipe(started) == 0 ? fork() : -1;
    if (child <= 0) {
        if (child == 0)
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        start();
        if (child == 0)
            (void)!write(started[1], &byte, 1);
        return;
    }
    close(started[1]);
    waitpid(child, &status, 0);
    /* Not by waiting for the end of the pipe, which a daemon of MPI's may still hold open. */
    int unread = 0;
    if (ioctl(started[0], FIONREAD, &unread) == 0 && unread > 0)
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    session.status = GW_ERR_MPI;
    APPEND(session.failure, "", "it ended the process; it may need its launcher, mpiexec or srun");
}

void session_open(void)
{
    char *launcher = session_ask("launcher");
    if (launcher && strcmp(launcher, "none") == 0)
        start_in_child();
    else
        start();
    free(launcher);

    /* Without MPI, each rank is alone. The first gets time to report before the job is ended. */
    int32_t local_rank = 0;
    MUST(gw_local_rank(&local_rank));
    if (!session.running && local_rank > 0) {
        sleep(1);
        quit(EXIT_FAULT, "%s", session.failure);
    }
}

void session_close(void)
{
    fflush(stdout);
    if (!session.running)
        return;
    /* A launcher ends the job when any rank fails, so none may leave before the report is out. */
    MUST(gw_barrier(GW_COMM_WORLD, GW_STREAM_NONE));
    MUST(gw_finalize());
}

gw_route session_route(enum call_class class, gw_memory memory, char reason[FACT_TEXT])
{
    char key[64] = "";
    char text[FACT_TEXT];
    APPEND(key, "", "route.%s.%s", class_names[class], memory_names[memory]);
    MUST(gw_query(key, sizeof text, text));
    size_t length = strcspn(text, ":");
    if (reason)
        snprintf(reason, FACT_TEXT, "%s", text + length + strspn(text + length, ": "));
    gw_route route = GW_ROUTE_STAGED;
    while (route > GW_ROUTE_NONE && strncmp(text, gw_route_name(route), length) != 0)
        route--;
    return route;
}

gw_view session_view(void *base, gw_type type, int64_t count)
{
    gw_view view;
    MUST(gw_view_dense(base, type, 1, &count, &view));
    view.memory = GW_MEMORY_HOST;
    return view;
}

void session_agree(void *values, gw_type type, int64_t count)
{
    gw_view view = session_view(values, type, count);
    MUST(gw_allreduce(&view, &view, GW_MAX, GW_COMM_WORLD, GW_STREAM_NONE));
}

gw_comm session_communicator(const char *route)
{
    gw_comm comm = GW_NULL;
    MUST(gw_configure("route", route));
    MUST(gw_comm_dup(GW_COMM_WORLD, &comm));
    MUST(gw_barrier(comm, GW_STREAM_NONE)); /* which fixes its protocol */
    return comm;
}
