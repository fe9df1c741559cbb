#include "programs.h"

bool begin_if_chosen(const scenario *s, call_mode mode, int argc, char **argv)
{
    char name[128];
    (void)snprintf(name, sizeof name, "%s,%s.", s->name, mode_name(mode));
    if (!(s->modes >> mode & 1) || !check_is_chosen(name, argc, argv))
        return false;
    name[strlen(name) - 1] = '\0';
    check_begin(name);
    return true;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(int argc, char **argv);
    } programs[] = {{"sweep", sweep_main}, {"cold", cold_main}, {"kill", kill_main}};
    for (int i = 0; i < LENGTH(programs) && argc > 1; i++)
        if (strcmp(argv[1], programs[i].name) == 0)
            return programs[i].run(argc - 1, argv + 1);
    (void)fputs("usage: faults sweep|cold|kill [SCENARIO[,MODE.]]...\n", stderr);
    return 2;
}
