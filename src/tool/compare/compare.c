/* gangway compare: its arguments. The Python files in this folder do the work. */
#include "tool/options.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#define USUAL_PICTURE "gangway-compare.svg"

/* Beside the command's own folder, so that an installation can be moved. */
static const char *find_script(void)
{
    static char script[PATH_MAX];
    char command[PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        quit(EXIT_USAGE, "compare can't find where Gangway is installed: %s", strerror(errno));
    APPEND(script, "", "%s/share/gangway/compare/compare.py", dirname(dirname(command)));
    if (access(script, R_OK) != 0)
        quit(EXIT_USAGE, "compare needs %s, which `make install` puts there: %s", script,
             strerror(errno));
    return script;
}

int compare_main(char **arguments)
{
    const char *picture = USUAL_PICTURE;
    const char *above = NULL;
    const char *json = NULL;
    const struct option options[] = {
        {"--heatmap", "FILE", "Where the SVG heatmap goes (" USUAL_PICTURE ")", &picture},
        {"--fail-above", "RATIO", "Exit with 1 if B is clearly slower than that in any row",
         &above},
        {"--json", NULL, "Print JSON instead of text", &json},
        {0}};
    const struct syntax syntax = {
        "compare", "A.json B.json", 2,
        "Print the ratio of B's times to A's, and draw it by operation and size.\n"
        "The files come from `gangway bench --output FILE`. It needs python3, but no MPI.",
        options};
    const char *paths[2];
    options_parse(&syntax, arguments, paths);
    char limit[32] = "inf";
    if (above)
        snprintf(limit, sizeof limit, "%.17g", options_number("--fail-above", above, 1, 1000));

    /* The flags keep out what modules have put on Python's path, and write nothing to the prefix.
     */
    execlp("python3", "python3", "-ESB", find_script(), paths[0], paths[1], picture, limit,
           json ? "json" : "text", (char *)NULL);
    quit(EXIT_USAGE, "compare needs python3 (3.6 or later) on PATH: %s", strerror(errno));
}
