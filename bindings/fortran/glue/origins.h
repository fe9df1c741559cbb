/*
 * The MPI communicator that a request or a matched message came from. Its error handler decides
 * about a failure that only a later call finds, as it would in MPI.
 */
#ifndef GWF_ORIGINS_H
#define GWF_ORIGINS_H

#include <gangway.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/** A Fortran handle of MPI's, if `known`. */
typedef struct Origin {
    bool known;
    int32_t comm;
} Origin;

/** Whether any handle has one. A program that passes only gw_comm pays for no more than this. */
bool origins_exist(void);

void origin_note(gw_handle handle, Origin origin);
Origin origin_of(gw_handle handle);
void origin_forget(gw_handle handle);

#pragma GCC visibility pop

#endif
