/* The results of a check as a table of text. Allocates nothing, so that it works after a crash. */
#ifndef GW_TOOL_CHECK_TABLE_H
#define GW_TOOL_CHECK_TABLE_H

#include "tool/check/check.h"

enum { COLUMNS = 9 };

extern const struct column {
    enum way way;
    gw_memory memory;
} table_columns[COLUMNS];

const char *outcome_name(enum outcome outcome);

/* Rows that are alike are folded into one, unless the check is verbose. */
void table_print(const struct check *check);

#endif
