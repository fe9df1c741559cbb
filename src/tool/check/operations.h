/* The operations that `gangway check` tries, each as a row of data. Rank 0 is every root. */
#ifndef GW_TOOL_CHECK_OPERATIONS_H
#define GW_TOOL_CHECK_OPERATIONS_H

#include "tool/tool.h"

struct operands {
    gw_view send, recv;
    gw_view *sends, *recvs; /* the same, as a view for each rank */
    int64_t *counts;
    gw_comm comm;
};

/* Whose elements a block of the result comes from. */
enum source { PREVIOUS_RANK, THE_ROOT, EACH_RANK, SUM_OF_ALL, SUM_TO_HERE, SUM_BEFORE_HERE };
enum receivers { EVERY_RANK, ONLY_ROOT, ALL_BUT_ROOT };

struct operation {
    const char *name;
    enum call_class class;
    bool nonblocking;
    bool sends_to_each; /* has a block for each rank */
    enum source source;
    enum receivers receivers;
    /* Blocks if `request` is null. */
    gw_status (*start)(const struct operands *operands, gw_request *request);
};

enum { OPERATIONS = 36 };
extern const struct operation operations[OPERATIONS];

gw_status operation_run(const struct operation *operation, const struct operands *operands);

#endif
