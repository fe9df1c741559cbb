/* libfabric, which lies under Open MPI on Slingshot and is never linked or loaded by Gangway. */
#ifndef GW_MPI_LIBFABRIC_H
#define GW_MPI_LIBFABRIC_H

#include "device/runtime.h"

/* Whether the libfabric in this process was built for this vendor's GPUs. */
bool libfabric_knows(enum vendor vendor);

#endif
