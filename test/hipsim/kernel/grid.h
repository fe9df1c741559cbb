/* Running the threads of a grid on one CPU thread. */
#ifndef HIPSIM_GRID_H
#define HIPSIM_GRID_H

#include "kernel/protocol.h"

void grid_run(const struct launch *launch, const char *arguments);

/* End the helper, saying what it could not do and why (errno). */
_Noreturn void helper_fail(const char *action);

#endif
