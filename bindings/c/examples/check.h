#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <gangway.h>
#include <stdio.h>

/** End the whole job if `status` is a failure. */
static inline void check(gw_status status)
{
    if (status == GW_OK)
        return;
    fprintf(stderr, "%s\n", gw_error_message());
    gw_abort(GW_COMM_WORLD, 1);
}

#endif
