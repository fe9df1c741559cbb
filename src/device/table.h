/*
 * Tables that kernels read from device memory. Thread-safe.
 *
 * A table outlives its users and is found again by its contents, so a call that is repeated copies
 * nothing, whichever request makes it and also if it takes turns between arrays.
 */
#ifndef GW_DEVICE_TABLE_H
#define GW_DEVICE_TABLE_H

#include "device/scratch.h"

/* All zero at first. */
struct table_user {
    struct scratch *draft; /* host memory, where the user writes the contents */
    struct table *spare;   /* for contents that no table has yet */
    struct table *other;   /* the spare of every second publication, if it `alternates` */
    struct table *current;
    bool alternates; /* between two contents, both of which it keeps. Set before reserving */
    bool uploading;  /* `current` is on the device once the user's work has run */
};

/* Take what a table of up to `bytes` needs, unless that has been done. `device` must be current. */
gw_status table_reserve(struct table_user *user, int32_t device, int64_t bytes);

/*
 * The address at which later work on `stream` finds the first `bytes` of the draft. The work that
 * read the user's previous table must have run. Never waits, and the first call never allocates.
 */
gw_status table_publish(struct table_user *user, int64_t bytes, gw_stream stream,
                        const char **address);

/* Once the user's work has run. */
void table_release(struct table_user *user);

/* Give back the scratch of the tables that have no user. */
void tables_sweep(void);

#endif
