/* Command lines. A mistake ends the program with EXIT_USAGE, and --help with 0. */
#ifndef GW_TOOL_OPTIONS_H
#define GW_TOOL_OPTIONS_H

#include "tool/tool.h"

struct option {
    const char *name;        /* such as "--output"; null ends a list */
    const char *placeholder; /* for its value; null if it takes none */
    const char *help;
    const char **value; /* set if the option is given; to its name if it takes no value */
};

struct syntax {
    const char *command;
    const char *operands; /* as the help shows them */
    int operand_count;
    const char *description;
    const struct option *options;
};

void options_parse(const struct syntax *syntax, char **arguments, const char **operands);

/* Only the options before the first operand. Returns the arguments from that on. */
char **options_parse_leading(const struct syntax *syntax, char **arguments);

/* Take the next item off a list separated by commas. False at its end. */
enum { ITEM_TEXT = 64 };
bool options_next(const char **list, char item[ITEM_TEXT]);

/* A bit for each of `words` that the list `text` holds. */
unsigned options_set(const char *option, const char *text, const char *words);

double options_number(const char *option, const char *text, double least, double most);

#endif
