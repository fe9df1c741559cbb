#include "base/words.h"
#include "tool/tool.h"

#include <errno.h>
#include <locale.h>

static const struct {
    const char *name;
    int (*run)(char **arguments);
    const char *summary;
} commands[] = {
    {"run", run_main, "Start an MPI program so that its calls take GPU memory on any MPI"},
    {"info", info_main, "Show the MPI, the GPUs, the route of each call and the settings"},
    {"check", check_main, "Try every operation on every kind of memory, and say what to fix"},
    {"bench", bench_main, "Time transfers by size, layout and route, beside plain MPI"},
    {"compare", compare_main, "Print the ratios between two benchmarks, and draw a heatmap"},
};

static void print_help(FILE *out)
{
    fputs("Usage: gangway COMMAND [OPTION...]\n\n"
          "Does GPU-aware MPI work here, and if not, why?\n\n"
          "    mpiexec -n 2 gangway check\n\nCommands:\n",
          out);
    for (int i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nOptions:\n"
          "  --json      Print JSON instead of text\n"
          "  -h, --help  Show this, or after a command its own options\n"
          "  --version   Show the version\n\n"
          "Exit status: 0 if all is well, 1 for a fault, 2 for a wrong argument or file, and 3 if\n"
          "a check was cut short by a route that Gangway would not have taken.\n",
          out);
}

static int run(char **arguments)
{
    if (arguments[0] && arguments[1] && strcmp(arguments[0], "--json") == 0) {
        char *flag = arguments[0];
        arguments[0] = arguments[1];
        arguments[1] = flag;
    }
    const char *name = arguments[0];
    if (!name || strcmp(name, "--json") == 0) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(name, "--version") == 0) {
        bool json = arguments[1] && strcmp(arguments[1], "--json") == 0;
        printf(json ? "{\"version\": \"%s\"}\n" : "gangway %s\n", library_version());
        return 0;
    }
    if (words_find("--help, -h, help", name, strlen(name)) >= 0) {
        if (arguments[1] && *arguments[1] != '-')
            return run((char *[]){arguments[1], "--help", NULL});
        print_help(stdout);
        return 0;
    }
    char names[128] = "--help, --version";
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(arguments + 1);
        APPEND(names, ", ", "%s", commands[i].name);
    }
    struct word nearest = words_nearest(names, name, strlen(name));
    if (nearest.length > 0)
        quit(EXIT_USAGE, "there is no command \"%s\"; did you mean %.*s?", name, nearest.length,
             nearest.text);
    quit(EXIT_USAGE, "there is no command \"%s\"; `gangway --help` lists them", name);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* how the JSON writer reads texts */
    int status = run(argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_USAGE, "can't write the output: %s", strerror(errno));
    return status;
}
