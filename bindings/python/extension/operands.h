/*
 * From mpi4py's arguments to the library's. In place, that takes the same view twice. A buffer that
 * counts only at the root is not looked at on the other ranks.
 */
#ifndef OPERANDS_H
#define OPERANDS_H

#include "call.h"

/* Make sure that a communicator's rank and size are known. */
bool subject_locate(struct subject *comm);

/* Open the call's views, and fill in its sides, operator and root. */
bool operands_read(const struct operation *operation, struct call *call);

#endif
