/* gangway run: become a program, with the PMPI library for its MPI preloaded. */
#include "tool/options.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* As a shell has them. */
enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127 };

enum { FAMILY_TEXT = 16 };

/* What a program's libraries tell, the surest sign first. */
static const struct {
    const char *library, *family;
} signs[] = {
    {"libmpi_abi.", "abi"},    {"libopen-pal.", "openmpi"}, {"libmpich", "mpich"},
    {"libmpi.so.12", "mpich"}, {"libmpi_cray.", "mpich"},   {"libmpi_gnu", "mpich"},
};

/* The file that execvp would run. */
static void find_program(const char *name, char path[PATH_MAX])
{
    const char *folders = strchr(name, '/') ? NULL : getenv("PATH");
    while (folders && *folders) {
        int length = (int)strcspn(folders, ":");
        snprintf(path, PATH_MAX, "%.*s/%s", length ? length : 1, length ? folders : ".", name);
        if (access(path, X_OK) == 0)
            return;
        folders += length + (folders[length] == ':');
    }
    snprintf(path, PATH_MAX, "%s", name);
}

/* What ldd prints, or null. */
static FILE *list_libraries(char *path, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    int failed =
        posix_spawnp(child, "ldd", &actions, NULL, (char *[]){"ldd", "--", path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failed)
        close(ends[0]);
    return failed ? NULL : fdopen(ends[0], "r");
}

/* Null for a script or an interpreter, which load their MPI later. */
static const char *linked_family(const char *program)
{
    char text[PATH_MAX];
    pid_t child = 0;
    int best = COUNT_OF(signs);
    find_program(program, text);
    FILE *list = list_libraries(text, &child);
    if (!list)
        return NULL;
    while (fgets(text, sizeof text, list))
        for (int i = 0; i < best; i++)
            if (strncmp(text + strspn(text, " \t"), signs[i].library, strlen(signs[i].library)) ==
                0)
                best = i;
    fclose(list);
    waitpid(child, NULL, 0);
    return best < COUNT_OF(signs) ? signs[best].family : NULL;
}

static void choose_family(const char *given, const char *program, char family[FAMILY_TEXT])
{
    if (!given)
        given = linked_family(program);
    if (given && gw_configure("mpi", given) != GW_OK)
        quit(EXIT_USAGE, "--mpi is \"%s\"; it must be openmpi, mpich or abi", given);
    MUST(gw_query("mpi.abi", FAMILY_TEXT, family));
}

static void set_list(const char *variable, const char *first, const char *second)
{
    char *list = NULL;
    bool both = first && *first && second && *second;
    if (asprintf(&list, "%s%s%s", first ? first : "", both ? ":" : "", second ? second : "") < 0 ||
        setenv(variable, list, 1) != 0)
        quit(EXIT_FAULT, "out of memory");
    free(list);
}

/* It lies beside libgangway. Whatever is preloaded already, such as a profiler, stays above it. */
static void preload(const char *family)
{
    char folder[PATH_MAX];
    char path[PATH_MAX + 64];
    Dl_info library;
    if (!dladdr(dlsym(RTLD_NEXT, "gw_version"), &library) || !realpath(library.dli_fname, folder))
        quit(EXIT_FAULT, "can't find the folder of libgangway");
    *strrchr(folder, '/') = '\0';
    snprintf(path, sizeof path, "%s/libgangway_pmpi_%s.so", folder, family);
    if (access(path, R_OK) != 0)
        quit(EXIT_FAULT,
             "can't read %s: %s; build Gangway with that MPI's compiler wrapper on the PATH, or "
             "name the program's MPI with --mpi",
             path, strerror(errno));
    /* LD_PRELOAD is split at spaces, with no way to quote one. */
    bool by_name = strchr(folder, ' ');
    if (by_name)
        set_list("LD_LIBRARY_PATH", getenv("LD_LIBRARY_PATH"), folder);
    set_list("LD_PRELOAD", getenv("LD_PRELOAD"), by_name ? strrchr(path, '/') + 1 : path);
}

int run_main(char **arguments)
{
    const char *report = NULL;
    const char *mpi = NULL;
    const struct option options[] = {
        {"--report", NULL, "At the end, print how much took each route, and why", &report},
        {"--mpi", "NAME", "The program's MPI, if it can't be told: openmpi, mpich or abi", &mpi},
        {0},
    };
    const struct syntax syntax = {
        "run", "PROGRAM [ARGUMENT...]", 1,
        "Start an MPI program so that its calls take GPU memory, whether or not MPI does:\n\n"
        "    mpiexec -n 4 gangway run ./program",
        options};
    char family[FAMILY_TEXT];
    char **command = options_parse_leading(&syntax, arguments);
    if (!*command)
        quit(EXIT_USAGE, "run needs a program: gangway run [OPTION...] %s", syntax.operands);
    choose_family(mpi, *command, family);
    preload(family);
    if (report)
        set_list("GANGWAY_REPORT", "on", NULL);
    execvp(*command, command);
    quit(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE, "can't run %s: %s", *command,
         strerror(errno));
}
