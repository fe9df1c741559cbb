/* What a report has to tell, with the remedy. Allocates nothing, so that it works after a crash. */
#ifndef GW_TOOL_FINDINGS_H
#define GW_TOOL_FINDINGS_H

#include "tool/json_write.h"

enum level { NOTE, WARNING, ERROR };

/* `id` is for scripts, and never changes. docs/command.md lists them. */
PRINTF_LIKE(3, 4) void findings_add(enum level level, const char *id, const char *format, ...);

/* Add a sentence to the remedy of the latest finding, or give it a line to paste into a shell. */
PRINTF_LIKE(1, 2) void findings_remedy(const char *format, ...);
PRINTF_LIKE(1, 2) void findings_command(const char *format, ...);

int findings_count(enum level level);
void findings_print(enum level level);
void findings_write(struct json_writer *json);

/* Finish a line that has reached `column` with a space and `text`, indenting further lines. */
void print_wrapped(int column, const char *text);

/* Add the faults that the survey shows without any transfer. Finding no MPI is `without_mpi`. */
void findings_diagnose(enum level without_mpi);

#endif
