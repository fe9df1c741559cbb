/* What all entry points share. */
#ifndef GW_API_API_H
#define GW_API_API_H

#include "base/arguments.h"
#include "driver/watchdog.h"
#include "object/state.h"

/* The last act of an entry point: put its name before the message of a failure. */
#define RESULT(status) status_within(__func__, status)

/* TRY and NEED, for the body of an entry point. */
#define ENTRY_TRY(call) TRY(RESULT(call))
#define ENTRY_NEED(pointer)                                                                        \
    ENTRY_TRY((pointer) ? GW_OK : fail(GW_ERR_ARGUMENT, "%s is null", #pointer))

#endif
