#include "tool/options.h"

#include "base/words.h"

static _Noreturn void print_help(const struct syntax *syntax)
{
    printf("Usage: gangway %s [OPTION...]%s%s\n\n%s\n\nOptions:\n", syntax->command,
           syntax->operands ? " " : "", syntax->operands ? syntax->operands : "",
           syntax->description);
    for (const struct option *option = syntax->options; option->name; option++) {
        char left[64] = "";
        APPEND(left, "", "%s %s", option->name, option->placeholder ? option->placeholder : "");
        printf("  %-19s %s\n", left, option->help);
    }
    printf("  %-19s %s\n", "-h, --help", "Show this");
    exit(0);
}

static const struct option *find(const struct syntax *syntax, const char *name, size_t length)
{
    char names[512] = "--help";
    for (const struct option *option = syntax->options; option->name; option++) {
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
        APPEND(names, ", ", "%s", option->name);
    }
    struct word nearest = words_nearest(names, name, length);
    if (nearest.length > 0)
        quit(EXIT_USAGE, "%s has no option %.*s; did you mean %.*s?", syntax->command, (int)length,
             name, nearest.length, nearest.text);
    quit(EXIT_USAGE, "%s has no option %.*s; `gangway %s --help` lists them", syntax->command,
         (int)length, name, syntax->command);
}

/* Returns how many of the arguments it used. */
static int take_option(const struct syntax *syntax, char **arguments)
{
    const char *argument = arguments[0];
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
        print_help(syntax);
    size_t length = strcspn(argument, "=");
    const struct option *option = find(syntax, argument, length);
    if (!option->placeholder && argument[length])
        quit(EXIT_USAGE, "%s takes no value", option->name);
    if (!option->placeholder) {
        *option->value = option->name;
        return 1;
    }
    const char *value = argument[length] ? argument + length + 1 : arguments[1];
    if (!value || !value[strspn(value, ", ")] || strncmp(value, "--", 2) == 0)
        quit(EXIT_USAGE, "%s needs a value: %s %s", option->name, option->name,
             option->placeholder);
    *option->value = value;
    return argument[length] ? 1 : 2;
}

void options_parse(const struct syntax *syntax, char **arguments, const char **operands)
{
    int count = 0;
    bool only_operands = false;
    while (*arguments) {
        if (!only_operands && strcmp(*arguments, "--") == 0) {
            only_operands = true;
            arguments++;
        } else if (!only_operands && **arguments == '-') {
            arguments += take_option(syntax, arguments);
        } else if (count < syntax->operand_count) {
            operands[count++] = *arguments++;
        } else {
            quit(EXIT_USAGE, "%s did not expect \"%s\"; see `gangway %s --help`", syntax->command,
                 *arguments, syntax->command);
        }
    }
    if (count < syntax->operand_count)
        quit(EXIT_USAGE, "%s needs %d arguments: gangway %s %s", syntax->command,
             syntax->operand_count, syntax->command, syntax->operands);
}

char **options_parse_leading(const struct syntax *syntax, char **arguments)
{
    while (*arguments && **arguments == '-' && strcmp(*arguments, "--") != 0)
        arguments += take_option(syntax, arguments);
    return arguments + (*arguments && **arguments == '-');
}

bool options_next(const char **list, char item[ITEM_TEXT])
{
    const char *start = *list + strspn(*list, ", ");
    size_t length = strcspn(start, ",");
    *list = start + length;
    while (length > 0 && start[length - 1] == ' ')
        length--;
    snprintf(item, ITEM_TEXT, "%.*s", (int)length, start);
    return length > 0;
}

unsigned options_set(const char *option, const char *text, const char *words)
{
    unsigned set = 0;
    for (char item[ITEM_TEXT]; options_next(&text, item);) {
        int position = words_find(words, item, strlen(item));
        if (position < 0) {
            struct word nearest = words_nearest(words, item, strlen(item));
            quit(EXIT_USAGE, "%s has \"%s\"%s%.*s%s; it takes a list of %s", option, item,
                 nearest.length ? " (did you mean " : "", nearest.length, nearest.text,
                 nearest.length ? "?)" : "", words);
        }
        set |= 1U << position;
    }
    return set;
}

double options_number(const char *option, const char *text, double least, double most)
{
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        quit(EXIT_USAGE, "%s is \"%s\"; it must be a number from %g to %g", option, text, least,
             most);
    return value;
}
