/* What all parts of the gangway command share. It uses the library through gangway.h alone. */
#ifndef GW_TOOL_TOOL_H
#define GW_TOOL_TOOL_H

#include <gangway.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array)   ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b)         ((a) < (b) ? (a) : (b))
#define MAX(a, b)         ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(n, m) __attribute__((format(printf, n, m)))

enum { EXIT_FAULT = 1, EXIT_USAGE = 2, EXIT_CUT_SHORT = 3 };

/* Each takes the arguments after its own name, and returns the exit status. */
int run_main(char **arguments);
int info_main(char **arguments);
int check_main(char **arguments);
int bench_main(char **arguments);
int compare_main(char **arguments);

/* Print a line on standard error, and end the whole job. */
_Noreturn PRINTF_LIKE(2, 3) void quit(int status, const char *format, ...);

#define MUST(call) ((call) == GW_OK ? (void)0 : quit(EXIT_FAULT, "%s", gw_error_message()))

/* Zeroed, and never null. */
void *allocate(size_t count, size_t size);

/* Add to a string, as much as fits; `separator` goes first unless the string is empty. */
PRINTF_LIKE(4, 5)
void append(char *text, size_t capacity, const char *separator, const char *format, ...);
#define APPEND(array, ...) append(array, sizeof(array), __VA_ARGS__)

/* Both quit if the file can't be written. */
FILE *open_output(const char *path);
void close_output(FILE *file, const char *name);

const char *library_version(void);

/* The kinds of memory from GW_MEMORY_HOST on, and the classes of call that GANGWAY_AWARE lists. */
#define MEMORY_WORDS "host, pinned, managed, device, pool"
#define CLASS_WORDS  "p2p, move, reduce, reduce_scatter, ireduce"
enum { MEMORY_KINDS = GW_MEMORY_POOL + 1 };
enum call_class { P2P, MOVE, REDUCE, REDUCE_SCATTER, IREDUCE, CALL_CLASSES };
extern const char *const memory_names[MEMORY_KINDS];
extern const char *const class_names[CALL_CLASSES];

#endif
