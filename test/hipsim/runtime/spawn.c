#include "runtime/spawn.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX];

/* At load, because the library's path may be relative and the program may change directory. */
__attribute__((constructor)) static void find_folder(void)
{
    Dl_info library;
    if (!dladdr(folder, &library) || !realpath(library.dli_fname, folder))
        return;
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(folder, '/');
        if (slash)
            *slash = '\0';
    }
}

const char *simulator_folder(void)
{
    return folder;
}

pid_t spawn(const char *const *arguments, int file, int as)
{
    /* What is preloaded into the program, such as a sanitizer, is not meant for our parts. */
    size_t count = 0, kept = 0;
    while (environ[count])
        count++;
    char **environment = calloc(count + 1, sizeof *environment);
    if (!environment)
        return -1;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
            environment[kept++] = environ[i];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, as);
    pid_t child;
    int error =
        posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    errno = error;
    return error ? -1 : child;
}
