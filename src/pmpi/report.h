/* What `gangway run --report` prints. Gangway counts the routes of what it is told of. */
#ifndef GW_PMPI_REPORT_H
#define GW_PMPI_REPORT_H

#include "pmpi/operand.h"

bool report_is_wanted(void);

/* Note a buffer that goes to MPI without Gangway. It may be null, or have no `buffer`. */
void report_host(const struct operand *operand, struct pending *pending);

/* Count those, as the call starts. */
void report_start(const struct pending *pending);

void report_print(void);

#endif
